"""The end of a game: the hands as they are laid down, and then the whole table once more."""

from collections.abc import Iterator, Sequence

from treeferee.game.arboretum.observations import Observation, Surveyed
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.vision import geometry
from treeferee.vision.arboretum.live import grids, reveal, survey
from treeferee.vision.arboretum.live.frame_reader import Reading
from treeferee.vision.arboretum.live.known_cards import Place
from treeferee.vision.arboretum.live.moves import Moves
from treeferee.vision.arboretum.reading.whole_table import SAME_CARD
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds
from treeferee.vision.track.rest_watcher import RestWatcher

REST_S = 2.0  # of stillness, after which the table is searched for hands that are still short


class Ending:
    def __init__(
        self, places: Sequence[Place], reading: Reading, watcher: RestWatcher, moves: Moves
    ) -> None:
        self._places, self._reading, self._watcher, self._moves = places, reading, watcher, moves
        self.lay_in_play: list[Detection] = []  # the faces, before hands could be laid down
        self._awaits_hands = self._is_surveyed = False
        self._moved_s: float | None = None  # if anything has moved since the last search

    def _may_be_planted(self, card: Detection, game: Snapshot) -> bool:
        lay_there = any(geometry.apart(card, other) < SAME_CARD for other in self.lay_in_play)
        is_near = any(grids.is_near(place.grid, card) for place in self._places)
        return (lay_there and is_near) or self._moves.may_be_late(card, game)

    def lay_down(self, seen: Sequence[Odds], game: Snapshot) -> None:
        shown = [
            odds
            for odds in reveal.unplayed(self._places, seen)
            if not self._may_be_planted(odds.card, game)
        ]
        reveal.lay_down(self._places, shown, self._reading.by, self._reading.new)
        self._awaits_hands = not reveal.are_whole(self._places, game)

    def has_come_to_rest(self) -> bool:
        """To be asked at each frame. True once for each pause, while hands are awaited."""
        activity = self._watcher.activity
        if activity.moving is not None:
            self._moved_s = activity.time_s
        elif self._awaits_hands and self._moved_s and activity.time_s > self._moved_s + REST_S:
            self._moved_s = None
            return True
        return False

    def search(self, game: Snapshot) -> Iterator[Observation]:
        """To the watcher, a hand that lies at the edge of the picture may look like an arm."""
        if game.over and not reveal.are_whole(self._places, game):
            played = [card for at in self._places for card in (*at.outlines, *at.pile_outlines)]
            self.lay_down(self._reading.afresh(but_for=played), game)
            yield from () if self._awaits_hands else self.score(game)

    def score(self, game: Snapshot, *, at_any_rate: bool = False) -> Iterator[Observation]:
        """The whole table is read once more before the hands are reported."""
        if not self._is_surveyed and (game.hands or any(place.hand for place in self._places)):
            survey.reconcile(self._places, self._reading.afresh(), game, self._reading.new)
            self._is_surveyed = reveal.are_whole(self._places, game)
            self._awaits_hands = not self._is_surveyed
            yield from self._reading.name(self._places)
            for place in self._places:
                if {cell: key for cell, key, _ in place.planted} != game.grids[place.name]:
                    yield Surveyed(place.name, place.planted, tuple(game.grids[place.name].items()))
        if at_any_rate or self._is_surveyed:
            yield from reveal.hands(self._places, game)
