"""The tracker in `vision/baobab/`, on a shipped take and on staged tables."""

import numpy as np
import pytest
from baobab_table import Table

from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.studio import Item
from treeferee.datasets.simulator.totals import totals_of
from treeferee.fitting.baobab.answers import Examiner, acts_of
from treeferee.fitting.baobab.watched import watched
from treeferee.game.baobab.observations import Fell, Reach, Stop
from treeferee.referee import simulated
from treeferee.referee.report import call_json
from treeferee.vision.baobab.judges import Judges, Question

pytestmark = pytest.mark.slow


def film():
    return SimulatedBaobab(Take.shipped("demo"), 500, pace_s=2, width_px=1152)


def moves(calls):
    return [call["text"] for call in calls if call["type"] in ("placed", "penalty")]


def test_a_game_with_a_fall_is_called_alike_live_and_from_what_was_kept():
    game, live = film(), []
    acts, (referee, presenter) = acts_of(game), simulated.refereeing(game)

    def frames():
        for frame in game.frames():
            live.extend(call_json(frame.time_s, call) for call in referee.feed(frame))
            yield frame

    kept = watched(frames(), simulated.settings_of(game), simulated.taught_deck(game))
    examiner = Examiner(acts, {})
    again, led = (list(kept.refereed(judges)) for judges in (Judges(), examiner))
    live += [call_json(game.studio.time_s, call) for call in referee.finish()]
    assert moves(live) == moves(again)
    totals = totals_of(game.truth, game.scores, [*live, {"type": "result"} | presenter.result()])
    assert (totals["placed_right"], totals["unjust"]) == (totals["placed"], 0)
    assert totals["charged"] > 0

    # With the truth in place of the judges, all that is left is the account.
    totals = totals_of(game.truth, game.scores, led)
    assert (totals["placed_right"], totals["charged"]) == (totals["placed"], totals["owed"])
    assert (totals["unjust"], totals["in_range"], totals["named"]) == (0, 1, 1)
    assert any(is_so for _, is_so in examiner.examples[Question.OWED])


@pytest.fixture
def table():
    return Table(dealt=3)


def lay_out(table, labels, first=0):
    for place, label in enumerate(labels, first):
        card = table.card(label, -6.4 + 1.2 * (place % 3), -2.6 + 1.2 * (place // 3), on_table=True)
        table.by_hand(card, seat=1)
    table.wait(3)


def test_cards_that_are_laid_out_after_the_game_settle_the_winner(table):
    table.by_hand(table.card("foliage", 0, 0), seat=1)
    table.referee.tell(Fell(Reach(("Ben",)), 0, perhaps=4))
    table.referee.tell(Stop())
    assert (table.state.ranges, table.state.winners) == ({"Ana": (3, 3), "Ben": (2, 6)}, None)
    lay_out(table, ["bat", "flower"])
    assert table.state.winners is None  # his draw pile still lies there
    (pile,) = (thing for thing in table.studio.things[2:4] if thing.centre[1] < 0)
    table.by_hand(removed=[pile], seat=1, at=pile.centre)
    lay_out(table, ["back", "snake", "back"], first=2)
    assert (table.state.scores, table.state.winners) == ({"Ana": 3, "Ben": 5}, ["Ana"])


def test_a_card_that_slid_is_found_again_and_one_that_fell_is_counted(table):
    table.by_hand(table.card("foliage", -0.3, 0))
    table.by_hand(leopard := table.card("leopard", 0.3, -0.4), seat=1)
    table.by_hand(bat := table.card("bat", 0.4, 0.5))
    slid, fallen = table.card("leopard", 0.1, -0.6, 0.2), table.card("back", 2, 1, on_table=True)
    assert table.by_hand(slid, fallen, removed=[leopard, bat]) == [("fell", 1)]
    tree = table.referee.tracker.tree
    assert [tree.label_of(one) for one in tree.cards] == ["foliage", "leopard"]


def test_a_thing_that_is_no_card_is_not_placed(table):
    table.by_hand(table.card("bat", 0, 0))
    coin = Item(np.full((20, 20, 4), 255, np.uint8), table.tin + (0.1, 0.1), 0, 0.7)
    assert set(table.by_hand(coin)) <= {"question"}
    assert table.state.on_tree == 1


def test_a_heap_is_counted_when_it_is_spread():
    table = Table()
    labels = ["foliage", "leopard", "bat", "toucan", "foliage", "bat", "leopard"]
    crown = [table.card(one, 0.35 * np.cos(n), 0.35 * np.sin(n)) for n, one in enumerate(labels)]
    for card in crown:
        table.by_hand(card)

    def lying(places):
        return [table.card(*one, on_table=True) for one in zip(labels[1:], *places, strict=True)]

    heap = lying((1.8 + 0.12 * np.arange(6), 0.1 * np.arange(6)))
    table.by_hand(*heap, removed=crown[1:], at=table.tin)
    assert 0 < table.state.piles.penalties["Ana"] < 6
    angles = 0.5 * np.arange(-3, 3)
    table.by_hand(*lying((2.4 * np.cos(angles), 2.4 * np.sin(angles))), removed=heap)
    assert table.state.piles.penalties == {"Ana": 6, "Ben": 0}
