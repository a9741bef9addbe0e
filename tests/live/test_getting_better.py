"""The owner's loop: a design that was not taught, a correction, and a test that shows the gain."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import yaml
from evening import Evening

from treeferee import decks
from treeferee.datasets.art import baobab
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.game.settings import GameSettings
from treeferee.hardware.recorder import VideoWriter
from treeferee.hardware.video import VideoFile
from treeferee.referee.simulated import taught_deck
from treeferee.teaching.keeping import import_deck

pytestmark = pytest.mark.slow
PLAYERS = ("Quentin", "bat", "Zoë", "Dev")


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """A game in which the flowers have another design than the one that was taught."""
    game = SimulatedBaobab(Take.shipped("4-players"), 5, width_px=1280, pace_s=2.5)
    played, game.art = game.art, dict(game.art)
    game.art["flower"] = baobab.game_deck(np.random.default_rng(104), game.take.layout)["flower"]
    deck, game.art = taught_deck(game), played
    writer = VideoWriter(video := tmp_path_factory.mktemp("film") / "game.mp4")
    for frame in game.frames():
        writer.write(frame.time_s, frame.picture())
    writer.close()
    return deck, video, game


@pytest.fixture
def night(treeferee, data, filmed):
    """The game has been played, and its first question is open."""
    deck, video, game = filmed
    import_deck(decks.folder_of("ours"), deck)
    night = Evening(data, game=None)
    night.pictures._limit_bytes = 10**8
    night.current.begin(GameSettings("baobab", PLAYERS, "ours", tuple(game.sides), game.take.dealt))
    night.journal.note_recording(1, 0, video)
    night.frames = iter(VideoFile(video))
    while not night.view["question"]:
        night.match.feed(next(night.frames))
    return night


def play_on(night):
    for frame in night.frames:
        night.match.feed(frame)
    night.match.finish()


def flowers(deck):
    return [card.label for card in deck.references].count("flower")


def questions(night):
    return [question["text"] for row in night.view["rows"] for question in row["questions"]]


def test_a_new_design_is_followed_and_asked_about_once_and_costs_nobody_a_card(night, filmed):
    play_on(night)
    assert sum("new to me" in text for text in questions(night)) == 1
    assert sum("Nobody has named" in text for text in questions(night)) >= 2
    cards = [row["details"] for row in night.view["rows"] if row["details"]]
    guess, played = cards[1]["card"], [e for e in filmed[2].truth if e.get("card") == "flower"]
    assert guess != "flower"
    assert [card["verdict"] for card in cards[1:4]] == ["legal"] * len(played[:3])


def test_an_answer_teaches_the_design_and_check_shows_the_gain(night, treeferee):
    night.answer("Flower")
    assert flowers(decks.load("ours")) == 2
    night.undo()
    assert (flowers(decks.load("ours")), flowers(night.match.deck)) == (1, 1)
    night.undo("redo")
    assert (flowers(decks.load("ours")), flowers(night.match.deck)) == (2, 2)
    play_on(night)
    assert not any("Which card is it?" in text for text in questions(night))
    named = [row["calls"][0]["card"] for row in night.view["rows"] if row["calls"]]
    assert named.count("flower") >= 3

    saved = treeferee("history", "fixture", 1, decks.data_folder() / "fixtures" / "ours")
    assert "the same calls as the game did" in saved.out
    then = treeferee("check", "--json")
    assert (then.json["right"], "--deck ours" in then.err) == (then.json["right_when_made"], True)
    now = treeferee("check", "--deck", "ours", "--json").json
    assert now["calls"] == now["right"] >= now["right_when_made"] + 3
    worse = treeferee("check", "ours", "--deck", "round")
    assert (worse.status, "right is now wrong" in worse.out) == (1, True)


def test_a_picture_is_not_kept_if_the_players_say_so(night):
    position = night.view["question"]["about"]["position"]
    night.tap(edit={"do": "card", "position": position, "card": "flower"}, keep=False, sure=True)
    assert (flowers(decks.load("ours")), flowers(night.match.deck)) == (1, 1)


def test_a_report_reproduces_its_call_and_names_nobody(night, treeferee, filmed):
    position = night.view["question"]["about"]["position"]
    night.answer("Flower")
    play_on(night)
    run = treeferee("history", "report", 1, position, "report.zip")
    assert "the same calls as the game did" in run.out
    with zipfile.ZipFile("report.zip") as report:
        assert all(name in run.out for name in report.namelist())
        texts = [json.loads(report.read(name)) for name in ("report.json", "expected.json")]
    assert not any(
        name in json.dumps(texts, ensure_ascii=False) for name in ("Quentin", "Zoë", "ours")
    )
    assert texts[1]["settings"]["players"] == [f"Player {number}" for number in (1, 2, 3, 4)]
    assert (texts[0]["measurements"]["tag"], bool(texts[0]["treeferee"])) == ("baobab.played", True)
    assert '"card": "bat"' in json.dumps(texts)
    treeferee("history", "report", 1, night.view["rows"][0]["position"], "first.zip")
    zipfile.ZipFile("first.zip").extract("video.mp4")
    cropped, whole = (
        next(iter(VideoFile(one))).picture() for one in (Path("video.mp4"), filmed[1])
    )
    assert (cropped.size < whole.size, Path("report.zip").stat().st_size < 2e6) == (True, True)
    assert treeferee("check", "report.zip", "--json").json["right"] == 0
    assert treeferee("check", "report.zip", "--deck", "ours", "--json").json["right"] == 1
    assert treeferee("history", "report", 1, position, "report.zip").refused("exists already")


def test_a_data_set_has_the_types_that_the_players_gave_and_is_split_by_game(
    night, treeferee, filmed
):
    first = night.view["rows"][0]
    night.tap(
        edit={"do": "card", "position": first["position"], "card": "leopard"}, keep=False, sure=True
    )
    play_on(night)
    night.current.begin(night.match.game.settings)
    night.journal.note_recording(2, 0, filmed[1])
    assert "model-labelled" in treeferee("history", "dataset", 1, 2, "set").out
    names = yaml.safe_load(Path("set/data.yaml").read_text())["names"]

    def types_in(split, early_s):
        files = Path("set/labels", split).iterdir()
        early = [file for file in files if float(file.stem.rpartition("-")[2]) < early_s]
        return [
            {names[int(row.split()[0])] for row in file.read_text().splitlines()}
            for file in sorted(early)
        ]

    corrected, as_called = (types_in(split, first["t"] + 0.1) for split in ("train", "val"))
    # It shows in its player's hand, and then on the tree.
    assert (sum("leopard" in types for types in corrected), {"bat"} & set().union(*corrected)) == (
        2,
        set(),
    )
    assert "bat" in as_called[-1]
    assert {file.name[:6] for file in Path("set/images/val").iterdir()} == {"game-2"}
    assert "the players changed this call" in Path("set/doubtful.txt").read_text()
