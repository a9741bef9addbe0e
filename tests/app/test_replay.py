from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.matching import compare
from treeferee.fixtures.checking import check
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Played
from treeferee.game.entries import Correction
from treeferee.games.baobab.set_up import baobab_referee
from treeferee.hardware.recorder import VideoWriter
from treeferee.hardware.video import VideoFile
from treeferee.referee.report import call_json
from treeferee.referee.simulated import settings_of, taught_deck
from treeferee.wording.calls import replaced, sentence

FIXTURES = sorted(
    file.parent for file in (Path(__file__).parents[1] / "fixtures").glob("*/expected.json")
)
ROUND = FIXTURES[0].with_name("simulated-round")
TABLE = ("--game", "baobab", "--players", "Ana,Ben")


@pytest.mark.parametrize("folder", FIXTURES, ids=lambda folder: folder.name)
def test_a_recording_gives_its_expected_calls(folder):
    result = check(folder)
    assert (result.broken, result.calls > 0) == ([], True)
    if not result.is_faultless:
        pytest.xfail(f"the players had to correct the referee: {result}")


def clip(name, seconds):
    writer = VideoWriter(Path(name))
    for frame in VideoFile(ROUND / "video.mp4"):
        if frame.time_s > seconds:
            break
        writer.write(frame.time_s, frame.picture())
    writer.close()
    return name


def test_readable_calls_and_an_annotated_video(treeferee):
    treeferee("deck", "import", ROUND / "deck.zip", "ours")
    run = treeferee("replay", clip("a.mp4", 6), *TABLE, "--count", "ben=20+2", "--out", "o.mp4")
    assert "Ana placed the" in run.out
    assert run.out.endswith("Ben: 20 to draw, 2 penalty cards\nThe game is not finished.\n")
    assert VideoFile(Path("o.mp4")).duration_s == pytest.approx(6, abs=0.3)


def test_counts_that_cannot_be_true_are_questioned(treeferee):
    treeferee("deck", "import", ROUND / "deck.zip", "ours")
    run = treeferee("replay", clip("a.mp4", 1), *TABLE, "--count", "ben=54+40")
    assert "The piles come to 148 cards, but this game has only 108." in run.err


def test_bad_input_says_what_to_do(treeferee):
    video = ROUND / "video.mp4"
    assert treeferee("replay", video, *TABLE).refused("taught deck", "treeferee teach")
    treeferee("deck", "import", ROUND / "deck.zip", "ours")
    bare = VideoWriter(Path("bare.mp4"))
    for step in range(30):
        bare.write(step / 10, np.full((360, 640, 3), 120, np.uint8))
    bare.close()
    Path("cut.mp4").write_bytes(video.read_bytes()[:50_000])
    assert treeferee("replay", "bare.mp4", *TABLE).refused("no tin")
    assert treeferee("replay", "cut.mp4", *TABLE).refused("cut off")
    assert treeferee("replay", "none.mp4", *TABLE).refused("No such file")
    assert treeferee("replay", video, *TABLE, "--seats", "s").refused("one side for each")
    assert treeferee("replay", video, *TABLE, "--seats", "s,up").refused("'up'")
    assert treeferee("replay", video, *TABLE, "--dealt", "55").refused("1 to 54")
    assert treeferee("replay", video, "--game", "baobab", "--players", "Ana").refused("2 to 4")
    treeferee("deck", "remove", "ours", "--label", "bat")
    assert treeferee("replay", video, *TABLE).refused("lacks bat")


@pytest.mark.slow
def test_an_overrule_and_a_restart_in_mid_game():
    game = SimulatedBaobab(Take.shipped("3-players"), width_px=1280)
    deck, calls, restarted = taught_deck(game), [], False
    setup = settings_of(game).baobab()
    referee = baobab_referee(deck, setup, game.sides)
    for frame in game.frames():
        new = [call_json(frame.time_s, call) for call in referee.feed(frame)]
        calls += new
        if new and len(calls) == 4:
            position, move = next(
                (i, e) for i, e in enumerate(referee.ledger.entries) if isinstance(e, Played)
            )
            (change,) = referee.tell(Correction(position, replace(move, card=CardType.LEOPARD)))
            assert (sentence(change), replaced(change)) == (
                "Correction: Ana placed the leopard.",
                calls[0]["text"],
            )
            # Only the ledger survives, and the camera is knocked before the new referee looks.
            referee, restarted = (
                baobab_referee(deck, setup, game.sides, referee.ledger.entries),
                True,
            )
            game.studio.bump()
    result = compare(game.truth, calls)
    assert (restarted, result.missed, result.wrong) == (True, [], [])
    assert referee.ledger.state.scores == game.scores


@pytest.mark.slow
@pytest.mark.parametrize("miscount", [-1, 1])
def test_the_game_ends_when_a_draw_pile_is_empty_whatever_the_count(miscount):
    game = SimulatedBaobab(Take.shipped("square"), width_px=1280)
    setup = replace(settings_of(game).baobab(), dealt=game.take.dealt + miscount)
    referee = baobab_referee(taught_deck(game), setup, game.sides)
    calls = [call_json(f.time_s, call) for f in game.frames() for call in referee.feed(f)]
    referee.finish()
    assert compare(game.truth, calls).missed == []
    assert referee.ledger.state.finished
