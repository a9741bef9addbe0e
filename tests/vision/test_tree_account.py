"""Parts of the account in `vision/tree/`, on cards that are only outlines."""

import numpy as np
import pytest

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Reach
from treeferee.models import crops
from treeferee.vision.detection import Detection
from treeferee.vision.tree.charging import Charge, Count
from treeferee.vision.tree.table import HIDDEN_S, LONG_S, SOON_S, PenaltyPile, Table
from treeferee.vision.tree.tin import Setting

CARD_PX = 60


def card(x, y, size=1.0):
    corners = (np.array([x, y]) + (crops.UNIT - 0.5) * size) * CARD_PX
    return Detection(corners.astype(np.float32), round=True)


DRAW_PILES = [card(-5, 2), card(5, -2)]
ANAS, BENS = card(-5, -2), card(5, 2)


@pytest.fixture
def table():
    return Table(Setting(card(0, 0, 1.7), CARD_PX, DRAW_PILES), DRAW_PILES, {})


def test_cards_are_expected_larger_on_the_side_where_the_piles_are():
    piles = [card(-6, 0, 0.7), card(6, 0, 1.4), card(0, 4, 1), card(0, -3, 4)]
    setting = Setting(card(0, 0, 1.7), CARD_PX, piles)
    sizes = [setting.card_px_at(np.array([x * CARD_PX, 0])) / CARD_PX for x in (-6, 0, 6)]
    assert sizes == pytest.approx([0.7, 1, 1.4], rel=0.08)


def test_a_penalty_is_not_expected_on_another_players_pile(table):
    table.pile_up(ANAS, PenaltyPile("bat", owner="Ana"))
    table.pile_up(BENS, PenaltyPile("bat", owner="Ben"))
    table.expect(["toucan"], 10)
    table.payer, later_s = "Ana", 11 + SOON_S
    assert table.awaits(ANAS, "snake", later_s)
    assert not table.awaits(BENS, "snake", later_s)
    assert table.awaits(BENS, "toucan", later_s)
    assert not table.awaits(ANAS, "toucan", 11 + LONG_S)


def test_a_penalty_is_awaited_for_longer_on_its_payers_pile_until_a_card_shows_there(table):
    table.pile_up(ANAS, PenaltyPile("bat", owner="Ana"))
    table.pile_up(BENS, PenaltyPile("bat", owner="Ben"))
    table.expect(["toucan"], 10)
    table.note_payer("Ana", 10)
    late_s = 11 + LONG_S
    assert table.awaits(ANAS, "snake", late_s)
    assert not table.awaits(BENS, "snake", late_s)
    assert not table.awaits(ANAS, "snake", 11 + HIDDEN_S)
    table.settle(ANAS, PenaltyPile("snake", laid_s=late_s), is_all=True)
    assert not table.awaits(ANAS, "snake", late_s + 1)


def test_a_wrong_card_is_still_awaited_when_the_cards_that_it_brought_down_are_piled(table):
    table.pile_up(ANAS, PenaltyPile("flower", owner="Ana"))
    table.note_named("bat", 10)
    table.expect(["toucan"], 10)
    table.note_payer("Ana", 10)
    table.settle(ANAS, PenaltyPile("toucan", laid_s=13), is_all=True)
    assert (table.awaits(ANAS, "bat", 16), table.awaits(ANAS, "snake", 16)) == (True, False)


def test_a_card_that_is_plainly_not_the_one_that_missed_is_not_awaited(table):
    table.expect(["bat"], 10)
    table.note_named("bat", 10)
    table.note_payer("Ana", 10)
    awaited = [table.awaits(ANAS, label, 11 + SOON_S) for label in ("bat", None, "snake")]
    assert awaited == [True, True, False]


def test_a_pile_that_goes_was_none_and_a_card_that_stays_is_one(table):
    table.pile_up(ANAS, PenaltyPile("bat", None, 0, 0))
    table.pass_over(BENS, PenaltyPile("snake", None, 0, 0), is_plainer=True)
    table.see([*DRAW_PILES, BENS], 1)
    assert [*table.penalty_piles] == [ANAS]
    table.see([*DRAW_PILES, BENS], 1 + LONG_S)
    assert [*table.penalty_piles] == [BENS]


def test_a_fall_is_charged_as_its_cards_become_sure_and_never_twice():
    charge = Charge(None, Reach(("Ana",)), 0.99, CardType.BAT, with_card=False)
    charge.raise_to(Count(3, 4, 6), {1, 2, 3})
    missed, fell = charge.told(None)
    assert (missed.outcome, fell.count, fell.perhaps, fell.is_more) == (Astray.MISSED, 2, 3, False)
    assert list(charge.told(None)) == []
    charge.raise_to(Count(5, 5, 5), {4})
    (more,) = charge.told(None)
    assert (more.count, more.perhaps, more.gone, more.is_more) == (2, 0, {4}, True)
    charge.raise_to(Count(2, 2, 2), set())
    assert list(charge.told(None)) == []
