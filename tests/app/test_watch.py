"""`watch`, and what `replay` shows of how it sees."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from treeferee.hardware.recorder import VideoWriter
from treeferee.hardware.video import VideoFile
from treeferee.models import runtime
from treeferee.referee import beliefs

TABLE = ("--game", "baobab", "--players", "Ana,Ben", "--deck", "round")


@pytest.fixture
def clip(fixtures, tmp_path):
    """Saves the start of a simulated game, in which the light may go out."""

    def save(seconds, dark_from_s=None):
        writer = VideoWriter(tmp_path / "clip.mp4")
        for frame in VideoFile(fixtures / "simulated-round" / "video.mp4"):
            if frame.time_s > seconds:
                break
            is_dark = dark_from_s is not None and frame.time_s > dark_from_s
            writer.write(frame.time_s, frame.picture() // (10 if is_dark else 1))
        writer.close()
        return "clip.mp4"

    return save


def events(run):
    assert run.status == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def most_pixels_of(colour, video):
    low, high = (np.array(colour[::-1]) + slack for slack in (-70, 70))
    counts = (cv2.inRange(frame.picture(), low, high).sum() // 255 for frame in VideoFile(video))
    return max(counts)


def test_a_card_laid_is_reported_and_named_if_there_is_a_deck(treeferee, data, fixtures, clip):
    expected = json.loads((fixtures / "simulated-round" / "expected.json").read_text())["events"][0]
    video = clip(expected["t"] + 1)
    (named,) = events(treeferee("watch", video, "--deck", "round", "--json"))
    assert (named["type"], named["label"]) == ("laid", expected["card"])
    assert named["t"] == pytest.approx(expected["t"], abs=1)
    x, y = named["center"]
    line = treeferee("watch", video, "--out", "seen.mp4").out
    assert treeferee("watch", clip(1), "--deck", "round", "--out", "named.mp4").status == 0
    assert line.count("\n") == 1
    said_x, said_y = map(int, line.partition(" laid at ")[2].rstrip(".\n").split(", "))
    assert (said_x, said_y) == pytest.approx((x, y), abs=5)
    assert VideoFile(Path("seen.mp4")).duration_s == pytest.approx(expected["t"] + 1, abs=0.3)


def test_a_still_table_and_bad_input(treeferee, clip):
    video = clip(0.4)
    assert treeferee("watch", video).out == "No card was laid, moved or removed.\n"
    assert treeferee("watch", "none.mp4").refused("No such file")
    assert treeferee("watch", video, "--deck", "none").refused("none")
    assert treeferee("watch", video, "--out", video).refused("clip.mp4")


@pytest.mark.slow
def test_debug_draws_the_detections_that_a_plain_replay_leaves_out(treeferee, data, clip):
    video = clip(4)
    assert treeferee("replay", video, *TABLE, "--debug").refused("--out")
    plain = treeferee("replay", video, *TABLE, "--out", "plain.mp4")
    assert treeferee("replay", video, *TABLE, "--out", "debug.mp4", "--debug") == plain
    drawn, left_out = (
        most_pixels_of(beliefs.DETECTION, Path(name)) for name in ("debug.mp4", "plain.mp4")
    )
    assert drawn > left_out + 50


@pytest.mark.parametrize("command", [("watch",), ("replay", *TABLE)], ids=["watch", "replay"])
def test_darkness_is_one_warning_and_no_penalty(treeferee, data, clip, command):
    said = events(treeferee(command[0], clip(9, dark_from_s=0.5), *command[1:], "--json"))
    (warning,) = (event for event in said if event["type"] != "result")
    assert (warning["type"], warning["problem"]) == ("warning", "dark")
    assert "too dark" in warning["text"]


@pytest.mark.slow
def test_a_mirrored_card_is_named_rightly(treeferee, data, fixtures):
    writer = VideoWriter(Path("mirrored.mp4"))
    for frame in VideoFile(fixtures / "simulated-round" / "video.mp4"):
        if 4 < frame.time_s < 9:
            writer.write(frame.time_s - 4, cv2.flip(frame.picture(), 1))
    writer.close()
    (laid,) = events(treeferee("watch", "mirrored.mp4", "--deck", "round", "--json"))
    assert (laid["label"], laid["sure"]) == ("monkey", True)


@pytest.mark.slow
def test_train_fits_the_judges_without_torch(treeferee, tmp_path):
    run = treeferee("train", "--only", "judges", "--effort", 0.01, "--folder", "run")
    assert run.status == 0, run.err
    assert "unseen examples" in run.out
    assert runtime.missing_from(tmp_path / "run/weights") == []
    for name in ("card", "link", "rest", "likeness"):
        fitted, shipped = (
            runtime.Networks(folder).judge(name).hidden
            for folder in (tmp_path / "run/weights", runtime.SHIPPED)
        )
        assert fitted.shape == shipped.shape
        assert not np.allclose(fitted, shipped)
