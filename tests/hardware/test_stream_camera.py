import time
from contextlib import closing

import numpy as np
import pytest
from loopback_camera import PASSWORD, LoopbackCamera

from treeferee.hardware import stream_camera, stream_decoder
from treeferee.hardware.camera import camera_for
from treeferee.hardware.clock import Clock
from treeferee.hardware.errors import CameraStalledError, NoCameraError, SourceError
from treeferee.hardware.photos import as_jpeg
from treeferee.live.camera_feed import CameraFeed

schemes = pytest.mark.parametrize("scheme", ["http", "rtsp"])


@pytest.fixture
def served():
    jpeg = as_jpeg(np.full((360, 640, 3), (40, 90, 170), np.uint8))
    with LoopbackCamera(lambda _: jpeg) as server:
        yield server


@pytest.fixture
def proxy():
    with LoopbackCamera(None) as server:
        yield server


@schemes
def test_a_stream_gives_its_newest_frame_and_is_opened_again_after_a_silence(
    served, proxy, scheme, monkeypatch, tmp_path
):
    monkeypatch.setattr(stream_camera, "STALL_S", 1.0)
    monkeypatch.setenv("http_proxy", proxy.origin("http"))
    monkeypatch.delenv("no_proxy", raising=False)
    (camera := camera_for(served.address(scheme), tmp_path)).open()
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
    assert proxy.visits == 0


@schemes
def test_ffmpeg_is_done_with_a_camera_once_it_is_closed(served, scheme, monkeypatch, tmp_path):
    run, ended = stream_decoder.StreamDecoder.run, []
    monkeypatch.setattr(stream_decoder.StreamDecoder, "run", lambda one: ended.append(run(one)))
    with closing(camera_for(served.address(scheme), tmp_path)) as camera:
        camera.open()
        camera.read()
    assert len(ended) == 1


@schemes
def test_each_fault_is_named_without_the_password(served, scheme, capfd, tmp_path):
    for address, cause in (
        (served.address(scheme, f"{PASSWORD}x"), "refuses the name or password"),
        (served.address(scheme, path=f"other?pass={PASSWORD}"), "sends no video"),
    ):
        with pytest.raises(NoCameraError, match=cause) as refusal:
            camera_for(address, tmp_path).open()
        assert PASSWORD not in str(refusal.value)
    served.server_close()
    with pytest.raises(NoCameraError, match="does not answer"):
        camera_for(served.address(scheme), tmp_path).open()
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
def test_a_mistyped_address_is_not_repeated(address, tmp_path):
    with pytest.raises(SourceError, match="write it as") as refusal:
        camera_for(address, tmp_path)
    assert PASSWORD not in str(refusal.value)


@schemes
def test_a_camera_at_15_frames_a_second_gives_10(served, scheme, tmp_path):
    served.rate = 15
    with closing(camera_for(served.address(scheme), tmp_path)) as camera:
        camera.open()
        frames = [camera.read() for _ in range(20)][3:]
    assert frames[-1].time_s - frames[0].time_s < 16 / 8.5
    assert not any(frame.warning for frame in frames)


@pytest.mark.parametrize(
    ("scheme", "keyframe_every_s", "is_said"),
    [("http", 1, False), ("rtsp", 1, True), ("rtsp", 60, True)],
)
def test_a_slow_decoder_catches_up_and_gives_each_picture_its_true_time(
    scheme, keyframe_every_s, is_said, monkeypatch, tmp_path
):
    """Each picture's brightness tells when it was taken."""
    levels_a_second, decoded, told = 25, stream_decoder._decoded, []
    monkeypatch.setattr(stream_decoder, "_decoded", lambda one: time.sleep(0.2) or decoded(one))

    def picture_at(time_s):
        return as_jpeg(np.full((72, 128, 3), min(round(levels_a_second * time_s), 255), np.uint8))

    with LoopbackCamera(picture_at) as served:
        served.rate, served.keyframe_every_s = 30, keyframe_every_s
        served.began_s = time.monotonic()
        feed = CameraFeed(camera_for(served.address(scheme), tmp_path), Clock(), told.append)
        while not (frame := feed.read()) or time.monotonic() < served.began_s + 4:
            pass
        taken_s = served.began_s + frame.picture().mean() / levels_a_second
        assert time.monotonic() - taken_s < stream_decoder.LATE_S + 0.5
        assert frame.time_s == pytest.approx(taken_s, abs=0.4)
        feed.switch_off()
    assert ["cannot keep up" in line for line in told] == [True] * is_said
