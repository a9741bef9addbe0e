"""A strict stand-in for picamera2, with the behaviours that have caught people out.

Where the real library would block for ever, this raises Hang. Time is the rig's own clock.
"""

import sys
import types

import cv2
import numpy as np

from treeferee.hardware.clock import Clock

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
SENSORS["imx708_wide"] = SENSORS["imx708"]
CONTROLS = ["ExposureTime", "AnalogueGain", "ColourGains", "FrameDurationLimits"]
CONTROLS += ["AeFlickerMode", "AeFlickerPeriod"]
BOOTED_S = 5000


class Hang(BaseException):
    pass


class FakeClock(Clock):
    def __init__(self):
        self.time_s = 0.0

    def now(self):
        return self.time_s

    def sleep(self, seconds):
        self.time_s += max(seconds, 0)


class Rig:
    """The camera module, and what lies under it. `scene` gives a BGR picture for a time."""

    def __init__(self, scene, model="imx708"):
        self.scene, self.model, self.clock = scene, model, FakeClock()
        self.user = None
        self.stalled, self.opened, self.focused, self.light = False, 0, 0, 1.0

    def install(self, monkeypatch):
        module = types.ModuleType("picamera2")
        module.Picamera2 = Picamera2
        monkeypatch.setitem(sys.modules, "picamera2", module)
        monkeypatch.setattr(Picamera2, "rig", self)
        return self


class CompletedRequest:
    def __init__(self, camera):
        self._camera, self._metadata = camera, camera.metadata()
        self._picture = camera.rig.scene(camera.rig.clock.now())
        self._gain = camera.rig.light * self._metadata["ExposureTime"] / 23_400
        self._gain *= self._metadata["AnalogueGain"] / 2

    def get_metadata(self):
        return self._metadata

    def make_array(self, name):
        assert self in self._camera.held, "the buffer has been released"
        stream, (left, top, width, height) = self._camera.config[name], self._camera.crop
        scale = (
            self._picture.shape[1]
            / max(SENSORS[self._camera.rig.model].values(), key=lambda c: c[2])[2]
        )
        seen = self._picture[int(top * scale) :, int(left * scale) :]
        seen = seen if not left + top else seen[: int(height * scale), : int(width * scale)]
        picture = cv2.convertScaleAbs(cv2.resize(seen, stream["size"]), alpha=self._gain)
        if stream["format"] == "YUV420":  # rows keep their padding
            return np.pad(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), ((0, 0), (0, 64)))
        # The bytes are in the reverse of the name's order.
        order = {"RGB888": None, "BGR888": cv2.COLOR_BGR2RGB, "XBGR8888": cv2.COLOR_BGR2RGBA}
        return (
            cv2.cvtColor(picture, order[stream["format"]]) if order[stream["format"]] else picture
        )

    def release(self):
        self._camera.held.remove(self)


class Picamera2:
    rig = None

    @staticmethod
    def global_camera_info():
        model = Picamera2.rig.model
        return [{"Model": model, "Id": "/base/i2c/1a", "Num": 0}] if model else []

    def __init__(self, camera_num=0):
        self.global_camera_info()[camera_num]
        if self.rig.user:
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        self.rig.user, self.rig.stalled = self, False
        self.rig.opened += 1
        self.config, self.started, self.controls, self.held, self._jobs = None, False, {}, [], 0

    @property
    def sensor_modes(self):
        assert not self.started, "reading the modes reconfigures the camera"
        self.config, self.controls = None, {}
        modes = SENSORS[self.rig.model].items()
        return [{"size": size, "crop_limits": crop, "bit_depth": 10} for size, crop in modes]

    @property
    def camera_controls(self):
        focus = ["AfMode", "LensPosition"] * self.rig.model.startswith("imx708")
        return dict.fromkeys([*CONTROLS, *focus], (0, 1, 0))

    def create_video_configuration(
        self, main=None, lores=None, buffer_count=6, queue=True, sensor=None
    ):
        main = {"format": "XBGR8888", "size": (1280, 720)} | (main or {})
        return {
            "main": main,
            "lores": lores,
            "buffers": buffer_count,
            "queue": queue,
            "sensor": sensor or {},
        }

    def configure(self, camera_config=None):
        main, lores, modes = camera_config["main"], camera_config["lores"], SENSORS[self.rig.model]
        assert not self.started
        if (
            any(side % 2 for side in (*main["size"], *lores["size"]))
            or lores["size"] > main["size"]
        ):
            raise RuntimeError("sizes must be even, and lores no larger than main")
        if lores["format"] != "YUV420":
            raise RuntimeError("lores stream must be YUV")
        smallest = min(size for size in modes if size[0] >= main["size"][0])
        self.crop = modes[camera_config["sensor"].get("output_size", smallest)]
        self.config, self.controls = camera_config, {}

    def camera_configuration(self):
        return self.config

    def set_controls(self, controls):
        for name, value in controls.items():
            if name not in self.camera_controls:
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
            self.controls[name] = value

    def start(self):
        if not self.config:
            raise RuntimeError("Camera has not been configured")
        self.started = True

    def metadata(self):
        controls = self.controls
        return {
            "SensorTimestamp": round((BOOTED_S + self.rig.clock.now()) * 1e9),
            "ExposureTime": controls.get("ExposureTime") or 23_400,
            "AnalogueGain": controls.get("AnalogueGain") or 2 / self.rig.light,
            "ColourGains": (1.9, 1.6),
            "LensPosition": controls["LensPosition"] if controls.get("AfMode") == 0 else 1.23,
        }

    def _wait(self, wait):
        assert self.started
        if self.rig.stalled or len(self.held) >= self.config["buffers"]:
            if wait is None:
                raise Hang
            self._jobs += 1
            self.rig.clock.sleep(wait)
            raise TimeoutError
        step_s = self.controls.get("FrameDurationLimits", (33_333,))[0] / 1e6
        if not self.config["queue"] or self.rig.clock.now() % step_s < 1e-3:
            self.rig.clock.time_s = (int(self.rig.clock.now() / step_s + 1e-3) + 1) * step_s

    def autofocus_cycle(self, wait=None):
        self.set_controls({"AfMode": 1})
        self._wait(wait)
        self.rig.focused += 1
        return True

    def capture_metadata(self, wait=None):
        self._wait(wait)
        return self.metadata()

    def capture_request(self, wait=None):
        self._wait(wait)
        self.held.append(CompletedRequest(self))
        return self.held[-1]

    def cancel_all_and_flush(self):
        self._jobs = 0

    def stop(self):
        if self._jobs:
            raise Hang
        self.started = False

    def close(self):
        self.stop()
        self.rig.user = None
