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

    stored_level = None  # what some cameras jump to when their exposure is locked

    def __init__(self, device, backend):
        self.device, self.settings = device, {}
        Capture.latest = self

    def set(self, name, value):
        self.settings[name] = value
        return True

    def isOpened(self):  # noqa: N802
        return self.plugged.is_set()

    def grab(self):
        time.sleep(0.02)
        return self.plugged.is_set()

    def retrieve(self):
        is_locked = self.settings[cv2.CAP_PROP_AUTO_EXPOSURE] == 1
        return True, np.full((72, 128, 3), (is_locked and self.stored_level) or 120, np.uint8)

    def release(self):
        pass


def test_a_usb_camera_gives_its_newest_frame_and_reports_its_faults(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(usb_camera, "STALL_S", 1)
    Capture.plugged.clear()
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


@pytest.mark.parametrize(("stored_level", "exposure"), [(None, 1), (30, 3)])
def test_it_is_found_by_its_lasting_name_and_locked_if_that_does_no_harm(
    monkeypatch, tmp_path, stored_level, exposure
):
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(Capture, "stored_level", stored_level)
    monkeypatch.setattr(usb_camera, "BY_ID", tmp_path)
    monkeypatch.setattr(usb_camera, "SETTLE_S", 0.2)
    for index in (1, 0):
        (tmp_path / f"usb-Acme_Cam-video-index{index}").touch()
    Capture.plugged.set()
    (camera := camera_for("usb")).open()
    frames = [camera.read() for _ in range(14)]
    settings = Capture.latest.settings
    assert Capture.latest.device == str(tmp_path / "usb-Acme_Cam-video-index0")
    assert (settings[cv2.CAP_PROP_AUTO_EXPOSURE], settings[cv2.CAP_PROP_AUTOFOCUS]) == (exposure, 0)
    assert frames[-1].small.max() == 120
    camera.close()
    assert (settings[cv2.CAP_PROP_AUTO_EXPOSURE], settings[cv2.CAP_PROP_AUTOFOCUS]) == (3, 1)
