import threading
import time

import cv2
import numpy as np
import pytest

from treeferee.hardware import usb_camera
from treeferee.hardware.camera import camera_for
from treeferee.hardware.errors import CameraStalledError, NoCameraError


class Capture:
    plugged = threading.Event()

    def __init__(self, index, backend):
        self.count = 0

    def set(self, name, value):
        return True

    def isOpened(self):  # noqa: N802
        return self.plugged.is_set()

    def grab(self):
        time.sleep(0.02)
        self.count += 1
        return self.plugged.is_set()

    def retrieve(self):
        return True, np.full((72, 128, 3), min(self.count, 255), np.uint8)

    def release(self):
        pass


def test_a_usb_camera_gives_its_newest_frame_and_reports_its_faults(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(usb_camera, "STALL_S", 1)
    camera = camera_for("usb:97")
    with pytest.raises(NoCameraError, match="USB camera 97"):
        camera.open()
    Capture.plugged.set()
    camera.open()
    first = camera.read()
    time.sleep(1)
    assert camera.read().time_s - first.time_s > 0.5
    Capture.plugged.clear()
    with pytest.raises(CameraStalledError):
        [camera.read() for _ in range(3)]
    camera.close()
