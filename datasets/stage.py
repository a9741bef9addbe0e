"""A table seen through a tilted camera, on which sprites are laid with their shadows.

Table coordinates are in card widths, with the origin under the middle of the picture.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Point, Rng

PHONE_FOCAL = 1.1  # the focal length, in long sides of the picture
_UNIT = paint.box(0, 0, 1, 1).astype(np.float32)
NUMERAL_PLACES = np.abs(_UNIT - (0.118, 0.1))  # on a card, clockwise from the top left
_NUMERAL = np.mgrid[-0.05:0.05:3j, -0.05:0.05:4j].reshape(2, -1).T  # points round its middle


@dataclass(frozen=True)
class Pose:
    """Where a thing lies. `angle` is clockwise, in radians."""

    centre: Point
    angle: float = 0
    lean: Point = (0, 0)  # towards where it slopes, and by how many radians


@dataclass(frozen=True)
class Laid:
    """A sprite on the stage."""

    number: int
    corners: Array  # (4, 2) pixels, clockwise from the sprite's top left; may leave the picture
    area_px: float


def camera(
    size_wh: tuple[int, int],
    card_px: float,
    tilt: float,
    towards: float,
    roll: float,
    focal: float = PHONE_FOCAL,
) -> Array:
    """The homography from table to picture, for a camera tilted towards a side of the picture."""
    distance = focal * max(size_wh) / card_px
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    lens = np.array([[card_px, 0, size_wh[0] / 2], [0, card_px, size_wh[1] / 2], [0, 0, 1]])
    matrix: Array = lens @ _turn(towards) @ lean @ _turn(roll - towards)
    return matrix


def _turn(angle: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def project(points: ArrayLike, matrix: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, np.float32)[None], matrix)[0]  # type: ignore[no-any-return]


class Stage:
    """A picture under construction, which knows what is on top at each pixel."""

    def __init__(self, rng: Rng, size_wh: tuple[int, int], view: Array, surface: Array) -> None:
        self.view = view
        self.size_wh = size_wh
        zoom = rng.uniform(0.7, 1.7) * max(size_wh) / len(surface) * 1.3
        placing = cv2.getRotationMatrix2D(
            rng.uniform(0, len(surface), 2).tolist(), rng.uniform(0, 360), zoom
        )
        self.picture = cv2.warpAffine(surface, placing, size_wh, borderMode=cv2.BORDER_REFLECT)
        self._owner = np.zeros(size_wh[::-1], np.int16)
        self._heights = np.zeros(size_wh[::-1], np.float32)
        self._count = 0
        self.shadow_direction = paint.turned([(1, 0)], rng.uniform(0, math.tau))[0]
        self._shadow_depth = rng.uniform(0.1, 0.65)

    def lay(
        self, sprite: Array, pose: Pose, width: float = 1, height_above: float = 0.015
    ) -> Laid | None:
        """Lay a BGRA sprite on top of everything, unless it falls outside the picture."""
        half = np.array([width, width * sprite.shape[0] / sprite.shape[1]]) / 2
        flat = paint.turned(paint.box(*-half, *half), pose.angle)
        towards, slope = pose.lean
        downhill = np.array([math.cos(towards), math.sin(towards)])
        on_table = flat - np.outer(flat @ downhill, downhill) * (1 - math.cos(slope)) + pose.centre
        return self.paste(sprite, on_table, height_above / width)

    def paste(
        self, sprite: Array, on_table: Array, shadow: float, heights: Array | None = None
    ) -> Laid | None:
        """Lay a sprite whose corners are seen against these points of the table.

        `shadow` is in the sprite's widths. Given the `heights` of its corners, it passes under
        whatever was pasted higher.
        """
        if (on_table @ self.view[2, :2] + self.view[2, 2]).min() < 0.3:
            return None  # at or behind the camera
        corners = project(on_table, self.view)
        width_px = float(np.linalg.norm(corners[1] - corners[0]))
        shadow_px = shadow * width_px
        margin = int(2.5 * shadow_px) + 3
        left, top = np.maximum(corners.min(0) - margin, 0).astype(int).tolist()
        right, bottom = np.minimum(corners.max(0) + margin, self.size_wh).astype(int).tolist()
        if right - left < 2 or bottom - top < 2:
            return None
        if sprite.shape[1] > 1.4 * width_px:
            shrink = 1.15 * width_px / sprite.shape[1]
            size = [max(2, round(side * shrink)) for side in sprite.shape[1::-1]]
            sprite = cv2.resize(sprite, size, interpolation=cv2.INTER_AREA)
        source = paint.box(0, 0, sprite.shape[1], sprite.shape[0]).astype(np.float32) - 0.5
        matrix = cv2.getPerspectiveTransform(source, (corners - (left, top)).astype(np.float32))
        size = [right - left, bottom - top]
        colours = cv2.warpPerspective(
            sprite[..., :3], matrix, size, borderMode=cv2.BORDER_REPLICATE
        )
        alpha = cv2.warpPerspective(sprite[..., 3], matrix, size) * np.float32(1 / 255)
        region, shade = self.picture[top:bottom, left:right], self._shadow(alpha, shadow_px)
        if heights is not None:
            on_top = self._raise(np.s_[top:bottom, left:right], corners, heights, alpha > 0.5)
            alpha, shade = alpha * on_top, shade * on_top
        region[:] = paint.lit(region, 1 - shade)
        paint.blend(region, colours, alpha)
        self._count += 1
        self._owner[top:bottom, left:right][alpha > 0.5] = self._count
        return Laid(self._count, corners, cv2.contourArea(corners) * cv2.mean(sprite)[3] / 255)

    def _raise(
        self, window: tuple[slice, slice], corners: Array, heights: Array, face: Array
    ) -> Array:
        """Enter a flat thing in the height buffer, and return where its plane is the highest."""
        plane = np.linalg.lstsq(np.c_[corners, np.ones(4)], heights, rcond=None)[0]
        y, x = np.ogrid[window]
        own, highest = plane[0] * x + plane[1] * y + plane[2], self._heights[window]
        on_top = own >= highest
        np.copyto(highest, own, where=on_top & face)
        return np.asarray(on_top)

    def resized(self, size_wh: tuple[int, int]) -> "Stage":
        """A copy of the picture so far, at any size, to lay more on."""
        twin, scale = copy.copy(self), size_wh[0] / self.size_wh[0]
        twin.picture = cv2.resize(self.picture, size_wh, interpolation=cv2.INTER_AREA)
        twin.view = (
            np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
            @ self.view
        )
        twin.size_wh, twin._owner = size_wh, np.zeros(size_wh[::-1], np.int16)
        twin._heights = np.zeros(size_wh[::-1], np.float32)
        return twin

    def _shadow(self, alpha: Array, length_px: float) -> Array:
        shift = np.column_stack([np.eye(2), self.shadow_direction * length_px])
        moved = cv2.warpAffine(alpha, shift, alpha.shape[::-1])
        softness = int(length_px) * 2 + 3
        return cv2.blur(moved, (softness, softness)) * np.float32(self._shadow_depth)

    def cut_off(self, part: tuple[slice, slice]) -> None:
        """Count whatever lies in a part of the picture as being outside it."""
        self._owner[part] = 0

    @property
    def covered(self) -> Array:
        """Where anything has been laid."""
        return np.asarray(self._owner > 0)

    def showing(self, things: Sequence[Laid]) -> Array:
        """Where any of these sprites is on top."""
        return np.isin(self._owner, [laid.number for laid in things])

    def numerals_of(self, laid: Laid) -> Array:
        """For each corner of a card, the share of its numeral's place that shows."""
        points = (NUMERAL_PLACES[:, None] + _NUMERAL).reshape(-1, 2)
        x, y = (
            project(points, cv2.getPerspectiveTransform(_UNIT, laid.corners)).round().astype(int).T
        )
        inside = (x >= 0) & (y >= 0) & (x < self.size_wh[0]) & (y < self.size_wh[1])
        shows = inside & (self._owner[y * inside, x * inside] == laid.number)
        return np.asarray(shows.reshape(4, -1).mean(1))

    def visible(self, laid: Laid) -> float:
        """The share of a sprite that is neither covered nor outside the picture."""
        return min(1.0, int(np.count_nonzero(self._owner == laid.number)) / max(laid.area_px, 1))
