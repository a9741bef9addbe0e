"""How cards lie against each other."""

import math

import numpy as np

from treeferee.models import crops
from treeferee.vision.detection import Detection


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
