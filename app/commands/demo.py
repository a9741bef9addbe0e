"""`treeferee demo`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from treeferee.commands.score import score

SCENE = Path(__file__).parents[1] / "demo.jpg"
PICTURE = Path("treeferee-demo.jpg")
GAME_SEED, GAME_CARDS = 0, 6  # about half a minute of play, with a fall in it


class Part(StrEnum):
    BAOBAB = "baobab"
    SCORE = "score"


def _baobab() -> None:
    from treeferee.datasets.simulator.baobab import SimulatedBaobab
    from treeferee.referee import replaying, simulated
    from treeferee.referee.baobab import baobab_referee

    print("Baobab, refereed from video. The game is simulated, with our own card art.")
    print("Try one of yours: treeferee replay game.mp4 --game baobab --players Ana,Ben\n")
    game = SimulatedBaobab(GAME_SEED, dealt=GAME_CARDS)
    deck = simulated.taught_deck(game)
    recording = replaying.Recording("the simulated game", game.frames(), None)
    replaying.replay(recording, baobab_referee(deck, game.setup, game.sides), deck)


def _score() -> None:
    print("Arboretum, scored from a picture. It is a generated picture with our own card art.")
    print("Try one of yours: treeferee score table.jpg --out scored.jpg\n")
    score([SCENE], players="Ana,Ben", out=PICTURE)


def demo(part: Annotated[Part | None, typer.Argument(help="By default, both.")] = None) -> None:
    """Score a bundled Arboretum table, and referee a short simulated game of Baobab."""
    if part != Part.BAOBAB:
        _score()
    if part is None:
        print()
    if part != Part.SCORE:
        _baobab()
