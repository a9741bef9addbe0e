"""The tracker in `vision/tree/`, on the shipped takes."""

import pytest

from treeferee.datasets.simulator.totals import totals_of
from treeferee.datasets.simulator.tree.film import SimulatedBaobab
from treeferee.datasets.simulator.tree.take import Take
from treeferee.fitting.baobab.answers import Examiner, acts_of
from treeferee.fitting.baobab.watched import watched
from treeferee.referee import simulated
from treeferee.referee.report import call_json
from treeferee.vision.tree.judges import Judges, Question
from treeferee.vision.tree.tracker import TreeTracker

pytestmark = pytest.mark.slow


def film():
    return SimulatedBaobab(Take.shipped("demo"), 500, pace_s=2, width_px=1152)


def moves(calls):
    return [call["text"] for call in calls if call["type"] in ("placed", "penalty")]


def test_a_game_with_a_fall_is_called_alike_live_and_from_what_was_kept(monkeypatch):
    monkeypatch.setenv("TREEFEREE_TREE_TRACKER", "1")
    game, live = film(), []
    acts, (referee, presenter) = acts_of(game), simulated.refereeing(game)

    def frames():
        for frame in game.frames():
            live.extend(call_json(frame.time_s, call) for call in referee.feed(frame))
            yield frame

    kept = watched(frames(), simulated.settings_of(game), simulated.taught_deck(game))
    assert isinstance(referee.tracker, TreeTracker)
    changes, examiner = kept.changes(), Examiner(acts, {})
    again, led = (list(kept.refereed(changes, judges)) for judges in (Judges(), examiner))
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
