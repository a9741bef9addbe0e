"""Compares two pictures of the same place, taking no notice of shadows and the lamp."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from treeferee.models.crops import Array

FLAT = 0.022  # the contrast of noise: a patch with less has no pattern to compare
_WINDOW = (7, 7)  # about a ninth of a card, which is two or three leaves
_WIDE_PX = 8
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_OPPONENT = np.array([[0.2, 0.5, 0.3], [0, 1, -1], [-0.6, 0.3, 0.3]], np.float32)


@dataclass(frozen=True, eq=False)
class Texture:
    detail: Array  # log brightness, without its shading
    energy: Array  # the local mean of its square
    colour: Array  # (height, width, 2): green against red, and yellow against blue

    def __getitem__(self, window: tuple[slice, slice]) -> "Texture":
        return Texture(self.detail[window], self.energy[window], self.colour[window])


def texture(picture: Array) -> Texture:
    brightness, *colours = cv2.split(cv2.transform(cv2.LUT(picture, _LOG), _OPPONENT))
    detail = cv2.GaussianBlur(brightness, (5, 5), 0.8) - cv2.GaussianBlur(brightness, (13, 13), 2.6)
    return Texture(detail, cv2.blur(detail * detail, _WINDOW), cv2.blur(cv2.merge(colours), (3, 3)))


def pattern_gap(first: Texture, second: Texture, *, any_contrast: bool = False) -> Array:
    """0 where the patterns agree or both are flat, and about 1 where they are unrelated."""
    shared = 2 * cv2.blur(first.detail * second.detail, _WINDOW)
    total = first.energy + second.energy
    if any_contrast:  # glare may have taken most of one's contrast
        total = np.maximum(2 * np.sqrt(np.abs(first.energy * second.energy)), 0.4 * total)
    gap: Array = (total - shared) / (total + np.float32(FLAT**2))
    return gap


def colour_gap(first: Array, second: Array) -> Array:
    return cv2.magnitude(*cv2.split(first - second))


@cache
def disc(diameter_px: float) -> Array:
    size = max(1, round(diameter_px)) | 1
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))


def area(mask: Array) -> int:
    """Ten times as quick as `sum`."""
    return int(np.count_nonzero(mask))


def window_round(mask: Array, margin_px: int) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8, copy=False))
    rows = slice(max(top - margin_px, 0), top + height + margin_px)
    return rows, slice(max(left - margin_px, 0), left + width + margin_px)


def _shaped(mask: Array, operation: int, diameter_px: float) -> Array:
    """Most masks are nearly empty, so only the part that is not is worked on."""
    marks = mask.view(np.uint8) if mask.dtype == bool else mask.astype(np.uint8, copy=False)
    window, result = window_round(marks, round(diameter_px) + 2), np.zeros(mask.shape, bool)
    result[window] = cv2.morphologyEx(marks[window], operation, disc(diameter_px))
    return result


def opened(mask: Array, diameter_px: float) -> Array:
    return _shaped(mask, cv2.MORPH_OPEN, diameter_px)


def closed(mask: Array, diameter_px: float) -> Array:
    return _shaped(mask, cv2.MORPH_CLOSE, diameter_px)


def grown(mask: Array, radius_px: float) -> Array:
    if radius_px < _WIDE_PX:
        return _shaped(mask, cv2.MORPH_DILATE, 2 * radius_px + 1)
    # A large disc is slow, and an octagon made of small steps is as good.
    marks = mask.astype(np.uint8)
    window, side = window_round(marks, round(radius_px) + 1), round(0.42 * radius_px)
    square = cv2.dilate(marks[window], np.ones((2 * side + 1,) * 2, np.uint8))
    marks[window] = cv2.dilate(square, disc(3), iterations=round(radius_px) - side)
    return marks.view(bool)
