"""The record, from live games and from those that commands keep."""

import csv
import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
from evening import Evening, a_sting, hands, placed, two_rows

from treeferee.errors import InputError
from treeferee.games import looking_back
from treeferee.journal.store import Journal
from treeferee.record import plays
from treeferee.record.people import People

TABLE = "{}:\noak 1, oak 4, oak 8\nhand: oak 2\n\n{}:\nmaple 2, maple 3\nhand: maple 8\n"


@pytest.fixture
def keep(data, treeferee):
    def typed(*names):
        Path("t.txt").write_text(TABLE.format(*names), encoding="utf-8")
        assert "kept as game" in treeferee("score", "t.txt", "--keep").out

    return typed


def stats(treeferee):
    parts = map(json.loads, treeferee("history", "stats", "--json").out.splitlines())
    return {part["game"]: {one["name"]: one for one in part["players"]} for part in parts}


def test_wins_meetings_and_bests_come_from_every_kind_of_game(data, treeferee, keep):
    Evening(data, "arboretum").see(*two_rows(), *hands())
    keep("Ana", "Ben")
    keep("ben", "Player 2")
    night = Evening(data)
    night.see(*a_sting(), placed("Ben", "monkey", 3, ground=0.0))
    assert "baobab" not in stats(treeferee)
    night.edit(do="end")
    night.edit(do="agree")
    record = stats(treeferee)
    assert list(record["arboretum"]) == ["Ana", "Ben"]
    ana = record["arboretum"]["Ana"]
    assert (ana["games"], ana["wins"], ana["best"]) == (2, 2, {"score": 10, "game": 1})
    assert ana["against"] == {"Ben": {"ahead": 1, "behind": 0, "level": 1}}
    assert ana["best_path"]["cards"] == [f"oak:{value}" for value in range(2, 7)]
    assert record["baobab"]["Ben"]["best"]["score"] == 52
    assert record["baobab"]["Ana"]["cards"]["monkey"] == {"placed": 0, "played": 1}
    night.edit(do="card", position=3, verdict="legal")
    assert stats(treeferee)["baobab"]["Ana"]["cards"]["monkey"] == {"placed": 1, "played": 1}
    assert "against Ben: 1 ahead, 0 behind, 1 level" in treeferee("history", "stats").out


def test_players_are_renamed_merged_and_separated_and_games_stay_as_they_were(treeferee, keep):
    keep("Anna", "Ben")
    keep("Ana", "=Ben")
    before = treeferee("history", "export").out
    treeferee("history", "rename", "anna", "Ana")
    treeferee("history", "rename", "Ana", "Zo\u00eb")
    assert stats(treeferee)["arboretum"]["Zo\u00eb"]["wins"] == 2
    rows = list(csv.reader(treeferee("history", "export", "--by-player").out.splitlines()))
    assert [row[3:] for row in rows[3:]] == [["Zo\u00eb", "1", "6", "1"], ["'=Ben", "2", "2", "0"]]
    assert treeferee("history", "rename", "Ben", "Zo\u00eb").refused("each other in game 1")
    assert treeferee("history", "rename", "Bob", "Ben").refused("no player 'Bob'")
    treeferee("history", "separate", "Zo\u00eb")
    assert sorted(stats(treeferee)["arboretum"]) == ["=Ben", "Ana", "Anna", "Ben"]
    assert treeferee("history", "export").out == before


def test_bg_stats_gets_the_same_player_after_a_renaming(data, treeferee, keep):
    def play():
        with Journal(data) as journal:
            link = plays.bg_stats_link(journal.game(1), People(journal), 1500)
        assert link.startswith("bgstats://")
        return json.loads(unquote(link.partition("?data=")[2]))

    keep("Ana & Co", "Ben")
    first = play()
    assert (first["durationMin"], first["game"]["highestWins"]) == (25, True)
    assert [(one["name"], one["score"], one["winner"]) for one in first["players"]] == [
        ("Ana & Co", 6, True),
        ("Ben", 2, False),
    ]
    treeferee("history", "rename", "Ben", "Benno")
    assert play()["players"][1] == first["players"][1] | {"name": "Benno"}


def test_bg_stats_gets_every_optional_field_and_the_end_in_utc(data):
    night = Evening(data, players=("Ana", "Ben", "Cleo"))
    night.see(placed("Ana", "foliage", 0))
    night.edit(do="end")
    night.edit(do="agree")
    game = replace(night.journal.game(1), started="2026-01-01T00:30:00+02:00")
    link = plays.bg_stats_link(game, People(night.journal), 600)
    play = json.loads(unquote(link.partition("?data=")[2]))
    assert play["playDate"] == "2025-12-31 22:40:00"
    assert {"location", "board", "comments"} < play.keys()
    assert (type(play["game"]["bggId"]), play["game"]["noPoints"]) == (int, False)
    assert [(one["rank"], one["winner"], one["role"]) for one in play["players"]] == [
        (1, True, ""),
        (2, False, ""),
        (2, False, ""),
    ]


def games_played(treeferee):
    return {name: one["games"] for name, one in stats(treeferee)["arboretum"].items()}


def test_a_name_that_was_given_up_is_free_for_a_newcomer(data, treeferee, keep):
    keep("Cleo", "Ben")
    treeferee("history", "rename", "Cleo", "Cleo B")
    keep("Cleo", "Ben")
    keep("Cleo B", "Cleo")
    assert games_played(treeferee) == {"Cleo B": 2, "Cleo": 2, "Ben": 2}
    assert set(stats(treeferee)["arboretum"]["Cleo B"]["against"]) == {"Ben", "Cleo"}
    with Journal(data) as journal:
        people = People(journal)
        assert people.names_today(journal.game(1)) == ("Cleo B", "Ben")
        assert len({one.key for one in people.in_game(journal.game(3)).values()}) == 2
    treeferee("history", "rename", "Cleo", "Cleo C")
    assert games_played(treeferee) == {"Cleo B": 2, "Cleo C": 2, "Ben": 2}
    treeferee("history", "separate", "Cleo B")
    assert games_played(treeferee) == {"Cleo": 1, "Cleo B": 1, "Cleo C": 2, "Ben": 2}


def test_two_players_can_swap_their_names(treeferee, keep):
    keep("Ana", "Ben")
    for old, new in (("Ana", "X"), ("Ben", "Ana"), ("X", "Ben")):
        assert treeferee("history", "rename", old, new).status == 0
    assert stats(treeferee)["arboretum"]["Ben"]["against"]["Ana"]["ahead"] == 1


def test_nobody_is_renamed_to_a_stand_in_but_a_stand_in_can_be_named(treeferee, keep):
    keep("Cleo", "Player 2")
    assert treeferee("history", "rename", "Cleo", "player 1").refused("with no name")
    treeferee("history", "rename", "Player 2", "Dev")
    keep("Cleo", "Player 2")
    assert games_played(treeferee) == {"Cleo": 2, "Dev": 1}


def test_undated_renamings_hold_until_the_two_names_meet(data, treeferee, keep):
    for names in (("Cleo", "Ben"), ("Cleo", "Dev"), ("Cleo", "Cleo B"), ("Cleo", "Ben")):
        keep(*names)
    told = {"cleo": "Cleo B", "cleo b": "Cleo B"}
    undated = {old: ["cleo", new] for old, new in told.items()}
    with Journal(data) as journal:
        journal.prefer(
            "people", undated | {old: ["dev", "Player 1"] for old in ("dev", "player 1")}
        )
    assert games_played(treeferee) == {"Cleo B": 3, "Cleo": 2, "Ben": 2, "Dev": 1}
    treeferee("history", "rename", "Ben", "Benno")
    assert games_played(treeferee) == {"Cleo B": 3, "Cleo": 2, "Benno": 2, "Dev": 1}


def test_a_lone_arboretum_is_not_kept(data, treeferee):
    Path("t.txt").write_text("oak 1, oak 2")
    assert treeferee("score", "t.txt", "--keep").refused("whole game")


def test_there_is_no_review_during_play(data):
    night = Evening(data, "arboretum")
    night.see(*two_rows())
    with pytest.raises(InputError, match="once it has a result"):
        looking_back.review(night.journal, night.journal.game(1))


@pytest.mark.slow
def test_a_replayed_game_is_kept_with_its_calls(data, treeferee, fixtures):
    video = fixtures / "simulated-round" / "video.mp4"
    options = ("--game", "baobab", "--players", "Ana,Ben", "--deck", "round", "--dealt", 5)
    run = treeferee("replay", video, *options, "--keep", "--json", "--language", "fr")
    *calls, result = map(json.loads, run.out.splitlines())
    kept = treeferee("history", "export").json
    assert (kept["result"]["scores"], "partie 1" in run.err) == (result["scores"], True)
    assert [(call["t"], call["type"]) for call in calls] == [
        (call["t"], call["type"]) for call in kept["calls"][:-1]
    ]
    assert ("a posé" in calls[0]["text"], "placed" in kept["calls"][0]["text"]) == (True, True)
    assert sum(one["games"] for one in stats(treeferee)["baobab"].values()) == 2
