"""The tin does not stay where it stood."""

import numpy as np
import pytest
from baobab_table import Table

from treeferee.datasets.simulator.studio import Item

pytestmark = pytest.mark.slow

CROWN = ["foliage", "leopard", "bat", "toucan", "bat", "leopard"]


def crowned(labels, radius, step):
    """A table with these cards in a ring on the tin, `step` radians apart."""
    table = Table()
    for index, label in enumerate(labels):
        x, y = radius * np.cos(step * index), radius * np.sin(step * index)
        table.by_hand(table.card(label, x, y, index), seat=index % 2)
    return table


@pytest.fixture
def table():
    table = crowned(CROWN, 0.6, 1)
    assert table.state.on_tree == 6
    return table


@pytest.mark.parametrize(("aside", "turn"), [((1.1, 0.3), 0), ((-0.4, 0.3), 1.2)])
def test_a_tree_that_is_moved_costs_nothing_and_is_refereed_where_it_stands(table, aside, turn):
    old, new = table.pushed(aside, turn)
    assert table.by_hand(*new, removed=old) == []
    tree = table.referee.tracker.tree
    assert (len(tree.cards), tree.lost) == (6, [])
    assert table.by_hand(table.card("foliage", 0, -0.5)) == ["placed"]
    assert table.by_hand(table.card("monkey", 0, 0), seat=1) == [("overhang", 1)]
    assert table.referee.lookout.problem is None


def test_the_cards_of_a_moved_tree_are_known_again_after_a_restart(table):
    old, new = table.pushed((1, 0.3))
    table.by_hand(*new, removed=old)
    table.restart(table.referee.ledger.entries)
    assert table.wait() == []
    assert table.state.on_tree == 6


def test_cards_that_fall_as_the_tin_is_knocked_aside_are_charged(table):
    old, (tin, first, second, *_) = table.pushed((1.1, 0))
    places = [(-2.1, -0.9), (-2.4, 0.2), (-1.9, 1.3), (-0.9, 2)]
    labels = ["bat", "toucan", "bat", "leopard"]
    fallen = [table.card(one, *at, on_table=True) for one, at in zip(labels, places, strict=True)]
    table.by_hand(tin, first, second, *fallen, removed=old)
    table.by_hand(removed=fallen, at=fallen[0].centre)
    assert table.state.piles.penalties == {"Ana": 4, "Ben": 0}
    assert table.by_hand(table.card("foliage", 0, -0.5), seat=1) == ["placed"]


def test_a_bare_tin_is_followed_too():
    table = Table()
    table.by_hand(card := table.card("bat", 0.5, 0))
    table.by_hand(fallen := table.card("bat", -2.2, 0, on_table=True), removed=[card])
    table.by_hand(removed=[fallen], at=fallen.centre)
    old, new = table.pushed((1, -0.4))
    assert table.by_hand(*new, removed=old) == []
    assert table.by_hand(table.card("leopard", 0.2, 0), seat=1) == ["placed"]


@pytest.mark.parametrize(("width", "aside"), [(3.6, 0.3), (4.4, 0.6)])
def test_a_sheet_of_paper_over_the_tree_is_neither_a_push_nor_a_fall(width, aside):
    table = crowned([*CROWN, "foliage", "bat"], 0.9, 0.8)
    table.restart(table.referee.ledger.entries)
    table.wait(1)
    paper = np.full((64, 64, 4), (235, 235, 235, 255), np.uint8)
    sheet = Item(paper, table.tin + (aside, 0), 0, width, 0.1)
    tin = table.state.tree.tin
    assert table.by_hand(sheet) == []
    assert table.referee.tracker.change.is_covered
    assert table.by_hand(removed=[sheet]) == []
    assert table.state.tree.tin == tin
    assert table.by_hand(table.card("foliage", 0, -0.5)) == ["placed"]
