"""Parts of the account in `vision/baobab/`, on cards that are only outlines."""

import numpy as np
import pytest

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Reach
from treeferee.models import crops, runtime, small_trees
from treeferee.vision.baobab.charging import Charge, Count
from treeferee.vision.baobab.debts import HIDDEN_S, LONG_S, Debts
from treeferee.vision.baobab.judges import Judges
from treeferee.vision.baobab.pile_watcher import UNCHANGED
from treeferee.vision.baobab.strewn import Strewn
from treeferee.vision.baobab.table import PenaltyPile, Table
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.detect.looks import Look
from treeferee.vision.detection import Detection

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


def owe(debts, cause, time_s, payer, labels, named=None):
    debt = debts.note(cause, time_s)
    debt.payer, debt.labels, debt.named = payer, labels, named
    return debt


def test_a_card_on_a_pile_pays_off_its_owners_debt_unless_it_is_plainly_anothers():
    debts = Debts()
    anas = owe(debts, "a miss", 10, "Ana", ["toucan"], "toucan")
    bens = owe(debts, "a fall", 12, "Ben", ["bat", None])
    assert debts.likeliest("snake", "Ana", 13) is anas
    assert debts.likeliest("snake", "Ben", 13) is bens
    assert debts.likeliest("toucan", "Ben", 13) is anas


def test_a_debt_is_expected_until_it_is_settled_and_remembered_for_longer():
    debts = Debts()
    debt = owe(debts, "a fall", 10, "Ana", ["bat", None])
    debt.pay("bat", is_all=False)
    assert (debts.expected(11), debts.expected(11 + LONG_S)) == (["bat", None], [])
    debt.pay("snake", is_all=True)
    assert debts.expected(12) == []
    assert debts.likeliest(None, "Ana", 11 + LONG_S) is debt
    assert debts.likeliest(None, "Ana", 11 + HIDDEN_S) is None


def test_a_wrong_card_that_is_still_on_the_tree_accounts_only_for_its_like():
    debts = Debts()
    wrong = owe(debts, "the bat", 10, None, [], "bat")
    assert (debts.likeliest("bat", "Ana", 11), debts.likeliest("snake", "Ana", 11)) == (wrong, None)
    assert debts.expected(11) == []


def test_one_payment_by_another_does_not_take_a_pile_from_its_owner(table):
    for payer in ("Ana", None, "Ana", "Ben"):
        table.pile_up(ANAS, PenaltyPile("bat"), payer)
    assert table.penalty_pile_at(ANAS).owner == "Ana"


def test_a_pile_that_goes_was_none_and_a_card_that_stays_is_one(table):
    table.pile_up(ANAS, PenaltyPile("bat", None, 0, 0), None)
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


def test_a_card_on_another_players_pile_does_not_confirm_a_doubtful_fall():
    doubtful = Charge(None, Reach(("Ana",)), 0, None, with_card=False)
    doubtful.raise_to(Count(0, 1, 1), set())
    assert doubtful.may_include("Ana", unpaid=0.99)
    assert doubtful.may_include(None, unpaid=0.99)
    assert not doubtful.may_include("Ben", unpaid=0.99)
    assert not doubtful.may_include("Ana", unpaid=0.01)


def test_what_a_heap_hides_is_charged_only_if_spreading_does_not_disprove_it():
    def told(charge):
        return [(fell.count, fell.perhaps) for fell in charge.told(None)]

    spread, swept = (Charge(None, Reach(("Ana",)), 0, None, with_card=False) for _ in range(2))
    for charge in (spread, swept):
        charge.raise_to(Count(11, 12, 14), set())
        charge.keep_to(4)
        assert told(charge) == [(4, 10)]
    spread.raise_to(Count(6, 6, 6), set())
    spread.add_the_hidden()
    swept.add_the_hidden()
    assert (told(spread), told(swept)) == ([(2, 0)], [(7, 3)])


def test_the_small_doubts_about_a_heap_add_up():
    assert Count.of(np.array([0.99, 0.9, 0.9, 0.6, 0.3, 0.1]))[:3] == (3, 4, 5)
    assert Count.of(np.array([1.0] * 10 + [0.89] * 20))[:3] == (14, 30, 30)


def test_doubtful_boxes_add_up_to_a_sure_card():
    strewn = Strewn(np.array([1, 0.5, 0.5, 0.5]))
    assert [strewn.at_least(count) for count in (1, 2, 4, 5)] == [1, 0.875, 0.125, 0]
    assert (strewn.surely, Strewn().surely) == (2, 0)


def test_judges_from_another_version_are_refused_with_the_cure(tmp_path, monkeypatch):
    older = dict(runtime.networks().baobab_judges)
    del older["strewn"]
    small_trees.save(older, tmp_path / runtime.BAOBAB_FILE)
    monkeypatch.setattr(runtime, "networks", lambda: runtime.Networks(tmp_path))
    with pytest.raises(OSError, match=r"another version.*--only baobab"):
        Judges()


def test_a_green_card_that_leaves_a_table_just_as_bright_is_a_change_only_in_colour():
    leaves, wood, shaded_wood = (
        Look(np.full((48, 48, 3), colour, np.uint8))
        for colour in ((60, 140, 80), (60, 80, 140), (35, 50, 90))
    )
    assert wood.change_from(leaves) < UNCHANGED < wood.change_from(leaves, in_colour=True)
    assert shaded_wood.change_from(wood, in_colour=True) < UNCHANGED
