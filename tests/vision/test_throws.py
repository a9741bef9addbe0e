"""What passes for a thrown card, from sightings of card-sized things on the move."""

from types import SimpleNamespace

import numpy as np

from treeferee.vision.baobab.throws import Throws
from treeferee.vision.motion.reach import Flight

SIZE_PX, CARD_PX, TIN = np.array([1000, 1000]), 100, np.array([500, 500])


def flew_off(*frames):
    """Each frame lists how far across the picture its moving things are, in line with the tin."""
    watcher = SimpleNamespace(size_wh=SIZE_PX, card_px=CARD_PX)
    throws = Throws(watcher)
    throws._is_card = lambda *_: True
    for index, places in enumerate(frames):
        watcher.flights = [Flight((x, 0.5), 0.01) for x in places]
        throws.watch(SimpleNamespace(time_s=index / 10), TIN)
    return throws.flew_off


def test_a_straight_and_steady_flight_past_the_tin_is_a_throw():
    assert flew_off([0.2], [0.5], [0.8])


def test_a_card_that_stops_on_the_tin_has_not_flown_off():
    assert not flew_off([0.1], [0.3], [0.5], [0.5])


def test_piles_in_a_row_that_shimmer_under_a_swaying_camera_are_no_throw():
    assert not flew_off([0.2], [0.2], [0.5], [0.8])
