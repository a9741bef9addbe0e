"""Checks the count against the draw piles near the end, so that one slip does not decide a game."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from treeferee.game.baobab.observations import DrawPileSeen
from treeferee.hardware.frame import Frame
from treeferee.vision import geometry
from treeferee.vision.baobab.spotter import Spotter
from treeferee.vision.detection import Detection
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats, bearing_of

FEW = 4  # cards: a count that is further from nothing is not overruled
EVERY_S = 0.45
IDLE_S = 10.0  # with no card drawn or played, before an empty place ends the game


class DrawPiles:
    def __init__(self, watcher: Watcher, seats: Seats) -> None:
        self._watcher, self._seats, self._spotter = watcher, seats, Spotter(watcher)
        self._places: list[Detection] = []
        self._draw: Mapping[str, int] = {}
        self._is_there: dict[str, bool] = {}  # as each was last plainly seen
        self._looked_s = self._played_s = -math.inf

    def note(self, backs: Sequence[Detection], draw: Mapping[str, int]) -> None:
        """Take in the cards that lie face down away from the tree, and the game's counts."""
        for back in backs:
            is_new = all(math.dist(back.centre, at.centre) > back.size_px for at in self._places)
            self._places += [back] * (is_new and len(self._places) < len(draw))
        if draw != self._draw:
            self._draw, self._played_s = draw, self._watcher.activity.time_s

    def _owners(self) -> dict[str, Detection]:
        """Each player has a pile of their own, so they are shared out together."""
        if len(self._places) < len(self._draw):
            return {}
        seats = self._seats.bearings

        def misfit(places: Sequence[Detection]) -> float:
            points = (place.centre / self._watcher.size_wh for place in places)
            return sum(
                math.remainder(bearing_of((x, y)) - seats[name], math.tau) ** 2
                for name, (x, y) in zip(self._draw, points, strict=True)
            )

        return dict(
            zip(self._draw, min(itertools.permutations(self._places), key=misfit), strict=True)
        )

    def watch(self, frame: Frame) -> Iterator[DrawPileSeen]:
        now, fewest = frame.time_s, min(self._draw.values(), default=math.inf)
        if fewest > FEW or now - self._looked_s < EVERY_S:
            return
        self._looked_s = now
        for name, place in self._owners().items():
            if self._draw[name] > FEW or (is_there := self._spotter.has_card(frame, place)) is None:
                continue
            lying = (track.card for track in self._watcher.scene.tracks)
            if not is_there and any(geometry.shared(place, card) > 0.5 for card in lying):
                continue  # something covers it
            if is_there != self._is_there.get(name):
                self._is_there[name], self._played_s = is_there, now
        if now - self._played_s > IDLE_S:
            yield from self.empty_ones()

    def empty_ones(self) -> Iterator[DrawPileSeen]:
        emptied = [name for name, is_there in self._is_there.items() if not is_there]
        if emptied and all(self._draw.values()):
            yield DrawPileSeen(min(emptied, key=self._draw.__getitem__), is_empty=True)

    def remaining_ones(self) -> Iterator[DrawPileSeen]:
        """For when play goes on, which outweighs the count unless the pile was seen to be gone.

        A pile alone proves nothing, as it may hold cards that were not dealt.
        """
        for name, left in self._draw.items():
            if not left and self._is_there.get(name, True):
                yield DrawPileSeen(name, is_empty=False)
