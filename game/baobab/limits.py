"""Where a measurement stops being legal, and where it starts being a penalty."""

import math
from typing import NamedTuple

from treeferee.game.baobab.observations import Landing


class Limit(NamedTuple):
    """A range that is too close to call. Within it the referee asks, and gives no penalty."""

    low: float
    high: float

    def near(self, value: float) -> bool:
        return self.low < value < self.high

    def for_landing(self, landing: Landing) -> "Limit":
        return Limit(self.low, math.inf) if landing.is_shaky else self


ON_TREE = Limit(0.12, 0.37)  # of the ground part: a sixth is tolerated, but layers shift at a slant
TOUCH = Limit(0.012, 0.04)  # of a card, overlapping the part of another that shows
COVERED = Limit(0.03, 0.09)  # of the new card, hidden by older ones
