"""Taught cards as the page shows and corrects them, in a deck or in a draft."""

from collections.abc import Sequence
from typing import Any

import msgspec
from starlette.responses import JSONResponse

from treeferee.game.baobab.cards import GROUNDED, CardType
from treeferee.teaching import labels, lesson, marks
from treeferee.vision.decks.deck import BACK, Game, Reference
from treeferee.vision.decks.store import ChangedMeanwhileError
from treeferee.web.routing import Asked, Handler
from treeferee.wording.languages import for_page, translated


def cards_view(game: Game | None, references: Sequence[Reference]) -> dict[str, Any]:
    """`names` are all the names that a card can have, if there are only so many."""
    cards = [
        {
            "label": card.label,
            "file": card.file,
            "ground": card.ground,
            "bees": card.bees,
            "grounded": game == "baobab" and card.label in GROUNDED,
        }
        for card in references
    ]
    return {"game": game, "cards": cards, "names": [*CardType, BACK] if game == "baobab" else None}


class Seen(msgspec.Struct):
    state: str  # of the deck or the draft, as the page showed it when it was tapped


def unless_stale(handler: Handler) -> Handler:
    """Tells the page when a tap came too late, so that it shows the cards as they now are."""

    def answer(asked: Asked, **parts: str) -> Any:
        try:
            return handler(asked, **parts)
        except ChangedMeanwhileError as error:
            words = translated(for_page(error), asked.site.language)
            return JSONResponse({"error": words, "stale": True}, 409)

    return answer


class Correction(Seen, forbid_unknown_fields=True):
    label: str  # as the page shows it now
    rename: str | None = None
    ground: str | None = None
    bees: list[str] | None = None
    remove: bool = False

    def applied(self, card: Reference, game: Game | None) -> Reference | None:
        if self.remove:
            return None
        label = card.label if self.rename is None else labels.label_for(self.rename, game)
        if label != card.label:
            card = lesson.renamed(card, label, game)
        return marks.marked(card, self.ground, self.bees)
