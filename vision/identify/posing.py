"""Lines a template up with a card in a picture, even if much of the card is covered."""

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.geometry import as_homography
from treeferee.vision.identify.template import Template
from treeferee.vision.motion import camera

AGREEMENT_PX = 0.9  # at the working scale, between one point and the movement of all
WELL_SPREAD = 22  # this many points cover enough of a card to tell its tilt too
_GRID = np.mgrid[0.1:0.9:9j, 0.1:0.9:9j].reshape(2, -1).T


def _movement(source: Array, target: Array) -> Array | None:
    if len(source) < camera.FEWEST_CORNERS:
        return None
    settings = {"ransacReprojThreshold": AGREEMENT_PX, "maxIters": 150}
    matrix, agreeing = cv2.estimateAffinePartial2D(source, target, **settings)  # type: ignore[call-overload]
    if matrix is None or agreeing.sum() < camera.FEWEST_CORNERS:
        return None
    if agreeing.sum() >= WELL_SPREAD:
        tilted = cv2.estimateAffine2D(source, target, **settings)[0]  # type: ignore[call-overload]
        matrix = matrix if tilted is None else tilted
    # A card does not grow or shrink by much, whatever a few stray points say.
    stretches = np.linalg.svd(matrix[:, :2], compute_uv=False)
    return as_homography(matrix) if np.abs(np.log(stretches)).max() < 0.2 else None


def lined_up(template: Template, corners: Array, contrast: Array, where: Array) -> Array | None:
    """The frame of a card that lies about at `corners`, or None if nothing like it is there.

    `contrast` is the picture's, and only what is within the mask `where` is gone by.
    """
    window = masks.window_over(corners, contrast.shape, masks.CARD_PX // 5)
    corner, seen, usable = masks.corner_of(window), contrast[window], where[window]
    corners = (corners - corner).astype(np.float32)
    for levels in (2, 0):  # first from afar, and then exactly
        drawing, known = template.drawn(corners, seen.shape)
        points = crops.mapped(_GRID, crops.card_to_picture(corners))
        x, y = points.round().clip(0, np.subtract(seen.shape[::-1], 1)).astype(int).T
        points = points[(known & usable)[y, x]]
        expected = np.where(known, camera.grey_contrast(drawing), np.uint8(128))
        movement = _movement(*camera.tracked(expected, seen, points, levels))
        if movement is None:
            return None
        corners = crops.mapped(corners, movement)
    return np.asarray(corners + corner, np.float32)
