"""Adds the picture of a card that was misread to the deck, for this game and for later ones."""

from treeferee import decks
from treeferee.errors import InputError
from treeferee.games.parts import Json
from treeferee.live.match import Match
from treeferee.teaching import keeping, labels
from treeferee.vision.decks import store


def can_keep(match: Match, position: int) -> bool:
    return match.deck is not None and match.evidence.card(position).exists()


def to_keep(match: Match, edit: Json) -> int:
    """The position of the card that an edit renames."""
    position: int | None = edit.get("position")
    if not (edit.get("card") and position is not None and can_keep(match, position)):
        raise InputError("there is no picture of that card to keep")
    assert match.deck
    # A picture whose ground or bees cannot be found would leave the deck unready for the next game.
    label = labels.label_for(str(edit["card"]), match.deck.game)
    deck = keeping.with_picture(match.deck, label, match.evidence.card(position).read_bytes())
    if any(deck.references[-1] in flaw.cards for flaw in decks.flaws(deck)):
        raise InputError(
            "too little of that card shows for the deck to learn from it",
            "save the change without remembering the picture",
        )
    return position


def keep(match: Match, position: int) -> None:
    details = match.corrections.details(position)
    assert match.deck
    assert details
    label, jpeg = str(details["card"]), match.evidence.card(position).read_bytes()
    match.change_deck(keeping.with_picture(match.deck, label, jpeg))
    if store.exists(folder := decks.folder_of(match.game.settings.deck)):
        keeping.change_deck(folder, lambda deck: keeping.with_picture(deck, label, jpeg))
