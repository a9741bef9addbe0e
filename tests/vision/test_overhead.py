from dataclasses import replace

import numpy as np
import pytest

from treeferee.datasets import tables
from treeferee.datasets.stage import camera
from treeferee.models import crops
from treeferee.models.crops import UNIT, Pyramid
from treeferee.vision.arboretum.reading import overhead
from treeferee.vision.arboretum.reading.retail import RetailReader
from treeferee.vision.arboretum.reading.whole_table import find_and_read
from treeferee.vision.detection import Detection

PHOTO = Pyramid(np.zeros((1500, 2000, 3), np.uint8))


def cards_seen(tilt, rows=4):
    view = camera((2000, 1500), 100, tilt, 0, 0.2)
    places = [(1.3 * x - 3, 1.8 * y - 3) for x in range(5) for y in range(rows)]
    return [Detection(crops.mapped(UNIT * (1, 1.5) + place, view)) for place in places]


@pytest.mark.parametrize("strays", [[], [Detection(np.float32(UNIT * (200, 230) + 500))]])
def test_slanted_cards_get_one_size_and_their_true_shape(strays):
    cards = cards_seen(0.78)
    view = overhead.from_above(PHOTO, cards + strays)
    width = overhead.CARD_PX / 1.5**0.5
    for card, seen in zip(view.cards, cards, strict=False):
        assert crops.sides(card.corners) == pytest.approx((width, 1.5 * width), rel=0.04)
        assert card.carried(view.to_photo).centre == pytest.approx(seen.centre, abs=0.1)


def test_a_level_photo_a_few_cards_and_a_held_hand_are_left_as_they_are():
    first, *others = cards_seen(0.78)
    assert overhead.from_above(PHOTO, cards_seen(0.1)) is None
    assert overhead.from_above(PHOTO, cards_seen(0.78, rows=1)) is None
    assert overhead.from_above(PHOTO, [replace(first, held=1), *others]) is None


def test_outlines_that_fit_no_table_make_no_huge_picture():
    rng = np.random.default_rng(0)
    for _ in range(100):
        cards = [
            Detection(np.float32(UNIT * rng.uniform(30, 400, 2) + rng.uniform(0, 1500, 2)))
            for _ in range(7)
        ]
        view = overhead.from_above(PHOTO, cards)
        assert view is None or max(view.pyramid.picture.shape) <= overhead.WIDEST * overhead.CARD_PX


@pytest.mark.slow
def test_the_far_side_of_an_untidy_table_is_read_from_a_chair():
    art, reader = tables.retail_like(np.random.default_rng([119, 0])), RetailReader()
    table = tables.table_picture(119, 4, (2400, 2400), 0.78, art, None)
    seen = find_and_read(reader, Pyramid(table.picture))
    labels = {reader.labels[odds.labels.argmax()] for odds in seen}
    assert labels >= {str(card) for player in table.players for card in player.cards}
