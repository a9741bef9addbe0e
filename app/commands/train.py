"""`treeferee train`."""

import importlib.util
import os
import time
from pathlib import Path
from typing import Annotated

import typer

from treeferee.errors import InputError
from treeferee.typed.tables import PHOTO_SUFFIXES


def _texture_files(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() in PHOTO_SUFFIXES)
    if not files:
        raise InputError(f"{folder}: no pictures in this folder")
    return files


def train(
    *,
    folder: Annotated[
        Path, typer.Option(help="Holds the scenes, checkpoints and new weights.")
    ] = Path("treeferee-training"),
    seed: Annotated[int, typer.Option(min=0, help="Decides every scene and every batch.")] = 0,
    effort: Annotated[
        float,
        typer.Option(
            min=0.0001, max=100, help="Scales the data and the steps: 1 is the shipped recipe."
        ),
    ] = 1,
    textures: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Photos of tables and cloth, with no cards on them, as extra backgrounds.",
        ),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Stop after this long. The same command carries on.")
    ] = None,
) -> None:
    """Rebuild the shipped networks from generated pictures, offline."""
    if not all(map(importlib.util.find_spec, ("ultralytics", "torch", "pnnx"))):
        raise InputError(
            "training needs the `train` extra; in a clone, run: pip install '.[train]'"
        )
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["YOLO_CONFIG_DIR"] = str(folder.resolve())  # leave the user's own settings alone

    from rich.progress import MofNCompleteColumn, Progress, TaskID

    from treeferee.hardware.photos import read_photo
    from treeferee.models.training import recipe

    photos = [read_photo(file) for file in _texture_files(textures)] if textures else []
    started, tasks = time.monotonic(), dict[str, TaskID]()
    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), "{task.fields[loss]}"
    ) as bars:
        try:
            for step in recipe.rebuild(folder, seed, effort, photos):
                if step.stage not in tasks:
                    tasks[step.stage] = bars.add_task(step.stage, total=step.total, loss="")
                loss = "" if step.loss is None else f"loss {step.loss:.3f}"
                bars.update(tasks[step.stage], completed=step.done, loss=loss)
                if not bars.console.is_terminal and step.done % max(1, step.total // 20) == 0:
                    print(f"{step.stage} {step.done}/{step.total} {loss}", flush=True)
                if minutes is not None and time.monotonic() - started > 60 * minutes:
                    print("Stopped for now. Run the same command to carry on.")
                    return
        except recipe.RecipeChangedError as error:
            raise InputError(str(error)) from None
    print(f"Done. To use the new networks, set TREEFEREE_MODELS={folder / 'weights'}")
