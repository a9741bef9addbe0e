"""Situations that the simulated games do not play, staged as one still view after another."""

import numpy as np
import pytest

from treeferee.datasets.simulator.baobab import SimulatedBaobab
from treeferee.datasets.simulator.crown import RAISED
from treeferee.datasets.simulator.studio import Item
from treeferee.referee.baobab import baobab_referee
from treeferee.referee.simulated import taught_deck


class Table:
    def __init__(self):
        self.game = SimulatedBaobab(0, width_px=1280)
        self.studio, self.tin = self.game.studio, self.game.tin
        self.referee = baobab_referee(taught_deck(self.game), self.game.setup, self.game.sides)
        next(self.game.frames())
        self.wait()

    def feed(self, frames):
        return [call for frame in frames for call in self.referee.feed(frame)]

    def wait(self):
        self.studio.rearranged()
        return self.feed(self.studio.film(2.2))

    def card(self, label, x, y, angle=0.0, width=RAISED):
        return Item(self.game.art[label].sprite, self.tin + (x, y), angle, width)

    def by_hand(self, *added, removed=(), seat=0):
        arm = self.studio.arms[2 * seat + 1]
        calls = self.feed(self.studio.reach(arm, added[0].centre if added else self.tin))
        self.studio.things = [thing for thing in self.studio.things if thing not in removed] + list(
            added
        )
        self.studio.rearranged()
        return said(calls + self.feed(self.studio.reach(arm, arm.shoulder)) + self.wait())


def said(calls):
    return [(call.reason or call.type, call.count) if call.count else call.type for call in calls]


@pytest.fixture
def table():
    return Table()


def test_a_card_put_right_has_its_penalty_withdrawn(table):
    wrong = table.card("flower", 0, 0.2)
    assert table.by_hand(wrong) == [("overhang", 1)]
    assert table.by_hand(table.card("flower", 0, 0.8), removed=[wrong]) == ["corrected", "placed"]


def test_a_ground_part_on_the_very_edge_is_a_question_and_no_penalty(table):
    asked = []
    for y in np.arange(0.36, 0.62, 0.05):
        card = table.card("monkey", 0, y)
        asked.append(table.by_hand(card))
        table.by_hand(removed=[card])
        if "question" in asked[-1]:
            break
    assert asked[0] == [("overhang", 1)]
    assert (asked[-1][0], asked[-1][-1]) == ("question", "placed")


def test_a_card_laid_on_its_half_hidden_twin_is_a_new_card(table):
    table.by_hand(table.card("bat", 0, 0))
    table.by_hand(table.card("leopard", 0.4, 0), seat=1)
    assert table.by_hand(table.card("bat", 0.1, 0.05, 0.1)) == ["placed"]


def test_a_fall_with_no_arm_near_is_a_question(table):
    table.by_hand(card := table.card("bat", 0.5, 0))
    table.studio.things.remove(card)
    table.studio.things.append(table.card("back", 2.2, 0.4, 1, 1))
    assert said(table.wait()) == ["question", ("fell", 1)]


def test_a_card_that_falls_against_the_edge_as_another_lands_was_not_played(table):
    table.by_hand(table.card("foliage", 0.3, 0))
    table.by_hand(bat := table.card("bat", -0.5, 0), seat=1)
    fallen, played = table.card("bat", 1.15, 0, 1), table.card("leopard", -0.3, 0.2)
    assert table.by_hand(played, fallen, removed=[bat]) == ["placed", ("fell", 1)]


def test_after_a_collapse_it_asks_for_the_number_and_carries_on(table):
    rng, cards = np.random.default_rng(0), []
    for index in range(9):
        cards.append(
            table.card(
                ("bat", "leopard", "foliage")[index % 3],
                0.8 * np.cos(index * 0.7),
                0.8 * np.sin(index * 0.7),
                index,
            )
        )
        assert table.by_hand(cards[-1], seat=index % 2) == ["placed"]
    heap = [table.card("back", *rng.normal((2.4, 0), 0.3), index, 1) for index in range(9)]
    table.studio.things += heap
    assert table.by_hand(removed=cards) == ["question", ("fell", 9)]
    assert table.by_hand(removed=heap) == []
    assert table.by_hand(table.card("toucan", 0, 0), seat=1) == ["placed"]


def test_a_stranger_on_the_tree_is_a_question_and_spoils_nothing(table):
    table.by_hand(table.card("bat", 0, 0))
    coin = Item(np.full((20, 20, 4), 255, np.uint8), table.tin + (0.1, 0.1), 0, 0.7)
    assert table.by_hand(coin) == ["question"]
    assert table.by_hand(table.card("leopard", -0.3, 0.2), seat=1) == ["placed"]
