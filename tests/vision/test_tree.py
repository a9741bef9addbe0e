"""Situations that the simulated games do not play, staged as one still view after another."""

from dataclasses import replace

import numpy as np
import pytest
from baobab_table import Table, said

from treeferee.datasets.simulator.studio import Item
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Played
from treeferee.game.entries import Correction
from treeferee.wording.calls import sentence

pytestmark = pytest.mark.slow


@pytest.fixture
def table():
    return Table()


def test_a_card_put_right_has_its_penalty_withdrawn(table):
    wrong = table.card("flower", 0, 0.2)
    assert table.by_hand(wrong) == [("overhang", 1)]
    calls = table.by_hand(table.card("flower", 0, 0.8), removed=[wrong])
    assert calls == [("corrected", -1), "placed"]


def test_a_wrong_card_that_falls_as_it_is_put_right_is_not_paid_for_twice(table):
    table.by_hand(table.card("foliage", 0, 0))
    wrong = table.card("flower", 0, 0.2)
    assert table.by_hand(wrong, seat=1) == [("overhang", 1)]
    table.by_hand(
        table.card("flower", 2.1, 0.4, on_table=True), removed=[wrong], seat=1, at=table.tin
    )
    assert table.state.piles.penalties == {"Ana": 0, "Ben": 1}


def test_a_ground_part_on_the_very_edge_is_a_question_and_no_penalty(table):
    asked = []
    for turn, y in enumerate(np.arange(0.23, 0.62, 0.015)):
        card = table.card("monkey", 0, y)
        asked.append(table.by_hand(card, seat=turn % 2))
        table.by_hand(removed=[card])
        if "question" in asked[-1]:
            break
    assert asked[0] == [("overhang", 1)]
    assert (asked[-1][0], asked[-1][-1]) == ("question", "placed")
    assert any(
        "% of the ground seems to be over the tree" in sentence(call) for call in table.calls
    )


def test_a_card_laid_on_its_half_hidden_twin_is_a_new_card(table):
    table.by_hand(table.card("bat", 0, 0))
    table.by_hand(table.card("leopard", 0.4, 0), seat=1)
    assert table.by_hand(table.card("bat", 0.1, 0.05, 0.1)) == ["placed"]


def test_a_fall_with_no_arm_near_is_the_last_players(table):
    table.by_hand(card := table.card("bat", 0.5, 0))
    table.studio.things.remove(card)
    table.studio.things.append(table.card("back", 2.2, 0.4, 1, on_table=True))
    assert [(call.player, call.reason) for call in table.wait()] == [("Ana", "fell")]


@pytest.mark.parametrize(("waited_s", "penalties"), [(0.2, 1), (5, 0)])
def test_the_last_card_may_still_fall_for_a_few_seconds(waited_s, penalties):
    table = Table(dealt=1)
    table.by_hand(bat := table.card("bat", 0, 0.5))
    table.wait(waited_s)
    table.studio.things.remove(bat)
    table.studio.things.append(table.card("bat", 0.4, 1.8, 1, on_table=True))
    table.wait()
    assert (table.state.finished, table.state.scores["Ana"]) == (True, penalties)


def test_a_card_that_falls_against_the_edge_as_another_lands_was_not_played(table):
    table.by_hand(table.card("foliage", 0.3, 0))
    table.by_hand(bat := table.card("bat", -0.5, 0), seat=1)
    fallen, played = table.card("bat", 1.15, 0, 1, on_table=True), table.card("leopard", -0.3, 0.2)
    calls = table.by_hand(played, fallen, removed=[bat], carried=played)
    assert calls in (["placed"], ["placed", ("fell", 1)])
    assert table.state.ranges["Ana"].most == table.state.piles.draw["Ana"] + 1


def test_after_a_collapse_it_charges_the_cards_that_are_sure_and_carries_on(table):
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
    heap = [
        table.card("back", *rng.normal((2.4, 0), 0.3), index, on_table=True) for index in range(9)
    ]
    table.studio.things += heap
    table.by_hand(removed=cards)
    table.by_hand(removed=heap)
    piles, (least, most) = table.state.piles, table.state.ranges["Ana"]
    assert (piles.penalties["Ana"] in (8, 9), piles.penalties["Ben"]) == (True, 0)
    assert least <= piles.draw["Ana"] + 9 <= most
    assert table.by_hand(table.card("toucan", 0, 0), seat=1) == ["placed"]


def test_a_stranger_on_the_tree_is_a_question_and_spoils_nothing(table):
    table.by_hand(table.card("bat", 0, 0))
    coin = Item(np.full((20, 20, 4), 255, np.uint8), table.tin + (0.1, 0.1), 0, 0.7)
    assert table.by_hand(coin) == ["question"]
    assert table.by_hand(table.card("leopard", -0.3, 0.2), seat=1) == ["placed"]


def test_a_played_card_that_falls_with_another_is_one_miss_and_one_fall(table):
    table.by_hand(table.card("foliage", 0, 0))
    table.by_hand(bat := table.card("bat", 0.5, 0.2), seat=1)
    down = [
        table.card("back", 1.9, 0.5, on_table=True),
        table.card("leopard", 1.5, -1, on_table=True),
    ]
    leopard = table.card("leopard", 0, 0)
    calls = table.by_hand(*down, removed=[bat], carried=leopard, at=table.tin + (0.5, 0.2))
    assert calls == [("missed", 1), ("fell", 1)]


def test_a_collapse_is_called_once_it_has_had_time_to_end_though_the_hand_stays(table):
    labels = ["foliage", "leopard", "bat", "toucan", "bat", "leopard"]
    crown = [table.card(one, 0.6 * np.cos(n), 0.6 * np.sin(n), n) for n, one in enumerate(labels)]
    for card in crown:
        table.by_hand(card)
    places = [(-2.1, -0.9), (-2.4, 0.2), (-0.9, -2), (2.3, 0.1), (1.9, -1.3)]
    fallen = [table.card(one, *at, on_table=True) for one, at in zip(labels, places, strict=False)]
    table.feed(table.studio.reach(table.studio.arms[0], table.tin + (0, 1.2)))
    table.studio.things = [one for one in table.studio.things if one not in crown[:5]] + fallen
    assert table.wait(1.2) == []
    assert ("fell", 5) in said(table.wait(1.2))


def test_a_card_that_is_offered_to_the_tree_is_declined_only_once_it_lies_by_its_player(table):
    table.by_hand(table.card("foliage", 0, 0))
    arm = table.studio.arms[0]
    arm.holding = table.card("monkey", 0, 0)
    for place in ((0, 1.2), (-1, 3)):
        assert table.feed(table.studio.reach(arm, table.tin + place, 1)) + table.wait(3) == []
    piled = table.card("monkey", -1.5, 3.3, on_table=True)
    assert table.by_hand(piled, carried=arm.holding) + said(table.wait(0.5)) == [("declined", 1)]


def test_a_toucan_that_flies_out_of_the_picture_has_missed(table):
    table.by_hand(table.card("foliage", 0, 0))
    arm, toucan = table.studio.arms[1], table.card("toucan", -3.5, -3)
    table.feed(table.studio.reach(arm, toucan.centre))
    calls = table.throw(toucan, (8, 5), 1) + table.feed(table.studio.reach(arm, arm.shoulder))
    penalties = [call for call in calls + table.wait() if call.type == "penalty"]
    assert [(call.player, call.card, call.reason) for call in penalties] == [
        ("Ben", "toucan", "missed")
    ]


def test_a_card_that_was_passed_and_is_taken_to_the_pile_counts_as_a_penalty(table):
    monkey = table.card("monkey", 0, 0.8)
    assert table.by_hand(monkey) == ["placed"]
    table.by_hand(removed=[monkey], at=monkey.centre)
    table.by_hand(table.card("monkey", -1.5, 3.3, on_table=True))
    assert (table.state.piles.penalties, table.state.piles.draw["Ana"]) == (
        {"Ana": 1, "Ben": 0},
        53,
    )


@pytest.mark.parametrize("is_watched", [False, True])
def test_a_leopard_laid_by_hand_is_asked_about_by_a_house_rule(is_watched):
    table = Table(watch_technique=is_watched)
    table.by_hand(table.card("foliage", 0, 0), seat=1)
    leopard = table.card("leopard", 0.1, 0.55)
    calls = table.by_hand(leopard, carried=table.card("leopard", 0, 0))
    assert calls == ["question"] * is_watched + ["placed"]


def test_a_card_renamed_to_bees_is_active_from_then_on(table):
    table.by_hand(table.card("bat", 0, 0))
    position, move = next(
        e for e in enumerate(table.referee.ledger.entries) if isinstance(e[1], Played)
    )
    table.referee.tell(Correction(position, replace(move, card=CardType.BEES, is_named=True)))
    assert table.by_hand(table.card("leopard", 0.3, 0), seat=1) == [("bee", 1)]


def test_a_game_is_joined_with_the_lid_hidden_and_bees_showing():
    table = Table(start=False)
    labels = ("foliage", "leopard", "toucan", "bat", "foliage", "bees")
    for index, label in enumerate(labels):
        table.studio.things.append(
            table.card(label, 0.55 * np.cos(index), 0.55 * np.sin(index), index)
        )
    table.studio.things.insert(-1, table.card("chameleon", -0.1, 0.1))
    assert table.wait() == []
    assert table.by_hand(table.card("toucan", 0.3, -0.6)) == [("bee", 1)]


def test_the_tin_is_moved_and_the_piles_are_dealt_before_the_first_card():
    table = Table(start=False)
    things = table.studio.things
    piles, tin = [one for one in things[1:] if isinstance(one, Item)], things[-1]
    table.studio.things = [replace(tin, centre=tin.centre + (3, 0.5))]
    calls = table.wait()
    for ready in ([tin], [tin, *piles]):
        table.studio.things = ready
        calls += table.wait(4)
    assert calls == []
    assert table.by_hand(table.card("flower", 0, 0.8)) == ["placed"]


def test_a_card_played_during_a_pause_is_a_question_and_is_on_the_tree(table):
    table.by_hand(table.card("foliage", -0.3, 0))
    table.studio.things.append(table.card("bees", 0.3, 0))
    table.referee.look_afresh()
    assert said(table.wait()) == ["question"]
    assert table.by_hand(table.card("bat", 0.4, 0.2), seat=1) == [("bee", 1)]


def test_the_last_games_tree_is_cleared_away_before_the_first_card():
    table = Table(start=False)
    old = [
        table.card(label, 0.4 * n, 0, n) for n, label in enumerate(("bat", "toucan", "bees"), -1)
    ]
    table.studio.things += old
    assert table.wait() == []
    assert table.by_hand(removed=old) + said(table.wait()) == []
    assert table.by_hand(table.card("leopard", 0.3, 0)) == ["placed"]
    assert table.state.on_tree == 1


def test_bees_that_an_arm_hid_at_a_restart_are_active_once_it_has_left(table):
    table.by_hand(table.card("foliage", 0, -0.5))
    table.by_hand(table.card("bees", 0, 0.5), seat=1)
    arm = table.studio.arms[0]
    table.feed(table.studio.reach(arm, table.tin + (0, -0.3)))
    table.referee.look_afresh()
    calls = table.wait(0.5) + table.feed(table.studio.reach(arm, arm.shoulder)) + table.wait(3)
    assert set(said(calls)) <= {"question"}
    assert table.by_hand(table.card("bat", 0.1, 0.4)) == [("bee", 1)]
