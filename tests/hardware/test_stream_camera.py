import time

import numpy as np
import pytest
from loopback_camera import PASSWORD, LoopbackCamera

from treeferee.hardware import stream_camera
from treeferee.hardware.camera import camera_for
from treeferee.hardware.errors import CameraStalledError, NoCameraError, SourceError
from treeferee.hardware.photos import as_jpeg

schemes = pytest.mark.parametrize("scheme", ["http", "rtsp"])


@pytest.fixture
def served():
    jpeg = as_jpeg(np.full((360, 640, 3), (40, 90, 170), np.uint8))
    with LoopbackCamera(lambda _: jpeg) as server:
        yield server


@schemes
def test_a_stream_gives_its_newest_frame_and_is_opened_again_after_a_silence(
    served, scheme, monkeypatch
):
    monkeypatch.setattr(stream_camera, "STALL_S", 1.0)
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    monkeypatch.delenv("no_proxy", raising=False)
    (camera := camera_for(served.address(scheme))).open()
    first = camera.read()
    assert first.picture()[9, 9].tolist() == pytest.approx([40, 90, 170], abs=6)
    time.sleep(1)
    assert camera.read().time_s - first.time_s > 0.6
    served.is_silent = True
    with pytest.raises(CameraStalledError, match=f"{scheme}://127.0.0.1:"):
        [camera.read() for _ in range(5)]
    camera.close()
    served.is_silent = False
    camera.open()
    assert camera.read().time_s > first.time_s + 2
    camera.close()


@schemes
def test_each_fault_is_named_without_the_password(served, scheme, capfd):
    for address, cause in (
        (served.address(scheme, f"{PASSWORD}x"), "refuses the name or password"),
        (served.address(scheme, path=f"other?pass={PASSWORD}"), "sends no video"),
    ):
        with pytest.raises(NoCameraError, match=cause) as refusal:
            camera_for(address).open()
        assert PASSWORD not in str(refusal.value)
    served.server_close()
    with pytest.raises(NoCameraError, match="does not answer"):
        camera_for(served.address(scheme)).open()
    assert PASSWORD not in "".join(capfd.readouterr())


@pytest.mark.parametrize(
    "address",
    [
        f"rstp://ana:{PASSWORD}@camera/video",
        f"rtsp:/ana:{PASSWORD}@camera/video",
        f"ana:{PASSWORD}@camera/video",
        f"rtsp://ana:{PASSWORD}/x@camera/video",
        f"rtsp://ana:{PASSWORD}",
        f"camera:9/video.cgi?user=ana&pwd={PASSWORD}",
        f"http://ana:{PASSWORD}@[camera",
    ],
)
def test_a_mistyped_address_is_not_repeated(address):
    with pytest.raises(SourceError, match="write it as") as refusal:
        camera_for(address)
    assert PASSWORD not in str(refusal.value)
