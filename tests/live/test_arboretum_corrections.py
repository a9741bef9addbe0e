"""Corrections to a game of Arboretum, made as the page makes them."""

from dataclasses import replace

import pytest
from evening import Evening, hands, two_rows

from treeferee.errors import InputError
from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import Card
from treeferee.live.announcer import Mode

TRUE_SCORES = [10, 10]  # five of a species in a row count double


def planting(move, **where):
    fields = {"player": move.player, "card": str(move.card), "cell": move.cell}
    return {"do": "card", "kind": "planted", **fields, **where}


def grid_of(night, player=0):
    return {tuple(one["cell"]): one["card"] for one in night.view["players"][player]["grid"]}


@pytest.fixture
def night(tmp_path):
    return Evening(tmp_path, "arboretum")


@pytest.fixture
def finished(night):
    night.see(*two_rows(), *hands())
    assert (night.figures, night.view["question"]) == (TRUE_SCORES, None)
    return night


def test_moves_are_corrected_and_hands_stay_secret_until_the_reveal(night):
    oak = [Card("oak", value) for value in range(9)]
    night.see(
        seen.Planted("Ana", 0, oak[1], (0, 0)),
        seen.Discarded("Ana", 1, oak[5]),
        seen.Planted("Ben", 2, oak[6], (0, 0)),
        seen.Planted("Ana", 3, oak[3], None),
    )
    assert [player["hand"] for player in night.view["players"]] == [None, None]
    with pytest.raises(InputError, match="beside another"):
        night.edit(do="card", position=3, cell=(0, 2))
    night.edit(do="card", position=3, cell=(0, 1))
    assert "Ben has not discarded" in night.told[-1]
    night.edit(do="card", before=3, player="Ben", kind="discarded", card="maple 2")
    night.edit(do="card", position=3, card="oak:8")
    night.see(seen.Renamed(3, oak[2]))  # a later reading does not overrule the players
    night.edit(do="hand", player="Ana", cards=["oak:7"])
    night.edit(do="hand", player="Ben", cards=["oak:4"])
    assert (night.fouls, night.view["result"]["scores"]) == ([], {"Ana": 5, "Ben": 0})
    assert night.restarted().view == night.view


def test_a_missed_planting_is_a_question_and_adding_it_gives_the_true_score(night):
    moves = two_rows()
    missed = moves.pop(16)
    night.see(*moves)
    question = night.view["question"]
    assert (night.fouls, question["text"][:21]) == ([], "Did Ana plant a card?")
    night.edit(**planting(missed, before=question["answers"][1]["form"]["before"]))
    night.see(*hands())
    assert (night.figures, night.fouls, night.view["question"]) == (TRUE_SCORES, [], None)


def test_adding_a_missed_turn_a_card_at_a_time_lifts_a_foul_and_makes_none(night):
    moves = two_rows()
    night.see(*moves[:12], *moves[14:16])
    assert night.fouls == ["out-of-turn"]
    for missed in moves[12:14]:
        question = night.view["question"]
        form = {k: v for k, v in question["answers"][1]["form"].items() if k != "open"}
        edit = {"do": "card", "card": str(missed.card), "cell": (0, 3), **form}
        night.tap(edit=edit, answer=question["about"], sure=True)
        assert not any("Withdrawn: Ben planted" in line for line in night.told)
        assert night.fouls == []
    assert (night.view["question"], night.view["players"][0]["pile"][0]) == (None, "cassia:5")


def test_striking_a_foul_leaves_its_card_in_the_score(night):
    moves = two_rows()
    del moves[16:18]
    night.see(*moves[:-1], *hands())
    assert (night.fouls, night.figures) == (["out-of-turn"], [8, 10])
    night.edit(do="excuse", position=16)
    assert (night.fouls, night.figures) == ([], [8, 10])
    night.edit(do="excuse", position=16, excused=False)
    assert night.fouls == ["out-of-turn"]


def test_a_card_that_was_played_early_is_changed_from_its_own_row(night):
    moves = two_rows(2)
    night.see(*moves[:4], moves[6], *moves[4:6])
    rows = [row for row in night.view["rows"] if row["part"] == "fact"]
    assert [row["details"]["card"] for row in rows] == [row["calls"][0]["card"] for row in rows]
    assert len(rows) == 7


@pytest.mark.parametrize("is_seen", [False, True])
@pytest.mark.parametrize("late", range(1, 9))
def test_a_planting_that_comes_late_is_no_foul_and_all_are_scored(night, late, is_seen):
    moves = two_rows()
    missed = moves.pop(8)
    night.see(*moves[: 8 + late])
    if is_seen:
        night.see(missed)
    else:
        night.edit(**planting(missed))
    night.see(*moves[8 + late :], *hands())
    assert (night.fouls, night.figures) == ([], TRUE_SCORES)


def test_the_last_planting_counts_when_it_is_added_after_the_result(night):
    moves = two_rows()
    night.see(*moves[:18], moves[19], *hands())
    night.edit(**planting(moves[18]))
    assert (night.fouls, night.view["result"]["winners"]) == ([], ["Ana", "Ben"])


def test_striking_one_card_of_a_finished_game_changes_one_card(finished):
    before = grid_of(finished)
    (change,) = finished.tap(edit={"do": "strike", "position": 4})["changes"]
    assert (change["when"], change["text"]) == ("Result", "Ben wins with 10 points.")
    finished.edit(do="strike", position=4)
    assert before.keys() - grid_of(finished).keys() == {(0, 1)}
    assert (finished.fouls, finished.figures) == ([], [3, 10])
    assert finished.view["question"]["text"].startswith("Ana's arboretum is not in one piece.")


@pytest.mark.parametrize("struck", [(0,), (5,), (4, 5), (0, 1), (5, 6), (18, 19)])
def test_striking_cards_makes_no_foul(finished, struck):
    for position in struck:
        finished.edit(do="strike", position=position)
    planted = sum(len(player["grid"]) for player in finished.view["players"])
    assert (finished.fouls, planted) == ([], 10 - sum(at % 2 == 0 for at in struck))


@pytest.mark.parametrize("turn", [0, 1, 2])
def test_striking_a_planting_does_not_give_back_a_turn_that_is_over(night, turn):
    moves = two_rows()
    night.see(*moves[: 2 * turn + 2])
    night.edit(do="strike", position=2 * turn)
    assert night.match.ledger.state.snapshot().current == moves[2 * turn + 2].player
    night.see(replace(moves[2 * turn], key=99), *moves[2 * turn + 2 :])
    assert (night.fouls, [len(one["grid"]) for one in night.view["players"]]) == ([], [5, 5])


def test_an_early_card_may_be_put_beside_a_later_one(finished):
    before = grid_of(finished)
    before[1, 4] = before.pop((0, 0))
    finished.edit(do="card", position=0, cell=(1, 4))
    assert (grid_of(finished), finished.fouls) == (before, [])


def test_restoring_a_card_whose_place_was_taken_is_a_question(finished):
    finished.edit(do="strike", position=16)
    finished.edit(do="card", player="Ana", kind="planted", card="oak:7", cell=(0, 4))
    finished.edit(do="strike", position=16, struck=False)
    assert finished.view["question"]["text"].startswith("Where did Ana plant Oak 7?")
    assert finished.fouls == []


def test_a_card_in_both_hands_is_a_question_until_it_is_mended(finished):
    ana, ben = ([str(card) for card in shown.hand] for shown in hands())
    finished.edit(do="hand", player="Ben", cards=[*ben[1:], "oak:8"])
    question = finished.view["question"]
    assert question["text"].startswith("Oak 8 is in Ana's hand and in Ben's hand")
    assert [one["form"]["player"] for one in question["answers"][:2]] == ["Ana", "Ben"]
    finished.edit(do="hand", player="Ben", cards=ben)
    assert finished.view["question"] is None
    assert [sorted(one["hand"]) for one in finished.view["players"]] == [sorted(ana), sorted(ben)]


def test_renaming_a_planted_card_to_a_held_one_is_a_question(finished):
    finished.edit(do="card", position=16, card="oak:8")
    question = finished.view["question"]
    assert question["text"].startswith("Oak 8 is in Ana's hand and in Ana's arboretum")
    assert question["answers"][1]["form"] == {"open": "change", "position": 16}
    assert any(question["text"] in line for line in finished.told)


def test_the_last_look_at_the_table_does_not_overrule_later_corrections(night):
    moves = two_rows()
    own = [move for move in moves[::2] if move.player == "Ana"]
    lying = [(move.cell, move.key, move.card) for move in own]
    found = ((0, 5), 99, Card("oak", 7))
    survey = seen.Surveyed("Ana", (*lying, found), tuple((cell, key) for cell, key, _ in lying))
    night.see(*moves, survey, *hands())
    night.edit(do="strike", position=0)
    night.edit(do="card", position=4, cell=(1, 2))
    night.edit(**planting(replace(own[0], card=Card("oak", 1), cell=(0, 6)), before=2))
    assert grid_of(night) == {
        (1, 2): "oak:3",
        **{(0, place): f"oak:{2 + place}" for place in range(2, 6)},
        (0, 6): "oak:1",
    }


def test_a_card_that_lay_there_before_the_camera_came_can_be_changed(night):
    lying = tuple(((0, key), key, Card("oak", 6 + key)) for key in range(3))
    night.see(seen.Joined("Ana", lying, ()), *hands())
    assert night.view["question"]["answers"][1]["form"] == {"open": "lying", "key": 2}
    night.edit(do="lying", key=2, card="oak:5", cell=(0, -1))
    night.see(seen.Renamed(2, Card("oak", 1)))
    assert (night.figures, night.view["question"]) == ([3, 0], None)
    night.edit(do="lying", key=1, is_there=False)
    assert grid_of(night) == {(0, -1): "oak:5", (0, 0): "oak:6"}
    night.undo()
    assert night.restarted().figures == [3, 0]


def test_renaming_one_of_two_swapped_cards_leaves_them_swapped(night):
    moves = two_rows(2)
    night.see(*moves[:4], seen.Swapped("Ana"), *moves[4:])
    assert night.view["rows"][1]["details"]["kind"] == "planted"
    night.edit(do="card", position=1, card="oak:1")
    assert grid_of(night) == {(0, 0): "oak:1", (0, 1): "oak:3"}
    assert (night.view["players"][0]["pile"], night.fouls) == (["cassia:3", "oak:2"], [])


def test_a_guessed_end_shows_no_picture_and_can_be_taken_back(night):
    moves = two_rows()
    night.see(*moves[:2], seen.DrawPile(left=False), *moves[2:4])
    assert (night.view["phase"], night.match.presenter.hides_the_table) == ("revealing", True)
    assert [player["hand"] for player in night.view["players"]] == [None, None]
    night.edit(do="play-on")
    night.see(*moves[4:])
    assert (night.view["phase"], night.figures, night.fouls) == ("playing", [5, 5], [])


def test_laying_down_the_hands_can_be_taken_back(night):
    night.see(*two_rows(1))
    before = night.view
    night.edit(do="end")
    assert (night.view["phase"], night.match.presenter.hides_the_table) == ("revealing", False)
    night.undo()
    assert (night.view["turn"], night.view["rows"]) == (before["turn"], before["rows"])
    assert night.match.presenter.hides_the_table


def test_a_hand_that_is_tapped_in_is_no_correction_and_a_changed_one_names_its_cards(night):
    night.see(*two_rows())
    ana, ben = ([str(card) for card in shown.hand] for shown in hands())
    night.edit(do="end")
    night.edit(do="hand", player="Ana", cards=ana)
    assert night.heard()[-1] == night.view["undo"]["text"] == "Ana's hand is tapped in."
    night.edit(do="hand", player="Ben", cards=ben)
    assert (night.view["corrections"], night.figures) == ([], TRUE_SCORES)
    night.edit(do="hand", player="Ben", cards=[*ben[:-1], "maple:7"])
    assert night.view["corrections"] == [
        "0:20 Ben's hand has changed. It is scored with Maple 7 and without Maple 8."
    ]


def test_the_buttons_for_a_card_that_is_planted_twice_say_where_each_lies(finished):
    finished.edit(do="card", position=16, card="oak:2")
    assert [one["label"] for one in finished.view["question"]["answers"]] == [
        "Ana's planted card, left of Oak 3",
        "Ana's planted card, right of Oak 5",
        "Leave it",
    ]


@pytest.mark.parametrize("mode", [Mode.TABLE, Mode.EVERYTHING])
def test_a_struck_planting_that_is_called_again_says_why(night, mode):
    moves, night.announcer.mode = two_rows(), mode
    night.see(*moves[:7])
    night.edit(do="strike", position=4)
    night.heard()
    night.see(replace(moves[4], key=99))
    why = "Ana planted Oak 3. It was struck before, but it is on the table."
    assert night.view["rows"][-1]["calls"][0]["text"].startswith(why)
    assert (why in night.heard()[0], night.fouls) == (True, [])


def test_a_card_whose_foul_is_struck_says_why_it_is_not_called_yet(night):
    moves = two_rows(2)
    night.see(*moves[:4], moves[6])
    night.edit(do="excuse", position=4)
    assert night.view["rows"][-1]["remark"].startswith("Ben played Maple 3 early.")
    night.see(*moves[4:6])
    assert {row["remark"] for row in night.view["rows"] if row["part"] == "fact"} == {""}


def test_a_struck_card_s_key_is_not_given_to_another(night):
    night.see(*two_rows(1))
    night.edit(do="strike", position=3)
    assert max(night.match.ledger.state.snapshot().cards) == 3
