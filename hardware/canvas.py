"""A picture in which only the parts that change are painted again.

Nearly all the work and the bytes of recording a table go on the sensor's noise, where nothing
happens. Parts that stay exactly as they were cost an encoder next to nothing.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]

TILE_PX, CELL_PX = 32, 8  # what is painted at once, and what is compared
LARGE_PX = 1920  # a longer picture is kept at three quarters of its size
FAINTEST, OVER_NOISE = 6, 4.0  # a change is this many levels, or this many times the usual one
NOISIEST = 5.0  # levels; if most of the picture changes by more, it is the light or the camera
SETTLING = 2  # pictures for which a tile is still painted, so that no blur of a move is kept


def _cells(picture: Pixels) -> Pixels:
    """Sampled and then averaged, which is quick and calm."""
    rows, columns = (side // CELL_PX for side in picture.shape[:2])
    sampled = cv2.resize(picture, (2 * columns, 2 * rows))
    cells = cv2.resize(sampled, (columns, rows), interpolation=cv2.INTER_AREA)
    below, right = (-count % (TILE_PX // CELL_PX) for count in (rows, columns))
    return cv2.copyMakeBorder(cells, 0, below, 0, right, cv2.BORDER_REPLICATE)


def _planes(yuv: Pixels) -> tuple[Pixels, Pixels]:
    """Views of an I420 picture's brightness, and of its two colours."""
    height, width = 2 * len(yuv) // 3, yuv.shape[1]
    return yuv[:height], yuv[height:].reshape(2, height // 2, width // 2)


class Canvas:
    def __init__(self, picture: Pixels) -> None:
        """The BGR picture's sides are multiples of CELL_PX."""
        self._scale = 0.75 if max(picture.shape) > LARGE_PX else 1.0
        self.yuv = self._converted(picture)
        self._painted = _cells(picture)
        self._due = np.zeros(np.array(self._painted.shape[:2]) * CELL_PX // TILE_PX, int)

    def _converted(self, part: Pixels) -> Pixels:
        small = cv2.resize(part, None, fx=self._scale, fy=self._scale)
        return cv2.cvtColor(small, cv2.COLOR_BGR2YUV_I420)

    def _changed_tiles(self, picture: Pixels) -> Pixels:
        cells, step = _cells(picture), TILE_PX // CELL_PX
        blue, green, red = cv2.split(cv2.absdiff(cells, self._painted))
        change = cv2.max(cv2.max(blue, green), red)
        usual = min(float(np.median(change[::4, ::4])) + 0.5, NOISIEST)
        # With the cells round it, since the edge of a thing may change its own too faintly.
        near = cv2.dilate(change, np.ones((3, 3), np.uint8)) > max(FAINTEST, OVER_NOISE * usual)
        rows, columns = self._due.shape
        self._due -= 1
        self._due[near.reshape(rows, step, -1).any(1).reshape(rows, columns, step).any(2)] = (
            SETTLING
        )
        due: Pixels = self._due > 0
        cv2.copyTo(cells, due.repeat(step, 0).repeat(step, 1).view(np.uint8), self._painted)
        return due

    def paint(self, picture: Pixels) -> None:
        brightness, colours = _planes(self.yuv)
        edges = np.diff(self._changed_tiles(picture), axis=1, prepend=False, append=False)
        for (top, left), (_, right) in (np.argwhere(edges).reshape(-1, 2, 2) * TILE_PX).tolist():
            own, own_colours = _planes(self._converted(picture[top : top + TILE_PX, left:right]))
            y, x, (height, width) = round(top * self._scale), round(left * self._scale), own.shape
            brightness[y : y + height, x : x + width] = own
            colours[:, y // 2 : (y + height) // 2, x // 2 : (x + width) // 2] = own_colours
