import numpy as np
import pytest

from treeferee.hardware.pace import Pace


@pytest.mark.parametrize("rate", [5, 10, 12, 15, 20, 25, 30, 60])
@pytest.mark.parametrize("jitter_s", [0, 0.008])
def test_ten_frames_a_second_are_taken_whatever_the_camera_gives(rate, jitter_s):
    times = np.arange(20 * rate) / rate + np.random.default_rng(0).uniform(0, jitter_s, 20 * rate)
    taken = list(filter(Pace().takes, times))
    assert len(taken) / 20 == pytest.approx(min(rate, 10), abs=0.25)
    assert np.diff(taken).max() < 0.1 + 1 / rate + 2 * jitter_s + 1e-6


def test_a_silence_is_not_made_up_for():
    times = [0, *(10 + step / 30 for step in range(30))]
    assert len(list(filter(Pace().takes, times))) <= 12
