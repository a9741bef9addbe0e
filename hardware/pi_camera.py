"""A Raspberry Pi camera, through picamera2. It has run only over a fake of libcamera."""

import contextlib
import errno
import importlib
import os
from functools import cache, partial
from typing import Any

from treeferee.hardware.errors import (
    CameraBusyError,
    CameraStalledError,
    NoCameraError,
    SourceError,
)
from treeferee.hardware.exposure import Controls, Exposure
from treeferee.hardware.focus import Focus
from treeferee.hardware.frame import Frame
from treeferee.hardware.video import small_grey

WIDTH_PX = (2000, 2304)  # the least that a mode should have, and the most that is worth reading
LORES_PX = 512
FRAME_US = 100_000  # ten frames a second, and a whole number of flickers on either mains
QUICK_FRAME_US = 33_400  # while the automatics work, since they count in frames
STALL_S = 2.0
_ALIGN_PX = 64
_FLICKER_MANUAL = 1  # libcamera's number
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


def _on_a_ribbon() -> list[tuple[int, str]]:
    """Each camera's position in the list, by which it is opened, and its model."""
    listed = enumerate(_library().global_camera_info())
    return [(position, info["Model"]) for position, info in listed if "/usb" not in info["Id"]]


def is_connected() -> bool:
    """Raises NoCameraError if the software is broken."""
    return bool(_on_a_ribbon())


def _is_busy(error: BaseException | None) -> bool:
    """Before 0.3.35, picamera2 keeps the cause only as the error's context."""
    return error is not None and ("busy" in str(error) or _is_busy(error.__context__))


def _opened(position: int) -> Any:
    """A picamera2 that fails to start leaks a pipe, and we try again every two seconds."""
    library = _library()
    camera = library.__new__(library)
    try:
        camera.__init__(position)
    except (RuntimeError, IndexError, OSError) as error:
        with contextlib.suppress(AttributeError, OSError, RuntimeError):
            if camera.is_open:
                camera.close()
            else:
                camera.notifymeread.close()
                os.close(camera.notifyme_w)
        if _is_busy(error):
            raise CameraBusyError(
                "the Pi camera is being used by another program. Close that one"
            ) from None
        raise NoCameraError(_NO_CAMERA, detail=error) from None
    return camera


class PiCamera:
    def __init__(self, mains_hz: int = 50) -> None:
        self.name, self._flicker_us = "the Pi camera", round(500_000 / mains_hz)
        self._camera: Any = None
        self._request: Any = None
        self._focus, self._frame_us = Focus(), 0
        self._has_a_motor = False

    def refocus(self) -> None:
        self._focus.is_due = True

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
                # Keep the newest frame ready, or a step of 101 ms would wait for the one after.
                queue=True,
            )
        )
        given = camera.camera_configuration()
        if (given["main"]["format"], given["lores"]["format"]) != ("RGB888", "YUV420"):
            raise SourceError(
                "the camera's pictures cannot be used", detail=given["main"]["format"]
            )
        self._lores_wh = given["lores"]["size"]
        offered = camera.camera_controls
        self._exposure = Exposure(self._flicker_us, offered["AnalogueGain"][1])
        self._has_a_motor, self._frame_us = "LensPosition" in offered, 0
        self._set({"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": self._flicker_us})
        self._set(self._focus.fixed() | self._pace())

    def _pace(self) -> Controls:
        is_at_rest = self._exposure.is_locked and not self._focus.is_scanning
        before, self._frame_us = self._frame_us, FRAME_US if is_at_rest else QUICK_FRAME_US
        return {} if before == self._frame_us else {"FrameDurationLimits": (self._frame_us,) * 2}

    def _stalled(self) -> CameraStalledError:
        return CameraStalledError(
            "the camera has stopped sending pictures. If it keeps doing so, check its cable and "
            "the power supply"
        )

    def _failed(self, error: Exception) -> SourceError:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            return SourceError(
                "the Pi has run out of memory for its camera. Close other camera programs, "
                "or restart it"
            )
        return error if isinstance(error, SourceError) else self._stalled()

    def open(self) -> None:
        if not (found := _on_a_ribbon()):
            raise NoCameraError(_NO_CAMERA)
        position, model = found[0]
        self._camera, self.name = _opened(position), f"the Pi camera ({model})"
        try:
            self._configure()
            self._camera.start()
            while not self._exposure.is_locked:
                self.read()
        except (OSError, RuntimeError, SourceError) as error:
            self.close()
            raise self._failed(error) from None

    def _release(self) -> None:
        request, self._request = self._request, None
        if request is not None:
            request.release()

    def _next(self) -> Frame:
        self._release()
        try:
            self._request = self._camera.capture_request(wait=STALL_S)
        except TimeoutError:
            raise self._stalled() from None
        metadata, (width, height) = self._request.get_metadata(), self._lores_wh
        small = small_grey(self._request.make_array("lores")[:height, :width])
        time_s = metadata["SensorTimestamp"] / 1e9
        if self._focus.is_scanning:
            self._set(self._focus.follow_scan(time_s, metadata))
        elif self._exposure.is_locked:
            self._focus.check(time_s, metadata)
        self._set(self._exposure.follow(time_s, small, metadata) | self._pace())
        return Frame(time_s, small, cache(partial(self._request.make_array, "main")))

    def read(self) -> Frame:
        """The blurred frames of a scan for focus are left out."""
        if self._has_a_motor and self._focus.is_due:
            self._set(self._focus.scan() | self._pace())
            while self._focus.is_scanning:
                self._next()
        return self._next()

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera is not None:
            # After a timeout, stop() blocks for ever unless the waiting jobs are flushed first.
            for step in (self._release, camera.cancel_all_and_flush, camera.stop, camera.close):
                with contextlib.suppress(RuntimeError, OSError):
                    step()
