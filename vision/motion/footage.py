"""A video's frames in the table's pixels: those of its first frame, however the camera moves."""

from collections.abc import Iterable

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.geometry import scaling
from treeferee.vision.motion.gate import Activity, Gate


class Footage:
    def __init__(self, first: Frame) -> None:
        self._frame = first
        self._picture: Array | None = None
        self.size_wh, self.gate = np.array(first.picture().shape[1::-1]), Gate(first)
        self.to_small = scaling(np.divide(first.small.shape[::-1], self.size_wh))
        self.activity = self.gate.feed(first)

    def advance(self, frame: Frame) -> Activity:
        self._frame, self._picture, self.activity = frame, None, self.gate.feed(frame)
        return self.activity

    @property
    def to_frame(self) -> Array:
        """The homography from the table's pixels to the newest frame's."""
        return self.gate.to_frame(tuple(self.size_wh))

    def steadied(self, picture: Array) -> Array:
        """A picture of the newest frame, in the table's pixels."""
        if not self.gate.camera.has_moved:
            return picture
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, self.size_wh.tolist()
        return cv2.warpPerspective(picture, self.to_frame, size, None, flags, cv2.BORDER_REPLICATE)

    @property
    def picture(self) -> Array:
        """The newest frame's own, steadied."""
        if self._picture is None:
            self._picture = self.steadied(self._frame.picture())
        return self._picture

    def small_mask(self, cards: Iterable[Detection]) -> Array:
        """Where these cards are, as a mask like the gate's."""
        mask = np.zeros(self.gate.pending.shape, np.uint8)
        for card in cards:
            masks.filled(mask.shape, crops.mapped(card.outline, self.to_small), mask)
        return mask.view(bool)
