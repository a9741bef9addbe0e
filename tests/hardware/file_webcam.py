"""A USB camera that is OpenCV's real VideoCapture over a video file.

Every call goes to the real object, so OpenCV itself checks the arguments. Only what a file lacks
is added: a pace, a plug, and controls that keep their values.
"""

import time

import cv2
import numpy as np

from treeferee.hardware.recorder import VideoWriter

LEVEL = 120  # of every picture
_REAL = cv2.VideoCapture


class Webcam:
    def __init__(self, folder):
        self.file, self.rate, self.is_plugged_in = folder / "webcam.mkv", 30, True
        self.locked_gain = 1.0  # some cameras jump to a stored exposure when theirs is locked
        self.damages_every, self.retrieved = None, 0  # pictures
        self.device, self.controls, self.users = None, {}, 0
        writer = VideoWriter(self.file)
        for step in range(30):
            writer.write(step / 30, np.full((72, 128, 3), LEVEL, np.uint8))
        writer.close()

    def install(self, monkeypatch):
        monkeypatch.setattr(cv2, "VideoCapture", lambda *given: _Capture(self, *given))
        return self


class _Capture:
    def __init__(self, webcam, device, backend):
        assert type(device) in (int, str)
        assert backend in (cv2.CAP_ANY, *cv2.videoio_registry.getCameraBackends())
        self._webcam, webcam.device = webcam, device
        is_free = webcam.is_plugged_in and not webcam.users
        self._real = _REAL(str(webcam.file), cv2.CAP_FFMPEG) if is_free else _REAL()
        webcam.users += is_free

    def isOpened(self):  # noqa: N802
        return self._real.isOpened()

    def set(self, name, value):
        self._real.set(name, value)  # a file has no controls, but refuses a value of the wrong type
        if self.isOpened():
            self._webcam.controls[name] = value
        return self.isOpened()

    def grab(self):
        period_s = 1 / self._webcam.rate
        time.sleep(period_s - time.monotonic() % period_s)
        if not self._webcam.is_plugged_in:
            return False
        return self._real.grab() or (
            self._real.set(cv2.CAP_PROP_POS_FRAMES, 0) and self._real.grab()
        )

    def retrieve(self):
        self._webcam.retrieved += 1
        if self._webcam.damages_every and self._webcam.retrieved % self._webcam.damages_every == 0:
            cv2.imdecode(
                np.empty(0, np.uint8), cv2.IMREAD_COLOR
            )  # as for an empty Motion JPEG frame
        is_there, picture = self._real.retrieve()
        if is_there and self._webcam.controls.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1:
            picture = cv2.convertScaleAbs(picture, alpha=self._webcam.locked_gain)
        return is_there, picture

    def release(self):
        self._webcam.users -= self.isOpened()
        self._real.release()
