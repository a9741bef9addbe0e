"""Moves a box's corners exactly onto a card's, with the outliner's closer look."""

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detection import Detection

SETTLED = 0.03  # of a card's width: an outline that moves less than this gains little from more


def outline_card(pyramid: Pyramid, corners: Array, *, quickly: bool = False) -> Detection | None:
    """None if the outliner makes out no card. It sees the box both ways up, to even out errors."""
    outliner = runtime.networks().outline
    looks = []
    for step in range(4):
        seen = outliner(pyramid, np.roll(corners, 2 * (step % 2), 0))
        moved = np.roll(seen.corners, -2 * (step % 2), 0)
        if seen.card < 0.02 or not cv2.isContourConvex(moved):
            return None
        looks.append(seen)
        has_settled = quickly and np.abs(moved - corners).max() < SETTLED * min(crops.sides(moved))
        if step == 3 or (step and has_settled):
            corners = (corners + moved) / 2
            break
        corners = moved
    card, visible, held = np.mean([(one.card, one.visible, one.held) for one in looks[-2:]], 0)
    return Detection(crops.portrait(corners), seen.round, float(card), float(visible), float(held))
