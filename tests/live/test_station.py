"""Whole games through `play`'s own loop, on the real picamera2 over a fake libcamera."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from camera_rig import VERSIONS, Rig

from treeferee.fixtures.checking import check
from treeferee.game.settings import GameSettings
from treeferee.hardware import pi_camera
from treeferee.hardware.pi_camera import PiCamera
from treeferee.hardware.video import VideoFile
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live import next_game, taps
from treeferee.live.announcer import Announcer
from treeferee.live.station import Station

START_S = 6.0  # by which the camera has given up focusing on a plain cloth
OUR_LOG = "--unit=treeferee --lines=[0-9]+ --output=cat --quiet"  # journalctl's arguments
PLAYERS = ("Ana", "Ben")
GAMES = {
    "simulated-square": GameSettings("baobab", PLAYERS, "square", dealt=4),
    "simulated-arboretum": GameSettings("arboretum", PLAYERS, "arboretum", ("s", "n")),
}


class Table:
    """A recording that lies under the camera, and goes on whether or not anyone looks."""

    def __init__(self, file, start_s=START_S):
        self._frames, self.start_s = iter(VideoFile(file)), start_s
        self._frame = next(self._frames)

    def __call__(self, time_s):
        while self._frame.time_s < time_s - self.start_s - 0.05 and (
            frame := next(self._frames, None)
        ):
            self._frame = frame
        return self._frame.picture()


@pytest.fixture
def rigged(monkeypatch, request, data, fixtures):
    def build(name, version=VERSIONS[-1]):
        rig = Rig(Table(fixtures / name / "video.mp4")).install(monkeypatch, request, version)
        announcer, told = Announcer(None, rig.clock), []
        station = Station(
            PiCamera(), Journal(data), Pictures(data, 10**8), announcer, rig.clock, told.append
        )
        return rig, station, told, json.loads((fixtures / name / "expected.json").read_text())

    return build


def run_until(station, rig, time_s):
    while rig.clock.elapsed_s < time_s:
        station.step()


@pytest.mark.parametrize(("name", "version"), list(zip(GAMES, VERSIONS, strict=True)))
@pytest.mark.slow
def test_a_game_begins_over_a_plain_cloth_goes_on_after_a_stall_and_ends_right(
    rigged, name, version
):
    rig, station, told, expected = rigged(name, version)
    rig.is_plain = lambda: True
    station.current.begin(GAMES[name])
    # The camera stalls just after one call, and misses the start of the next move.
    run_until(station, rig, START_S + expected["events"][1]["t"] + 0.8)
    rig.stalled = True
    rig.clock.sleep(pi_camera.STALL_S)
    run_until(station, rig, START_S + expected["events"][-1]["t"] + 20)
    assert rig.opened == 2
    assert sum("stopped sending" in line for line in told) == 1
    assert station.current.match.result()["scores"] == expected["scores"]
    assert station.current.match.phase == "over"
    rig.clock.sleep(next_game.PATIENCE_S)
    run_until(station, rig, rig.clock.elapsed_s + 15)
    assert rig.user is None  # nobody has dealt again, so the camera is off


def test_each_game_has_the_camera_focus(rigged, monkeypatch):
    monkeypatch.setattr(pi_camera, "WIDTH_PX", (2000, 512))
    rig, station, _, _ = rigged("simulated-square")
    for rig.dioptres in (3.0, 1.2):
        station.current.begin(GAMES["simulated-square"])
        station.step()
        station.step()
        assert rig.sensor.lens == rig.dioptres


def test_the_camera_is_off_and_the_watchdog_fed_while_nobody_plays(rigged, monkeypatch, tmp_path):
    rig, station, _, _ = rigged("simulated-square")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, ThreadPoolExecutor() as pool:
        systemd.bind("notify")
        systemd.settimeout(10)
        running = pool.submit(station.run)
        try:
            pings = [systemd.recv(99).decode() for _ in range(50)]
        finally:
            station.stopping.set()
        running.result()
    assert (rig.opened, set(pings)) == (0, {"WATCHDOG=1"})


@pytest.mark.slow
def test_a_recorded_game_becomes_fixtures_and_a_data_set(rigged, treeferee, tmp_path, monkeypatch):
    monkeypatch.setattr(pi_camera, "WIDTH_PX", (2000, 1280))  # as the video has; more is only slow
    rig, station, _, expected = rigged("simulated-square")
    station.filming.games = True
    station.current.begin(GAMES["simulated-square"])
    while rig.clock.elapsed_s < START_S + 42.5:
        station.step()
        # The injected clock runs far faster than any encoder, so here the camera waits for it.
        while (recorder := station.filming._of_game) and not recorder.ready:
            assert not recorder.problem
            time.sleep(0.001)
    assert treeferee("history", "fixture", 1, "whole").status == 0
    assert check(tmp_path / "whole").is_faultless
    assert (
        json.loads((tmp_path / "whole/expected.json").read_text())["scores"] == expected["scores"]
    )

    calls = station.current.match.ledger.calls
    miss, fall = (
        next(at for at, made in calls.items() if any(call.reason == reason for call in made))
        for reason in ("missed", "fell")
    )
    run = treeferee("history", "fixture", 1, "miss", "--call", miss)
    assert "your home" in run.out
    assert VideoFile(tmp_path / "miss/video.mkv").duration_s < 25
    events = json.loads((tmp_path / "miss/expected.json").read_text())["events"]
    assert events[-1]["reason"] == "missed"
    assert check(tmp_path / "miss").is_faultless
    assert "same calls" in treeferee("history", "fixture", 1, "fall", "--call", fall).out
    assert check(tmp_path / "fall").is_faultless

    taps.carry_out(
        station.current.match, taps.Tap({"do": "fall", "position": fall, "count": 1}, sure=True)
    )
    treeferee("history", "fixture", 1, "disputed", "--call", fall)
    disputed = check(tmp_path / "disputed")
    assert (disputed.broken, disputed.calls, disputed.right) == ([], 1, 0)

    assert "model-labelled" in treeferee("history", "dataset", 1, "set").out
    assert all(
        len(list((tmp_path / "set/labels" / part).iterdir())) > 1 for part in ("train", "val")
    )
    assert treeferee("history", "fixture", 1, "whole").refused("exists already")


@pytest.mark.slow
def test_record_and_doctor_use_the_camera(rigged, treeferee, tmp_path, programs):
    rig, _, _, _ = rigged("simulated-square")
    programs.add("vcgencmd", {"get_throttled": "echo throttled=0x50005"})  # and no speaker
    assert "publisher's art" in treeferee("record", "a.mkv", "--seconds", 3, "--source", "pi").out
    assert next(iter(VideoFile(tmp_path / "a.mkv"))).picture().shape == (1296, 2304, 3)
    assert treeferee("record", "a.mkv").refused("exists already")
    rig.light, rig.scene = 1, Table(tmp_path / "a.mkv", 99)
    run = treeferee("doctor", "--source", "pi")
    assert run.status == 1
    for line in (
        "ok   Camera: the Pi camera (imx708)",
        "ok   Card size",
        "FIX  Speaker",
        "official power",
        "ms to a call",
    ):
        assert line in run.out


@pytest.mark.slow
def test_a_bug_report_holds_no_secret_and_a_picture_only_if_asked(
    rigged, treeferee, data, tmp_path, programs
):
    _, station, _, _ = rigged("simulated-square")
    station.current.begin(GAMES["simulated-square"])
    (data / "settings.txt").write_text("source = rtsp://ana:s3cr3t@camera/video\nmains = 60")
    log = "Camera: it has stopped\n 0:03.1  Ana placed the bat.\n"
    programs.add("journalctl", {OUR_LOG: f"printf '{log}'"})
    treeferee("doctor", "--source", "pi", "--report", "a.txt")
    report = (tmp_path / "a.txt").read_text()
    for fact in ("imx708", "numpy ", "mains = 60", "Games of Baobab: 1", "it has stopped"):
        assert fact in report
    assert not any(private in report for private in ("s3cr3t", "Ana"))
    assert not list(tmp_path.glob("*.jpg"))
    assert treeferee("doctor", "--report", "a.txt").refused("exists already")
    treeferee("doctor", "--source", "pi", "--report", "b.txt", "--with-picture")
    assert (tmp_path / "b.txt.jpg").stat().st_size > 20_000
