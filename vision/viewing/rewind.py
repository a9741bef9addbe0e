"""Keeps the last few seconds of pictures, so that a move can be watched a second time."""

from collections import deque
from functools import lru_cache, partial

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array

LENGTH_S = 5.0  # from drawing a card until it has been called
QUALITY = 95


@lru_cache(maxsize=1)
def _decoded(jpeg: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))


class Rewind:
    """A camera uses its pictures' memory again, so they are copied, as JPEG to keep them small."""

    def __init__(self) -> None:
        self._frames = deque[Frame]()

    def keep(self, frame: Frame, *, has_moved: bool) -> None:
        if has_moved or not self._frames:
            jpeg = cv2.imencode(".jpg", frame.picture(), (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1]
            self._frames.append(Frame(frame.time_s, frame.small, partial(_decoded, jpeg.tobytes())))
        else:
            self._frames.append(Frame(frame.time_s, frame.small, self._frames[-1].picture))
        while self._frames[0].time_s < frame.time_s - LENGTH_S:
            self._frames.popleft()

    def take(self) -> list[Frame]:
        """All that was kept, which is then forgotten."""
        frames, self._frames = list(self._frames), deque()
        return frames
