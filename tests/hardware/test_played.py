import numpy as np
import pytest
from fake_clock import FakeClock

from treeferee.hardware.frame import Frame
from treeferee.hardware.played import Played


def test_a_file_holds_plays_in_real_time_and_rewinds_even_in_mid_read():
    camera = Played("file", lambda: [Frame(n / 5, np.zeros(1), None) for n in range(6)])
    clock = camera.clock = FakeClock()
    assert [camera.read().time_s for _ in range(3)] == [0, 0, 0]
    camera.rolling, started = True, clock.now()
    assert [camera.read().time_s for _ in range(5)][-1] == 1
    assert (clock.now() - started, camera.ended) == (pytest.approx(1), False)
    clock.sleep = lambda _: camera.rewind(0.4)
    assert (camera.read().time_s, camera.ended) == (1.1, True)
    assert (camera.read().time_s, camera.ended) == (0.4, False)
