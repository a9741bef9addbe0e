"""`treeferee demo`."""

import os
import tempfile
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Network, Port
from treeferee.commands.score import score
from treeferee.settings import Settings

SCENE = Path(__file__).parents[1] / "demo.jpg"
PICTURE = Path("treeferee-demo.jpg")


class Part(StrEnum):
    SCORE = "score"
    BAOBAB = "baobab"
    ARBORETUM = "arboretum"


def _referee(part: Part) -> None:
    from treeferee.datasets.simulator.arboretum import SimulatedArboretum
    from treeferee.datasets.simulator.baobab.film import SimulatedBaobab
    from treeferee.datasets.simulator.baobab.take import Take
    from treeferee.referee import replaying, simulated

    print(f"{part.title()}, refereed from video. The game is simulated, with our own card art.")
    print(f"Try one of yours: treeferee replay game.mp4 --game {part} --players Ana,Ben\n")
    game: simulated.Simulated = (
        SimulatedBaobab(Take.shipped("demo"))
        if part == Part.BAOBAB
        else SimulatedArboretum(0, turns=10)
    )
    recording = replaying.Recording("the simulated game", game.frames(), None)
    replaying.replay(recording, *simulated.refereeing(game))


def _live(port: int | None, *, network: bool) -> None:
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.live.demo import Demo
    from treeferee.web import serving

    tune_for_video()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch  # nothing of the demo stays among the user's games
        folder, show, settings = decks.data_folder(), Demo(), Settings()
        settings = settings if port is None else replace(settings, port=port)
        speaker = serving.local_speaker(settings)
        with serving.serving(folder, show.camera, settings, speaker, network=network) as (
            site,
            reached,
        ):
            site.demo, site.station.current.on_new_game = True, show.begin
            print("The camera is simulated, with our own card art. Start a game on the page.")
            serving.run(site, reached)


def demo(
    part: Annotated[Part | None, typer.Argument(help="By default, score and then baobab.")] = None,
    *,
    live: Annotated[
        bool, typer.Option("--live", help="Serve the page, with a simulated camera.")
    ] = False,
    network: Network = False,
    port: Port = None,
) -> None:
    """Score a bundled Arboretum table, or referee a short simulated game."""
    if live:
        _live(port, network=network)
        return
    if part in (None, Part.SCORE):
        print("Arboretum, scored from a picture. It is a generated picture with our own card art.")
        print("Try one of yours: treeferee score table.jpg --out scored.jpg\n")
        score([SCENE], players="Ana,Ben", out=PICTURE)
        print()
    if part != Part.SCORE:
        _referee(part or Part.BAOBAB)
