"""Puts the Baobab rules and the tree's tracker into the referee loop."""

from collections.abc import Iterable, Sequence
from functools import cache, partial

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.baobab.observations import Observation
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.bearings import Turned
from treeferee.game.entries import Entry
from treeferee.game.ledger import Ledger
from treeferee.game.settings import GameSettings
from treeferee.games.baobab.corrections import BaobabCorrections
from treeferee.games.baobab.lessons import BaobabLessons
from treeferee.games.baobab.looking_back import BaobabLookingBack
from treeferee.games.baobab.page import page
from treeferee.games.baobab.presenter import BaobabPresenter
from treeferee.games.baobab.speech import BaobabNarrator
from treeferee.games.parts import GameParts, Refereeing
from treeferee.referee.loop import Referee
from treeferee.vision.baobab.start import read_table
from treeferee.vision.baobab.tracker import TreeTracker
from treeferee.vision.decks.deck import Deck
from treeferee.vision.seats import Seats, given_bearings
from treeferee.vision.viewing.framing import FirstLook, Framing
from treeferee.vision.viewing.mirror import Mirror
from treeferee.vision.viewing.visibility import Problem


def baobab_referee(
    deck: Deck,
    setup: Setup,
    sides: Sequence[str] | None,
    entries: Iterable[Entry[Observation]] = (),
) -> Referee[Observation, Baobab]:
    ledger = Ledger[Observation, Baobab](partial(Baobab, setup), entries)
    reader = cache(lambda: decks.reader_of(deck))

    def seats(game: Snapshot, turned: Turned) -> Seats:
        in_all = game.surroundings.turned.then(turned)
        return Seats(setup.players, given_bearings(setup.players, sides, in_all))

    def tracker(look: FirstLook, game: Snapshot) -> TreeTracker | Problem:
        table = read_table(look, deck, reader(), game)
        if isinstance(table, Problem):
            return table
        return TreeTracker(look, table, seats(game, table.turned))

    mirror = Mirror(reader, is_there=ledger.state.surroundings.is_mirrored)
    return Referee(ledger, tracker, Framing(mirror))


def _refereeing(
    settings: GameSettings, deck: Deck | None, entries: Iterable[Entry[Observation]]
) -> Refereeing:
    if deck is None:
        raise InputError("Baobab needs a taught deck")
    referee = baobab_referee(deck, settings.baobab(), settings.seats, entries)
    return referee, BaobabPresenter(referee.ledger, deck)


PARTS = GameParts(
    _refereeing,
    BaobabCorrections,
    page,
    BaobabNarrator,
    BaobabLessons,
    BaobabLookingBack(),
    highest_wins=False,
    has_hands=False,
)
