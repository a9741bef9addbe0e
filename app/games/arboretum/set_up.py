"""Puts the Arboretum rules and tracker into the referee loop."""

from collections.abc import Iterable
from functools import partial

from treeferee import decks
from treeferee.game.arboretum.observations import Observation
from treeferee.game.arboretum.play import Arboretum, Setup
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.entries import Entry
from treeferee.game.ledger import Ledger
from treeferee.game.settings import GameSettings
from treeferee.games.arboretum.corrections import ArboretumCorrections
from treeferee.games.arboretum.looking_back import ArboretumLookingBack
from treeferee.games.arboretum.page import page
from treeferee.games.arboretum.presenter import ArboretumPresenter, ArboretumReferee
from treeferee.games.arboretum.speech import ArboretumNarrator
from treeferee.games.parts import GameParts, Refereeing
from treeferee.hardware.frame import Frame
from treeferee.referee.loop import Referee
from treeferee.vision.arboretum.tracker import ArboretumTracker
from treeferee.vision.decks.deck import Deck
from treeferee.vision.scene.sight import Problem
from treeferee.vision.seats import Seats


def _refereeing(
    settings: GameSettings, deck: Deck | None, entries: Iterable[Entry[Observation]]
) -> Refereeing:
    setup = Setup(settings.players, tuple(decks.species_of(deck)), settings.paths)
    seats = Seats(setup.players, settings.seats)

    def tracker(frame: Frame, game: Snapshot) -> ArboretumTracker | Problem:
        return ArboretumTracker.start(decks.reader_of(deck), seats, frame, game)

    referee: ArboretumReferee = Referee(Ledger(partial(Arboretum, setup), entries), tracker)
    return referee, ArboretumPresenter(referee)


PARTS = GameParts(
    _refereeing,
    ArboretumCorrections,
    page,
    ArboretumNarrator,
    ArboretumLookingBack(),
    highest_wins=True,
)
