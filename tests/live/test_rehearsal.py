"""Rehearsals, filmed on a staged table."""

import math
from dataclasses import replace

import pytest
from baobab_table import Table

from treeferee.datasets.simulator.arboretum import SimulatedArboretum
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.referee.simulated import taught_deck
from treeferee.rehearsal.running import Rehearsal

pytestmark = pytest.mark.slow


class Rehearsing(Table):
    """An owner who does as asked, and tries once more when told to."""

    def __init__(self, deck_of=lambda deck: deck, light=1.0):
        super().__init__(start=False)
        self.studio.light = self.studio.light * light
        self.heard = []
        self.rehearsal = Rehearsal("baobab", deck_of(self.deck), self.heard.append)

    def feed(self, frames):
        for frame in frames:
            self.rehearsal.feed(frame)
        return []

    def lay(self, label, *place):
        step = self.rehearsal.view()["step"]
        for _ in range(2):
            if not self.rehearsal.is_over and self.rehearsal.view()["step"] == step:
                self.by_hand(card := self.card(label, *place), carried=self.card(label, 0, 0))
                if "once more" in self.heard[-1]:
                    self.by_hand(removed=[card], at=card.centre)

    def play(self):
        self.wait()
        if self.rehearsal.view()["step"] == 0:
            self.wait(15)
            return self.rehearsal
        self.lay("foliage", 0, 0)
        self.lay("monkey", 0, 0.8)
        self.lay("flower", 0.7, -0.2, math.pi / 2)
        self.lay("bees", -0.4, -0.3)
        self.lay("bat", -0.1, -0.6)
        toucan = self.card("toucan", -1, 4)
        self.throw(toucan, (0.2, 0.2))
        self.studio.things.append(toucan)
        self.wait()
        self.by_hand(self.card("toucan", 2.2, 0.6, on_table=True), removed=[toucan], at=self.tin)
        self.wait(6)
        return self.rehearsal


def test_a_good_table_is_ready_within_two_minutes():
    table = Rehearsing()
    assert (table.play().is_over, table.rehearsal.remedy) == (True, None)
    assert table.heard[-1].startswith("Ready")
    assert not any("once more" in words for words in table.heard)
    assert table.studio.time_s < 120


@pytest.mark.parametrize("label", ["monkey", "flower"])
def test_a_ground_that_is_marked_on_the_wrong_side_is_found(label):
    def turned(card):
        return replace(card, ground=tuple((1 - x, 1 - y) for x, y in card.ground))

    def wrongly_marked(deck):
        cards = (turned(card) if card.label == label else card for card in deck.references)
        return replace(deck, references=tuple(cards))

    remedy = Rehearsing(wrongly_marked).play().remedy
    assert (remedy.cause, f"{label}'s ground" in remedy.text) == ("mark", True)


@pytest.mark.parametrize("take", ["2-players", "square"])
def test_another_deck_is_found_whatever_its_shape(take):
    other = taught_deck(SimulatedBaobab(Take.shipped(take), seed=7, width_px=640))
    assert Rehearsing(lambda _: other).play().remedy.cause == "deck"


def test_a_dark_room_is_found():
    assert Rehearsing(light=0.12).play().remedy.cause == "light"


def test_a_move_that_is_never_seen_is_asked_for_again_and_then_blamed_on_the_mount():
    table = Rehearsing()
    table.wait(50)
    assert sum("Lay the foliage" in words for words in table.heard) == 2
    assert table.rehearsal.remedy.cause == "mount"


def test_arboretum_is_rehearsed_with_three_turns_and_the_hands():
    rehearsal = Rehearsal("arboretum", None, (heard := []).append)
    for frame in SimulatedArboretum(1, 2, turns=3, width_px=1920).frames():
        rehearsal.feed(frame)
    assert (rehearsal.is_over, rehearsal.remedy, len(heard)) == (True, None, 8)
