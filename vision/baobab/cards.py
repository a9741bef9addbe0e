"""Baobab cards as the tracker knows them: what each looks like, and where one lies."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Polygon, Reference
from treeferee.vision.motion.steady import CARD_PX

DETAIL = 1.5  # keypoints are found at this many times the working scale
MAX_KEYPOINTS = 450
Window = tuple[slice, slice]


def keypoints(picture: Array, mask: Array, most: int) -> tuple[Array, Array]:
    """SIFT points as rows of x, y, size and angle, and their unit descriptors."""
    grey = np.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 12)
    detail = grey - cv2.blur(grey, (17, 17))
    # Evening out the contrast keeps points alive under glare.
    even = detail / (np.sqrt(np.abs(cv2.blur(detail * detail, (19, 19)))) + 0.02)
    sift = cv2.SIFT.create(contrastThreshold=0.03, edgeThreshold=14)
    points, marks = sift.detectAndCompute(
        (128 + 45 * even).clip(0, 255).astype(np.uint8), mask.astype(np.uint8)
    )
    if not points:
        return np.zeros((0, 4), np.float32), np.zeros((0, 128), np.float32)
    strongest = np.argsort([-point.response for point in points])[:most]
    rows = np.array([(*point.pt, point.size, point.angle) for point in points], np.float32)
    return rows[strongest], np.sqrt(marks / (marks.sum(1, keepdims=True) + 1e-6))[strongest]


def filled(
    shape: tuple[int, ...], points: Array, into: Array | None = None, value: int = 1
) -> Array:
    mask = np.zeros(shape[:2], np.uint8) if into is None else into
    cv2.fillPoly(mask, [np.round(points * 16).astype(np.int32)], (value,), shift=4)
    return mask


class Art:
    """One of the deck's pictures, made ready for searching."""

    def __init__(self, index: int, reference: Reference) -> None:
        self.index, self.reference = index, reference
        self.type = None if reference.label == BACK else CardType(reference.label)
        pyramid, corners = pictures.opened(reference)
        width, height = crops.sides(corners)
        self.size = np.array([width, height]) / math.sqrt(width * height)  # in card sizes
        across, down = (self.size * CARD_PX * DETAIL).round().astype(int).tolist()
        large = pyramid.crop(corners, (across, down))
        inside = ~texture.grown(
            filled(large.shape, np.array(reference.outline) * (across, down)) == 0, 3
        )
        self.picture = pyramid.crop(
            corners, (round(across * 1.16 / DETAIL), round(down * 1.16 / DETAIL))
        )
        self.points, self.marks = keypoints(large, inside, MAX_KEYPOINTS)
        self.points[:, :2] = (self.points[:, :2] + 0.5) / (across, down)  # to card coordinates
        self.colour = np.median(texture.texture(large).colour[inside], axis=0)


@dataclass(frozen=True, eq=False)
class Lying:
    """A card somewhere in the picture."""

    art: Art
    matrix: Array  # 2 by 3, from card coordinates to working pixels
    key: int = -1

    def placed(self, polygon: Polygon) -> Array:
        points: Array = np.array(polygon) @ self.matrix[:, :2].T + self.matrix[:, 2]
        return points

    @cached_property
    def outline(self) -> Array:
        return self.placed(self.art.reference.outline)

    @cached_property
    def centre(self) -> Array:
        return np.asarray(self.matrix @ (0.5, 0.5, 1))

    @cached_property
    def size_px(self) -> float:
        return math.sqrt(abs(np.linalg.det(self.matrix[:, :2])))

    def mask(self, shape: tuple[int, ...]) -> Array:
        return filled(shape, self.outline) > 0

    def window(self, shape: tuple[int, ...]) -> Window:
        left, top = np.clip(self.outline.min(0) - 4, 0, np.subtract(shape[1::-1], 2)).astype(int)
        right, bottom = np.clip(self.outline.max(0) + 5, (left + 2, top + 2), shape[1::-1]).astype(
            int
        )
        return np.s_[top:bottom, left:right]

    def moved(self, homography: Array) -> "Lying":
        corners = crops.mapped(self.placed(((0, 0), (1, 0), (1, 1), (0, 1))), homography)
        matrix = np.linalg.lstsq(np.column_stack([crops.UNIT, np.ones(4)]), corners, rcond=None)[0]
        return Lying(self.art, matrix.T, self.key)
