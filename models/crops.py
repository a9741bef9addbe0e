"""How a card is cut out of a picture for each network, the same in training and in play.

Corners are (4, 2) pixels, clockwise from the card's top left. Card coordinates run from 0 to 1.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Thing = TypeVar("Thing")
Window = tuple[float, float, float, float]  # left, top, right, bottom in card coordinates

UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
WHOLE: Window = (0, 0, 1, 1)
OUTSIDE = (114, 114, 114)

OUTLINER_WH, OUTLINER_WINDOW = (64, 64), (-0.26, -0.26, 1.26, 1.26)
EMBEDDER_WH, EMBEDDER_CELLS = (48, 48), (6, 6)
SPECIES_WH = (48, 64)
NUMERAL_WH = (24, 32)
NUMERAL_WINDOWS: tuple[Window, ...] = (
    (-0.05, -0.02, 0.29, 0.22),
    (0.71, -0.02, 1.05, 0.22),
    (1.05, 1.02, 0.71, 0.78),  # the lower numerals are upside down, so their windows are too
    (0.29, 1.02, -0.05, 0.78),
)


def card_to_picture(corners: ArrayLike) -> Array:
    return cv2.getPerspectiveTransform(UNIT, np.asarray(corners, np.float32))


def mapped(points: ArrayLike, matrix: Array) -> Array:
    """Apply a homography to (n, 2) points."""
    result: Array = cv2.perspectiveTransform(np.asarray(points, np.float32)[None], matrix)[0]
    return result


def sides(corners: Array) -> tuple[float, float]:
    """The mean length of the top and bottom, and of the left and right."""
    a, b, c, d = corners.tolist()
    return (math.dist(a, b) + math.dist(c, d)) / 2, (math.dist(b, c) + math.dist(d, a)) / 2


def portrait(corners: Array) -> Array:
    """Renumber clockwise corners so that a short side comes first."""
    width, height = sides(corners)
    return corners[[3, 0, 1, 2]] if width > height else corners


def overlap(first: Array, second: Array) -> float:
    """The intersection over union of two convex outlines."""
    first, second = first.astype(np.float32), second.astype(np.float32)
    shared = max(0.0, cv2.intersectConvexConvex(first, second)[0])
    return shared / max(cv2.contourArea(first) + cv2.contourArea(second) - shared, 1e-6)


def coinciding(outlines: list[Array], same: float) -> list[list[int]]:
    """Group outlines, given best first, under the first one that each coincides with."""
    groups: list[list[int]] = []
    corners = np.reshape(outlines, (-1, 4, 2))
    centres, reaches = corners.mean(1).tolist(), (np.ptp(corners, axis=1).max(1) / 3).tolist()
    for index, ((x, y), reach) in enumerate(zip(centres, reaches, strict=True)):
        for group in groups:
            first_x, first_y = centres[group[0]]
            is_near = abs(x - first_x) < reach and abs(y - first_y) < reach
            if is_near and overlap(outlines[group[0]], outlines[index]) > same:
                group.append(index)
                break
        else:
            groups.append([index])
    return groups


def distinct(things: Sequence[Thing], outlines: list[Array], same: float) -> list[Thing]:
    """Of things that are given best first, the first of each group whose outlines coincide."""
    return [things[group[0]] for group in coinciding(outlines, same)]


def mean_corners(outlines: Array, weights: Array) -> Array:
    """Of several (4, 2) outlines of one card, which may each start at any corner."""
    turns = np.stack([np.roll(outlines, turn, 1) for turn in range(4)])
    nearest = np.abs(turns - outlines[0]).sum((2, 3)).argmin(0)
    alike = turns[nearest, np.arange(len(outlines))]
    return np.asarray(np.average(alike, 0, weights), np.float32)


class Pyramid:
    """A picture with its halvings, made on demand, to cut small crops without aliasing."""

    def __init__(self, picture: Array) -> None:
        self.picture = picture
        self._levels = [picture]

    def _level(self, shrink: float) -> tuple[Array, int]:
        """The smallest level that is reduced by no more than `shrink`, and by how much it is."""
        wanted = max(0, math.floor(math.log2(max(shrink, 1))))
        while len(self._levels) <= wanted and min(self._levels[-1].shape[:2]) >= 4:
            last = self._levels[-1]
            height, width = (side // 2 for side in last.shape[:2])
            even = last[: 2 * height, : 2 * width]
            self._levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        index = min(wanted, len(self._levels) - 1)
        return self._levels[index], 2**index

    def scaled(self, scale: float, *, roughly: bool = False) -> Array:
        """`roughly` leaves out the last averaging, which is slow, at the cost of some aliasing."""
        level, _ = self._level(1 / scale)
        size = [max(1, round(side * scale)) for side in self.picture.shape[1::-1]]
        averaged = scale < 1 and not roughly
        return cv2.resize(
            level, size, interpolation=cv2.INTER_AREA if averaged else cv2.INTER_LINEAR
        )

    def crop(self, corners: Array, size_wh: tuple[int, int], window: Window = WHOLE) -> Array:
        """Cut out part of a card, rectified."""
        left, top, right, bottom = window
        source = mapped(UNIT * (right - left, bottom - top) + (left, top), card_to_picture(corners))
        shrink = float(np.divide(sides(source), size_wh).min())
        level, factor = self._level(shrink)
        oversample = 2 if shrink / factor > 1.15 else 1
        size = [side * oversample for side in size_wh]
        target = (UNIT * size - 0.5).astype(np.float32)
        matrix = cv2.getPerspectiveTransform((source + 0.5) / factor - 0.5, target)
        flags = cv2.INTER_CUBIC if shrink < 0.8 else cv2.INTER_LINEAR
        crop = cv2.warpPerspective(level, matrix, size, flags=flags, borderValue=OUTSIDE)
        return cv2.resize(crop, size_wh, interpolation=cv2.INTER_AREA) if oversample > 1 else crop


def standardised(crop: Array) -> Array:
    """A network's input with exposure and colour cast taken out: (height, width, channels)."""
    mean, spread = cv2.meanStdDev(crop)
    centred = np.atleast_3d(crop).astype(np.float32) - mean.ravel().astype(np.float32)
    return centred / np.float32(spread.mean() + 3)


def white_balanced(crop: Array) -> Array:
    """A network's input in which a white card is white, whatever the light. Colours survive."""
    pixels = crop[::2, ::2].reshape(-1, 3)
    brightest = np.argsort(pixels.sum(axis=1))[-len(pixels) // 5 :]
    white = pixels[brightest].mean(axis=0, dtype=np.float32) + 1
    balanced: Array = (crop / white - np.float32(0.7)) * np.float32(3)
    return balanced


def inkiness(crop: Array) -> Array:
    """Grey in which pale coloured ink on white is still dark."""
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)
    return cv2.addWeighted(grey, 0.6, crop.min(axis=2), 0.4, 0)
