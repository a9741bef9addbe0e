"""Compares two pictures of the same place, taking no notice of shadows and the lamp."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.masks import Window

NOISE_CONTRAST = 0.022  # in log brightness: a patch with less has no pattern to compare
SAME_PATTERN = 0.43  # the gap below which two patterns are one; unrelated ones have about 1
SAME_COLOUR = 0.075  # in log colour, between two views under levelled light
NOISE_MARGIN = 2.5  # times the difference that three quarters of a calm picture stay within
PATCH_PX = 7  # about a ninth of a card, which is two or three leaves
# Each channel gets a share of the others before its logarithm is taken. Without that, the empty
# green and blue of a red cloth would turn noise into large changes of colour.
_DILUTED = (0.79 * np.eye(3) + 0.07).astype(np.float32)
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_OPPONENT = np.array([[0.2, 0.5, 0.3], [0, 1, -1], [-0.6, 0.3, 0.3]], np.float32)


@dataclass(frozen=True, eq=False)
class Texture:
    detail: Array  # log brightness, without its shading
    energy: Array  # the local mean of its square
    colour: Array  # (height, width, 2): green against red, and yellow against blue

    def __getitem__(self, window: Window) -> "Texture":
        return Texture(self.detail[window], self.energy[window], self.colour[window])


def _patches(picture: Array) -> Array:
    return cv2.blur(picture, (PATCH_PX, PATCH_PX))


def _logs(picture: Array) -> Array:
    return cv2.LUT(cv2.transform(picture, _DILUTED), _LOG)


def colours(picture: Array) -> Array:
    return cv2.transform(_logs(picture), _OPPONENT[1:])


def texture(picture: Array) -> Texture:
    brightness, *hues = cv2.split(cv2.transform(_logs(picture), _OPPONENT))
    detail = cv2.GaussianBlur(brightness, (5, 5), 0.8) - cv2.GaussianBlur(brightness, (13, 13), 2.6)
    return Texture(detail, _patches(detail * detail), cv2.blur(cv2.merge(hues), (3, 3)))


def _pattern_gap(first: Texture, second: Texture, total: Array) -> Array:
    return np.asarray(total - 2 * _patches(first.detail * second.detail))


def colour_gap(first: Array, second: Array) -> Array:
    return cv2.magnitude(*cv2.split(first - second))


@dataclass(frozen=True)
class Noise:
    """How much two views of one place may differ for no reason. A dim webcam's is large."""

    pattern: float = SAME_PATTERN * NOISE_CONTRAST**2
    colour: float = SAME_COLOUR

    @classmethod
    def between(cls, before: Texture, after: Texture, calm: Array) -> "Noise":
        """Measured within a mask of where nothing has happened."""
        total, sample = before.energy + after.energy, np.s_[::4, ::4]
        excess = _pattern_gap(before, after, total) - SAME_PATTERN / 2 * total
        gaps = (excess[sample], colour_gap(before.colour[sample], after.colour[sample]))
        pattern, colour = (
            float(np.partition(values, index := 3 * len(values) // 4)[index])
            for values in (gap[calm[sample]] for gap in gaps)
        )
        return cls(max(cls.pattern, NOISE_MARGIN * pattern), max(cls.colour, NOISE_MARGIN * colour))


def same_pattern(first: Texture, second: Texture, noise: Noise) -> Array:
    """Where the patterns agree, or both are flat."""
    total = first.energy + second.energy
    limit = SAME_PATTERN * total + np.float32(noise.pattern)
    return np.asarray(_pattern_gap(first, second, total) < limit)


def differing(before: Texture, after: Texture, noise: Noise) -> Array:
    """Where two views of one place differ by more than shadow and light, without specks."""
    recoloured = colour_gap(before.colour, after.colour) > noise.colour
    raw = ~same_pattern(before, after, noise) | recoloured
    return masks.opened(masks.closed(masks.opened(raw, 3), PATCH_PX), PATCH_PX)
