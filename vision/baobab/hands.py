"""Says, from how the arms moved, who made a move and whether a card was put down by hand."""

import math

import numpy as np

from treeferee.game.baobab.observations import Reach
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.motion.reach import Point, usual
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats, bearing_of

BEYOND_EDGE = 0.35  # how much further than its arm shows, a player sits
AT_THE_TIN = 1.8  # cards from its middle
CAUSE_S = 3  # the longest that a card teeters
MEMORY_S = 15  # what an arm still hides may have been put there this long ago


class Hands:
    def __init__(self, watcher: Watcher, seats: Seats) -> None:
        self._watcher, self._seats = watcher, seats
        self._since_s: Array = np.full(watcher.gate.pending.shape, watcher.activity.time_s)
        self._visits: list[tuple[float, Point]] = []  # when something moved at the tin, and whence
        self.arm_s = -math.inf  # when that was last an arm

    def watch(self, tin: Detection) -> None:
        now = self._watcher.activity.time_s
        if self._watcher.activity.moving is not None:
            point, radius, _ = self._around(tin.centre, AT_THE_TIN)
            if origin := self._watcher.reaches.origin(point, radius, now - 0.01):
                recent = [visit for visit in self._visits if now - visit[0] < MEMORY_S]
                self._visits = [*recent, (now, origin)]
            if self._watcher.reaches.handled(point, radius, now - 0.01, share=0):
                self.arm_s = now

    def made_at(self, tin: Detection, time_s: float) -> Reach:
        """Whose arm or throw was last at the tin by a certain time."""
        since_s = max(self._around(tin.centre, AT_THE_TIN)[2], time_s - CAUSE_S)
        origins = [origin for at_s, origin in self._visits if since_s < at_s <= time_s][-5:]
        if not origins:
            return self.made(tin.centre, AT_THE_TIN)
        return self.made_from(usual(origins), tin.centre)

    def forget(self) -> None:
        """All that was done until now has been reported, but for what an arm still hides."""
        gate, now = self._watcher.gate, self._watcher.activity.time_s
        hidden = masks.grown(masks.opened(gate.pending, 3), gate.card_px / 2)
        self._since_s = np.maximum(self._since_s, now - MEMORY_S * hidden)

    def _around(self, point: Array, cards: float) -> tuple[tuple[float, float], float, float]:
        x, y = point / self._watcher.size_wh
        rows, columns = self._since_s.shape
        since_s = self._since_s.item(
            *np.clip((y * rows, x * columns), 0, (rows - 1, columns - 1)).astype(int)
        )
        return (x, y), cards * self._watcher.card_px / self._watcher.size_wh[0], since_s

    def made(self, point: Array, within_cards: float) -> Reach:
        """Whose arm or throw was last near a point."""
        origin = self._watcher.reaches.origin(*self._around(point, within_cards))
        return self.made_from(origin, point) if origin else Reach()

    def made_from(self, origin: Point, point: Array) -> Reach:
        """An arm that reaches across to a point enters the picture nearer it than its seat is."""
        x, y = np.add(origin, BEYOND_EDGE * (origin - point / self._watcher.size_wh)).tolist()
        by = self._seats.players_at((x, y), with_neighbours=True)
        return Reach(by, round(bearing_of((x, y)), 3), self._seats.are_known)

    def reached(self, since_s: float) -> bool:
        """Whether an arm, or something thrown, has been at the tree since a time."""
        return any(at_s > since_s for at_s, _ in self._visits)

    def has_touched(self, card: Detection) -> bool:
        return self._watcher.reaches.handled(*self._around(card.centre, 0.5))

    def set_down(self, card: Detection, tin: Detection) -> bool:
        """Whether a card was brought by hand to its player's own part of the table."""
        origin = self._watcher.reaches.origin(*self._around(card.centre, 0.5))
        if origin is None or not self.has_touched(card):
            return False
        from_seat = math.dist(card.centre, np.multiply(origin, self._watcher.size_wh))
        return math.dist(card.centre, tin.centre) > from_seat
