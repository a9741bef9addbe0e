"""The games that Treeferee referees."""

from collections.abc import Iterable
from typing import Any

from treeferee.game.entries import Entry
from treeferee.game.settings import GameSettings
from treeferee.games.arboretum import set_up as arboretum
from treeferee.games.baobab import set_up as baobab
from treeferee.games.parts import Refereeing
from treeferee.vision.decks.deck import Deck

PARTS = {"baobab": baobab.PARTS, "arboretum": arboretum.PARTS}


def refereeing(
    settings: GameSettings, deck: Deck | None, entries: Iterable[Entry[Any]] = ()
) -> Refereeing:
    """For a new game, or for one that `entries` has recorded so far."""
    return PARTS[settings.game].refereeing(settings, deck, entries)
