"""A card's place as the game keeps it, and back."""

import numpy as np

from treeferee.game.baobab.observations import Pose
from treeferee.models import crops
from treeferee.vision.detection import Detection

_SQUARE = np.column_stack([crops.UNIT, np.ones(4)])


def pose_of(card: Detection, reference: int = -1) -> Pose:
    matrix = np.linalg.lstsq(_SQUARE, card.corners.astype(float), rcond=None)[0].T
    return Pose(reference, tuple(matrix.round(2).ravel().tolist()))


def card_at(pose: Pose, *, round_card: bool) -> Detection:
    corners = _SQUARE @ np.reshape(pose.matrix, (2, 3)).T
    return Detection(corners.astype(np.float32), round_card)
