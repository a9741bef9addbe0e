"""Stands in for libcamera's Python bindings, so that the real picamera2 runs over it.

It holds only the types and the queue of requests. What a frame shows is `camera_rig.Sensor`'s.
As the bindings do, it refuses a control's value of the wrong type, and a call out of order.
"""

import copy
import errno
import operator
import os
from collections import deque
from dataclasses import dataclass
from enum import Enum, IntEnum
from types import SimpleNamespace

ControlType = Enum("ControlType", "Other Rectangle Size")
StreamRole = Enum("StreamRole", "Raw StillCapture VideoRecording Viewfinder")
Orientation = Enum(
    "Orientation",
    [f"Rotate{turn}{mirror}" for turn in (0, 90, 180, 270) for mirror in ("", "Mirror")],
)
FrameMetadata = SimpleNamespace(Status=Enum("Status", "Success Error"))
PixelFormat = str
SensorConfiguration = SimpleNamespace


@dataclass
class Size:
    width: int
    height: int


@dataclass
class Rectangle:
    x: int
    y: int
    width: int
    height: int


class Transform:
    def __init__(self, other=None, hflip=0, vflip=0, transpose=0):
        flags = (other.hflip, other.vflip, other.transpose) if other else (hflip, vflip, transpose)
        self.hflip, self.vflip, self.transpose = map(bool, flags)

    def __str__(self):
        return "transform"


class ColorSpace:
    YcbcrEncoding = Enum("YcbcrEncoding", "Null Some")
    Range = Enum("Range", "Full Limited")

    def __init__(self, other):
        self.primaries = self.transferFunction = getattr(other, "primaries", other)
        self.ycbcrEncoding, self.range = self.YcbcrEncoding.Some, self.Range.Limited

    def __str__(self):
        return self.primaries


for _name in ("Raw", "Sycc", "Smpte170m", "Rec709"):
    setattr(ColorSpace, _name, staticmethod(lambda name=_name: ColorSpace(name)))


@dataclass(frozen=True)
class ControlId:
    name: str

    @property
    def type(self):
        return ControlType.Rectangle if self.name == "ScalerCrop" else ControlType.Other


class _Controls:
    AfModeEnum = IntEnum("AfModeEnum", "Manual Auto Continuous", start=0)
    AfTriggerEnum = IntEnum("AfTriggerEnum", "Start Cancel", start=0)
    AfStateEnum = IntEnum("AfStateEnum", "Idle Scanning Focused Failed", start=0)
    draft = SimpleNamespace(
        NoiseReductionModeEnum=IntEnum("Noise", "Off Fast HighQuality Minimal", start=0)
    )

    def __getattr__(self, name):
        return ControlId(name)


controls = _Controls()


def _number(value):
    if isinstance(value, str):
        raise TypeError
    return float(value)


# How each control's values are cast, and how many it takes. A float is not taken for an integer.
_CASTS = {
    "AnalogueGain": (_number, None),
    "LensPosition": (_number, None),
    "ColourGains": (_number, 2),
    "FrameDurationLimits": (operator.index, 2),
}


def _cast(control, value):
    cast, count = _CASTS.get(control.name, (operator.index, None))
    try:
        if count is None:
            return cast(value)
        if isinstance(value, list | tuple) and len(value) == count:
            return tuple(map(cast, value))
    except TypeError:
        pass
    raise RuntimeError(f"Unable to cast {value!r} for {control.name}")


class FrameBuffer:
    Plane = SimpleNamespace

    def __init__(self, planes):
        self.planes = planes
        self.metadata = SimpleNamespace(status=FrameMetadata.Status.Success)


class Request:
    Status = Enum("Status", "Pending Complete Cancelled")

    def __init__(self, cookie):
        self.cookie, self.buffers = cookie, {}
        self.reuse()

    def reuse(self):
        self.status, self.controls, self.metadata = self.Status.Pending, {}, {}

    def add_buffer(self, stream, buffer):
        self.buffers[stream] = buffer

    def set_control(self, control, value):
        self.controls[control.name] = _cast(control, value)


class Stream:
    def __init__(self, configuration):
        self.configuration = configuration


class CameraConfiguration(list):
    Status = Enum("Status", "Valid Adjusted Invalid")
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for one in self:
            is_yuv = one.pixel_format == "YUV420"
            depth = 1 if is_yuv else {"RGB888": 3, "XBGR8888": 4}.get(one.pixel_format, 2)
            one.stride = -(-one.size.width * depth // 64) * 64 + 64  # rows are padded
            one.frame_size = one.stride * one.size.height * (3 if is_yuv else 2) // 2
        return self.Status.Valid


class Camera:
    def __init__(self, identity, sensor):
        self.id, self.sensor = identity, sensor
        self.is_acquired, self.queued = False, deque()
        self.streams, self.is_running = None, False
        self.properties = {ControlId("Model"): sensor.model}
        if "/usb" not in identity:
            self.properties[ControlId("ColorFilterArrangement")] = 0

    @property
    def controls(self):
        return {
            ControlId(name): SimpleNamespace(min=least, max=most, default=least)
            for name, (least, most) in self.sensor.limits(Rectangle).items()
        }

    def acquire(self):
        if self.is_acquired:
            raise RuntimeError(f"Failed to acquire camera: {os.strerror(errno.EBUSY)}")
        self.is_acquired = True

    def _require(self, is_allowed, action):
        if not is_allowed:
            raise RuntimeError(f"Failed to {action}: {os.strerror(errno.EACCES)}")

    def release(self):
        self._require(not self.is_running, "release camera")
        self.is_acquired, self.streams = False, None

    def generate_configuration(self, roles):
        sizes = [Size(*size) for size in self.sensor.modes]
        formats = SimpleNamespace(pixel_formats=["SRGGB10_CSI2P"], sizes=lambda _: sizes)
        streams = CameraConfiguration(SimpleNamespace(formats=formats) for _ in roles)
        for one in streams:
            one.stream = Stream(one)
        return streams

    def configure(self, configuration):
        self._require(self.is_acquired and not self.is_running, "configure camera")
        self.streams = copy.copy(configuration)
        size = configuration.sensor_config.output_size
        self.sensor.crop = self.sensor.modes[size.width, size.height]

    def create_request(self, cookie):
        self._require(self.streams, "create request")
        return Request(cookie)

    def queue_request(self, request):
        is_fresh = request.status == Request.Status.Pending and request not in self.queued
        self._require(self.is_running and is_fresh and request.buffers, "queue request")
        self.queued.append(request)

    def start(self, first_controls):
        self._require(self.streams and not self.is_running, "start camera")
        self.sensor.start({one.name: _cast(one, value) for one, value in first_controls.items()})
        self.is_running = True

    def stop(self):
        self.is_running = False
        self.queued.clear()

    def complete_one(self):
        request = self.queued.popleft()
        metadata, pixels = self.sensor.expose(request.controls)
        for one in self.streams[:2]:  # the third is raw
            data = pixels(one.pixel_format, (one.size.width, one.size.height), one.stride)
            os.pwrite(request.buffers[one.stream].planes[0].fd, data, 0)
        request.status = Request.Status.Complete
        request.metadata = {ControlId(name): value for name, value in metadata.items()}
        CameraManager.singleton().finish(request)


class CameraManager:
    only = None

    def __init__(self, cameras):
        self.cameras, self._ready = cameras, deque()
        self.event_fd = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_SEMAPHORE)

    @classmethod
    def singleton(cls):
        return cls.only

    def finish(self, request):
        self._ready.append(request)
        os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        try:
            os.eventfd_read(self.event_fd)
        except BlockingIOError:
            return []
        return [self._ready.popleft()]
