"""Our USB camera over OpenCV's real VideoCapture, which reads a file."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from ctypes import sizeof

import cv2
import pytest
from file_webcam import LEVEL, Webcam

from treeferee.hardware import usb_camera
from treeferee.hardware.camera import camera_for
from treeferee.hardware.clock import Clock
from treeferee.hardware.errors import CameraStalledError, NoCameraError, SourceError
from treeferee.hardware.video import VideoFile
from treeferee.live.camera_feed import CameraFeed


@pytest.fixture
def webcam(monkeypatch, tmp_path):
    monkeypatch.setattr(usb_camera, "BY_ID", tmp_path)
    for index in (1, 0):
        (tmp_path / f"usb-Acme_Cam-video-index{index}").touch()
    return Webcam(tmp_path).install(monkeypatch)


def test_a_usb_camera_gives_its_newest_frame_and_reports_its_faults(webcam, monkeypatch, tmp_path):
    monkeypatch.setattr(usb_camera, "STALL_S", 1)
    webcam.is_plugged_in = False
    camera = camera_for("usb:97", tmp_path)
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
    (camera := camera_for("usb", tmp_path)).open()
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


def test_record_ends_on_time_even_if_every_picture_is_damaged(webcam, treeferee, monkeypatch):
    monkeypatch.setattr(usb_camera, "STALL_S", 0.2)
    webcam.damages_every = 1
    run = treeferee("record", "a.mkv", "--seconds", 0.5, "--source", "usb")
    assert (run.status, run.err.count("stopped sending"), webcam.users) == (2, 1, 0)
    assert "no picture in that time; check it with `treeferee doctor`" in run.err


def test_a_damaged_picture_is_only_skipped(webcam, tmp_path):
    webcam.damages_every = 2
    with closing(camera_for("usb", tmp_path)) as camera:
        camera.open()
        assert all(camera.read().picture().any() for _ in range(3))


def test_a_camera_at_15_frames_a_second_gives_10(webcam, tmp_path):
    webcam.rate = 15
    with closing(camera_for("usb", tmp_path)) as camera:
        camera.open()
        times = [camera.read().time_s for _ in range(17)]
    assert times[-1] - times[0] < 16 / 8.5


@pytest.mark.parametrize("mains", [50, 60])
def test_the_mains_setting_reaches_it(webcam, treeferee, tmp_path, monkeypatch, mains):
    """Only a driver would take the request, so it is read by the kernel's own definitions."""
    kernel, asked = pytest.importorskip("videodev2"), []

    def ioctl(device, request, argument):
        assert (request - kernel.VIDIOC_S_CTRL) % 2**32 == 0  # the kernel reads 32 bits
        assert len(argument) == sizeof(kernel.v4l2_control)
        control = kernel.v4l2_control.from_buffer_copy(argument)
        asked.append((device.name, control.id, control.value))

    monkeypatch.setattr("fcntl.ioctl", ioctl)
    (tmp_path / "data/treeferee").mkdir(parents=True)
    (tmp_path / "data/treeferee/settings.txt").write_text(f"source = usb\nmains = {mains}")
    assert treeferee("record", "a.mkv", "--seconds", 0).status == 0
    choice = getattr(kernel, f"V4L2_CID_POWER_LINE_FREQUENCY_{mains}HZ")
    assert asked == [(webcam.device, kernel.V4L2_CID_POWER_LINE_FREQUENCY, choice)]


def test_no_page_waits_for_a_picture_once_the_feed_is_closed(webcam, tmp_path):
    feed = CameraFeed(camera_for("usb", tmp_path), Clock(), print)
    with ThreadPoolExecutor() as pages:
        before = pages.submit(feed.still)
        while not feed.is_wanted:
            time.sleep(0.01)
        feed.close()
        for asked in (before, pages.submit(feed.still)):
            assert isinstance(asked.exception(timeout=5), SourceError)


def test_a_camera_that_is_not_there_gets_one_line_and_none_of_opencv_s(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.delenv("OPENCV_LOG_LEVEL", raising=False)
    command = [sys.executable, "-m", "treeferee", "record", "a.mkv", "--source", "usb:97"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert "no USB camera was found" in done.stderr
