"""The corner network's outputs: each corner of a card that shows, and what it says of its card."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array

STRIDE = 8
BLACK, LOG_GREY = 6.0, 4.5  # it sees logarithms, so that dim light only shifts them

# After the log-odds that a cell holds a corner come: five points, which are the numeral's place and
# the card's corners; the log-odds that it is a lower corner; no numeral, or 1 to 8; and the ten
# retail species, a back, or another deck's card.
POINTS, LOWER, VALUES, KINDS, OUTPUTS = slice(1, 11), 11, slice(12, 21), slice(21, 33), 33
POINT_UNITS = np.array([1, 1, 2, 3, 3])  # cells for each unit of output
# For each corner of a card, the order of the points: itself, across, opposite, and along.
ORDERS = [[0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 0, 1], [3, 2, 1, 0]]
SAME_CORNER_PX = 5.0

_LEVELS = (np.log(np.arange(256) + BLACK) - LOG_GREY).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Corner:
    score: float
    numeral: Array  # where the numeral is, or would be
    points: Array  # the card's corners, in the order of ORDERS
    lower: float  # log-odds
    values: Array  # probabilities
    kinds: Array


def corners_in(picture: Array, min_score: float) -> list[Corner]:
    """Neighbouring cells that speak of one corner are averaged. The best comes first."""
    maps = runtime.networks().corner_maps(cv2.LUT(runtime.padded(picture), _LEVELS), STRIDE)
    scores = runtime.sigmoid(maps[0])
    rows, columns = np.nonzero(scores > min_score)
    said, scores = maps[:, rows, columns].T, scores[rows, columns]
    ways = said[:, POINTS].reshape(-1, 5, 2) * POINT_UNITS[:, None]
    points = (ways + np.c_[columns, rows][:, None] + 0.5) * STRIDE - 0.5
    found, is_free = [], np.ones(len(said), bool)
    for best in np.argsort(-scores):
        if is_free[best]:
            same = is_free & (np.hypot(*(points[:, 0] - points[best, 0]).T) < SAME_CORNER_PX)
            is_free &= ~same
            mean, at = (np.average(part[same], 0, scores[same]) for part in (said, points))
            odds = (runtime.softmax(mean[part]) for part in (VALUES, KINDS))
            found.append(Corner(float(scores[best]), at[0], at[1:], float(mean[LOWER]), *odds))
    return found
