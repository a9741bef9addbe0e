"""How cards lie against each other, and the homographies between pictures."""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision.detection import Detection

FOCAL_LENGTH = 0.8  # in long sides of the picture, supposing a lens that sees about 65 degrees


def offset(card: Detection, other: Detection) -> tuple[float, float, float]:
    """Where `other` lies from `card`, across in widths and down in heights, and its turn."""
    # Only the frame's linear part is used: its perspective is too noisy to carry to a neighbour.
    (wide_x, wide_y), (high_x, high_y) = card.axes
    area = wide_x * high_y - wide_y * high_x

    def in_frame(x: float, y: float) -> tuple[float, float]:
        return (x * high_y - y * high_x) / area, (y * wide_x - x * wide_y) / area

    across, down = in_frame(*(other.centre - card.centre).tolist())
    x, y = in_frame(*other.axes[0])
    return across, down, math.atan2(y * math.hypot(high_x, high_y), x * math.hypot(wide_x, wide_y))


def shared(first: Detection, second: Detection) -> float:
    """How much of one card the other overlaps."""
    if math.dist(first.centre.tolist(), second.centre.tolist()) > first.reach_px + second.reach_px:
        return 0
    both = cv2.intersectConvexConvex(first.outline, second.outline)[0]
    return max(0, both) / cv2.contourArea(first.outline)


def shared_with_all(card: Detection, others: Iterable[Detection]) -> float:
    """The sum of how much of a card each of the others overlaps."""
    return sum(shared(card, other) for other in others)


def apart(first: Detection, second: Detection) -> float:
    """How far one card's outline is from another's, in cards, whichever way up each is."""
    if first.round:
        resized = abs(first.size_px - second.size_px) / 2
        return (math.dist(first.centre, second.centre) + resized) / first.size_px
    gaps = np.linalg.norm(first.corners[:, None] - second.corners, axis=2)
    return float(gaps.min(1).mean()) / first.size_px


def travel(first: Detection, second: Detection) -> float:
    """How far a card's corners have gone, in cards. A turn on the spot counts too."""
    return float(np.linalg.norm(first.corners - second.corners, axis=1).mean()) / first.size_px


def numbered_like(card: Detection, model: Detection) -> Detection:
    """A card with its corners starting at the one nearest to another's first."""
    turns = (replace(card, corners=np.roll(card.corners, turn, 0)) for turn in range(4))
    return min(turns, key=lambda turned: travel(model, turned))


def scaling(scale: float | Array, shift: float | Array = 0) -> Array:
    """The homography from a picture's pixels to those of a resized copy, less `shift`."""
    matrix = np.diag([*np.broadcast_to(scale, 2), 1.0])
    matrix[:2, 2] = (np.asarray(scale) - 1) / 2 - shift
    return matrix


def turn_at(homography: Array, point: Array) -> float:
    """The angle by which a homography turns what is round a point, clockwise."""
    middle, right, below = crops.mapped(point + np.array([(0, 0), (1, 0), (0, 1)]), homography)
    (a, c), (b, d) = right - middle, below - middle
    return math.atan2(c - b, a + d)


def as_homography(affine: Array) -> Array:
    return np.vstack([affine, (0, 0, 1)])
