"""Teaching a deck: photos go into a draft, and the deck changes only when the draft is kept."""

import secrets
import threading
from collections.abc import Callable
from typing import Any

import msgspec
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError
from treeferee.hardware.photos import as_jpeg
from treeferee.teaching.draft import Draft
from treeferee.teaching.sources import MiscountError
from treeferee.vision.decks.deck import BACK, Game
from treeferee.web.photo_routes import photo_file
from treeferee.web.routing import Asked, Handler, Site, jpeg, route
from treeferee.web.taught_cards import Correction, cards_view
from treeferee.wording.languages import for_page, translated

KEPT_DRAFTS = 8  # the one that was left longest makes way


class NewDraft(msgspec.Struct):
    name: str
    game: Game | None = None
    adding: bool = False


class NewPhoto(msgspec.Struct):
    labels: str | None = None
    replacing: bool = False
    instead_of: str | None = None


def _view(draft: Draft) -> dict[str, Any]:
    stored, last = draft.stored(), draft.photos[-1] if draft.photos else None
    doubts = [
        {"text": doubt.for_page, "files": [card.file for card in doubt.cards], "grave": doubt.grave}
        for doubt in draft.doubts(stored)
    ]
    forgotten = len(draft.forgotten(stored)) if stored else 0
    return cards_view(draft.game, draft.cards) | {
        "name": draft.name,
        "adding": draft.adding,
        "has_back": bool(stored and BACK in stored.labels),
        "lacks": decks.lacking(stored) if stored else [],
        "kept": len(stored.references) - forgotten if stored else 0,
        "forgotten": forgotten,
        "photos": len(draft.photos),
        "last": last
        and {
            "labels": last.labels,
            "instead_of": last.instead_of,
            "has_columns": last.has_columns,
            "in_columns": last.in_columns,
        },
        "doubts": doubts,
    }


def add_photo(asked: Asked, draft: Draft) -> Response | None:
    given = asked.posted(NewPhoto)
    with photo_file(asked) as file:
        try:
            draft.add(file, given.labels, replacing=given.replacing, instead_of=given.instead_of)
        except MiscountError as error:
            proof = asked.site.keep(as_jpeg(error.proof))
            return JSONResponse(
                {"error": translated(for_page(error), asked.site.language), "picture": proof}, 400
            )
    return None


def correct_card(asked: Asked, draft: Draft, file: str) -> None:
    correction = asked.posted(Correction)
    draft.correct(file, lambda card: correction.applied(card, draft.game))


class Drafts:
    """They are held in memory under names that are in the page's address, so a reload is safe."""

    def __init__(self) -> None:
        self._drafts: dict[str, Draft] = {}
        self._lock = threading.Lock()

    def begin(self, asked: Asked) -> dict[str, str]:
        given, key = asked.posted(NewDraft), secrets.token_hex(8)
        draft = Draft.begin(given.name.strip(), given.game, adding=given.adding)
        with self._lock:
            self._drafts = dict([*self._drafts.items(), (key, draft)][-KEPT_DRAFTS:])
        return {"draft": key}

    def _named(self, key: str) -> Draft:
        if key not in self._drafts:
            raise InputError("those pictures are no longer here", "teach the cards again")
        return self._drafts[key]

    def card_picture(self, asked: Asked, key: str, file: str) -> Response:
        for card in self._named(key).cards:
            if card.file == file:
                return jpeg(card.jpeg)
        return Response(status_code=404)

    def step(self, action: Callable[..., Response | None]) -> Handler:
        """A handler that does something to a draft, and answers with the draft as it then is."""

        def handler(asked: Asked, key: str, **parts: str) -> Response | dict[str, Any]:
            with self._lock:
                draft = self._named(key)
                others = {name: other for name, other in self._drafts.items() if name != key}
                self._drafts = others | {key: draft}
                return action(asked, draft, **parts) or _view(draft)

        return handler


def routes(site: Site) -> list[Route]:
    drafts = Drafts()
    handlers: dict[str, Handler] = {
        "POST /drafts": drafts.begin,
        "GET /drafts/{key}": drafts.step(lambda _, draft: None),
        "GET /drafts/{key}/cards/{file}": drafts.card_picture,
        "POST /drafts/{key}/cards/{file}": drafts.step(correct_card),
        "POST /drafts/{key}/photo": drafts.step(add_photo),
        "POST /drafts/{key}/undo-photo": drafts.step(lambda _, draft: draft.undo_photo()),
        "POST /drafts/{key}/turn-order": drafts.step(lambda _, draft: draft.turn_order()),
        "POST /drafts/{key}/keep": drafts.step(lambda _, draft: draft.keep()),
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
