"""Lines two pictures of a whole card up with each other.

A warp maps the card's points to the reference's, both measured from the middle in card widths.
"""

import contextlib
import math

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.geometry import as_homography
from treeferee.vision.identify.appearance import Face

_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-3)


def turning(angle: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _to_pixels(picture: Array) -> Array:
    height, width = picture.shape[:2]
    return np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])


def warped(picture: Array, warp: Array) -> Array:
    """A reference's picture, at any size, as it would lie on the card."""
    frame, flags = _to_pixels(picture), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix, size = frame @ warp @ np.linalg.inv(frame), picture.shape[1::-1]
    return cv2.warpPerspective(picture, matrix, size, None, flags, cv2.BORDER_REPLICATE)


def aligned(card: Face, reference: Face, angle: float) -> Array:
    """The warp, by brightness alone: first by the broad pattern, and then by the detail."""
    warp = turning(angle)
    for ours, theirs in ((card.quarter, reference.quarter), (card.half, reference.half)):
        frame = _to_pixels(ours)
        back = np.linalg.inv(frame)
        start = (frame @ warp @ back)[:2].astype(np.float32)
        with contextlib.suppress(cv2.error):  # unlike faces cannot be lined up
            _, found = cv2.findTransformECC(
                ours[..., 0], theirs[..., 0], start, cv2.MOTION_AFFINE, _UNTIL, None, 1
            )  # type: ignore[call-overload]
            warp = back @ as_homography(found) @ frame
    return warp
