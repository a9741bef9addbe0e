"""Says, from how the arms moved, who made a move and whether a card was put down by hand."""

import math
from dataclasses import replace

import numpy as np

from treeferee.game.baobab.observations import Move
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats, bearing_of

BEYOND_EDGE = 0.35  # how much further than its arm shows, a player sits
PILE_DISTANCE = 2.6  # cards from the tin's middle, within which nobody starts a pile
MEMORY_S = 15  # what an arm still hides may have been put there this long ago


class Hands:
    def __init__(self, watcher: Watcher, seats: Seats) -> None:
        self._watcher, self._seats = watcher, seats
        self._since_s: Array = np.full(watcher.gate.pending.shape, watcher.activity.time_s)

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

    def made(self, move: Move, point: Array, within_cards: float) -> Move:
        """A move, with whose arm or throw was last near a point."""
        around = self._around(point, within_cards)
        origin = self._watcher.reaches.origin(*around)
        if origin:  # an arm that reaches across enters the picture nearer the middle than its seat
            x, y = np.add(origin, BEYOND_EDGE * np.subtract(origin, around[0])).tolist()
            origin = x, y
        bearing = None if origin is None else round(bearing_of(origin), 3)
        return replace(move, by=self._seats.players_at(origin), bearing=bearing)

    def set_down(self, centre: Array, tin: Array) -> bool:
        """Whether a card was brought by hand to its player's own part of the table."""
        reaches, around = self._watcher.reaches, self._around(centre, 0.5)
        origin = reaches.origin(*around)
        if origin is None or not reaches.handled(*around):
            return False
        from_seat = math.dist(centre, np.multiply(origin, self._watcher.size_wh))
        return math.dist(centre, tin) > max(from_seat, PILE_DISTANCE * self._watcher.card_px)
