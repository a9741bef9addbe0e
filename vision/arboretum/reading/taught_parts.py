"""Tells which taught species a half-hidden card is, by comparing only what shows of it."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.arboretum.reading.parts import Part
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import Reference

SLACK_PX = 2  # by which an outline may be off
RIM_PX = 2  # of a card's edge, in which the table may show
_OPPONENT = np.array([[0.33, 0.33, 0.33], [0, -1.2, 1.2], [-0.9, 0.45, 0.45]], np.float32)


def _cut(pyramid: Pyramid, corners: Array) -> Array:
    """Brightness and two colour differences, as logarithms, so that light only adds to them."""
    crop = np.log(pyramid.crop(corners, crops.SPECIES_WH).astype(np.float32) + 30)
    return cv2.GaussianBlur(cv2.transform(crop, _OPPONENT), (0, 0), 0.8)


class TaughtFaces:
    def __init__(self, references: Sequence[Reference]) -> None:
        opened = map(pictures.opened, references)
        faces = np.array([_cut(pyramid, crops.portrait(corners)) for pyramid, corners in opened])
        slack = ((0, 0), (0, 0), (SLACK_PX,) * 2, (SLACK_PX,) * 2, (0, 0))
        self._faces = np.pad([faces, faces[:, ::-1, ::-1]], slack, "edge")

    def matches(self, pyramid: Pyramid, part: Part) -> Array:
        """How alike the card and each reference are, up to 1: as it lies, and turned over."""
        rows, columns = np.nonzero(part.uncovered[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX])
        rows, columns = rows[::2] + RIM_PX, columns[::2] + RIM_PX
        best = np.zeros(self._faces.shape[:2])
        if not rows.size:
            return best
        seen = _cut(pyramid, part.card.corners)[rows, columns]
        seen -= seen.mean(0)
        for down, across in itertools.product(range(2 * SLACK_PX + 1), repeat=2):
            theirs = self._faces[:, :, rows + down, columns + across]
            theirs -= theirs.mean(2, keepdims=True)
            spread = np.square(theirs).sum((2, 3)) + np.square(seen).sum() + 1e-6
            best = np.maximum(best, 2 * np.einsum("wfpc,pc->wf", theirs, seen) / spread)
        return best
