"""Sends simulated games through the real pipeline, for the demo and for measuring.

`python -m treeferee.referee.simulated GAME FIRST LAST` measures the whole games with those seeds.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

from treeferee import decks
from treeferee.datasets.simulator.arboretum import REVEALS, SimulatedArboretum
from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
from treeferee.datasets.simulator.baobab.staging import Habits
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.datasets.simulator.matching import compare
from treeferee.datasets.simulator.totals import summary, totals_of
from treeferee.errors import InputError
from treeferee.game.settings import GameSettings
from treeferee.games import registry
from treeferee.games.parts import Refereeing
from treeferee.hardware.photos import write_photo
from treeferee.hardware.tuning import tune_for_video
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
    seats = tuple(game.sides)
    if isinstance(game, SimulatedArboretum):
        return GameSettings("arboretum", game.setup.players, decks.RETAIL, seats)
    return GameSettings("baobab", game.players, deck, seats, game.take.dealt)


def refereeing(game: Simulated) -> Refereeing:
    deck = taught_deck(game) if isinstance(game, SimulatedBaobab) else None
    return registry.refereeing(settings_of(game), deck)


def varied_take(seed: int, *, snags: float = 0, jolts: float = 0, shoves: float = 0) -> Take:
    """A whole game. Consecutive seeds go through the players, their skill and the card shapes.
    One in which hands catch the tree or push the tin, as `Players` takes these, is short."""
    try:
        from treeferee.datasets.simulator.baobab.players import Players
    except ModuleNotFoundError as error:
        raise InputError("this needs the physics engine: pip install '.[physics]'") from error
    count, clumsiness = 2 + seed % 3, (0.4, 0.7, 1, 0.7, 1.2)[seed % 5]
    dealt, square = (36 if snags or jolts or shoves else 108) // count, seed % 7 == 4
    clumsiness = min(clumsiness, 0.5) if jolts else clumsiness  # so that the crown grows
    blunders = {"snags": snags, "jolts": jolts, "shoves": shoves}
    return Players(seed, count, dealt, square=square, clumsiness=clumsiness, **blunders).take()


def varied_film(take: Take, seed: int) -> SimulatedBaobab:
    """Every other seed is played quickly, and in half of each kind heaps are spread out. The art,
    the slant and the frame rate vary too."""
    return SimulatedBaobab(
        take,
        seed,
        pace_s=(2, 3.5, 2, 5)[seed % 4],
        tilt=(0.05, 0.15, 0.45, 0.1, 0.3)[seed // 2 % 5],
        plain=seed // 2 % 3 == 1,
        rate=15 if seed % 10 == 9 else 10,
        width_px=1152,
        habits=Habits(
            holds=0.6 * (seed // 4 % 2), thinks=0.02, sweeps=0.5, spreads=seed % 4 in (1, 2)
        ),
    )


def varied_game(name: str, seed: int) -> Simulated:
    if name == "arboretum":
        return SimulatedArboretum(
            seed,
            2 + seed % 3,
            reveal=REVEALS[seed % len(REVEALS)],
            pace=(1.5, 3)[seed // 4 % 2],
            untidy=True,
            hidden_turn=4 + seed % 7,
        )
    return varied_film(varied_take(seed), seed)


def true_calls(game: Simulated) -> list[dict[str, Any]]:
    if isinstance(game, SimulatedBaobab):
        return game.truth
    return [call_json(*event) for event in game.truth]


def true_scores(game: Simulated) -> dict[str, int]:
    if isinstance(game, SimulatedBaobab):
        return game.scores
    return {score.player.name: score.total or 0 for score in game.game.pad.scores}


def true_winners(game: Simulated) -> set[str]:
    if isinstance(game, SimulatedBaobab):
        fewest = min(game.scores.values())
        return {name for name, cards in game.scores.items() if cards == fewest}
    verdict = game.game.pad.verdict
    return set(verdict.winners if verdict else ())


def measure(game: Simulated) -> str:
    referee, presenter = refereeing(game)
    calls = [
        call_json(frame.time_s, call) for frame in game.frames() for call in referee.feed(frame)
    ]
    calls += [call_json(game.studio.time_s, call) for call in referee.finish()]
    if isinstance(game, SimulatedBaobab):
        calls.append({"type": "result"} | presenter.result())
        return summary(totals_of(game.truth, game.scores, calls))
    result, scores = compare(true_calls(game), calls), true_scores(game)
    asked, told = sum(call["type"] == "question" for call in calls), presenter.result()
    return (
        f"{result.events} events, {result.events - len(result.missed)} called right, "
        f"{len(result.wrong)} wrong calls, {len(result.unjust)} unjust, {asked} questions, "
        f"scores {'exact' if told['scores'] == scores else 'off'}, "
        f"winner {'right' if set(told['winners'] or ()) == true_winners(game) else 'wrong'}"
    )


if __name__ == "__main__":
    tune_for_video()
    for number in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        print(f"seed {number}: {measure(varied_game(sys.argv[1], number))}", flush=True)
