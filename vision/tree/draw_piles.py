"""Checks the count against the draw piles near the end, so that one slip does not decide a game."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from treeferee.game.baobab.observations import DrawPileSeen
from treeferee.models.crops import Array
from treeferee.vision.detection import Detection
from treeferee.vision.seats import Seats, bearing_of

FEW = 5  # cards: a count that is further from nothing is not overruled
IDLE_S = 10.0  # with no card drawn or played, before an empty place ends the game


class DrawPiles:
    def __init__(self, seats: Seats, size_wh: Array) -> None:
        self._seats, self._size_wh = seats, size_wh
        self._draw: Mapping[str, int] = {}
        self._is_there: dict[str, bool] = {}  # as each was last plainly seen
        self._played_s = -math.inf

    def note_counts(self, draw: Mapping[str, int], now: float) -> None:
        if draw != self._draw:
            self._draw, self._played_s = draw, now

    def _owners(self, places: Sequence[Detection]) -> dict[str, Detection]:
        """Each player has a pile of their own, so they are shared out together."""
        seats = self._seats.bearings

        def misfit(chosen: Sequence[Detection]) -> float:
            points = (place.centre / self._size_wh for place in chosen)
            return sum(
                math.remainder(bearing_of((x, y)) - seats[name], math.tau) ** 2
                for name, (x, y) in zip(self._draw, points, strict=True)
            )

        orders = itertools.permutations(places[:6], len(self._draw))
        return dict(zip(self._draw, min(orders, key=misfit, default=()), strict=False))

    def note_places(
        self, piles: Sequence[Detection], lying: Sequence[Detection], now: float
    ) -> None:
        """`piles` are where the draw piles lay at first."""
        if min(self._draw.values(), default=math.inf) > FEW:
            return
        for name, place in self._owners(piles).items():
            is_there = any(math.dist(place.centre, card.centre) < card.size_px for card in lying)
            if self._draw[name] <= FEW:
                self._note_pile(name, now, is_there=is_there)

    def _note_pile(self, name: str, now: float, *, is_there: bool) -> None:
        if is_there != self._is_there.get(name):
            self._is_there[name], self._played_s = is_there, now

    def is_idle(self, now: float) -> bool:
        return now - self._played_s > IDLE_S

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
