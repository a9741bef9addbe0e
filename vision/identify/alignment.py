"""Lines references up with a card, by Gauss-Newton steps on a homography.

OpenCV's ECC does the same for one grey channel, but prepares the card anew for each reference
and has no way to hold still the parts of a warp that a sparse face leaves undecided.

A warp maps the card's points to the reference's, both measured from the middle in card widths.
"""

import math

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.identify import appearance
from treeferee.vision.identify.appearance import Face

STEPS = 7
SETTLED = 0.002  # card widths; a smaller step changes nothing that can be seen
DAMPING = 0.02  # of the card's own stiffness, added to every direction


def turning(angle: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def to_pixels(width: int, height: int) -> Array:
    return np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])


def warped(picture: Array, warp: Array) -> Array:
    """A reference's picture, at any size, as it would lie on the card."""
    height, width = picture.shape[:2]
    frame = to_pixels(width, height)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix = frame @ warp @ np.linalg.inv(frame)
    return cv2.warpPerspective(picture, matrix, (width, height), None, flags, cv2.BORDER_REPLICATE)


class _Level:
    """What the inverse compositional method works out once for a picture."""

    def __init__(self, picture: Array, mask: Array) -> None:
        height, width = mask.shape
        y, x = ((np.arange(n, dtype=np.float32) - (n - 1) / 2) / width for n in (height, width))
        x, y, self._mask = x[None, :, None], y[:, None, None], np.dstack([mask] * 3)
        across, down = (
            cv2.Sobel(picture, cv2.CV_32F, *order, ksize=1) * (width / 2) * self._mask
            for order in ((1, 0), (0, 1))
        )
        outward = across * x + down * y
        moves = [
            across * x,
            across * y,
            across,
            down * x,
            down * y,
            down,
            -outward * x,
            -outward * y,
        ]
        self._slopes = np.stack(moves).reshape(8, -1)
        stiffness = (self._slopes @ self._slopes.T).astype(float)
        damping = DAMPING * np.trace(stiffness) / 8 * np.array([1, 1, 0.2, 1, 1, 0.2, 2, 2]) + 1e-6
        self._solver = np.linalg.inv(stiffness + np.diag(damping))
        self._target = (picture * self._mask).ravel()

    def refine(self, reference: Array, warp: Array) -> Array:
        strength = float(np.linalg.norm(self._target))
        for _ in range(STEPS):
            seen = (warped(reference, warp) * self._mask).ravel()
            error = seen * np.float32(strength / (np.linalg.norm(seen) + 1e-6)) - self._target
            step = (self._solver @ (self._slopes @ error)).clip(-0.08, 0.08)
            warp = warp @ np.linalg.inv(np.eye(3) + np.append(step, 0).reshape(3, 3))
            if np.abs(step).max() < SETTLED:
                break
        return warp


class Aligner:
    def __init__(self, card: Face) -> None:
        mask = appearance.mask(card.shape)
        self._quarter = _Level(card.quarter, appearance.shrunk(mask, 4))
        self._half = _Level(card.half, appearance.shrunk(mask, 2))

    def align(self, reference: Face, angle: float) -> Array:
        rough = self._quarter.refine(reference.quarter, turning(angle))
        return self._half.refine(reference.half, rough)
