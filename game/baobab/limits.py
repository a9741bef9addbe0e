"""Where a measurement stops being legal, and where it starts being a penalty."""

from enum import IntEnum
from typing import NamedTuple


class Finding(IntEnum):
    CLEAR = 0
    DOUBTFUL = 1  # the referee asks, and gives no penalty
    PLAIN = 2


class Limit(NamedTuple):
    """A range that is too close to call."""

    low: float
    high: float

    def near(self, value: float) -> bool:
        return self.low < value < self.high

    def finding(self, value: float, *, is_shaky: bool) -> Finding:
        if value >= self.high and not is_shaky:
            return Finding.PLAIN
        return Finding.DOUBTFUL if value > self.low else Finding.CLEAR


CHANCE = Limit(0.65, 0.92)  # a wrong card that is only questioned is paid for once taken back
ON_TREE = Limit(0.12, 0.37)  # of the ground part: a sixth is tolerated, but layers shift at a slant
TOUCH = Limit(0.012, 0.04)  # of a card, overlapping the part of another that shows
COVERED = Limit(0.03, 0.09)  # of the new card, hidden by older ones
SHORT_THROW_CM, LOW_DROP_CM = 15, 5  # plainly less than the foot that the rules ask for
DEVIATIONS = 2.25  # standard ones, that a score's range reaches either way
MISPLACED = 1 / 16  # a score's variance for each doubt about whether a card was played, or whose
