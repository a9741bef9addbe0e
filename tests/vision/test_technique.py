"""With `watch-technique`: filmed throws and drops, and cards that are taken and not played."""

from dataclasses import replace

import pytest
from baobab_table import Table

from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.staging import Habits
from treeferee.datasets.simulator.baobab.take import TIN_MM, Deed, Take
from treeferee.game.baobab.rules import Setup
from treeferee.games.baobab.set_up import baobab_referee
from treeferee.referee.simulated import taught_deck

pytestmark = pytest.mark.slow


def questioned(take, seed, card, cm):
    """For each card that is placed, whether it was questioned. Every other one is this `card`."""
    deed, plays = Deed.THROW if card == "toucan" else Deed.DROP, (Deed.LAY, Deed.THROW, Deed.DROP)
    acts = [
        replace(act, deed=deed, touch=act.touch[:0]) if act.deed in plays and act.card % 2 else act
        for act in take.acts
    ]
    flying = {act.card for act, was in zip(acts, take.acts, strict=True) if act is not was}
    others = [name if name in ("snake", "monkey") else "foliage" for name in take.cards]
    cards = [card if number in flying else name for number, name in enumerate(others)]
    far = cm * 10 * take.tin_size[0] / TIN_MM[0]
    habits = Habits(throws_from=far, drops_from=far)
    film = SimulatedBaobab(replace(take, acts=acts, cards=cards), seed, habits=habits)
    setup = Setup(film.players, dealt=take.dealt, watch_technique=True)
    ledger = (referee := baobab_referee(taught_deck(film), setup, film.sides, ())).ledger
    for frame in film.frames():
        referee.feed(frame)
    return [
        any(call.topic == "technique" for call in calls)
        for calls in ledger.calls.values()
        if any(call.type == "placed" and call.card == card for call in calls)
    ]


def test_a_toucan_from_10_cm_is_questioned_and_one_from_a_foot_is_not():
    near, far = (
        [
            one
            for seed in (0, 1)
            for one in questioned(Take.shipped("2-players"), seed, "toucan", cm)
        ]
        for cm in (10, 30)
    )
    assert min(len(near), len(far)) >= 6
    assert (sum(near) >= 0.8 * len(near), sum(far)) == (True, 0)


def test_a_leopard_from_a_foot_is_not_questioned_and_some_from_3_cm_are():
    near, far = (questioned(Take.shipped("evening-1"), 0, "leopard", cm) for cm in (3, 30))
    assert (any(near), any(far), len(far) >= 3) == (True, False, True)


@pytest.mark.parametrize("is_watched", [True, False])
def test_a_card_that_is_taken_and_left_is_a_penalty(is_watched):
    table = Table(watch_technique=is_watched)
    table.by_hand(table.card("foliage", -0.3, 0.2), seat=1, carried=table.card("foliage", 0, 0))
    taken = [table.card("back", x, 2.6, on_table=True) for x in (-2.6, -3.9)]
    for card in taken:
        table.by_hand(card)
    table.by_hand(removed=taken[:1], at=taken[0].centre)
    table.by_hand(table.card("bat", 0.2, 0.2), carried=table.card("bat", 0, 0))
    table.by_hand(table.card("bees", 0.3, -0.3), seat=1, carried=table.card("bees", 0, 0))
    assert table.state.piles.penalties == {"Ana": int(is_watched), "Ben": 0}
