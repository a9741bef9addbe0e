"""Sets up the referee for either game."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from treeferee import decks
from treeferee.game.arboretum.play import Setup
from treeferee.game.ledger import Entry
from treeferee.game.settings import GameSettings
from treeferee.referee.arboretum import ArboretumPresenter, arboretum_referee
from treeferee.referee.baobab import BaobabPresenter, baobab_referee
from treeferee.referee.loop import Referee
from treeferee.referee.report import Presenter
from treeferee.vision.decks.deck import Deck

Refereeing = tuple[Referee[Any, Any], Presenter]


def refereeing(
    settings: GameSettings, deck: Deck | None, entries: Iterable[Entry[Any]] = ()
) -> Refereeing:
    """For a new game, or for one that `entries` has recorded so far."""
    if deck and settings.game == "baobab":
        tree = baobab_referee(deck, settings.baobab(), settings.seats, entries)
        return tree, BaobabPresenter(tree, deck)
    setup = Setup(settings.players, tuple(decks.species_of(deck)), settings.paths)
    garden = arboretum_referee(partial(decks.reader_of, deck), setup, settings.seats, entries)
    return garden, ArboretumPresenter(garden)
