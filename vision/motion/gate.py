"""Decides, from the small grey frames alone, when the table is worth a proper look."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array

STEP = 0.055  # of a pixel's brightness: less is flicker or compression
NOISE_FACTOR = 7  # times the median change, which is the camera's noise
SETTLE_S = 0.28  # longer than the pause at the end of a reach, shorter than anyone waits
MIDDLE_SETTLE_S = 0.7  # as above, while someone fidgets near the edge of the picture
RELOOK_S = 1.6  # a still table is looked at once more, for what was left waiting
EDGE = 0.2  # of the picture's short side: the band in which hands rest
_DARK = 24  # grey levels added before the logarithm, so that noise in the dark is no change
_SPECK = np.ones((2, 2), np.uint8)
_LOG = np.log(np.arange(256, dtype=np.float32) + _DARK)


@dataclass(frozen=True, eq=False)
class Activity:
    """What the gate makes of a frame. Masks are the size of `Frame.small`."""

    moving: Array | None  # None if nothing moved
    foreground: Array | None  # what differs from the last still view, if anything moved
    look: bool  # the table has just come to rest
    busy: Array  # where anything moved within the last moments


def _median(values: Array) -> float:
    """Several times quicker than numpy's, which matters on every frame."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def differing(first: Array, second: Array) -> Array:
    """Where two log pictures differ, once a change in the lamp's brightness is taken out."""
    change = first - second
    sample = change[::6, ::6].ravel()
    middle = _median(sample)
    limit = min(max(STEP, NOISE_FACTOR * _median(np.abs(sample - middle))), 3 * STEP)
    mask = (np.abs(change - middle) > limit).view(np.uint8)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _SPECK)


class Gate:
    def __init__(self, first: Frame) -> None:
        self._anchor = self._still = self._logged(first)
        self._moved_at = np.full(first.small.shape, first.time_s - 1, np.float32)
        self._edge = round(EDGE * min(first.small.shape))
        self._anywhere_s = self._middle_s = first.time_s
        self._looked_s, self._looks_owed = first.time_s - 1, 2

    @staticmethod
    def _logged(frame: Frame) -> Array:
        return cv2.LUT(cv2.blur(frame.small, (2, 2)), _LOG)

    def feed(self, frame: Frame) -> Activity:
        now, picture = frame.time_s, self._logged(frame)
        # Comparing with the last frame that moved lets a slow creep add up.
        moving = differing(picture, self._anchor)
        moved = cv2.countNonZero(moving) > 6
        if moved:
            self._anchor, self._anywhere_s, self._looks_owed = picture, now, 2
            self._moved_at[moving > 0] = now
            if moving[self._edge : -self._edge, self._edge : -self._edge].any():
                self._middle_s = now
        if self._looks_owed == 2 and now - self._anywhere_s >= SETTLE_S:
            look, self._looks_owed = True, 1
        elif self._looks_owed == 1:
            look = now - self._looked_s >= RELOOK_S
            self._looks_owed -= look
        else:
            due = self._middle_s > self._looked_s or now - self._looked_s >= RELOOK_S
            look = self._looks_owed == 2 and due and now - self._middle_s >= MIDDLE_SETTLE_S
        foreground = differing(picture, self._still) if moved else None
        if look:
            self._looked_s = now
        busy = (self._moved_at > now - SETTLE_S + 0.01).astype(np.uint8)
        return Activity(moving if moved else None, foreground, look, busy)

    def accept(self, frame: Frame, where: Array) -> None:
        """Take a frame as the table at rest, within a mask."""
        self._still = np.where(where > 0, self._logged(frame), self._still)
