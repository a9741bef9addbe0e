"""A card that has been found, before it is named."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array

_CIRCLE = 0.5 + 0.5 * np.array([(math.cos(a), math.sin(a)) for a in np.arange(32) * math.tau / 32])


@dataclass(frozen=True, eq=False)
class Detection:
    """A card, outlined whole even where it is covered or leaves the picture."""

    corners: Array  # (4, 2) pixels, clockwise, a short side first; for a disc, a frame round it
    round: bool = False
    confidence: float = 1
    visible: float = 1

    @cached_property
    def centre(self) -> Array:
        centre: Array = crops.mapped([(0.5, 0.5)], crops.card_to_picture(self.corners))[0]
        return centre

    @cached_property
    def outline(self) -> Array:
        return (
            crops.mapped(_CIRCLE, crops.card_to_picture(self.corners))
            if self.round
            else self.corners
        )

    @cached_property
    def size_px(self) -> float:
        """The side of a square of the frame's area."""
        return math.sqrt(cv2.contourArea(self.corners))
