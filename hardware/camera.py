"""What every source of live frames can do, and which one a name stands for."""

import importlib.util
import re
from pathlib import Path
from typing import Protocol

from treeferee.hardware import pi_camera, usb_camera
from treeferee.hardware.errors import NoCameraError
from treeferee.hardware.frame import Frame
from treeferee.hardware.phone_camera import PhoneCamera
from treeferee.hardware.pi_camera import PiCamera
from treeferee.hardware.played import Played
from treeferee.hardware.stream_camera import StreamCamera
from treeferee.hardware.usb_camera import UsbCamera
from treeferee.hardware.video import VideoFile


class Camera(Protocol):
    name: str

    def open(self) -> None:
        """Raises NoCameraError or CameraBusyError."""

    def refocus(self) -> None:
        """Before the next frame, if it can. Any thread may ask, whether or not it is open."""

    def read(self) -> Frame:
        """The newest frame; those missed are dropped. Raises CameraStalledError."""

    def close(self) -> None:
        """Safe to call at any time."""


class RibbonOrUsb:
    """A Pi's camera, chosen at each opening, since one may be plugged in after the start."""

    def __init__(self, mains_hz: int) -> None:
        self._ribbon, self._usb = PiCamera(mains_hz), UsbCamera(None, mains_hz)
        self._chosen: Camera = self._ribbon
        self.name = self._chosen.name

    def _has_a_ribbon(self) -> bool:
        try:
            return pi_camera.is_connected()
        except NoCameraError:
            return False

    def open(self) -> None:
        is_usb = usb_camera.plugged_in() and not self._has_a_ribbon()
        self._chosen = self._usb if is_usb else self._ribbon
        self._chosen.open()
        self.name = self._chosen.name

    def refocus(self) -> None:
        self._chosen.refocus()

    def read(self) -> Frame:
        return self._chosen.read()

    def close(self) -> None:
        self._chosen.close()


def camera_for(
    source: str, data_folder: Path, mains_hz: int = 50, rate: float | None = None
) -> Camera:
    """`source` is auto, pi, usb, usb:1, a video device, phone, an address or a video file.

    `data_folder` is for an encrypted camera, and `rate` for a file that does not state its own.
    """
    if source == "pi":
        return PiCamera(mains_hz)
    if source == "auto" and importlib.util.find_spec("picamera2"):
        return RibbonOrUsb(mains_hz)
    if match := re.fullmatch(r"auto|usb|(?:usb:|/dev/video)?(\d{1,3})", source):
        return UsbCamera(int(match[1]) if match[1] else None, mains_hz)
    if source.startswith("/dev/v4l/"):
        return UsbCamera(Path(source), mains_hz)
    if source == "phone":
        return PhoneCamera()
    path = Path(source).expanduser()
    # An address that is mistyped must not be printed as a missing file, with its password.
    if "://" in source or (re.search(r":.*@|\?.*=", source) and not path.exists()):
        return StreamCamera(source, data_folder)
    if not path.exists():
        raise NoCameraError(
            "there is no such camera or file",
            where=path,
            terminal="give pi, usb, usb:1, phone, an rtsp:// or http:// address, or a video file",
        )
    video = VideoFile(path, rate)
    return Played(path.name, lambda: video, path.resolve())
