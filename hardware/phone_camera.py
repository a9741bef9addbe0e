"""A phone as the camera. Its page posts each picture, and the server hands it over here."""

import io
import math
import threading
import time
from functools import cache, partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from treeferee.hardware.errors import CameraStalledError, NoCameraError, SourceError
from treeferee.hardware.frame import Frame
from treeferee.hardware.newest import Newest, SenderClock
from treeferee.hardware.video import MIN_SIDE_PX, small_grey

STALL_S = 3.0
WANTED_S = 5.0  # after the last reading, which bridges the pause before the camera is tried again
MAX_SIDE_PX = 4096
PHONE_NEEDS_PLAY = (
    "a phone is the camera only while `treeferee play --source phone` runs. "
    "Start that, and run this again with no --source"
)


def _decoded(jpeg: bytes, how: int) -> NDArray[Any]:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), how | cv2.IMREAD_IGNORE_ORIENTATION)
    if picture is None:
        raise SourceError("the phone's picture is damaged")
    return picture


def _frame(time_s: float, jpeg: bytes) -> Frame:
    try:
        size = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
    except (OSError, Image.DecompressionBombError):
        raise SourceError("the phone's picture is no JPEG") from None
    if min(size) < MIN_SIDE_PX or max(size) > MAX_SIDE_PX:
        raise SourceError("the phone's picture is too small or too large", detail=size)
    small = small_grey(_decoded(jpeg, cv2.IMREAD_GRAYSCALE))
    return Frame(time_s, small, cache(partial(_decoded, jpeg, cv2.IMREAD_COLOR)))


class PhoneCamera:
    name = "the phone's camera"

    def __init__(self) -> None:
        self._newest, self._clock, self._lock = Newest(), SenderClock(), threading.Lock()
        self._sender: str | None = None
        self._heard_s = self._read_s = -math.inf

    @property
    def is_wanted(self) -> bool:
        """Otherwise the phone sends no pictures, and only keeps in touch."""
        return time.monotonic() - self._read_s < WANTED_S

    @property
    def is_connected(self) -> bool:
        return time.monotonic() - self._heard_s < STALL_S

    def receive(self, sender: str, taken_s: float, jpeg: bytes) -> None:
        """`taken_s` is by the phone's own clock. Any thread may call this."""
        with self._lock:
            if sender != self._sender:
                if self.is_connected:
                    raise SourceError("another phone is the camera", "stop that one first")
                self._sender = sender
                self._clock.restart()
            self._heard_s = time.monotonic()
            if jpeg and self.is_wanted and (time_s := self._clock.ours(taken_s)) is not None:
                self._newest.put(_frame(time_s, jpeg))

    def open(self) -> None:
        self._newest.take(0)  # it may be from long ago
        self._read_s = time.monotonic()
        if not self._newest.wait(STALL_S):
            self._read_s = time.monotonic()
            raise NoCameraError(
                "no phone is sending pictures",
                terminal="scan the camera's QR code with one, and keep its page open",
                page="scan the code under Camera with one, and keep its page open",
            )

    def refocus(self) -> None:
        pass  # a phone does so by itself

    def read(self) -> Frame:
        self._read_s = time.monotonic()
        frame = self._newest.take(STALL_S)
        self._read_s = time.monotonic()
        if frame is None:
            raise CameraStalledError(
                "the phone has stopped sending pictures", "wake it, and check its Wi-Fi"
            )
        return frame

    def close(self) -> None:
        pass
