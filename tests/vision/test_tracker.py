"""The tracker on made-up sightings, with the shipped judges. Nothing is rendered or detected."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from treeferee.models import crops, runtime
from treeferee.vision import geometry
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.sightings import Sighting
from treeferee.vision.detection import Detection
from treeferee.vision.track.judges import Judges
from treeferee.vision.track.tracker import Tracker

JUDGES = Judges.load()
CLOTH = Look(np.full((48, 48, 3), (40, 90, 30), np.uint8))


def design(number):
    blots = np.random.default_rng(number).integers(0, 255, (6, 6, 3), np.uint8)
    return Look(cv2.resize(blots, (48, 48), interpolation=cv2.INTER_NEAREST))


def place(number, x, y=100, **more):
    corners = (crops.UNIT * (70, 100) + (x, y)).astype(np.float32)
    return Detection(corners, confidence=0.9, design=np.eye(48)[number], **more)


def lying(number, x):
    return Sighting(place(number, x), design(number), stirred=0.01)


def carried(number, x, y=100):
    return Sighting(
        place(number, x, y, held=0.98, visible=0.75), design(number), under_arm=0.2, stirred=0.8
    )


class Table:
    """It is the tracker's view too: a place looks as the sighting in it does, or as the cloth."""

    def __init__(self, *at_first):
        self.tracker, self.time_s, self.has_arm = Tracker(JUDGES), 0.0, False
        self._at_first = self._now = at_first
        assert self.show(*at_first) == []

    @staticmethod
    def _look(place, sightings):
        return next(
            (one.look for one in sightings if geometry.shared(place, one.card) > 0.5), CLOTH
        )

    def earlier_looks(self, place, since_s):
        return [self._look(place, self._at_first)] * (since_s < 0)

    def look_at(self, place):
        return self._look(place, self._now)

    def has_settled(self, place, since_s):
        return not self.has_arm

    def show(self, *sightings, seconds=0.5):
        events = []
        for _ in range(round(10 * seconds)):
            changes = (one.look.change_from(self.look_at(one.card)) for one in sightings)
            seen = [replace(one, stirred=max(one.stirred, next(changes))) for one in sightings]
            self._now = sightings
            events += self.tracker.feed(self.time_s, seen, self)
            self.time_s += 0.1
        return [(event.kind, event.id) for event in events]

    def carry(self, number, way, *others):
        self.has_arm = True
        events = [e for at in way for e in self.show(*others, carried(number, *at), seconds=0.1)]
        self.has_arm = False
        return events


FROM_A_PLAYER = [(100, 220), (100, 160), (100, 110)]


def test_a_card_is_laid_once_it_is_let_go_and_not_while_it_is_held_still():
    table = Table()
    assert table.carry(1, [*FROM_A_PLAYER, *[(100, 100)] * 15]) == []
    assert table.show(lying(1, 100), seconds=3) == [("laid", 1)]


def test_a_card_every_eight_tenths_of_a_second_onto_one_pile():
    table, events = Table(), []
    for number in range(1, 13):
        events += table.carry(number, FROM_A_PLAYER) + table.show(lying(number, 100 + number % 3))
    assert events == [("laid", number) for number in range(1, 13)]


def test_a_card_keeps_its_id_through_a_hand():
    table = Table(lying(1, 100), lying(2, 600))
    (first,) = (one.id for one in table.tracker.cards if one.card.centre[0] < 300)
    assert table.carry(1, [(x,) for x in range(100, 400, 50)], lying(2, 600)) == []
    assert table.show(lying(1, 400), lying(2, 600), seconds=3) == [("moved", first)]


def test_a_card_keeps_its_id_under_another_and_out_again():
    table = Table(lying(1, 100))
    assert table.carry(2, FROM_A_PLAYER) + table.show(lying(2, 105), seconds=3) == [("laid", 2)]
    table.carry(2, FROM_A_PLAYER[::-1])
    assert table.show(lying(1, 100), seconds=3) == [("removed", 2)]
    assert [one.id for one in table.tracker.cards] == [1]


def test_a_card_that_is_turned_over_and_back_is_laid_each_time():
    table = Table(lying(1, 100))
    assert table.show(lying(2, 100), seconds=3) == [("laid", 2)]
    assert table.show(lying(1, 100), seconds=3) == [("laid", 3)]


def test_an_arm_that_rests_on_a_card_does_not_remove_it():
    table = Table(lying(1, 100))
    table.has_arm = True
    assert table.show(seconds=5) == []
    table.has_arm = False
    assert table.show(lying(1, 100)) == []
    assert table.show(seconds=3) == [("removed", 1)]


def test_print_on_the_cloth_is_never_laid_however_late_it_is_boxed():
    table = Table()
    table._at_first = [lying(7, 300)]
    assert table.show(lying(7, 300), seconds=2) == []


def test_a_false_card_does_not_fix_the_size_of_the_others():
    table, small = Table(), replace(place(9, 0), corners=place(9, 0).corners / 2)
    table.show(Sighting(small, design(9), stirred=0.01))
    cards = [lying(number, 100 * number) for number in (1, 2, 3)]
    events = [event for count in (1, 2, 3) for event in table.show(*cards[:count], seconds=1.5)]
    assert [kind for kind, _ in events].count("laid") == 3
    assert table.tracker.usual_px == pytest.approx(cards[0].card.size_px)


def test_the_view_is_not_lost_while_a_known_card_lies_in_its_place():
    table = Table(lying(1, 100), lying(2, 600))
    table.show(lying(2, 600), seconds=0.1)
    assert table.tracker.has_a_card_in_place(table)
    table.show(lying(1, 300), seconds=0.1)
    assert not table.tracker.has_a_card_in_place(table)


def test_networks_without_judges_are_refused_with_the_way_to_fit_them(tmp_path):
    with pytest.raises(OSError, match="--only judges"):
        runtime.Networks(tmp_path).judge("link")


def test_it_says_while_it_is_deciding_and_then_which_cards_are_at_rest():
    table, card = Table(), lying(1, 300)
    table.tracker.feed(5, [card], table)
    assert table.tracker.is_deciding
    assert table.tracker.at_rest == {}
    table.time_s = 5
    table.show(card)
    assert not table.tracker.is_deciding
    assert list(table.tracker.at_rest.values()) == [card.card]


def test_small_print_that_appears_while_the_first_card_is_brought_is_no_card():
    table, small = Table(), lying(2, 600)
    digit = replace(small.card, corners=small.card.corners / 8, confidence=0.75)
    flicker = Sighting(digit, design(2), stirred=0.05)
    for x in range(100, 300, 40):
        assert table.show(carried(1, x), flicker, seconds=0.1) == []
