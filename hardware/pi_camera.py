"""A Raspberry Pi camera, through picamera2. It has run only against a fake of that library."""

import contextlib
import importlib
from functools import cache, partial
from typing import Any

from treeferee.hardware.errors import (
    CameraBusyError,
    CameraStalledError,
    NoCameraError,
    SourceError,
)
from treeferee.hardware.exposure import Controls, Exposure
from treeferee.hardware.frame import Frame
from treeferee.hardware.video import small_grey

WIDTH_PX = (2000, 2304)  # the least that a mode should have, and the most that is worth reading
LORES_PX = 512
FRAME_US = 100_000  # ten frames a second, and a whole number of flickers on either mains
STALL_S = 2.0
_ALIGN_PX = 64
_AF_MANUAL, _AF_AUTO, _FLICKER_MANUAL = 0, 1, 1  # libcamera's numbers
_NO_CAMERA = (
    "no Pi camera was found. Switch the Pi off, and seat both ends of the ribbon cable again"
)
_INSTALL_AGAIN = "whoever set Treeferee up should install it again"


def _library() -> Any:
    try:
        return importlib.import_module("picamera2").Picamera2
    except ImportError:
        raise NoCameraError(
            "the Pi camera's software is not installed",
            detail="picamera2",
            terminal="on a Pi, run Treeferee's install.sh; "
            "elsewhere, give --source usb or a video file",
            page=_INSTALL_AGAIN,
        ) from None
    except ValueError as error:  # what its compiled parts raise under another numpy
        raise NoCameraError(
            "the Pi camera's software does not start",
            detail=f"picamera2 does not fit this numpy: {error}",
            terminal="run Treeferee's install.sh again",
            page=_INSTALL_AGAIN,
        ) from None


def _whole_sensor(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """Left to choose, picamera2 takes a mode that crops the table."""
    areas = [mode["crop_limits"][2] * mode["crop_limits"][3] for mode in modes]
    whole = [mode for mode, area in zip(modes, areas, strict=True) if area > 0.97 * max(areas)]
    whole.sort(key=lambda mode: (mode["size"][0], -mode["bit_depth"]))
    return next((mode for mode in whole if mode["size"][0] >= WIDTH_PX[0]), whole[-1])


def _size(width: int, sensor_wh: tuple[int, int]) -> tuple[int, int]:
    return width, 2 * round(width * sensor_wh[1] / sensor_wh[0] / 2)


class PiCamera:
    def __init__(self, mains_hz: int = 50) -> None:
        self.name, self._flicker_us = "the Pi camera", round(500_000 / mains_hz)
        self._camera: Any = None
        self._request: Any = None
        self._lens: float | None = None  # kept, so that reopening does not hunt for focus

    def _connect(self) -> Any:
        library = _library()
        # A USB camera is listed too, but has no sensor modes.
        found = [info for info in library.global_camera_info() if "/usb" not in info["Id"]]
        if not found:
            raise NoCameraError(_NO_CAMERA)
        try:
            camera = library(found[0]["Num"])
        except (RuntimeError, IndexError) as error:
            if "busy" in f"{error} {error.__cause__}".lower():
                raise CameraBusyError(
                    "the Pi camera is being used by another program. Close that one"
                ) from None
            raise NoCameraError(_NO_CAMERA) from None
        self.name = f"the Pi camera ({found[0]['Model']})"
        return camera

    def _set(self, controls: Controls) -> None:
        offered = self._camera.camera_controls
        if known := {name: value for name, value in controls.items() if name in offered}:
            self._camera.set_controls(known)

    def _configure(self) -> None:
        camera = self._camera
        mode = _whole_sensor(camera.sensor_modes)
        width = min(mode["size"][0], WIDTH_PX[1]) // _ALIGN_PX * _ALIGN_PX
        camera.configure(
            camera.create_video_configuration(
                main={"size": _size(width, mode["size"]), "format": "RGB888"},  # B, G, R in memory
                lores={"size": _size(LORES_PX, mode["size"]), "format": "YUV420"},
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                buffer_count=4,
                queue=False,  # never hand over a frame that waited while we were busy
            )
        )
        given = camera.camera_configuration()
        if (given["main"]["format"], given["lores"]["format"]) != ("RGB888", "YUV420"):
            raise SourceError(f"{self.name} gives {given['main']['format']}, which cannot be used")
        self._lores_wh = given["lores"]["size"]
        flicker = {"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": self._flicker_us}
        self._set({"FrameDurationLimits": (FRAME_US, FRAME_US)} | flicker)

    def _focus(self) -> None:
        if "LensPosition" not in self._camera.camera_controls:
            return
        if self._lens is None:
            self._set({"AfMode": _AF_AUTO})
            sharp = self._camera.autofocus_cycle(wait=5 * STALL_S)
            position = self._camera.capture_metadata(wait=STALL_S).get("LensPosition")
            self._lens = position if sharp else None
        # A bare table may offer nothing to focus on, and then a metre is the best guess.
        self._set({"AfMode": _AF_MANUAL, "LensPosition": self._lens or 1.0})

    def _stalled(self) -> CameraStalledError:
        return CameraStalledError(
            f"{self.name} has stopped sending pictures. If it keeps doing so, check its cable "
            "and the power supply"
        )

    def open(self) -> None:
        self._camera, self._exposure = self._connect(), Exposure(self._flicker_us)
        try:
            self._configure()
            self._camera.start()
            self._focus()
            while not self._exposure.locked:
                self.read()
        except (TimeoutError, RuntimeError):
            self.close()
            raise self._stalled() from None
        except SourceError:
            self.close()
            raise

    def _release(self) -> None:
        request, self._request = self._request, None
        if request is not None:
            request.release()

    def read(self) -> Frame:
        self._release()
        try:
            self._request = self._camera.capture_request(wait=STALL_S)
        except TimeoutError:
            raise self._stalled() from None
        metadata, (width, height) = self._request.get_metadata(), self._lores_wh
        small = small_grey(self._request.make_array("lores")[:height, :width])
        time_s = metadata["SensorTimestamp"] / 1e9
        self._set(self._exposure.follow(time_s, small, metadata))
        return Frame(time_s, small, cache(partial(self._request.make_array, "main")))

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera is not None:
            # After a timeout, stop() blocks for ever unless the waiting jobs are flushed first.
            for step in (self._release, camera.cancel_all_and_flush, camera.stop, camera.close):
                with contextlib.suppress(RuntimeError, OSError):
                    step()
