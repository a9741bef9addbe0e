import threading
import time

import numpy as np
import pytest

from treeferee.hardware import phone_camera
from treeferee.hardware.errors import CameraStalledError, NoCameraError, SourceError
from treeferee.hardware.phone_camera import PhoneCamera
from treeferee.hardware.photos import as_jpeg


def jpeg(level, side=128):
    return as_jpeg(np.full((side, side, 3), level, np.uint8))


@pytest.fixture
def camera(monkeypatch):
    camera = PhoneCamera()
    threading.Timer(0.05, camera.receive, ("ana", 1000.0, jpeg(10))).start()
    camera.open()
    monkeypatch.setattr(phone_camera, "STALL_S", 0.3)
    return camera


def test_pictures_keep_their_own_times_and_only_the_newest_waits(camera):
    first = camera.read()
    for taken_s, level in ((1000.1, 50), (1000.7, 100), (1000.4, 200)):
        camera.receive("ana", taken_s, jpeg(level))
    frame = camera.read()
    assert (frame.time_s - first.time_s, frame.picture().max()) == (pytest.approx(0.7), 100)
    with pytest.raises(CameraStalledError):
        camera.read()
    camera.receive("ana", 5.0, jpeg(60))  # its clock has been set
    assert 0 < camera.read().time_s - frame.time_s < 3


def test_a_second_phone_takes_over_only_from_one_that_is_silent(camera):
    camera.receive("ana", 1000.1, b"")
    with pytest.raises(SourceError, match="another phone"):
        camera.receive("ben", 7.0, jpeg(90))
    time.sleep(0.35)
    camera.receive("ben", 7.1, jpeg(90))
    assert camera.read().small.max() == 90


@pytest.mark.parametrize("body", [b"words", jpeg(9, 8), jpeg(9)[:200]])
def test_what_is_no_picture_is_refused(camera, body):
    with pytest.raises(SourceError, match="the phone's picture"):
        camera.receive("ana", 1000.1, body)


def test_pictures_are_wanted_only_while_they_are_read(monkeypatch):
    monkeypatch.setattr(phone_camera, "STALL_S", 0.01)
    camera = PhoneCamera()
    assert not camera.is_wanted
    with pytest.raises(NoCameraError, match="no phone"):
        camera.open()
    assert camera.is_wanted
