"""A pause, a restart and a changed picture keep the players, and what has been paid for.

Every game here has its seats left open, as the page offers them.
"""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import cv2
import pytest
from fake_clock import FakeClock

from treeferee.game.settings import GameSettings
from treeferee.hardware import system
from treeferee.hardware.frame import Frame
from treeferee.hardware.played import Played
from treeferee.hardware.recorder import VideoWriter
from treeferee.hardware.video import VideoFile, small_grey
from treeferee.journal import database
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal
from treeferee.live import taps
from treeferee.live.announcer import Announcer, Mode
from treeferee.live.station import Station

FIXTURES = Path(__file__).parents[1] / "fixtures"
PLAYERS = ("Ana", "Ben")
GAMES = {
    "square": GameSettings("baobab", PLAYERS, "square", dealt=4),
    "round": GameSettings("baobab", PLAYERS, "round", dealt=5),
    "arboretum": GameSettings("arboretum", PLAYERS, "arboretum"),
}
CHANGES = {
    "upside-down": lambda picture: cv2.rotate(picture, cv2.ROTATE_180),
    "on-its-side": lambda picture: cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE),
    "mirrored": lambda picture: cv2.flip(picture, 1),
    "larger": lambda picture: cv2.resize(picture, None, fx=1.5, fy=1.5),
}
HEAP = 4
JUDGED = ("placed", "penalty", "planted", "discarded", "foul")


def substance(calls):
    fields = ("type", "player", "card", "reason", "count")
    return [tuple(call.get(f) for f in fields) for call in calls if call["type"] in JUDGED]


def without_a_doubt(calls, events):
    """Their substance, if the last card of a collapse is charged too, which is seldom sure."""
    owed = [one for one in substance(events) if one[3] == "fell" and one[4] >= HEAP]
    all_but_one = {(*one[:4], one[4] - 1): one for one in owed}
    return [all_but_one.get(one, one) for one in substance(calls)]


def expected(name):
    return json.loads((FIXTURES / f"simulated-{name}" / "expected.json").read_text())


def filmed(name, change=None, from_s=0.0):
    for frame in VideoFile(FIXTURES / f"simulated-{name}" / "video.mp4"):
        if change and frame.time_s >= from_s:
            picture = CHANGES[change](frame.picture())
            yield Frame(frame.time_s, small_grey(picture), picture.copy)
        else:
            yield frame


class Night:
    """`play`'s own loop over a recording, which stands still while the game is paused."""

    def __init__(self, data, stack, name, *change):
        self._data, self._stack, self._frames = data, stack, lambda: filmed(name, *change)
        self.printed = []
        self._switch_on()
        self.station.current.begin(GAMES[name])

    def _switch_on(self):
        camera, clock = Played("a recording", self._frames), FakeClock()
        camera.clock, self.journal = clock, self._stack.enter_context(Journal(self._data))
        pictures, announcer = Pictures(self._data, 10**8), Announcer(None, clock)
        self.station = Station(
            camera, self.journal, pictures, announcer, clock, self.printed.append
        )

    @property
    def match(self):
        return self.station.current.match

    @property
    def calls(self):
        return [call for _, _, call in self.journal.calls(self.match.game)]

    def play(self, until=lambda: False):
        while not (self.station.camera.ended or until()) and self.match.watching:
            self.station.step()

    def pause(self):
        self.match.pause()
        self.station.step()
        self.match.carry_on()

    def restart(self):
        self._stack.close()
        self._switch_on()
        self.station.current.offer_unfinished()
        self.match.carry_on()


@pytest.fixture
def night(data):
    with ExitStack() as stack:
        yield lambda *game: Night(data, stack, *game)


@pytest.mark.parametrize(
    ("name", "interruption"),
    [
        ("square", Night.restart),
        ("square", Night.pause),
        ("round", Night.restart),
    ],
)
@pytest.mark.slow
def test_no_card_is_charged_again_when_the_game_is_stopped_at_each_penalty(
    night, name, interruption
):
    game, truth = night(name), expected(name)
    for paid in range(sum(event["type"] == "penalty" for event in truth["events"]) - 1):
        game.play(lambda paid=paid: sum(call["type"] == "penalty" for call in game.calls) > paid)
        # A player's first decline is called late, and a card that lands meanwhile is a question.
        placed_s = (event["t"] for event in truth["events"] if event["type"] == "placed")
        if not any(0 < at_s - game.match.time_s < 1.5 for at_s in placed_s):
            interruption(game)
    game.play()
    assert without_a_doubt(game.calls, truth["events"]) == substance(truth["events"])
    result = game.match.result()
    for player, score in truth["scores"].items():
        assert score - 1 <= result["scores"][player] <= score <= result["ranges"][player][1]


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
def test_the_players_are_kept_when_the_picture_changes_and_through_a_restart_after_it(
    night, change
):
    game = night("square", change, 15.0)
    game.play(lambda: any(call.get("card") == "leopard" for call in game.calls))
    game.restart()
    game.play(lambda: any(call.get("reason") == "fell" for call in game.calls))
    events = expected("square")["events"][:-1]
    assert without_a_doubt(game.calls, events) == substance(events)


@pytest.mark.slow
def test_a_mirrored_recording_gives_the_same_calls(treeferee, data):
    writer = VideoWriter(Path("mirrored.mp4"))
    for frame in filmed("round", "mirrored"):
        if frame.time_s < 18:
            writer.write(frame.time_s, frame.picture())
    writer.close()
    table = ("--game", "baobab", "--deck", "round", "--players", "Ana,Ben", "--seats", "e,w")
    lines = treeferee("replay", "mirrored.mp4", *table, "--json").out.splitlines()
    assert substance(map(json.loads, lines)) == substance(expected("round")["events"][:4])


@pytest.mark.parametrize(("deck", "cards"), [("square", "round"), ("round", "square")])
def test_cards_of_another_shape_are_not_refereed(night, monkeypatch, deck, cards):
    monkeypatch.setitem(GAMES, cards, GAMES[deck])
    game = night(cards)
    game.play(lambda: game.match.time_s > 5)
    assert game.match.warning.startswith("These are not the cards that I was taught")
    assert game.calls == []


@pytest.mark.slow
@pytest.mark.parametrize("change", ["mirrored", "on-its-side"])
def test_arboretum_goes_on_in_a_changed_picture(night, change):
    game, truth = (
        night("arboretum", change, 0 if change == "mirrored" else 20),
        expected("arboretum"),
    )
    game.play()
    assert substance(game.calls) == substance(truth["events"])
    assert game.match.result()["scores"] == truth["scores"]


@pytest.mark.slow
@pytest.mark.parametrize("moves", [2, 3, 5])
def test_turns_that_were_played_after_a_mistaken_end_are_caught_up(night, moves):
    game, truth = night("arboretum"), expected("arboretum")
    times = [event["t"] for event in truth["events"] if event["type"] in JUDGED]
    game.play(lambda: game.match.time_s > times[3] + 0.5)
    taps.carry_out(game.match, taps.Tap({"do": "end"}, sure=True))
    game.play(lambda: game.match.time_s > times[3 + moves] + 0.5)
    taps.undo(game.match, game.match.log.steps()[0].entry.positions)
    game.play()
    assert "foul" not in [call["type"] for call in game.calls]
    assert game.match.result()["scores"] == truth["scores"]


def test_the_voice_says_whose_the_first_card_was_taken_to_be(night):
    game, heard = night("round"), []
    voice = game.station.announcer
    voice.mode = Mode.TABLE
    voice.give_voice("phone")
    while game.match.time_s < 9:
        voice.page_is_there("phone")
        game.station.step()
        while say := voice.view()["say"]:
            heard += filter(None, [say["text"]])
            voice.spoken(say["number"])
    assert heard == ["Ana has begun. If not, change that call."]


def test_a_game_that_is_only_paused_reaches_the_backup(night, data):
    game = night("round")
    game.play(lambda: bool(game.calls))
    game.match.pause()
    game.station.saving.at_exit()
    (data / "restored").mkdir()
    shutil.copy(data / database.BACKUP, data / "restored" / database.NAME)
    with Journal(data / "restored") as restored:
        assert len(restored.calls(restored.game(1))) == 1


@pytest.mark.parametrize("is_service", [False, True])
def test_a_service_keeps_the_calls_out_of_its_log(night, monkeypatch, is_service):
    monkeypatch.setattr(system, "is_service", lambda: is_service)
    game = night("round")
    game.play(lambda: bool(game.calls))
    assert any("Ana" in line for line in game.printed) != is_service
