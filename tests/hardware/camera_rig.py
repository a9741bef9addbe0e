"""A camera module under the real picamera2. Time is the rig's own clock.

Time passes only while picamera2 waits for a frame, or while a test sleeps by that clock, so tests
run at full speed. The sensor runs on through such a sleep, whether or not anyone takes its frames.
Its automatics count in frames, as libcamera's do.
"""

import errno
import importlib
import os
import sys
import threading
import time
from collections import deque
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import fake_libcamera
import numpy as np
import pytest
from fake_clock import FakeClock

VERSIONS = ("0.3.31", "0.3.38")  # Bookworm's, and the newest; the Makefile fetches them
# Each mode's size, and the part of the sensor that it sees.
SENSORS = {
    "imx708": {
        (1536, 864): (768, 432, 3072, 1728),
        (2304, 1296): (0, 0, 4608, 2592),
        (4608, 2592): (0, 0, 4608, 2592),
    },
    "imx219": {
        (640, 480): (1000, 752, 1280, 960),
        (1640, 1232): (0, 0, 3280, 2464),
        (1920, 1080): (680, 692, 1920, 1080),
        (3280, 2464): (0, 0, 3280, 2464),
    },
    "imx477": {
        (1332, 990): (696, 528, 2664, 1980),
        (2028, 1080): (0, 440, 4056, 2160),
        (2028, 1520): (0, 0, 4056, 3040),
        (4056, 3040): (0, 0, 4056, 3040),
    },
}
USUAL = 46_800  # microseconds times gain, for a right exposure in the usual light
SCAN_FRAMES, FAILING_FRAMES = 30, 115
WHITE_A_FRAME, EXPOSURE_A_FRAME = 0.05, 0.2  # the share of the way that each moves
LAG_FRAMES = 3  # before a control takes effect
# picamera2 imports these for its encoders, windows and raw files, which Treeferee never uses.
UNUSED = (
    "prctl kms pykms pidng pidng.camdefs pidng.core simplejpeg piexif libarchive OpenEXR Imath "
    "jsonschema tqdm"
)


class Sensor:
    def __init__(self, rig, model):
        self.rig, self.model, self.modes = rig, model, SENSORS[model]
        self.crop = self.whole = max(self.modes.values(), key=lambda crop: crop[2])
        self.lens, self.scans = 1.0, 0

    def limits(self, rectangle):
        limits = {
            "ExposureTime": (26, 10**6),
            "AnalogueGain": (1.0, 16.0),
            "ColourGains": (0.0, 32.0),
            "FrameDurationLimits": (17_849, 10**6),
            "AeFlickerMode": (0, 1),
            "AeFlickerPeriod": (100, 10**6),
            "NoiseReductionMode": (0, 4),
            "ScalerCrop": (rectangle(0, 0, 64, 64), rectangle(*self.crop)),
        }
        focus = {"AfMode": (0, 2), "AfTrigger": (0, 1), "LensPosition": (0.0, 15.0)}
        return limits | (focus if self.model == "imx708" else {})

    def start(self, controls):
        self.rig.opened, self.rig.stalled = self.rig.opened + 1, False
        self.controls, self._coming = {}, deque([{}] * LAG_FRAMES)
        self._exposure, self._white = USUAL / 2, np.array([1.5, 2.2])
        self._state, self._scan_left = 0, 0
        self._take(controls)

    def _take(self, controls):
        self.controls |= controls
        if controls.get("AfMode") == 0:
            self.lens, self._state, self._scan_left = controls["LensPosition"], 0, 0
        if controls.get("AfTrigger") == 0 and self.controls["AfMode"] == 1:
            self.scans, self._state = self.scans + 1, 1
            self._scan_left = FAILING_FRAMES if self.rig.is_plain() else SCAN_FRAMES

    def _manual(self, name):
        return self.controls.get(f"{name}Mode") == 1 and self.controls[name]

    def _focus(self):
        if self._scan_left:
            self._scan_left, self.lens = self._scan_left - 1, self._scan_left % 12
        if self._state == 1 and not self._scan_left:
            self._state, self.lens = (3, 7.0) if self.rig.is_plain() else (2, self.rig.dioptres)
        detail = (40 if self.rig.is_plain() else 3000) / (
            1 + 8 * abs(self.lens - self.rig.dioptres)
        )
        lens = {"AfState": self._state, "LensPosition": self.lens} if self.model == "imx708" else {}
        return lens | {"FocusFoM": round(detail)}

    def next_frame_s(self):
        frame_us = self.controls["FrameDurationLimits"][0]
        return (int(self.rig.clock.elapsed_s * 1e6 / frame_us + 1e-3) + 1) * frame_us / 1e6

    def expose(self, controls):
        """A frame's metadata, and a function that gives a stream's bytes."""
        rig = self.rig
        rig.clock.elapsed_s = self.next_frame_s()
        self._coming.append(controls)
        self._take(self._coming.popleft())
        frame_us = self.controls["FrameDurationLimits"][0]
        self._exposure += EXPOSURE_A_FRAME * (USUAL / rig.light - self._exposure)
        self._white += WHITE_A_FRAME * (np.array(rig.white) - self._white)
        if any(self.controls.get("ColourGains", ())):
            self._white = np.array(self.controls["ColourGains"])
        shutter = self._manual("ExposureTime") or min(self._exposure / 2, frame_us, 66_000)
        gain = self._manual("AnalogueGain") or min(self._exposure / shutter, 16)
        metadata = self._focus() | {
            "SensorTimestamp": round(rig.clock.now() * 1e9),
            "ExposureTime": round(shutter),
            "AnalogueGain": gain,
            "DigitalGain": 1.0,
            "ColourGains": tuple(self._white),
        }
        scene = rig.scene(rig.clock.elapsed_s)
        left, top, width, height = np.multiply(self.crop, scene.shape[1] / self.whole[2]).astype(
            int
        )
        scene = scene[top : top + height, left : left + width] if left + top else scene
        scene = cv2.convertScaleAbs(scene, alpha=rig.light * shutter * gain / USUAL)
        return metadata, lambda *stream: _pixels(scene, *stream)


def _pixels(scene, form, size, stride):
    picture = cv2.resize(scene, size)
    if form == "YUV420":
        picture = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
    else:
        assert form == "RGB888"  # whose bytes are in the reverse of the name's order
    rows = picture.reshape(len(picture), -1)
    return cv2.copyMakeBorder(rows, 0, 0, 0, stride - rows.shape[1], cv2.BORDER_CONSTANT)


class _RigClock(FakeClock):
    def __init__(self, rig):
        super().__init__()
        self._rig = rig

    def sleep(self, seconds):
        until_s = self.elapsed_s + seconds
        self._rig.expose_until(until_s)
        super().sleep(until_s - self.elapsed_s)


class Rig:
    """`scene` gives a BGR picture for the seconds since the rig was made."""

    def __init__(self, scene, model="imx708"):
        self.scene, self.clock = scene, _RigClock(self)
        self.stalled, self.opened, self.has_memory = False, 0, True
        self.light, self.white, self.dioptres = 1.0, (1.9, 1.6), 1.23
        self.is_plain = lambda: False  # in the middle, so that there is nothing to focus on
        self.manager = fake_libcamera.CameraManager([])
        self.plug_in(model)

    def plug_in(self, model, after_a_webcam=False):
        self.sensor = Sensor(self, model)
        self.camera = fake_libcamera.Camera("/base/i2c/1a", self.sensor)
        webcam = fake_libcamera.Camera("/base/usb@1-046d", self.sensor)
        self.manager.cameras = [*[webcam] * after_a_webcam, self.camera]

    def _allocate(self, name, size):
        if not self.has_memory:
            raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))
        os.ftruncate(handle := os.memfd_create(name), size)
        return self._library.dma_heap.UniqueFD(handle)

    def install(self, monkeypatch, request, version=VERSIONS[-1]):
        folder = Path(sys.prefix, f"picamera2-{version}")
        if not (folder.exists() or os.environ.get("CI")):
            pytest.skip("`make test` fetches picamera2")
        _forget_picamera2()
        request.addfinalizer(_forget_picamera2)
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setattr(fake_libcamera.CameraManager, "only", self.manager)
        monkeypatch.setattr(fake_libcamera, "_libcamera", fake_libcamera, raising=False)
        monkeypatch.setitem(sys.modules, "libcamera", fake_libcamera)
        for name in UNUSED.split():
            monkeypatch.setitem(sys.modules, name, MagicMock())
        self._library = importlib.import_module("picamera2")
        allocator = self._library.allocators.dmaallocator  # it would open /dev/dma_heap
        allocator.DmaHeap = lambda: SimpleNamespace(alloc=self._allocate, close=lambda: None)
        allocator.fcntl = SimpleNamespace(ioctl=_sync_buffer)
        self._is_removed = False
        (thread := threading.Thread(target=self._run, daemon=True)).start()
        request.addfinalizer(lambda: self._remove(thread))
        return self

    @property
    def user(self):
        """The Picamera2 that is running the camera."""
        users = [*self._library.Picamera2._cm.cameras.values()]
        return next((user for user in users if getattr(user, "started", False)), None)

    def expose_until(self, time_s):
        while self.camera.is_running and not self.stalled and self.sensor.next_frame_s() <= time_s:
            user = self.user
            _wait_for(lambda: self.camera.queued)
            frames = user.frames
            self.camera.complete_one()
            _wait_for(lambda user=user, frames=frames: user.frames > frames)
            _wait_for(lambda user=user: user.completed_requests or not user._max_queue_len)
            with user.lock:  # which it holds until it has dealt with the frame
                pass

    def _run(self):
        answered = None
        while not self._is_removed:
            time.sleep(0.001)
            if (user := self.user) and self.camera.queued and not self.stalled:
                with user.lock:
                    jobs = [job for job in user._job_list[:1] if "stop_" not in str(job._functions)]
                    waiting = [(job, job.calls) for job in jobs]
                    has_a_frame = bool(user.completed_requests)
                if waiting not in ([], answered) and not has_a_frame:
                    answered = waiting
                    self.camera.complete_one()

    def _remove(self, thread):
        if user := self.user:
            user.cancel_all_and_flush()
            user.close()
        self._is_removed = True
        thread.join()
        os.close(self.manager.event_fd)


def _sync_buffer(handle, request, flags):
    """Plain memory needs no syncing, but the handle must still be open."""
    os.fstat(handle)
    return 0


def _wait_for(holds):
    while not holds():
        time.sleep(0.001)


def _forget_picamera2():
    for name in [name for name in sys.modules if name.partition(".")[0] == "picamera2"]:
        del sys.modules[name]
