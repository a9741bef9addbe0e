"""Puts the Baobab rules and the tree's tracker into the referee loop."""

from collections.abc import Iterable, Sequence
from functools import partial

from treeferee.errors import InputError
from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.entries import Entry
from treeferee.game.ledger import Ledger
from treeferee.game.settings import GameSettings
from treeferee.games.baobab.corrections import BaobabCorrections
from treeferee.games.baobab.looking_back import BaobabLookingBack
from treeferee.games.baobab.page import page
from treeferee.games.baobab.presenter import BaobabPresenter
from treeferee.games.baobab.speech import BaobabNarrator
from treeferee.games.parts import GameParts, Refereeing
from treeferee.hardware.frame import Frame
from treeferee.referee.loop import Referee
from treeferee.vision.baobab import start
from treeferee.vision.baobab.tracker import BaobabTracker
from treeferee.vision.decks.deck import Deck
from treeferee.vision.scene.sight import Problem
from treeferee.vision.seats import Seats


def baobab_referee(
    deck: Deck,
    setup: Setup,
    sides: Sequence[str] | None,
    entries: Iterable[Entry[Observation]] = (),
) -> Referee[Observation, Baobab]:
    seats = Seats(setup.players, sides)

    def tracker(frame: Frame, game: Snapshot) -> BaobabTracker | Problem:
        seats.learn(game.bearings)
        table = start.read_table(frame, deck, game)
        return table if isinstance(table, Problem) else BaobabTracker(*table, deck, seats)

    return Referee(Ledger(partial(Baobab, setup), entries), tracker)


def _refereeing(
    settings: GameSettings, deck: Deck | None, entries: Iterable[Entry[Observation]]
) -> Refereeing:
    if deck is None:
        raise InputError("Baobab needs a taught deck")
    referee = baobab_referee(deck, settings.baobab(), settings.seats, entries)
    return referee, BaobabPresenter(referee.ledger, deck)


PARTS = GameParts(
    _refereeing, BaobabCorrections, page, BaobabNarrator, BaobabLookingBack(), highest_wins=False
)
