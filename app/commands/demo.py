"""`treeferee demo`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from treeferee.commands.score import score

SCENE = Path(__file__).parents[1] / "demo.jpg"
PICTURE = Path("treeferee-demo.jpg")


class Part(StrEnum):
    SCORE = "score"
    BAOBAB = "baobab"
    ARBORETUM = "arboretum"


def _referee(part: Part) -> None:
    from treeferee.datasets.simulator.arboretum import SimulatedArboretum
    from treeferee.datasets.simulator.baobab import SimulatedBaobab
    from treeferee.referee import replaying, simulated

    print(f"{part.title()}, refereed from video. The game is simulated, with our own card art.")
    print(f"Try one of yours: treeferee replay game.mp4 --game {part} --players Ana,Ben\n")
    game = SimulatedBaobab(0, dealt=6) if part == Part.BAOBAB else SimulatedArboretum(0, turns=8)
    recording = replaying.Recording("the simulated game", game.frames(), None)
    replaying.replay(recording, *simulated.refereeing(game))


def demo(
    part: Annotated[Part | None, typer.Argument(help="By default, score and then baobab.")] = None,
) -> None:
    """Score a bundled Arboretum table, or referee a short simulated game."""
    if part in (None, Part.SCORE):
        print("Arboretum, scored from a picture. It is a generated picture with our own card art.")
        print("Try one of yours: treeferee score table.jpg --out scored.jpg\n")
        score([SCENE], players="Ana,Ben", out=PICTURE)
        print()
    if part != Part.SCORE:
        _referee(part or Part.BAOBAB)
