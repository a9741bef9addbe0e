"""How cards lie against each other, and the homographies between pictures."""

import math

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision.detection import Detection

FOCAL_LENGTH = 0.8  # in long sides of the picture, supposing a lens that sees about 65 degrees


def offset(card: Detection, other: Detection) -> tuple[float, float, float]:
    """Where `other` lies from `card`, across in widths and down in heights, and its turn."""
    # Only the frame's linear part is used: its perspective is too noisy to carry to a neighbour.
    a, b, c, d = card.corners
    to_card = np.linalg.inv(np.array([b - a + c - d, d - a + c - b]).T / 2)
    across, down = to_card @ (other.centre - card.centre)
    x, y = (
        to_card
        @ (other.corners[1:3].sum(0) - other.corners[::3].sum(0))
        * crops.sides(card.corners)
    )
    return float(across), float(down), math.atan2(y, x)


def shared(first: Detection, second: Detection) -> float:
    """How much of one card the other overlaps."""
    if math.dist(first.centre, second.centre) > first.size_px + second.size_px:
        return 0
    both = cv2.intersectConvexConvex(first.outline, second.outline)[0]
    return max(0, both) / cv2.contourArea(first.outline)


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


def scaling(scale: float | Array, shift: float | Array = 0) -> Array:
    """The homography from a picture's pixels to those of a resized copy, less `shift`."""
    matrix = np.diag([*np.broadcast_to(scale, 2), 1.0])
    matrix[:2, 2] = (np.asarray(scale) - 1) / 2 - shift
    return matrix


def as_homography(affine: Array) -> Array:
    return np.vstack([affine, (0, 0, 1)])
