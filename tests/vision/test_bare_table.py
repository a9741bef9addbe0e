"""A card that has gone is told from one that still lies there, or that something covers."""

import cv2
import numpy as np
import pytest

from treeferee.datasets.art import decks, paint, surfaces
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.vision.detection import Detection
from treeferee.vision.motion.bare_table import BareTable

SIZE_WH = (900, 600)


def table(seed, places):
    rng = np.random.default_rng(seed)
    art = decks.rectangular_deck(rng)
    stage = Stage(rng, SIZE_WH, camera(SIZE_WH, 80, 0.1, 0, 0), surfaces.wood(rng))
    cards = [Detection(stage.lay(art.sprites[0], Pose(at)).corners) for at in places]
    return paint.to_bytes(stage.picture), cards


@pytest.mark.parametrize("seed", range(4))
def test_the_table_is_known_under_a_card_that_lay_there_from_the_start_and_in_other_light(seed):
    first, (card, stays) = table(seed, [(-2, 0), (2, 0)])
    bare = BareTable(first, [card, stays], card.size_px)
    later = cv2.transform(table(seed, [(2, 0)])[0], np.diag([0.6, 0.7, 0.8]))
    assert bare.shows(later, card, [])
    assert not bare.shows(later, stays, [])


def test_a_place_under_a_mug_or_another_card_is_not_bare():
    first, (card,) = table(0, [(0, 0)])
    bare, empty = BareTable(first, [card], card.size_px), table(0, [])[0]
    assert not bare.shows(empty, card, [card])
    cv2.circle(empty, card.centre.astype(int).tolist(), 60, (160, 60, 30), cv2.FILLED)
    assert not bare.shows(empty, card, [])
