"""Puts the Arboretum rules and tracker into the referee loop."""

from collections.abc import Iterable
from functools import cache, partial

from treeferee import decks
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum, Setup
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.bearings import Turned
from treeferee.game.entries import Entry
from treeferee.game.ledger import Ledger
from treeferee.game.settings import GameSettings
from treeferee.games.arboretum.corrections import ArboretumCorrections
from treeferee.games.arboretum.lessons import ArboretumLessons
from treeferee.games.arboretum.looking_back import ArboretumLookingBack
from treeferee.games.arboretum.page import page
from treeferee.games.arboretum.presenter import ArboretumPresenter, ArboretumReferee
from treeferee.games.arboretum.speech import ArboretumNarrator
from treeferee.games.parts import GameParts, Refereeing
from treeferee.referee.loop import Referee
from treeferee.vision.arboretum.live.tracker import ArboretumTracker
from treeferee.vision.decks.deck import Deck
from treeferee.vision.seats import given_bearings
from treeferee.vision.viewing.framing import FirstLook, Framing
from treeferee.vision.viewing.mirror import Mirror
from treeferee.vision.viewing.visibility import Problem


def _refereeing(
    settings: GameSettings, deck: Deck | None, entries: Iterable[Entry[Observation]]
) -> Refereeing:
    setup = Setup(settings.players, tuple(decks.species_of(deck)), settings.paths)
    ledger = Ledger[Observation, Arboretum](partial(Arboretum, setup), entries)
    reader = cache(lambda: decks.reader_of(deck))

    def tracker(look: FirstLook, game: Snapshot) -> ArboretumTracker | Problem:
        given = given_bearings(setup.players, settings.seats, Turned(0, look.is_mirrored))
        return ArboretumTracker.start(reader(), given, look, game)

    referee: ArboretumReferee = Referee(ledger, tracker, Framing(Mirror(reader)))
    return referee, ArboretumPresenter(referee)


PARTS = GameParts(
    _refereeing,
    ArboretumCorrections,
    page,
    ArboretumNarrator,
    lambda ledger, _: ArboretumLessons(ledger),
    ArboretumLookingBack(),
    highest_wins=True,
    has_hands=True,
)
