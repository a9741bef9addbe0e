"""Our USB camera over OpenCV's real VideoCapture, which reads a file."""

import time

import cv2
import pytest
from file_webcam import LEVEL, Webcam

from treeferee.hardware import usb_camera
from treeferee.hardware.camera import camera_for
from treeferee.hardware.errors import CameraStalledError, NoCameraError
from treeferee.hardware.video import VideoFile


@pytest.fixture
def webcam(monkeypatch, tmp_path):
    monkeypatch.setattr(usb_camera, "BY_ID", tmp_path)
    for index in (1, 0):
        (tmp_path / f"usb-Acme_Cam-video-index{index}").touch()
    return Webcam(tmp_path).install(monkeypatch)


def test_a_usb_camera_gives_its_newest_frame_and_reports_its_faults(webcam, monkeypatch):
    monkeypatch.setattr(usb_camera, "STALL_S", 1)
    webcam.is_plugged_in = False
    camera = camera_for("usb:97")
    with pytest.raises(NoCameraError, match="USB camera 97"):
        camera.open()
    webcam.is_plugged_in = True
    camera.open()
    first = camera.read()
    time.sleep(1)
    assert camera.read().time_s - first.time_s > 0.5
    webcam.is_plugged_in = False
    with pytest.raises(CameraStalledError):
        [camera.read() for _ in range(3)]
    camera.close()
    assert webcam.users == 0


@pytest.mark.parametrize(("locked_gain", "exposure"), [(1, 1), (0.25, 3)])
def test_it_is_found_by_its_lasting_name_and_locked_if_that_does_no_harm(
    webcam, monkeypatch, tmp_path, locked_gain, exposure
):
    monkeypatch.setattr(usb_camera, "SETTLE_S", 0.2)
    webcam.locked_gain, controls = locked_gain, webcam.controls
    (camera := camera_for("usb")).open()
    frames = [camera.read() for _ in range(14)]
    assert webcam.device == str(tmp_path / "usb-Acme_Cam-video-index0")
    assert (controls[cv2.CAP_PROP_AUTO_EXPOSURE], controls[cv2.CAP_PROP_AUTOFOCUS]) == (exposure, 0)
    assert frames[-1].small.max() == pytest.approx(LEVEL, abs=3)
    camera.close()
    assert (controls[cv2.CAP_PROP_AUTO_EXPOSURE], controls[cv2.CAP_PROP_AUTOFOCUS]) == (3, 1)


def test_record_films_from_it_for_the_time_given(webcam, treeferee, tmp_path):
    run = treeferee("record", "a.mkv", "--seconds", 1, "--source", "usb")
    assert (run.status, run.err) == (0, "")
    assert VideoFile(tmp_path / "a.mkv").duration_s == pytest.approx(1, abs=0.3)
