"""Brings the corrections of a deck to the game that is being played with it.

Call these with the station's lock.
"""

from dataclasses import replace

from treeferee import decks
from treeferee.game.phrases import joined, phrase
from treeferee.live.current_game import CurrentGame
from treeferee.live.match import Match
from treeferee.vision.decks.deck import Deck

_UP_TO_DATE = phrase("The game that is being played uses this deck. Corrections reach it at once.")
_KEEPS_PICTURES = phrase("Pictures that you have removed stay in that game until it ends.")
_NOT_READY = phrase(
    "The game that is being played keeps the deck as it was, until this one is ready again."
)
_OTHER_CARDS = phrase(
    "The game that is being played keeps the deck as it was, since it began with other cards. "
    "The next game uses this one."
)
_BEHIND = phrase("The game that is being played has an earlier copy of this deck.")


def _in_the_same_places(old: Deck, new: Deck) -> Deck:
    """Baobab knows each card on the tree by its picture's place in the deck, so none may move.

    A picture that was taken again gives its place to the new one. One that was removed stays.
    """
    had = {card.file for card in old.references}
    unplaced, placed = list(new.references), []
    for card in old.references:
        same = [other for other in unplaced if other.file == card.file]
        again = [other for other in unplaced if other.label == card.label and other.file not in had]
        if successors := same or again:
            unplaced.remove(successors[0])
        placed.append(successors[0] if successors else card)
    return replace(new, references=(*placed, *unplaced))


def _deck_for(match: Match, stored: Deck) -> tuple[Deck, str]:
    """The deck that the game should go on with, and a sentence that says so."""
    assert match.deck
    if stored.game != match.deck.game:
        return match.deck, _OTHER_CARDS
    if decks.flaws(stored):  # as it is halfway through swapping two names
        return match.deck, _NOT_READY
    if not match.log.lines:
        return stored, _UP_TO_DATE
    if stored.round != match.deck.round:
        return match.deck, _OTHER_CARDS
    if stored.game == "arboretum":
        # The cards that have been planted are stored under their species' names.
        if set(decks.species_of(match.deck)) <= set(decks.species_of(stored)):
            return stored, _UP_TO_DATE
        return match.deck, _OTHER_CARDS
    deck = _in_the_same_places(match.deck, stored)
    keeps_pictures = len(deck.references) > len(stored.references)
    return deck, joined([_UP_TO_DATE, keeps_pictures and _KEEPS_PICTURES])


def _played_with(current: CurrentGame, name: str) -> Match | None:
    match = current.under_way
    return match if match and match.deck and match.game.settings.deck == name else None


def standing(current: CurrentGame, name: str, stored: Deck) -> dict[str, object] | None:
    """What a deck's screen says of the game that is played with it, if one is."""
    if not (match := _played_with(current, name)):
        return None
    deck, text = _deck_for(match, stored)
    is_behind = deck != match.deck
    return {"text": _BEHIND if is_behind else text, "is_behind": is_behind}


def pass_on(current: CurrentGame, name: str) -> str:
    """Returns a sentence on what became of the change, if a game is played with that deck."""
    if not (match := _played_with(current, name)):
        return ""
    deck, text = _deck_for(match, decks.load(name))
    if deck != match.deck:
        match.change_deck(deck)
        current.publish()
    return text
