"""Sends simulated games through the real pipeline, for the demo and for measuring.

`python -m treeferee.referee.simulated GAME FIRST LAST` measures the whole games with those seeds.
"""

import sys
import tempfile
from pathlib import Path

from treeferee import decks
from treeferee.datasets.simulator.arboretum import REVEALS, SimulatedArboretum
from treeferee.datasets.simulator.baobab import SimulatedBaobab
from treeferee.datasets.simulator.matching import compare
from treeferee.game.settings import GameSettings
from treeferee.hardware.photos import write_photo
from treeferee.hardware.tuning import tune_for_video
from treeferee.referee import games
from treeferee.referee.report import call_json
from treeferee.teaching import lesson, sources
from treeferee.vision.decks.deck import Deck

Simulated = SimulatedBaobab | SimulatedArboretum


def taught_deck(game: SimulatedBaobab) -> Deck:
    """The game's deck, learned from its photo as `treeferee teach` learns one."""
    with tempfile.TemporaryDirectory() as scratch:
        write_photo(photo := Path(scratch, "teach.jpg"), game.teaching_photo())
        return lesson.extended(
            None, sources.from_photo(photo, None, "baobab"), "baobab", replacing=False
        )[0]


def settings_of(game: Simulated, deck: str = "demo") -> GameSettings:
    """What players would tell the referee, which is nothing of the truth."""
    players, seats = game.setup.players, tuple(game.sides)
    if isinstance(game, SimulatedArboretum):
        return GameSettings("arboretum", players, decks.RETAIL, seats)
    return GameSettings("baobab", players, deck, seats, game.setup.dealt)


def refereeing(game: Simulated) -> games.Refereeing:
    deck = taught_deck(game) if isinstance(game, SimulatedBaobab) else None
    return games.refereeing(settings_of(game), deck)


def varied_game(name: str, seed: int) -> Simulated:
    """Consecutive seeds go through the players, card shapes, frame rates and ways of revealing."""
    if name == "arboretum":
        return SimulatedArboretum(seed, 2 + seed % 3, reveal=REVEALS[seed // 2 % 3])
    return SimulatedBaobab(
        seed, 2 + seed % 3, square=seed % 4 == 3, rate=30 if seed % 5 == 4 else 10
    )


def true_scores(game: Simulated) -> dict[str, int]:
    if isinstance(game, SimulatedBaobab):
        return game.game.scores
    return {score.player.name: score.total or 0 for score in game.game.pad.scores}


def measure(game: Simulated) -> str:
    referee, presenter = refereeing(game)
    calls = [
        call_json(frame.time_s, call) for frame in game.frames() for call in referee.feed(frame)
    ]
    referee.finish()
    result = compare((call_json(*event) for event in game.truth), calls)
    asked = sum(call["type"] == "question" for call in calls)
    return (
        f"{result.events} events, {result.events - len(result.missed)} called right, "
        f"{len(result.wrong)} wrong calls, {asked} questions, "
        f"scores {'exact' if presenter.result()['scores'] == true_scores(game) else 'off'}"
    )


if __name__ == "__main__":
    tune_for_video()
    for number in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        print(f"seed {number}: {measure(varied_game(sys.argv[1], number))}", flush=True)
