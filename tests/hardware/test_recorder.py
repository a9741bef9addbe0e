import threading
import time

import numpy as np
import pytest

from treeferee.hardware.recorder import Recorder, VideoWriter
from treeferee.hardware.video import VideoFile


def test_a_slow_disk_costs_pictures_but_holds_nobody_up_and_the_rest_keep_their_times(
    tmp_path, monkeypatch
):
    write, has_begun, disk_is_free = VideoWriter.write, threading.Event(), threading.Event()

    def slowly(writer, time_s, picture):
        has_begun.set()
        assert disk_is_free.wait(10)
        write(writer, time_s, picture)

    def take(step):
        recorder.write(500 + step / 10, np.full((128, 256, 3), 40 * min(step, 5), np.uint8))

    monkeypatch.setattr(VideoWriter, "write", slowly)
    recorder = Recorder(tmp_path / "a.mkv")
    take(0)
    assert has_begun.wait(10)
    for step in range(1, 10):
        take(step)
    assert not recorder.ready
    disk_is_free.set()
    while not recorder.ready:
        time.sleep(0.01)
    take(10)
    recorder.close()
    kept = [(frame.time_s, frame.picture().mean()) for frame in VideoFile(recorder.path)]
    assert [time_s for time_s, _ in kept] == pytest.approx([0, 0.1, 0.2, 1])
    assert [level for _, level in kept] == pytest.approx([0, 40, 80, 200], abs=3)
