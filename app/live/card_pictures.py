"""Teaches the deck the picture of a card that the players have named, and takes that back.

Baobab knows each card on the tree by its picture's place in the deck, so a game never loses a
picture. There, one that is undone takes the name that its call has again.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from treeferee import decks
from treeferee.game.baobab.observations import Landing, Played
from treeferee.game.entries import Correction, Entry
from treeferee.game.phrases import phrase
from treeferee.games.parts import Json
from treeferee.live.match import Match
from treeferee.teaching import keeping, lesson
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import Deck, Reference

_ONLY_FOR_NOW = phrase(
    "The card is known for this game, but too little of it showed for the deck to keep it. "
    "Teach it under Decks."
)


def can_keep(match: Match, position: int) -> bool:
    """A card whose face was not seen has only a picture of its back."""
    was_named = getattr(match.ledger.entries[position], "card", None) is not None
    return match.deck is not None and was_named and match.evidence.card(position).exists()


def renamed_by(match: Match, edit: Json) -> int | None:
    """The position of the card that an edit names, if its picture can be kept."""
    position = edit.get("position")
    is_named = edit.get("card") and isinstance(position, int) and position in match.ledger.standing
    return position if is_named and position is not None and can_keep(match, position) else None


def _place(deck: Deck, jpeg: bytes) -> int | None:
    return next((at for at, card in enumerate(deck.references) if card.jpeg == jpeg), None)


def with_its_own_picture(match: Match, position: int, entry: Entry[Any]) -> Entry[Any]:
    """So that a card on the tree is followed by the picture that is about to be kept."""
    assert match.deck
    played = entry.instead if isinstance(entry, Correction) else None
    if not (isinstance(played, Played) and isinstance(played.outcome, Landing)):
        return entry
    place = _place(match.deck, match.evidence.card(position).read_bytes())
    pose = played.outcome.pose and replace(
        played.outcome.pose, reference=len(match.deck.references) if place is None else place
    )
    return Correction(position, replace(played, outcome=replace(played.outcome, pose=pose)))


def _with(deck: Deck, card: Reference) -> Deck:
    if (place := _place(deck, card.jpeg)) is None:
        return lesson.merged(deck, [card], ())
    was_named_so = deck.references[place].label == card.label  # it may have been marked since
    return deck if was_named_so else keeping.with_card(deck, place, card)


def _without(deck: Deck, card: Reference) -> Deck:
    place = _place(deck, card.jpeg)
    return deck if place is None else keeping.without(deck, [place])


def keep(match: Match, position: int) -> str:
    """Bring both decks into line with a call as it now stands. Returns any word for the players."""
    assert match.deck
    jpeg, ledger = match.evidence.card(position).read_bytes(), match.ledger
    label = str((match.corrections.details(position) or {}).get("card"))
    card = keeping.cut_from_a_game(match.deck, label, jpeg)
    is_their_word = position in ledger.record.corrected and position in ledger.standing
    is_their_word &= getattr(ledger.standing.get(position), "is_named", True)
    if (deck := _with(match.deck, card)) != match.deck:
        match.change_deck(deck)
    # One whose ground or bees cannot be found would leave the deck unready for the next game.
    is_sound = not any(card in flaw.cards for flaw in decks.flaws(deck))
    change = _with if is_their_word and is_sound else _without
    if store.exists(folder := decks.folder_of(match.game.settings.deck)):
        keeping.change_deck(folder, lambda stored: change(stored, card))
    return "" if is_sound or not is_their_word else _ONLY_FOR_NOW


def follow(match: Match, positions: Iterable[int]) -> None:
    """After calls have been changed. Only those whose pictures were kept matter."""
    for position in set(positions):
        jpeg = match.evidence.card(position).read_bytes() if can_keep(match, position) else b""
        if match.deck and _place(match.deck, jpeg) is not None:
            keep(match, position)
