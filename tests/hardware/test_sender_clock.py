"""A camera's own times, put on our clock."""

from types import SimpleNamespace

import pytest

from treeferee.hardware import newest
from treeferee.hardware.stream_decoder import LATE_S


def ages_s(monkeypatch, sent_a_second, seconds):
    """How old each picture is taken to be as it arrives."""
    clock, ages = newest.SenderClock(), []
    for second in range(seconds):
        now_s, sent_s = 1000.0 + second, sent_a_second * second
        monkeypatch.setattr(newest, "time", SimpleNamespace(monotonic=lambda at_s=now_s: at_s))
        clock.adjust_to(sent_s)
        ages.append(now_s - clock.ours(sent_s))
    return ages


@pytest.mark.parametrize("sent_a_second", [29.97 / 30, 30 / 29.97])
def test_a_clock_that_is_a_little_out_makes_no_picture_late(monkeypatch, sent_a_second):
    assert max(map(abs, ages_s(monkeypatch, sent_a_second, 3600))) < 0.01


def test_pictures_that_queue_in_the_network_are_still_late(monkeypatch):
    assert ages_s(monkeypatch, 0.9, 25)[-1] > LATE_S
