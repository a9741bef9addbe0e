"""Whether a picture is mirrored, for the retail reader and for a taught deck."""

import numpy as np
import pytest
from drawn_cards import face, photo
from row_photos import row_picture

from treeferee import decks
from treeferee.hardware.photos import read_photo
from treeferee.models.crops import UNIT, Pyramid
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify import mirroring


def both_ways(reader, picture):
    pyramids = Pyramid(picture), mirroring.mirrored_picture(Pyramid(picture))
    return [mirroring.is_mirrored(reader, one, find_cards(one)) for one in pyramids]


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ([], None),
        ([0.0] * 12, None),
        ([0.5] * 4, None),
        ([0.5] * 5, True),
        ([-0.5] * 5, False),
        ([0.5] * 7 + [-0.1, 0.0], True),
        ([9.0, 0.1, -0.1, 0.1, -0.2, -0.1], None),
        ([0.01, -0.01] * 40 + [0.5] * 8, True),
    ],
)
def test_only_what_chance_does_not_explain_gives_a_verdict(gains, expected):
    assert mirroring.verdict(gains) is expected


def test_a_mirrored_card_keeps_its_top_and_stays_clockwise():
    card = mirroring.mirrored_card(Detection(np.float32(UNIT * (20, 30))), 100)
    assert card.corners.tolist() == [[79, 0], [99, 0], [99, 30], [79, 30]]


def test_the_retail_deck_shows_a_mirror_by_its_numerals():
    picture = row_picture("maple:1 maple:8 willow:2 cassia:3 dogwood:5 jacaranda:7 oak:4")
    assert both_ways(decks.reader_of(None), picture) == [False, True]
    assert both_ways(decks.reader_of(None), row_picture("")) == [False, False]


def test_a_taught_deck_shows_a_mirror_by_its_pictures(treeferee, tmp_path):
    sprites = [face(seed) for seed in range(6)]
    taught = treeferee("teach", "ours", photo("t.jpg", sprites), "--labels", "a,b,c,d,e,f")
    assert taught.status == 0
    picture = read_photo(tmp_path / photo("p.jpg", sprites[::-1], seed=1))
    assert both_ways(decks.reader("ours"), picture) == [False, True]
