import ast
import inspect
import os
import sys
import zipfile
from pathlib import Path

import fake_picamera2
import numpy as np
import pytest
from fake_picamera2 import SENSORS, Rig

from treeferee.hardware.errors import CameraBusyError, CameraStalledError, NoCameraError
from treeferee.hardware.pi_camera import PiCamera

TABLE = np.full((288, 512, 3), (40, 90, 170), np.uint8)
TABLE[:20, :20] = (220, 30, 30)  # blue, and only a mode that sees the whole sensor has it


@pytest.fixture
def rig(monkeypatch):
    return Rig(lambda _: TABLE).install(monkeypatch)


@pytest.mark.parametrize("model", SENSORS)
def test_every_module_gives_the_whole_table_in_opencv_s_colours(rig, model):
    rig.model = model
    (camera := PiCamera()).open()
    first = camera.read().time_s
    frame = camera.read()
    picture = frame.picture()
    assert 1900 < picture.shape[1] <= 2304
    assert np.abs(picture[[5, -5], [5, -5]] - TABLE[[0, -1], [0, -1]].astype(int)).max() <= 2
    assert frame.small.shape[1] == 256
    assert np.ptp(frame.small[30:]) <= 1  # no padding or colour plane got in
    assert frame.time_s - first == pytest.approx(0.1)
    assert first > fake_picamera2.BOOTED_S


@pytest.mark.parametrize(("mains", "period"), [(50, 10_000), (60, 8333)])
def test_focus_and_exposure_are_fixed_in_whole_flickers(rig, mains, period):
    (camera := PiCamera(mains)).open()
    controls = rig.user.controls
    assert (controls["AfMode"], controls["LensPosition"]) == (0, 1.23)
    assert (controls["AeFlickerPeriod"], controls["ExposureTime"]) == (period, 2 * period)
    assert controls["ExposureTime"] * controls["AnalogueGain"] == pytest.approx(2 * 23_400)
    assert controls["ColourGains"] == (1.9, 1.6)
    camera.close()
    camera.open()
    assert (rig.focused, rig.user.controls["LensPosition"]) == (1, 1.23)


def test_exposure_is_renewed_for_a_change_of_light_but_not_for_a_shadow(rig):
    (camera := PiCamera()).open()

    def levels(light, frames):
        rig.light = light
        return [int(np.median(camera.read().small)) for _ in range(frames)]

    (bright,) = levels(1, 1)
    assert max(levels(0.4, 10)) < 0.6 * bright
    assert levels(1, 30) == [bright] * 30
    assert levels(0.4, 50)[-1] == pytest.approx(bright, abs=2)
    assert rig.user.controls["AnalogueGain"] > 5


def test_slow_analysis_drops_frames(rig):
    (camera := PiCamera()).open()
    before = camera.read().time_s
    rig.clock.sleep(3.04)
    assert camera.read().time_s - before == pytest.approx(3.1)
    assert len(rig.user.held) == 1


def test_each_fault_has_its_own_message(rig, monkeypatch):
    (camera := PiCamera()).open()
    with pytest.raises(CameraBusyError, match="another program"):
        PiCamera().open()
    rig.stalled = True
    with pytest.raises(CameraStalledError, match="stopped sending"):
        camera.read()
    camera.close()
    camera.open()
    assert camera.read().picture().any()
    rig.model = None
    with pytest.raises(NoCameraError, match="ribbon cable"):
        PiCamera().open()
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(NoCameraError, match="not installed"):
        PiCamera().open()


@pytest.mark.parametrize(
    ("module", "name"), [("picamera2", "Picamera2"), ("request", "CompletedRequest")]
)
def test_the_fake_takes_nothing_that_the_real_library_does_not(module, name):
    wheel = next(Path(sys.prefix).glob("picamera2-*.whl"), None)
    if wheel is None and not os.environ.get("CI"):
        pytest.skip("`make test` downloads the picamera2 wheel")
    with zipfile.ZipFile(wheel) as files:
        tree = ast.parse(files.read(f"picamera2/{module}.py"))
    (real,) = (node for node in tree.body if getattr(node, "name", "") == name)
    methods = {node.name: node for node in real.body if isinstance(node, ast.FunctionDef)}
    ours = {"metadata", "rig"} | ({"__init__"} if name == "CompletedRequest" else set())
    faked = {
        k: v
        for k, v in vars(getattr(fake_picamera2, name)).items()
        if k[0] != "_" or k == "__init__"
    }
    assert len(faked.keys() - ours) >= 3
    for method in faked.keys() - ours:
        marks = [ast.unparse(mark) for mark in methods[method].decorator_list]
        assert ("property" in marks) == isinstance(faked[method], property), method
        if "property" not in marks:
            given = list(inspect.signature(faked[method]).parameters)
            wanted = [argument.arg for argument in methods[method].args.args]
            assert given[:2] == wanted[: len(given[:2])], method  # the first may be by position
            assert set(given) <= set(wanted), method
