"""Corrections to a game of Baobab, made as the page makes them."""

from dataclasses import replace

import pytest
from evening import POSE, Evening, a_sting, fell, placed

from treeferee.errors import InputError
from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Fell, Landing, Played, Reach
from treeferee.game.calls import Topic
from treeferee.game.settings import HouseRule


def count(player, **piles):
    return {"do": "recount", "counts": [{"player": player, **piles}]}


def test_every_kind_of_correction_is_recomputed_and_outlives_a_restart(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), placed("Ana", "monkey", 1), placed("Ben", "chameleon", 2))
    assert night.penalties == [1, 0]
    night.edit(do="card", position=1, verdict="legal")  # now the chameleon copies the monkey
    assert night.penalties == [0, 1]
    night.edit(do="card", position=1, card="toucan")
    assert night.penalties == [0, 0]
    night.edit(do="card", position=0, verdict="technique", pays="Ben")
    assert night.penalties == [0, 1]
    night.edit(do="card", before=2, player="Ana", card="leopard", verdict="legal")
    night.edit(do="fall", before=2, player="Ana", count=1)
    assert night.penalties == [1, 1]
    night.edit(do="strike", position=0)
    night.edit(**count("Ben", draw=0))
    view = night.view
    assert (view["phase"], view["result"], len(view["corrections"])) == ("checking", None, 9)
    assert night.restarted().view == view
    night.edit(do="agree")
    assert night.heard()[-1] == "Ben wins with 0 cards left."
    assert night.told[-1].endswith("Ben wins with 0 cards left.")


def test_a_recount_does_not_freeze_the_pile_that_was_not_counted(data):
    night = Evening(data)
    night.see(*a_sting())
    night.edit(**count("Ana", draw=0))
    night.edit(**count("Ben", draw=1))
    night.edit(do="card", position=3, verdict="legal")
    night.edit(do="agree")
    assert night.view["result"]["text"] == "Ana wins with 0 cards left."


def test_play_goes_on_while_a_penalty_pile_is_counted(data):
    night = Evening(data)
    night.see(placed("Ben", "bat", 0), placed("Ben", "bat", 1))
    night.edit(do="recount", counts=[{"player": "Ana"}, {"player": "Ben", "penalties": 1}])
    assert night.view["players"][1]["details"] == ["52 to draw", "1 penalty card"]
    assert night.view["corrections"] == ["0:02 Ben has 1 penalty card."]


def test_a_fall_and_its_card_are_struck_and_restored_apart(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), placed("Ben", "foliage", 1), fell("Ben", 1))
    night.edit(do="strike", position=2)
    assert (night.figures, night.view["rows"][2]["struck"]) == ([53, 53], True)
    assert night.view["rows"][2]["calls"][0]["text"].startswith("One card fell.")
    night.edit(do="strike", position=2, struck=False)
    night.edit(do="strike", position=1)
    assert (night.figures, night.penalties) == ([53, 55], [0, 1])
    night.edit(do="strike", position=1, struck=False)
    night.edit(do="card", position=1, player="Ana")  # and the fall goes with it
    assert night.penalties == [1, 0]


def test_an_added_card_never_gives_a_later_one_to_another_player(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), *(placed("Ben", "bat", key) for key in (1, 2, 3)))
    night.see(*(placed(name, "bat", key) for key, name in enumerate(["Ana", "Ben"] * 2, 4)))
    ana, ben = night.figures
    night.edit(do="card", before=1, player="Ben", card="leopard", verdict="legal")
    assert night.figures == [ana, ben - 1]
    assert night.view["question"]["text"] == "Did Ben play that card? It was not their turn."
    assert [row["t"] for row in night.view["rows"][:3]] == [1, 2, 2]  # not when it was typed


def test_a_struck_card_never_gives_a_later_one_to_another_player(data):
    night = Evening(data)
    night.see(
        *(placed(name, "bat", key) for key, name in enumerate(["Ana", "Ana", "Ben", "Ana", "Ana"]))
    )
    assert night.tap(edit={"do": "strike", "position": 2}) is None
    assert night.figures == [50, 54]


def test_a_card_renamed_to_bees_stings_the_animals_on_it_and_shows_that_first(data):
    night = Evening(data)
    night.see(
        placed("Ben", "leopard", 0),
        placed("Ana", "monkey", 1, ground=0.0, on=[0]),
        placed("Ben", "bat", 2, on=[0]),
    )
    rename = {"do": "card", "position": 0, "card": "bees"}
    changes = night.tap(edit=rename)["changes"]
    assert [(one["when"], one["was"]) for one in changes] == [
        ("0:02", "Ana placed the monkey."),
        ("0:03", "Ben placed the bat."),
    ]
    assert (night.penalties, night.view["undo"]) == ([0, 0], None)
    night.edit(**rename)
    assert night.penalties == [1, 1]
    night.see(placed("Ana", "foliage", 3, on=[0]), placed("Ana", "foliage", 4, on=[0]))
    night.see(placed("Ben", "toucan", 5, on=[0]))  # the bees may be covered by now
    assert (night.penalties, night.view["question"]["about"]["topic"]) == ([1, 1], "bee")


def test_a_correction_that_changes_only_its_own_call_is_made_at_once(data):
    night = Evening(data)
    night.see(*a_sting(), placed("Ana", "flower", 3))
    assert night.tap(edit={"do": "card", "position": 3, "verdict": "legal"}) is None
    assert night.penalties == [1, 0]


def test_the_preview_says_when_a_later_count_overrides_a_change(data):
    night = Evening(data)
    night.see(*a_sting(), placed("Ben", "monkey", 3))
    night.edit(**count("Ben", penalties=1))
    for change, tiles in (
        ({"position": 4, "verdict": "legal"}, [1, 1]),
        ({"position": 3, "pays": "Ben"}, [0, 1]),
    ):
        note = night.tap(edit={"do": "card", **change})["note"]
        assert "Ben's penalty pile was counted after this. The count overrides" in note
        assert "holds 1 card." in note
        night.edit(do="card", **change)
        assert night.penalties == tiles
        assert "penalty card" not in night.told[-1]  # a size that the tile would contradict
        remarks = [row["remark"] for row in night.view["rows"] if row["remark"]]
        assert remarks == ["The pile was counted later, and that count stands."] * (
            "pays" in change
        )
        night.undo()
    assert night.tap(edit={"do": "card", "position": 3, "verdict": "legal"}) is None


@pytest.mark.parametrize(
    ("dealt", "edit", "words"),
    [
        (None, count("Ana", draw=54, penalties=65), "172 cards, but this game has only 108."),
        (15, {"do": "fall", "player": "Ben", "count": 99}, "126 cards, but this game has only 30."),
        (15, {"do": "fall", "position": 2, "count": 9}, "37 cards, but this game has only 30."),
        (15, count("Ana", draw=16), "Ana has 16 cards to draw, but was dealt only 15."),
    ],
)
def test_a_count_that_cannot_be_true_is_questioned_and_again_at_the_end(data, dealt, edit, words):
    night = Evening(data, dealt=dealt)
    night.see(placed("Ana", "bat", 0), placed("Ben", "bat", 1), fell("Ben", 1))
    night.see(placed("Ana", "bat", 2))
    night.edit(do="strike", position=2 if "position" not in edit else 3)
    before = night.figures
    assert night.tap(edit=edit)["note"].endswith(words)
    assert night.figures == before
    night.edit(**edit)
    assert night.tap(edit={"do": "end"}) is None
    assert night.view["impossible"][0].endswith(words)
    assert night.tap(edit={"do": "agree"})["note"].endswith(words)
    assert night.view["result"] is None


def test_the_correction_of_a_fall_names_who_pays(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), fell("Ana", 1))
    night.edit(do="fall", position=1, player="Ben")
    assert night.view["corrections"] == ["0:02 One card fell. Penalty for Ben."]


def test_counts_that_can_be_true_are_not_questioned(data):
    night = Evening(data, dealt=15, rules=(HouseRule.LONG_GAME,))
    counts = [{"player": "Ana", "draw": 30}, {"player": "Ben", "draw": 0}]
    assert night.tap(edit={"do": "recount", "counts": counts}) is None
    assert night.tap(edit={"do": "agree"}) is None
    assert night.view["result"]["winners"] == ["Ben"]


def test_the_list_of_corrections_has_those_that_stand_with_the_times_of_their_calls(
    data, treeferee
):
    night = Evening(data)
    night.see(*a_sting(), placed("Ben", "bat", 3))
    night.edit(do="card", position=3, verdict="legal")
    night.edit(do="strike", position=0)
    for step in ("undo", "undo", "redo"):
        night.undo(step)
    assert night.view["corrections"] == ["0:04 Ana placed the monkey."]
    exported = treeferee("history", "export", 1).json
    assert exported["corrections"] == ["Correction: Ana placed the monkey."]


@pytest.mark.parametrize(("earlier", "foul"), [("AAA", "fourth-card"), ("AC", "out-of-turn")])
def test_confirming_a_card_out_of_turn_makes_a_foul(data, earlier, foul):
    night = Evening(data, players=("Ana", "Cleo", "Ben"))
    names = [{"A": "Ana", "C": "Cleo"}[letter] for letter in earlier]
    night.see(*(placed(name, "bat", key) for key, name in enumerate(names)))
    night.see(replace(placed("Ana", "bat", 9), reach=Reach(("Ana",), is_plain=True)))
    assert (night.fouls, night.view["question"]["answers"][0]["note"]) == ([], "a foul")
    night.answer("Ana")
    assert (night.fouls, night.view["question"]) == ([foul], None)


def test_a_move_that_does_not_count_says_whose_it_was_and_why(data):
    night = Evening(data, dealt=1)
    night.see(placed("Ana", "bat", 0), placed("Ben", "toucan", 1), Fell(Reach(), 2))
    assert [row["remark"] for row in night.view["rows"]] == [
        "",
        "Ben played the toucan after the game had ended, so it does not count.",
        "2 cards left the tree after the game had ended, so there is no penalty.",
    ]


def test_a_replay_keeps_its_own_caption_and_an_added_penalty_has_none(data):
    night = Evening(data)
    leopard = Played(Reach(("Ana",)), CardType.LEOPARD, Landing(2, None, ((0, 0.14), (1, 0.53))))
    night.see(placed("Ben", "bees", 0), placed("Ben", "bees", 1), seen.BeesSeen(frozenset({0, 1})))
    night.see(leopard)
    night.pictures.save(1, 3, "replay", b"a replay")
    night.see(fell("Ben", 1, with_card=False, gone=frozenset({1})))
    night.edit(do="card", position=1, card="bat")
    night.edit(do="card", after=3, player="Ana", card="bat", verdict="missed")
    for table in (night, night.restarted()):
        called, added, fall = table.view["rows"][2:]
        assert "53%" in called["replay"]["measured"]
        assert (added["replay"], added["pictures"], fall["replay"]) == (None, None, None)


def test_no_more_than_the_whole_of_a_card_lies_on_the_bees(data):
    night, landing = Evening(data), Landing(1, None, ((0, 1.11),), is_shaky=True)
    night.see(placed("Ben", "bees", 0), seen.BeesSeen(frozenset({0})))
    night.pictures.save(1, 2, "replay", b"a replay")
    night.see(Played(Reach(("Ana",)), CardType.BAT, landing))
    assert "100% of it" in night.view["question"]["text"]
    assert "100% of it" in night.view["rows"][-1]["replay"]["measured"]


def test_bees_added_by_hand_are_active(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0))
    night.edit(do="card", player="Ben", card="bees", verdict="legal")
    assert "Bees are showing." in night.view["notes"]
    night.see(placed("Ana", "toucan", 1))  # the camera does not know where they are, so it asks
    assert night.penalties == [0, 0]
    night.answer("Yes")
    assert night.penalties == [1, 0]


def test_an_added_card_is_the_one_that_the_camera_came_upon(data):
    night = Evening(data)
    found = seen.TreeSeen(POSE, found=(seen.Found(1, CardType.BEES, POSE),))
    night.see(placed("Ana", "bat", 0), found, seen.Unexplained(), placed("Ana", "bat", 2, on=[1]))
    night.edit(do="card", before=2, player="Ben", card="bees", verdict="legal")
    assert (night.penalties, night.match.ledger.state.on_tree) == ([1, 0], 2)


def test_a_fall_that_the_players_count_is_not_capped(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), placed("Ben", "bat", 1), fell("Ben", 4, on_table=4))
    assert night.penalties == [0, 2]
    night.answer("4")
    assert (night.penalties, night.view["question"]) == ([0, 4], None)


NEAR_EVERY_LIMIT = Landing(3, 0.2, ((2, 0.02),), under=1, covered=0.05, pose=POSE)
DOUBTFUL = {
    Topic.CARD: placed("Ben", "bat", 3, rival=CardType.TOUCAN),
    Topic.PLAYER: replace(placed("Ben", "bat", 3), reach=Reach()),
    Topic.BLAME: Fell(Reach(), 1),
    Topic.FALLEN: fell("Ana", 2, on_table=1),
    Topic.HAPPENED: Played(Reach(("Ben",)), CardType.BAT, Astray.MISSED, is_lost=True),
    Topic.TECHNIQUE: Played(Reach(("Ben",)), CardType.BAT, Landing(3, was_laid=True)),
    **dict.fromkeys(
        (Topic.BEE, Topic.OVERHANG, Topic.SNAKE),
        Played(Reach(("Ben",)), CardType.SNAKE, NEAR_EVERY_LIMIT),
    ),
}


@pytest.mark.parametrize("topic", DOUBTFUL)
def test_each_answer_to_a_question_can_be_taken_and_undone(data, topic):
    night = Evening(data, rules=(HouseRule.WATCH_TECHNIQUE,))
    night.see(*(placed("Ana", card, key) for key, card in enumerate(("bat", "bat", "bees"))))
    night.see(seen.BeesSeen(frozenset({2})), DOUBTFUL[topic])
    rows = night.view["rows"]
    (question,) = (one for one in rows[-1]["questions"] if one["about"]["topic"] == topic)
    answers = [one for one in question["answers"] if not one["form"]]
    assert [one["edit"] for one in answers].count(None) == 1
    for one in answers:
        night.answer(one["label"], question)
        now = night.view["rows"]
        assert question not in now[-1]["questions"]
        is_same = (now[-1]["calls"], now[-1]["struck"]) == (rows[-1]["calls"], False)
        assert is_same == (one["edit"] is None), one
        night.undo()
        assert night.view["rows"] == rows


def test_yes_to_a_card_laid_by_hand_is_a_penalty(data):
    night = Evening(data, rules=(HouseRule.WATCH_TECHNIQUE,))
    night.see(DOUBTFUL[Topic.TECHNIQUE])
    night.answer("Yes")
    assert night.penalties == [0, 1]


@pytest.mark.parametrize(
    "edit",
    [
        {"do": "dance"},
        {"do": "card", "position": 7},
        {"do": "card", "position": 0, "player": "Zed"},
        {"do": "card", "position": 0, "pays": "Zed"},
        {"do": "card", "player": "Ana", "verdict": "legal"},
        {"do": "fall", "position": 0, "count": 1},
        {"do": "fall", "player": "Ana", "count": -1},
        {"do": "fall", "player": "Ana", "count": "2"},
        {"do": "fall", "before": 9, "player": "Ana", "count": 1},
        {"do": "strike", "position": -1},
        {"do": "agree"},
        count("Ana", draw=10**6),
        {"do": "recount", "counts": [{"player": "Ana", "draw": 3}, {"player": "Zed", "draw": 3}]},
    ],
)
def test_a_bad_correction_changes_nothing(data, edit):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0))
    before = night.view
    with pytest.raises(InputError):
        night.edit(**edit)
    assert (night.view, len(night.journal.lines(night.match.game))) == (before, 1)


def test_ending_the_game_and_naming_the_winner_can_be_taken_back(data):
    night, phases = Evening(data), []
    night.see(placed("Ana", "bat", 0))
    night.edit(do="end")
    night.edit(do="agree")
    for step in ("undo", "undo", "redo", "redo"):
        night.undo(step)
        phases.append((night.view["phase"], night.journal.game(1).closed))
    assert phases == [("checking", False), ("playing", False), ("checking", False), ("over", True)]
    assert night.view["redo"] is None


def test_undo_from_a_phone_that_is_behind_is_refused(data):
    night = Evening(data)
    night.edit(**count("Ana", draw=9))
    stale = night.view
    night.edit(**count("Ben", draw=8))
    with pytest.raises(InputError, match="another change"):
        night.undo("undo", stale)
    assert night.figures == [9, 8]


def test_striking_the_end_after_the_result_lets_the_game_go_on_and_end_again(data):
    night = Evening(data)
    night.edit(**count("Ana", draw=0))
    night.edit(do="agree")
    assert night.tap(edit={"do": "strike", "position": 0})["changes"][-1]["when"] == "Result"
    night.edit(do="strike", position=0)
    assert (night.view["phase"], night.match.watching) == ("playing", True)
    night.see(placed("Ben", "bat", 0))
    night.edit(do="end")
    assert night.view["phase"] == "checking"
    night.edit(do="agree")
    assert night.view["result"]["winners"] == ["Ben"]


def test_a_card_that_was_missed_can_be_added_once_the_game_has_ended(data):
    night = Evening(data, dealt=1)
    night.see(placed("Ana", "bat", 0))
    night.edit(do="card", player="Ben", card="bat", verdict="legal")
    assert night.figures == [0, 0]


def test_the_scores_say_what_they_count_and_the_long_game_has_no_penalty_pile(data):
    night = Evening(data, rules=(HouseRule.LONG_GAME,))
    night.see(placed("Ana", "monkey", 0))
    ana = night.view["players"][0]
    assert (ana["figure"], ana["unit"], ana["details"]) == (54, "cards left", [])
    assert (ana["penalties"], night.view["aim"]) == (None, "Fewest cards left wins.")
    assert night.match.presenter.standings()[0] == "Ana: 54 to draw"


def test_a_close_game_has_no_winner_until_the_player_in_doubt_has_counted(data):
    night = Evening(data, dealt=2)
    night.see(placed("Ana", "bat", 0), placed("Ben", "bat", 1))
    night.see(Fell(Reach(("Ana",)), 0, perhaps=2), placed("Ana", "bat", 2))
    ana, ben = night.view["players"]
    assert (ana["about"], ana["details"][-1], ben["about"]) == ("about", "0 to 2 in all", "")
    assert (ana["must_count"], ben["must_count"]) == (True, False)
    request = "It is too close to name a winner. Please count the cards of Ana."
    assert night.view["to_count"] == request
    assert "Ana: pick up both your piles" in " ".join(night.heard())
    with pytest.raises(InputError, match="too close"):
        night.edit(do="agree")
    night.edit(**count("Ana", draw=0, penalties=0))
    night.edit(do="agree")
    assert night.restarted().view["result"]["text"] == "Ana wins with 0 cards left."


def test_confirming_the_count_of_a_heap_closes_its_range(data):
    night = Evening(data)
    night.see(*(placed(("Ana", "Ben")[key % 2], "bat", key) for key in range(9)))
    night.see(Fell(Reach(("Ana",)), 4, perhaps=3))
    assert night.view["players"][0]["about"] == "about"
    night.answer("4")
    assert (night.penalties, night.view["players"][0]["about"]) == ([4, 0], "")


def test_the_counts_on_offer_follow_the_camera_as_a_heap_is_spread(data):
    night, ana = Evening(data), Reach(("Ana",))
    night.see(*(placed(("Ana", "Ben")[key % 2], "bat", key) for key in range(14)))
    night.see(Fell(ana, 4, perhaps=3), Fell(ana, 6, is_more=True, perhaps=1), Fell(ana, 1))
    night.answer("11")
    assert night.penalties == [12, 0]


def test_a_fall_that_is_nobody_s_yet_is_charged_once_the_players_say_whose(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), placed("Ben", "bat", 1))
    night.see(Fell(Reach(("Ana", "Ben"), is_unsure=True), 2))
    assert night.penalties == [0, 0]
    night.answer("Ben")
    assert (night.penalties, [one["about"] for one in night.view["players"]]) == ([0, 2], ["", ""])
