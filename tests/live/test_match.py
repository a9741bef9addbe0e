"""A game's voice and its place among the others, driven by observations with no pictures."""

import time
from dataclasses import replace

import numpy as np
from evening import POSE, Evening, fell, hands, placed, settings_for, two_rows
from fake_clock import FakeClock
from fake_speaker import CHECK, FAULT, FakeSpeaker

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import DrawPileSeen, Found, TakenBack, TreeSeen
from treeferee.hardware.video import VideoFile
from treeferee.journal.store import Journal
from treeferee.live.announcer import Announcer, Mode
from treeferee.rehearsal.advice import advise


def test_a_call_is_stored_before_it_is_announced(data):
    night, stored = Evening(data), []
    game = night.match.game
    night.match._caller._tell = lambda _: stored.append(Journal(data).calls(game)[-1][2]["text"])
    night.see(placed("Ana", "bat", 0))
    assert stored == ["Ana placed the bat."]


def test_a_game_that_a_new_one_replaced_is_taken_up_again_and_offered_after_a_restart(data):
    night = Evening(data)
    night.see(placed("Ana", "monkey", 0))
    rows = night.view["rows"]
    night.current.begin(settings_for("arboretum"))
    night.current.take_up(night.journal.game(1))
    assert (night.view["phase"], night.view["rows"]) == ("paused", rows)
    assert [game.closed for game in night.journal.games()] == [True, False]
    later = Evening(data, game=None)
    later.current.offer_unfinished()
    later.match.carry_on()
    later.see(placed("Ben", "bat", 1))
    assert (later.view["number"], later.figures) == (1, [54, 53])


def test_a_game_that_was_put_aside_can_be_carried_on(data):
    night = Evening(data)
    night.match.put_aside()
    assert (night.view["phase"], night.journal.under_way()) == ("over", None)
    night.match.carry_on()
    assert (night.view["phase"], night.journal.under_way().number) == ("playing", 1)


def test_a_game_with_no_camera_is_kept_and_leaves_the_one_under_way_open(data):
    night = Evening(data)
    photo = Evening(data, "arboretum", has_camera=False)
    assert (photo.match.watching, night.journal.under_way().number) == (False, 1)
    photo.see(*two_rows(), *hands())
    assert photo.restarted().view["result"]["scores"] == {"Ana": 10, "Ben": 10}


def test_the_voice_keeps_up_and_never_says_what_was_corrected(data):
    night = Evening(data)
    night.see(placed("Ana", "bat", 0), placed("Ana", "bat", 1), placed("Ana", "monkey", 2))
    night.edit(do="card", position=2, verdict="legal")
    assert night.heard() == [*["Ana placed the bat."] * 2, "Correction: Ana placed the monkey."]
    night.see(placed("Ben", "flower", 3), placed("Ben", "flower", 4))
    night.clock.sleep(7)
    night.announcer.page_is_there("phone")
    assert len(night.heard()) == 1  # the second is old news by the time that the first is done
    night.announcer.mode = Mode.PENALTIES
    night.see(placed("Ben", "bat", 5), fell("Ben", 1))
    assert night.heard() == ["Ben: one fell! Take it."]
    night.announcer.mode = Mode.MUTE
    night.see(placed("Ana", "flower", 6))
    assert night.heard() == []


def test_exactly_one_device_is_the_voice():
    announcer = Announcer(speaker := FakeSpeaker(), clock := FakeClock())
    assert speaker.started.get(timeout=10) == CHECK
    assert announcer.voice == "table"
    announcer.give_voice("first")
    announcer.give_voice("second")
    announcer.say("Ana placed the bat.", 0)
    assert (announcer.voice, announcer.view()["say"]["text"]) == ("second", "Ana placed the bat.")
    time.sleep(0.2)
    assert speaker.started.empty()
    clock.sleep(20)  # the phone has gone to sleep
    announcer.say("Ben placed the bat.")
    assert (announcer.voice, speaker.started.get(timeout=10)) == ("table", "Ben placed the bat.")
    announcer.close()


def test_the_table_s_speaker_breaks_off_a_corrected_call_and_speaks_the_chosen_language():
    announcer = Announcer(speaker := FakeSpeaker(), FakeClock())
    announcer.language = "de"
    speaker.may_finish.clear()
    assert speaker.started.get(timeout=10) == CHECK
    announcer.say("Ana", 1)
    announcer.say("Ben", 2)
    assert speaker.started.get(timeout=10) == "Ana"
    announcer.withdraw([1])
    assert speaker.started.get(timeout=10) == "Ben"
    speaker.may_finish.set()
    while announcer.waiting:
        time.sleep(0.01)
    assert speaker.said == [("Ben", "de")]
    announcer.close()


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


def test_a_sure_winner_is_named_a_little_after_the_last_card_and_can_be_taken_back(data, fixtures):
    night, phases = Evening(data, dealt=1), []
    frame = next(iter(VideoFile(fixtures / "simulated-round" / "video.mp4")))
    night.match.feed(frame)
    night.see(placed("Ana", "bat", 0))
    for time_s in (3, 9):
        night.match.feed(replace(frame, time_s=time_s + night.match.time_s))
        phases.append(night.view["phase"])
    assert (phases, night.heard()[-1]) == (["checking", "over"], "Ana wins with 0 cards left.")
    assert night.restarted().view["result"]["winners"] == ["Ana"]
    night.undo()
    night.match.feed(replace(frame, time_s=60))
    assert night.view["phase"] == "checking"


def test_the_picture_before_a_call_is_the_one_after_the_last(data, fixtures):
    night = Evening(data, dealt=4)
    for frame in VideoFile(fixtures / "simulated-round" / "video.mp4"):
        night.match.feed(frame)
        on_the_tree = [row for row in night.view["rows"] if row["calls"][0]["type"] == "placed"]
        if len(on_the_tree) == 2:
            break
    first, second = (row["pictures"] for row in on_the_tree)
    kept = {
        (at, kind): night.pictures.file(1, at, kind).read_bytes()
        for at in (first, second)
        for kind in ("before", "after")
    }
    assert kept[first, "before"] != kept[first, "after"] == kept[second, "before"]


def test_a_picture_of_the_hands_is_not_kept_with_a_call_once_play_goes_on(data):
    night, table = Evening(data, "arboretum"), np.full((90, 160, 3), 200, np.uint8)
    match, move = night.match, two_rows()[0]
    night.edit(do="end")
    match.evidence.keep(table, match.presenter, {}, "en")
    night.edit(do="play-on")
    match.evidence.keep(table, match.presenter, {2: move}, "en")
    assert [file.name for file in (data / "pictures").iterdir()] == ["1-2-after.jpg"]


def test_what_was_read_of_a_joined_game_outlives_a_restart(data):
    night, found = Evening(data), (Found(0, CardType.BEES, POSE), Found(1, None, POSE))
    night.see(TreeSeen(POSE, found=found, is_set_up=True), placed("Ana", "bat", 2))
    night.see(TakenBack(2, conceded=True), DrawPileSeen("Ben", is_empty=True))
    again = night.restarted().match.ledger
    assert again.entries == night.match.ledger.entries
    assert (again.state.on_tree, again.state.scores) == (2, {"Ana": 54, "Ben": 0})


def test_a_speaker_that_fails_once_goes_on_and_one_that_comes_later_is_found():
    speaker = FakeSpeaker(faults=[True, False, True])
    announcer, heard = Announcer(speaker, clock := FakeClock()), speaker.started
    assert heard.get(timeout=10) == FAULT
    while heard.empty() or announcer.voice is None:
        clock.sleep(20)
        time.sleep(0.01)
    announcer.say("lost")
    announcer.say("heard")
    assert [heard.get(timeout=10) for _ in range(4)] == [CHECK, FAULT, CHECK, "heard"]
    announcer.close()


def test_hesitating_players_are_told_once_whose_turn_it_is(data, fixtures):
    night = Evening(data)
    frame = next(iter(VideoFile(fixtures / "simulated-round" / "video.mp4")))
    night.announcer.mode, heard = Mode.TABLE, []
    for step in range(60):
        night.match.feed(replace(frame, time_s=step / 2))
        heard += night.heard()
    assert heard == ["The youngest player starts."]
