"""Corrections, the journal and the voice, driven by observations with no pictures."""

import csv
import io
import json
import shutil
import sqlite3
from dataclasses import replace

import numpy as np
import pytest
from fake_picamera2 import FakeClock

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.arboretum import observations as garden
from treeferee.game.arboretum.cards import Card
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import (
    DrawPileSeen,
    Found,
    Landing,
    Move,
    Pose,
    TakenBack,
    TreeSeen,
)
from treeferee.game.calls import Call, CallType, Query, Topic
from treeferee.game.settings import GameSettings
from treeferee.hardware import system
from treeferee.hardware.video import VideoFile
from treeferee.journal import database
from treeferee.journal.database import JournalError
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live.advice import advise
from treeferee.live.announcer import Announcer, Mode
from treeferee.live.baobab_desk import BaobabDesk
from treeferee.live.fields import Fields
from treeferee.live.match import Match
from treeferee.live.views import match_view


class Evening:
    def __init__(self, data, game="baobab", players=("Ana", "Ben")):
        self.journal, self.clock, self.told = Journal(data), FakeClock(), []
        self.announcer, self.pictures = Announcer(None, self.clock), Pictures(data, 10**6)
        self.announcer.give_voice("phone")
        deck = "round" if game == "baobab" else "arboretum"
        self.game = self.journal.begin(
            GameSettings(game, players, deck), decks.taught_for(game, deck)
        )
        self.match = self.resumed()

    def resumed(self):
        return Match(self.game, self.journal, self.pictures, self.announcer, self.told.append)

    def see(self, *observations):
        for observation in observations:
            self.match.ledger.observe(observation)
            self.match.finish()

    def edit(self, **fields):
        self.match.correct(Fields(fields))

    def heard(self):
        sentences = []
        while say := self.announcer.view()["say"]:
            sentences.append(say["text"])
            self.announcer.spoken(say["number"])
        return sentences

    @property
    def penalties(self):
        return list(self.match.ledger.state.penalties.values())


def placed(name, card, key, **more):
    return Move((name,), CardType(card), Landing(key), **more)


def test_every_kind_of_correction_is_recomputed_and_outlives_a_restart(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), placed("Ana", "monkey", 1), placed("Ben", "chameleon", 2))
    assert night.penalties == [1, 0]
    night.edit(do="move", position=1, verdict="legal")  # now the chameleon copies the monkey
    assert night.penalties == [0, 1]
    night.edit(do="move", position=1, card="toucan")
    assert night.penalties == [0, 0]
    night.edit(do="move", position=0, verdict="technique", pays="Ben")
    assert night.penalties == [0, 1]
    night.edit(do="move", before=2, player="Ana", card="leopard", verdict="legal", fallen=1)
    assert night.penalties == [1, 1]
    night.edit(do="withdraw", position=0)
    night.edit(do="recount", player="Ben", draw=0)
    view = match_view(night.match)
    assert (view["phase"], view["result"], len(view["corrections"])) == ("checking", None, 8)
    assert match_view(night.resumed()) == view
    night.match.close()
    assert night.heard()[-1] == night.told[-1] == "Ben wins with 0 cards left."


def test_a_call_is_stored_before_it_is_announced(data):
    night, stored = Evening(data), []
    night.match._tell = lambda line: stored.append(
        Journal(data).lines(night.game)[-1].calls[0]["text"]
    )
    night.see(placed("Ana", "bat", 0))
    assert stored == ["Ana placed the bat."]


def test_each_answer_to_a_question_can_be_taken(data):
    night = Evening(data)
    not_of_a_move = (Topic.HAND, Topic.DRAWS, Topic.CLEARED, Topic.UNEXPLAINED)
    doubts = tuple(Query(topic, "?") for topic in Topic if topic not in not_of_a_move)
    night.see(placed("Ana", "bat", 0), placed("Ana", "monkey", 1, fallen=1, doubts=doubts))
    for question in match_view(night.match)["items"][1]["questions"]:
        assert [answer["edit"] for answer in question["answers"]].count(None) == 1, question
    for question in match_view(night.match)["items"][1]["questions"]:
        for edit in filter(None, (answer["edit"] for answer in question["answers"])):
            night.edit(**edit)
    assert len(match_view(night.match)["items"]) == 1  # the last answer was that it did not happen


@pytest.mark.parametrize(
    "edit",
    [
        {},
        {"do": "move", "position": 7},
        {"do": "move", "position": 0, "player": "Zed"},
        {"do": "move", "position": 0, "fallen": -1},
        {"do": "move", "position": 0, "fallen": "2"},
        {"do": "move", "before": 9, "player": "Ana", "fallen": 1},
        {"do": "move", "player": "Ana", "verdict": "legal"},
        {"do": "recount", "player": "Ana", "draw": 10**6},
    ],
)
def test_a_bad_correction_changes_nothing(data, edit):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0))
    with pytest.raises(InputError):
        night.edit(**edit)
    assert len(night.match.ledger.entries) == len(night.journal.lines(night.game)) == 1


def test_arboretum_is_corrected_and_its_hands_stay_secret_until_the_reveal(data):
    night = Evening(data, "arboretum")
    oak = [Card("oak", value) for value in range(9)]
    night.see(
        garden.Planted("Ana", 0, oak[1], (0, 0)),
        garden.Discarded("Ana", 1, oak[5]),
        garden.Planted("Ben", 2, oak[6], (0, 0)),
        garden.Planted("Ana", 3, oak[3], None),
    )
    assert [player["hand"] for player in match_view(night.match)["players"]] == [None, None]
    night.edit(do="move", position=3, row=0, column=1)
    assert "Ben has not discarded" in night.told[-1]
    night.edit(do="move", before=3, player="Ben", kind="discarded", card="maple 2")
    night.edit(do="move", position=3, card="oak:8")
    night.see(garden.Renamed(3, oak[2]))  # a later reading does not overrule the players
    with pytest.raises(InputError, match="Oak 8 is planted"):
        night.edit(do="hand", player="Ana", cards=["oak:8"])
    night.edit(do="hand", player="Ana", cards=["oak:7"])
    night.edit(do="hand", player="Ben", cards=["oak:4"])
    view = match_view(night.match)
    assert not [call for item in view["items"] for call in item["calls"] if call["type"] == "foul"]
    assert view["result"]["scores"] == {"Ana": 5, "Ben": 0}


def test_the_voice_keeps_up_and_never_says_what_was_corrected(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), placed("Ana", "bat", 1), placed("Ana", "monkey", 2))
    night.edit(do="move", position=2, verdict="legal")
    assert night.heard() == ["Ana placed the bat.", "Correction: Ana placed the monkey."]
    night.see(placed("Ben", "flower", 3), placed("Ben", "flower", 4))
    night.clock.sleep(7)
    night.announcer.page_is_there("phone")
    assert len(night.heard()) == 1  # the second is old news by the time that the first is done
    night.announcer.mode = Mode.PENALTIES
    night.see(placed("Ben", "bat", 5, fallen=1))
    assert night.heard() == ["Penalty. One card fell. Ben has 3 penalty cards."]
    night.announcer.mode = Mode.MUTE
    night.see(placed("Ana", "flower", 6))
    assert night.heard() == []


def test_exactly_one_device_is_the_voice():
    class Speaker:
        def check(self):
            pass

        def say(self, text, wanted):
            pytest.fail("the phone is the voice")

    announcer = Announcer(Speaker(), clock := FakeClock())
    assert announcer.voice == "table"
    announcer.give_voice("first")
    announcer.give_voice("second")
    announcer.announce(0, Call(CallType.PLACED, "Ana placed the bat."))
    assert (announcer.voice, announcer.view()["say"]["text"]) == ("second", "Ana placed the bat.")
    announcer.close()
    clock.sleep(20)  # the phone has gone to sleep
    assert announcer.voice == "table"


def test_a_full_disk_stops_pictures_and_not_the_game(data, monkeypatch):
    night = Evening(data)
    for position in range(30):
        night.pictures.save(1, position, "after", bytes(100_000))
    assert sorted(file.name for file in (data / "pictures").iterdir())[0] == "1-20-after.jpg"
    with monkeypatch.context() as full:
        full.setattr(system, "free_bytes", lambda _: 0)
        night.journal._rows("PRAGMA query_only = ON")
        night.pictures.save(1, 31, "after", b"x")
        night.see(placed("Ana", "bat", 0))
        assert (night.pictures.stopped, bool(night.match.unsaved), len(night.told)) == (
            True,
            True,
            1,
        )
    night.journal._rows("PRAGMA query_only = OFF")
    night.see(placed("Ana", "bat", 1))
    assert (len(night.journal.lines(night.game)), night.match.unsaved) == (2, "")


def test_history_lists_and_exports_names_as_text(data, treeferee):
    night = Evening(data, players=('=1+1,"x"', "Zoë"))
    night.see(placed('=1+1,"x"', "monkey", 0))
    night.edit(do="end")
    night.match.close()
    assert "and Zoë share the win" in treeferee("history").out
    assert treeferee("history", "export").json["calls"][0]["player"] == '=1+1,"x"'
    rows = list(csv.DictReader(io.StringIO(treeferee("history", "export", "--format", "csv").out)))
    assert [(row["type"], row["player"]) for row in rows][::2] == [
        ("penalty", '\'=1+1,"x"'),
        ("result", "Zoë"),
    ]
    assert treeferee("history", "show", 9).refused("no game 9")
    assert treeferee("history", "fixture", 1, "f").refused("not recorded")


def test_a_damaged_journal_is_kept_and_its_backup_used(data, treeferee):
    night = Evening(data)
    night.edit(do="end")
    night.match.close()
    night.journal.close()
    (data / database.NAME).write_bytes(b"no database" * 999)
    assert treeferee("history").refused("damaged")
    assert "backup is in use" in database.set_aside(data)
    assert "share the win" in treeferee("history").out
    assert next(data.glob("journal-damaged-*.sqlite")).read_bytes().startswith(b"no database")
    with sqlite3.connect(data / database.NAME) as newer:
        newer.execute("PRAGMA user_version = 2")
    with pytest.raises(JournalError, match="upgrade"):
        Journal(data)


def test_a_version_1_journal_still_opens_whole(tmp_path, fixtures):
    shutil.copy(fixtures / "journal-1.sqlite", tmp_path / database.NAME)
    journal, clock = Journal(tmp_path), FakeClock()
    kinds = set()
    for game in journal.games():
        match = Match(game, journal, Pictures(tmp_path, 0), Announcer(None, clock), print)
        assert json.loads(json.dumps(match.result())) == game.result
        kinds |= {type(line.entry).__name__ for line in match.lines}
    assert len(kinds) == 22


def test_advice_names_what_is_wrong_with_the_view(table):
    picture = table[0].picture
    glaring = picture.copy()
    glaring[900:1200, 100:400] = 255
    assert advise(picture).problems == {}
    assert "dark" in advise(picture // 5).problems
    assert "glare" in advise(glaring).problems
    assert "small" in advise(np.ascontiguousarray(picture[::2, ::2])).problems
    assert "edge" in advise(picture[:, : picture.shape[1] // 2 + 20]).problems


def test_a_warning_shows_while_it_holds_and_is_heard_once(data, fixtures):
    night = Evening(data)
    bright = next(iter(VideoFile(fixtures / "simulated-round" / "video.mp4")))
    shown = []
    for step in range(200):
        frame = replace(bright, time_s=step / 10)
        night.match.feed(replace(frame, small=frame.small // 10) if step % 100 > 40 else frame)
        shown.append("too dark" in night.match.warning)
    assert [shown[step] for step in (40, 99, 140, 199)] == [False, True, False, True]
    assert night.heard() == [night.match.warning]
    assert night.penalties == [0, 0]


def test_what_was_read_of_a_joined_game_outlives_a_restart(data):
    night, pose = Evening(data), Pose(0, (1.0, 0.0, 0.0, 0.0, 1.0, 0.0))
    found = (Found(0, CardType.BEES, pose), Found(1, None, pose))
    night.see(TreeSeen(pose, found=found, is_set_up=True), placed("Ana", "bat", 2, is_plain=True))
    night.see(TakenBack(2, conceded=True), DrawPileSeen("Ben", is_empty=True))
    again = night.resumed().ledger
    assert again.entries == night.match.ledger.entries
    assert (again.state.on_tree, again.state.scores) == (2, {"Ana": 54, "Ben": 0})


def test_yes_to_a_card_laid_by_hand_is_a_penalty(data):
    night = Evening(data)
    night.see(placed("Ana", "leopard", 0, doubts=(Query(Topic.TECHNIQUE, "Laid by hand?"),)))
    question = night.match.ledger.calls[0][0]
    yes, no = BaobabDesk(night.match.ledger).answers(0, question)
    assert no["edit"] is None
    night.edit(**yes["edit"])
    assert night.penalties == [1, 0]
