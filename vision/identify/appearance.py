"""A card's face in a form that can be compared with others under other light."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from treeferee.models.crops import Array, Pyramid

OBLONG_WH, EVEN_WH = (96, 144), (112, 112)  # enough for a corner numeral to be ten pixels high
RIM = 0.025  # of a rectangular card's width, left out since the outline is never exact
DISC = 0.88  # of a round card's radius, which stays clear of a scalloped edge

# Brightness and two colour differences. Colour is weighted up: it is what survives thin lines.
_OPPONENT = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -0.9, 0.9], [-0.7, 0.35, 0.35]], np.float32)


@dataclass(frozen=True)
class Shape:
    """The frame that all of a deck's cards are stretched to."""

    size_wh: tuple[int, int]
    round: bool


@cache
def _inside(shape: Shape) -> tuple[Array, Array]:
    """A map that replaces rim and table with the nearest face pixel, and the face's mask."""
    width, height = shape.size_wh
    middle = np.array([width - 1, height - 1]) / 2
    points = np.dstack(np.meshgrid(np.arange(width), np.arange(height))) - middle
    radius = DISC * width / 2 if shape.round else 0.07 * width
    core = np.zeros(2) if shape.round else middle - RIM * width - radius
    nearest = points.clip(-core, core)
    distance = np.linalg.norm(points - nearest, axis=2, keepdims=True)
    clamped = nearest + (points - nearest) * np.minimum(1, radius / (distance + 1e-6)) + middle
    return clamped.astype(np.float32), (distance[..., 0] <= radius).astype(np.float32)


def mask(shape: Shape) -> Array:
    return _inside(shape)[1]


def shrunk(picture: Array, factor: int) -> Array:
    size = [side // factor for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def blurred(picture: Array, sigma_px: float) -> Array:
    return cv2.GaussianBlur(picture, (0, 0), sigma_px, borderType=cv2.BORDER_REPLICATE)


class Face:
    """One card, rectified, with its brightest parts made white."""

    def __init__(self, pyramid: Pyramid, corners: Array, shape: Shape) -> None:
        self.corners, self.shape = corners, shape
        crop = cv2.remap(
            pyramid.crop(corners, shape.size_wh), _inside(shape)[0], None, cv2.INTER_LINEAR
        )
        pixels = crop[::3, ::3][mask(shape)[::3, ::3] > 0]
        white = pixels[np.argsort(pixels.sum(axis=1))[-len(pixels) // 3 :]].mean(axis=0)
        # A channel that the card or the lamp all but lacks must not have its noise blown up.
        white = np.maximum(white, 0.35 * white.max()) + 1
        self._colours = cv2.transform(crop.astype(np.float32), _OPPONENT / white.astype(np.float32))

    @cached_property
    def fine(self) -> Array:
        """(height, width, 3), with colour blurred more than brightness, as cameras store it."""
        picture = blurred(self._colours, 1.2)
        picture[..., 0] = blurred(self._colours[..., 0], 0.7)
        return picture

    @cached_property
    def half(self) -> Array:
        """The detail at half size, without shading."""
        picture = shrunk(self._colours, 2)
        detail: Array = blurred(picture, 0.8) - blurred(picture, 4)
        return detail

    @cached_property
    def quarter(self) -> Array:
        """The broad pattern at quarter size, without shading."""
        picture = shrunk(self._colours, 4)
        pattern: Array = blurred(picture, 1.0) - blurred(picture, 5)
        return pattern
