"""The one type for a card that was seen, in a photo or a video."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array

CIRCLE = 0.5 + 0.5 * np.array([(math.cos(a), math.sin(a)) for a in np.arange(32) * math.tau / 32])


@dataclass(frozen=True, eq=False)
class Detection:
    """A card, outlined whole even where it is covered or leaves the picture."""

    corners: Array  # (4, 2) pixels, clockwise, a short side first; for a disc, a frame round it
    round: bool = False
    confidence: float = 1
    visible: float = 1
    held: float = 0  # the probability that fingers are on it
    design: Array | None = None  # what is printed on it, as a unit vector from the detector

    @cached_property
    def centre(self) -> Array:
        centre: Array = crops.mapped([(0.5, 0.5)], crops.card_to_picture(self.corners))[0]
        return centre

    @cached_property
    def outline(self) -> Array:
        return (
            crops.mapped(CIRCLE, crops.card_to_picture(self.corners))
            if self.round
            else self.corners
        )

    @cached_property
    def size_px(self) -> float:
        """The side of a square of the frame's area."""
        return math.sqrt(cv2.contourArea(self.corners))

    @cached_property
    def reach_px(self) -> float:
        """From its middle to its furthest corner."""
        return float(np.linalg.norm(self.corners - self.centre, axis=1).max())

    @cached_property
    def axes(self) -> list[list[float]]:
        """The mean way from its left side to its right, and from its top to its bottom."""
        a, b, c, d = self.corners.astype(float)
        return [((b - a + c - d) / 2).tolist(), ((d - a + c - b) / 2).tolist()]

    def likeness(self, other: "Detection") -> float:
        """Of two designs, up to 1. It is 0 if either is not known."""
        return (
            0 if self.design is None or other.design is None else float(self.design @ other.design)
        )

    def carried(self, homography: Array) -> "Detection":
        """The same card in another picture's pixels."""
        return replace(self, corners=crops.mapped(self.corners, homography))
