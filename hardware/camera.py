"""What every source of live frames can do, and which one a name stands for."""

import importlib.util
import re
from pathlib import Path
from typing import Protocol

from treeferee.hardware.frame import Frame
from treeferee.hardware.pi_camera import PiCamera
from treeferee.hardware.played import Played
from treeferee.hardware.usb_camera import UsbCamera
from treeferee.hardware.video import VideoFile


class Camera(Protocol):
    name: str

    def open(self) -> None:
        """Raises NoCameraError or CameraBusyError."""

    def read(self) -> Frame:
        """The newest frame; those missed are dropped. Raises CameraStalledError."""

    def close(self) -> None:
        """Safe to call at any time."""


def camera_for(source: str, mains_hz: int = 50, rate: float | None = None) -> Camera:
    """`source` is auto, pi, usb, usb:1, /dev/video1 or a video file."""
    if source == "pi" or (source == "auto" and importlib.util.find_spec("picamera2")):
        return PiCamera(mains_hz)
    if match := re.fullmatch(r"auto|usb|(?:usb:|/dev/video)?(\d{1,3})", source):
        return UsbCamera(int(match[1] or 0))
    path = Path(source).expanduser()
    video = VideoFile(path, rate)
    return Played(path.name, lambda: video, path.resolve())
