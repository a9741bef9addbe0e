"""Which tables are taken for a new deal, and when."""

import cv2
import numpy as np
import pytest
from evening import Evening

from treeferee.hardware.frame import Frame, small_size
from treeferee.hardware.video import VideoFile
from treeferee.live.next_game import NextGame

PILE = np.s_[470:620, 870:1050]


def frame_of(picture, time_s):
    small = cv2.resize(picture, small_size(1920, 1080), interpolation=cv2.INTER_AREA)
    return Frame(time_s, cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), lambda: picture)


@pytest.mark.parametrize(("further_piles", "begins_s"), [(0, 6.5), (2, 2), (6, None)])
def test_dealt_hands_begin_a_game_sooner_than_a_deck_that_may_be_being_packed_away(
    data, fixtures, further_piles, begins_s
):
    table = next(VideoFile(fixtures / "simulated-arboretum/video.mp4").frames()).picture().copy()
    for left in range(200, 200 + 250 * further_piles, 250):
        pile = table[PILE].copy()
        whole = np.full(pile.shape, 255, np.uint8)
        table = cv2.seamlessClone(pile, table, whole, (left, 250), cv2.NORMAL_CLONE)
    waiting = NextGame(Evening(data, "arboretum").match)
    hand = cv2.circle(table.copy(), (900, 900), 150, (60, 70, 120), -1)
    waiting.feed(frame_of(hand, 0))
    for tenth in range(1, 90):
        waiting.feed(frame_of(table, tenth / 10))
        if waiting.is_set_up:
            break
    began_s = tenth / 10 if waiting.is_set_up else None
    assert began_s == pytest.approx(begins_s, abs=0.7)
