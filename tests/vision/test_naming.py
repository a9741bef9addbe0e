from unittest.mock import create_autospec

import numpy as np

from treeferee.models.crops import UNIT
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader, name_cards


def reader_of(labels, one_of_each):
    reader = create_autospec(Reader, instance=True, spec_set=True)
    reader.labels, reader.one_of_each = labels, one_of_each
    reader.read.side_effect = reader.fit.side_effect = AssertionError("there is no picture")
    return reader


def named(*rows, one_of_each=True, told=None, belongs=1):
    reader = reader_of(labels=("a", "b", "c", "back"), one_of_each=one_of_each)
    seen = [Odds(Detection(UNIT), np.array(row), belongs) for row in rows]
    return [(card.label, card.sure) for card in name_cards(reader, seen, told)]


def test_a_card_seen_clearly_elsewhere_settles_a_doubt():
    assert named([0.9999, 0.0001, 0, 0], [0.55, 0.45, 0, 0]) == [("a", True), ("b", True)]


def test_a_doubt_alone_stays_a_doubt():
    assert named([0.55, 0.45, 0, 0]) == [("a", False)]


def test_two_cards_with_the_same_doubt_are_not_sure():
    assert [sure for _, sure in named([0.6, 0.4, 0, 0], [0.55, 0.45, 0, 0])] == [False, False]


def test_twins_are_not_sure_unless_the_deck_repeats_them():
    assert named([1, 0, 0, 0], [1, 0, 0, 0]) == [("a", False)] * 2
    assert named([1, 0, 0, 0], [1, 0, 0, 0], one_of_each=False) == [("a", True)] * 2
    assert named([0, 0, 0, 1], [0, 0, 0, 1]) == [("back", True)] * 2


def test_what_the_user_says_stands_and_helps_the_rest():
    assert named([1, 0, 0, 0], [0, 0.5, 0.5, 0], told={0: "b"}) == [("b", True), ("c", True)]


def test_a_stranger_is_not_sure():
    assert named([1, 0, 0, 0], belongs=0.6) == [("a", False)]


def test_a_card_in_a_hand_is_no_back_even_if_its_name_is_taken():
    reader = reader_of(labels=("a", "b", "back"), one_of_each=True)
    seen = [Odds(Detection(UNIT), np.array(row), 1) for row in ([1, 0, 0], [0.6, 0.1, 0.3])]
    assert [card.label for card in name_cards(reader, seen)] == ["a", "back"]
    assert [card.label for card in name_cards(reader, seen, laid_out=[1])] == ["a", "b"]
