"""Our camera code under the real picamera2, over a fake of libcamera."""

import sys
from pathlib import Path

import numpy as np
import pytest
from camera_rig import SENSORS, USUAL, VERSIONS, Rig
from fake_clock import BOOTED_S
from file_webcam import LEVEL, Webcam

from treeferee.hardware import pi_camera, usb_camera
from treeferee.hardware.camera import camera_for
from treeferee.hardware.errors import (
    CameraBusyError,
    CameraStalledError,
    NoCameraError,
    SourceError,
)
from treeferee.hardware.pi_camera import PiCamera

TABLE = np.full((72, 128, 3), (40, 90, 170), np.uint8)
TABLE[:5, :5] = (220, 30, 30)  # blue, and only a mode that sees the whole sensor has it


@pytest.fixture(params=VERSIONS)
def full_size(monkeypatch, request):
    return Rig(lambda _: TABLE).install(monkeypatch, request, request.param)


@pytest.fixture
def rig(full_size, monkeypatch):
    monkeypatch.setattr(pi_camera, "WIDTH_PX", (2000, 512))  # more is only slow
    return full_size


def opened(mains=50):
    (camera := PiCamera(mains)).open()
    return camera


def watch(camera, rig, seconds):
    until = rig.clock.elapsed_s + seconds
    while rig.clock.elapsed_s < until:
        frame = camera.read()
    return frame


@pytest.mark.parametrize("model", SENSORS)
def test_every_module_gives_the_whole_table_in_opencv_s_colours(full_size, model):
    full_size.plug_in(model, after_a_webcam=True)
    first = watch(camera := opened(), full_size, 0.6).time_s
    frame = camera.read()
    picture = frame.picture()
    assert 1900 < picture.shape[1] <= 2304
    assert np.abs(picture[[5, -5], [5, -5]] - TABLE[[0, -1], [0, -1]].astype(int)).max() <= 2
    assert frame.small.shape[1] == 256
    assert np.ptp(frame.small[30:]) <= 1  # no padding or colour plane got in
    assert frame.time_s - first == pytest.approx(0.1)
    assert first > BOOTED_S


@pytest.mark.parametrize(
    ("mains", "light", "shutter"),
    [(50, 1, 20_000), (60, 1, 16_666), (50, 0.2, 20_000), (50, 0.1, 30_000)],
)
def test_the_shutter_is_short_and_in_whole_flickers_and_the_white_has_settled(
    rig, mains, light, shutter
):
    rig.light = light
    watch(opened(mains), rig, 1)
    controls = rig.sensor.controls
    assert controls["ExposureTime"] == shutter
    assert shutter * controls["AnalogueGain"] == pytest.approx(USUAL / light, rel=0.02)
    assert controls["ColourGains"] == pytest.approx(rig.white, rel=0.01)
    assert (controls["AfMode"], rig.sensor.lens) == (0, 1.23)


def test_exposure_is_renewed_for_a_change_of_light_but_not_for_a_shadow(rig):
    camera = opened()

    def level(light, seconds):
        rig.light = light
        return int(np.median(watch(camera, rig, seconds).small))

    bright = level(1, 1)
    assert level(0.4, 1) < 0.6 * bright
    assert level(1, 0.1) == level(1, 3) == bright
    rig.white = (1.4, 2.6)
    assert level(0.3, 9) == pytest.approx(bright, abs=2)
    assert rig.sensor.controls["ExposureTime"] == 20_000
    assert rig.sensor.controls["ColourGains"] == pytest.approx(rig.white, rel=0.01)


def test_over_a_plain_cloth_it_opens_and_focuses_once_there_are_cards(rig):
    rig.is_plain = lambda: rig.clock.elapsed_s < 7
    camera = opened()
    assert rig.clock.elapsed_s < 5
    watch(camera, rig, 1)
    assert (rig.sensor.scans, rig.sensor.lens) == (1, 1.0)
    watch(camera, rig, 13)
    assert (rig.sensor.scans, rig.sensor.lens) == (2, 1.23)


def test_it_focuses_again_when_asked_or_when_soft_but_not_on_reopening(rig):
    camera = opened()
    camera.close()
    camera.open()
    assert (rig.sensor.scans, rig.sensor.lens) == (1, 1.23)
    rig.dioptres = 0.9
    camera.refocus()
    watch(camera, rig, 2)
    assert (rig.sensor.scans, rig.sensor.lens) == (2, 0.9)
    rig.dioptres = 1.6
    watch(camera, rig, 5)
    assert rig.sensor.scans == 2  # someone may only be leaning over the table
    watch(camera, rig, 6)
    assert (rig.sensor.scans, rig.sensor.lens) == (3, 1.6)


def test_slow_analysis_drops_frames(rig):
    before = watch(camera := opened(), rig, 1).time_s
    rig.clock.sleep(3.04)
    assert camera.read().time_s - before == pytest.approx(3.0)


def test_a_step_of_just_over_a_frame_s_time_does_not_halve_the_rate(rig):
    watch(camera := opened(), rig, 1)
    times = []
    for _ in range(20):
        times.append(camera.read().time_s)
        assert rig.clock.now() - times[-1] < 0.1
        rig.clock.sleep(0.104)
    assert times[-1] - times[0] == pytest.approx(1.9)


def test_a_busy_camera_is_called_busy_and_costs_no_file_handles(rig):
    rig.camera.is_acquired = True
    handles = []
    for _ in range(20):
        with pytest.raises(CameraBusyError, match="another program"):
            opened()
        handles.append(len(list(Path("/proc/self/fd").iterdir())))
    assert handles[-1] <= handles[0] + 1  # picamera2's own thread takes one as it starts


def test_each_fault_has_its_own_message_and_passes(rig, monkeypatch):
    rig.has_memory = False
    with pytest.raises(SourceError, match="out of memory"):
        opened()
    rig.has_memory = True
    camera, rig.stalled = opened(), True
    with pytest.raises(CameraStalledError, match="stopped sending"):
        camera.read()
    camera.close()
    camera.open()
    assert camera.read().picture().any()
    camera.close()
    rig.manager.cameras = []
    with pytest.raises(NoCameraError, match="ribbon cable"):
        opened()
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(NoCameraError, match="not installed"):
        opened()


def test_a_usb_camera_is_taken_only_where_there_is_no_ribbon(rig, monkeypatch, tmp_path):
    monkeypatch.setattr(usb_camera, "BY_ID", tmp_path)
    monkeypatch.setattr(usb_camera, "SETTLE_S", 0.2)
    Webcam(tmp_path).install(monkeypatch)
    (tmp_path / "usb-Acme_Cam-video-index0").touch()
    (camera := camera_for("auto", tmp_path)).open()
    assert camera.name == "the Pi camera (imx708)"
    camera.close()
    rig.manager.cameras = []
    camera.open()
    assert camera.name == "USB camera"
    assert camera.read().picture().mean() == pytest.approx(LEVEL, abs=3)
    camera.close()
