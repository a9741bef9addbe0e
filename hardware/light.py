"""Notices a lasting change of light, under a camera whose exposure is locked."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

CHANGE = 1.3  # the factor by which the table's brightness must change
CHANGE_S = 2.0  # and for how long, so that it is no passing arm or shadow
TAKES_HOLD_S = 0.5  # after which a camera's pictures are under its new controls


def brightness(small: NDArray[Any]) -> float:
    """As a logarithm, which a nearly black picture does not upset."""
    return math.log(float(np.median(small[::8, ::8])) + 8)


def differ(first: float, second: float) -> bool:
    return abs(first - second) > math.log(CHANGE)


class Light:
    """Made at the moment of locking."""

    def __init__(self) -> None:
        self._locked_s: float | None = None
        self._level = self._same_s = 0.0

    def has_changed(self, time_s: float, small: NDArray[Any]) -> bool:
        level = brightness(small)
        if self._locked_s is None or self._same_s - self._locked_s < TAKES_HOLD_S:
            self._locked_s = time_s if self._locked_s is None else self._locked_s
            self._level = level
        if not differ(level, self._level):
            self._same_s = time_s
        return time_s - self._same_s > CHANGE_S
