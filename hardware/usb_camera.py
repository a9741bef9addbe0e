"""A USB camera, through OpenCV. It has run only against a fake of that library."""

import contextlib
import sys
import threading
import time
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from treeferee.hardware.errors import CameraBusyError, CameraStalledError, NoCameraError
from treeferee.hardware.frame import Frame
from treeferee.hardware.video import small_grey

WANTED_WH = (2560, 1440)  # the driver gives the nearest size that it has
STEP_S = 0.09
STALL_S = 4.0


class UsbCamera:
    def __init__(self, index: int) -> None:
        self.name, self._index = f"USB camera {index}", index
        self._newest: tuple[float, NDArray[Any]] | None = None
        self._arrived, self._closed = threading.Condition(), threading.Event()
        self._thread: threading.Thread | None = None

    def _not_opened(self) -> NoCameraError | CameraBusyError:
        device = Path(f"/dev/video{self._index}")
        if not device.exists():
            return NoCameraError(
                f"no {self.name} was found",
                terminal="plug it in, or choose another --source",
                page="plug it in",
            )
        return CameraBusyError(
            f"{self.name} cannot be opened",
            terminal="it is being used by another program, or this user is not in the video group",
            page="close any other program that uses it",
        )

    def open(self) -> None:
        with contextlib.suppress(AttributeError):  # our own messages say what to do
            cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self._index, cv2.CAP_V4L2 if sys.platform == "linux" else 0)
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_WH[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_WH[1])
        if not (capture.isOpened() and capture.grab()):
            capture.release()
            raise self._not_opened()
        self._newest, self._closed = None, threading.Event()
        self._thread = threading.Thread(target=self._run, args=(capture, self._closed), daemon=True)
        self._thread.start()

    def _run(self, capture: cv2.VideoCapture, closed: threading.Event) -> None:
        """Keep the driver's queue empty, so that what is read is never old."""
        last_s = 0.0
        while not closed.is_set() and capture.grab():
            if (now := time.monotonic()) - last_s >= STEP_S and (got := capture.retrieve())[0]:
                with self._arrived:
                    self._newest, last_s = (now, got[1]), now
                    self._arrived.notify()
        capture.release()

    def read(self) -> Frame:
        with self._arrived:
            newest = self._arrived.wait_for(lambda: self._newest, STALL_S)
            self._newest = None
        if newest is None:
            raise CameraStalledError(f"{self.name} has stopped sending pictures", "check its cable")
        time_s, picture = newest
        return Frame(time_s, small_grey(picture), partial(np.asarray, picture))

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join(STALL_S)
