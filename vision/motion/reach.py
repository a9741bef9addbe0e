"""Remembers, from the moving frames, where each reach and each throw came from.

Points are shares of the picture's width and height.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from treeferee.models.crops import Array

Point = tuple[float, float]

MIN_AREA_PX = 25  # in the small frame; a card is several times this
MAX_LOOSE = 6  # with more things adrift at once, it is the camera that moves
CARRY_S = 0.8  # a loose thing takes its origin from what moved this recently
_ALONG = np.arange(1, 8) / 8


def usual(points: Sequence[Point]) -> Point:
    """The one that is nearest to all the others."""
    return min(points, key=lambda one: sum(math.dist(one, other) for other in points))


def _contacts(blob: Array, edge: Array) -> list[tuple[float, float]]:
    """The middle of each stretch in which a blob meets the edge of the picture, in pixels."""
    rim = (blob & edge).view(np.uint8)
    stretches = [
        line[:, 0] for line in cv2.findContours(rim, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    ]
    least = max(4, 0.3 * max(map(len, stretches), default=0))
    return [tuple(points.mean(0)) for points in stretches if len(points) >= least]


def _shoulders(points: Array, contacts: Array, blob: Array) -> Array:
    """Where arms touch, each point goes to the nearest contact that it is joined to in a line."""
    if len(contacts) == 1:
        return contacts
    ways = contacts[:, None] - points
    x, y = np.moveaxis((points + np.multiply.outer(_ALONG, ways)).astype(int), -1, 0)
    gaps = np.count_nonzero(~blob[y, x], axis=0)
    return np.asarray(contacts[np.argmin((1 + gaps) * np.linalg.norm(ways, axis=-1), axis=0)])


class Reaches:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._size = np.array(shape[::-1], np.float32)
        self._origin = np.zeros((*shape, 2), np.float32)  # of whatever last moved at each pixel
        self._moved_s = np.full(shape, -np.inf, np.float32)
        self._handled_s = np.full(shape, -np.inf, np.float32)  # when an arm last moved there

    def _nearest_origin(self, centre: Array, time_s: float) -> Array | None:
        y, x = np.nonzero(self._moved_s > time_s - CARRY_S)
        if not len(x):
            return None
        nearest = np.argmin(np.hypot(x - centre[0], y - centre[1]))
        return np.array(self._origin[y[nearest], x[nearest]])

    def feed(self, time_s: float, moving: Array, foreground: Array, edge: Array) -> None:
        """Take in a moving frame."""
        if np.count_nonzero(foreground) > 0.4 * foreground.size:
            return  # the light or the camera, not an arm
        joined = cv2.dilate(foreground.view(np.uint8), np.ones((5, 5), np.uint8))
        labels: Array = cv2.connectedComponents(joined, ltype=cv2.CV_16U)[1]
        loose = []
        for label in np.flatnonzero(np.bincount(labels[moving], minlength=2)[1:] > 5) + 1:
            blob = labels == label
            y, x = np.divmod(np.flatnonzero(blob & moving & foreground), blob.shape[1])
            if contacts := _contacts(blob, edge):
                self._origin[y, x] = _shoulders(np.c_[x, y], np.array(contacts), blob) / self._size
                self._moved_s[y, x] = self._handled_s[y, x] = time_s
            elif len(x) > MIN_AREA_PX:
                loose.append((np.argwhere(blob).mean(0)[::-1], y, x))
        if len(loose) > MAX_LOOSE:
            return
        for centre, y, x in loose:
            if (origin := self._nearest_origin(centre, time_s)) is not None:
                self._origin[y, x], self._moved_s[y, x] = origin, time_s

    def _around(self, point: Point, radius: float) -> tuple[slice, slice]:
        x, y = np.multiply(point, self._size)
        reach = radius * self._size[0]
        return np.s_[
            max(0, int(y - reach)) : max(1, math.ceil(y + reach)),
            max(0, int(x - reach)) : max(1, math.ceil(x + reach)),
        ]

    def origin(self, point: Point, radius: float, since_s: float) -> Point | None:
        """Where what last moved around a point came from. `radius` is in picture widths."""
        near = self._around(point, radius)
        times = self._moved_s[near]
        origins = self._origin[near][times > max(since_s, times.max(initial=-np.inf) - CARRY_S)]
        if len(origins) < 4:
            return None
        x, y = origins[np.argmin(np.abs(origins - np.median(origins, axis=0)).sum(1))]
        return float(x), float(y)

    def handled(self, point: Point, radius: float, since_s: float, share: float = 0.15) -> bool:
        """Whether an arm has been over this share of what is round a point."""
        recent = self._handled_s[self._around(point, radius)] > since_s
        return bool(recent.size and recent.mean() > share)
