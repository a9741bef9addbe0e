"""`treeferee demo`."""

from pathlib import Path
from typing import Annotated

import typer

from treeferee.commands.score import score

SCENE = Path(__file__).parents[1] / "demo.jpg"


def demo(
    out: Annotated[
        Path, typer.Option(metavar="PICTURE", help="Where to save the marked-up picture.")
    ] = Path("treeferee-demo.jpg"),
) -> None:
    """Score a bundled picture of a finished Arboretum game."""
    print("This table is a generated picture with our own card art, not a photo.")
    print("Try one of yours: treeferee score table.jpg --out scored.jpg\n")
    score([SCENE], players="Ana,Ben", out=out)
