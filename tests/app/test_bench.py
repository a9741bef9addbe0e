import itertools

import pytest

from treeferee.hardware.recorder import VideoWriter
from treeferee.hardware.video import VideoFile


@pytest.mark.slow
def test_bench_measures_side_by_side(treeferee, data, fixtures, tmp_path):
    writer = VideoWriter(tmp_path / "a.mp4", live=True)
    for frame in itertools.islice(VideoFile(fixtures / "simulated-round" / "video.mp4"), 50):
        writer.write(frame.time_s, frame.picture())
    writer.close()
    figures = treeferee(
        "bench", "a.mp4", "--game", "baobab", "--players", "A,B", "--deck", "round", "--json"
    ).json
    assert (figures["frames"], figures["calls"]) == (50, 1)
    assert min(figures["replay_s"], figures["call_p95_ms"], figures["peak_mb"]) > 0
    assert "still views" in figures["stages_s"]


@pytest.mark.slow
def test_a_far_slower_processor_drops_frames_and_warns(treeferee, data, fixtures):
    table = ("--game", "baobab", "--players", "A,B", "--deck", "square", "--json")
    video = fixtures / "simulated-square" / "video.mp4"
    figures = treeferee("bench", video, *table, "--slower", "100").json
    assert figures["events"] > figures["called"]
    assert (figures["dropped"] > 100, figures["warned"]) == (True, True)
