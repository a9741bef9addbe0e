"""`treeferee deck dataset` and `treeferee deck model`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands.options import DeckName
from treeferee.folders import new_folder

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder.")]


def _wait_for(steps: Iterator[None], total: int) -> None:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    for _ in track(steps, "Scenes", total, console=console, disable=not console.is_terminal):
        pass


def dataset(
    deck: DeckName,
    folder: Folder,
    *,
    scenes: Annotated[int, typer.Option(min=2, max=100_000, help="How many to make.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Decides every scene.")] = 0,
) -> None:
    """Generate labelled scenes of a deck's cards, as an Ultralytics OBB data set."""
    from treeferee.teaching import deck_model

    taught = decks.load(deck)
    with new_folder(folder) as draft:
        _wait_for(deck_model.write_scenes(taught, draft, scenes, seed), scenes)
    data = shlex.quote(str(folder / "data.yaml"))
    print(f"Saved {scenes} scenes in {folder}. They show your cards' art, so do not share them.")
    print(f"To train on them: yolo obb train model=yolo26n-obb.pt data={data} imgsz=640 fliplr=0")


def model(
    deck: DeckName,
    folder: Folder,
    *,
    scenes: Annotated[
        int, typer.Option(min=10, max=3000, help="From how many it learns the deck's types.")
    ] = 1000,
) -> None:
    """Write the detector with a deck's types as its classes, for Ultralytics' YOLO() to load."""
    from treeferee.models.standard import SUFFIX
    from treeferee.teaching import deck_model

    taught = decks.load(deck)
    if not (folder := folder.absolute()).name.endswith(SUFFIX):
        folder = folder.parent / f"{folder.name}{SUFFIX}"
    with new_folder(folder) as draft:
        _wait_for(deck_model.write_model(taught, draft, scenes), scenes)
    print(f"Saved in {folder}. Ultralytics loads it with: YOLO({str(folder)!r})")
