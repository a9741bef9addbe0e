"""A USB camera, through OpenCV. It has run only with a video file in the camera's place."""

import contextlib
import sys
import threading
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from treeferee.hardware import light, mains
from treeferee.hardware.errors import CameraBusyError, CameraStalledError, NoCameraError
from treeferee.hardware.frame import Frame
from treeferee.hardware.newest import Newest
from treeferee.hardware.pace import Pace
from treeferee.hardware.video import small_grey

BY_ID = Path("/dev/v4l/by-id")  # Linux numbers its cameras afresh at each boot, but not these names
WANTED_WH = (2560, 1440)  # the driver gives the nearest size that it has
STALL_S = 4.0
SETTLE_S = 3.0  # how long the automatics are given
_MANUAL, _AUTOMATIC = 1, 3  # Video4Linux's numbers for exposure; other systems have their own


def plugged_in() -> list[Path]:
    """A camera's other indexes carry only metadata."""
    return sorted(BY_ID.glob("*-video-index0"))


class _Automatics:
    """Lets exposure, white balance and focus settle, and then locks what the camera allows."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture, self._can_lock_exposure = capture, sys.platform == "linux"
        self.release()

    def _expose(self, mode: int) -> None:
        if self._can_lock_exposure:
            self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, mode)
            self._capture.set(cv2.CAP_PROP_AUTO_WB, int(mode == _AUTOMATIC))

    def release(self) -> None:
        self._expose(_AUTOMATIC)
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._since_s = time.monotonic()
        self._light: light.Light | None = None
        self._level: float | None = None  # before locking, until the lock has been checked

    def follow(self, frame: Frame) -> None:
        waited_s = frame.time_s - self._since_s
        if self._light is None and waited_s > SETTLE_S:
            self._expose(_MANUAL)
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self._since_s, self._light = frame.time_s, light.Light()
            self._level = light.brightness(frame.small)
        elif self._level is not None and waited_s > light.TAKES_HOLD_S:
            # Some cameras go back to a stored exposure, and not to the one that they had found.
            if light.differ(self._level, light.brightness(frame.small)):
                self._expose(_AUTOMATIC)
                self._can_lock_exposure = False
            self._level = None
        elif self._light and self._light.has_changed(frame.time_s, frame.small):
            self.release()


def _retrieved(capture: cv2.VideoCapture, time_s: float) -> Frame | None:
    """None for a picture that was damaged on the cable."""
    with contextlib.suppress(cv2.error):
        is_there, picture = capture.retrieve()
        if is_there:
            return Frame(time_s, small_grey(picture), partial(np.asarray, picture))
    return None


class UsbCamera:
    def __init__(self, device: int | Path | None, mains_hz: int) -> None:
        """With no `device`, the first that is plugged in whenever it is opened."""
        self.name = "USB camera" if device is None else f"USB camera {device}"
        self._device, self._mains_hz, self._newest = device, mains_hz, Newest()
        self._closed, self._refocus = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None

    def _chosen(self) -> int | Path:
        if self._device is not None:
            return self._device
        return next(iter(plugged_in()), 0)

    def _not_opened(self, device: int | Path) -> NoCameraError | CameraBusyError:
        if sys.platform != "linux":
            return NoCameraError(
                "no USB camera can be opened",
                "plug it in, close other programs that use it, and allow Treeferee's terminal to "
                "use the camera in the system's privacy settings",
            )
        # A Pi has video devices of its own, which are no cameras.
        is_there = plugged_in() if self._device is None else _file(device).exists()
        if not is_there:
            return NoCameraError(
                "no USB camera was found",
                detail=self.name,
                terminal="plug it in, or choose another --source, such as phone",
                page="plug it in",
            )
        return CameraBusyError(
            "the USB camera cannot be opened",
            terminal="it is being used by another program, or this user is not in the video group",
            page="close any other program that uses it",
        )

    def open(self) -> None:
        device, backend = self._chosen(), cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY
        capture = cv2.VideoCapture(device if isinstance(device, int) else str(device), backend)
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_WH[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_WH[1])
        if not (capture.isOpened() and capture.grab()):
            capture.release()
            raise self._not_opened(device)
        if sys.platform == "linux":
            mains.tell_usb_camera(_file(device), self._mains_hz)
        self._newest, self._closed = Newest(), threading.Event()
        given = (capture, self._newest, self._closed)
        self._thread = threading.Thread(target=self._run, args=given, daemon=True)
        self._thread.start()

    def refocus(self) -> None:
        self._refocus.set()

    def _run(self, capture: cv2.VideoCapture, newest: Newest, closed: threading.Event) -> None:
        """Keep the driver's queue empty, so that what is read is never old."""
        pace, automatics = Pace(), _Automatics(capture)
        while not closed.is_set() and capture.grab():
            if pace.takes(now_s := time.monotonic()) and (frame := _retrieved(capture, now_s)):
                newest.put(frame)
                automatics.follow(frame)
            if self._refocus.is_set():
                self._refocus.clear()
                automatics.release()
        automatics.release()  # the camera would stay locked for the next program
        capture.release()

    def read(self) -> Frame:
        if (frame := self._newest.take(STALL_S)) is None:
            raise CameraStalledError("the camera has stopped sending pictures", "check its cable")
        return frame

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join(STALL_S)


def _file(device: int | Path) -> Path:
    return device if isinstance(device, Path) else Path(f"/dev/video{device}")
