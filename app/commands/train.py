"""`treeferee train`."""

import importlib.util
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands import train_data
from treeferee.commands.deck_news import after_a_change
from treeferee.errors import InputError
from treeferee.vision.decks.deck import Deck, Model

if TYPE_CHECKING:
    from treeferee.datasets.art.library import Library
    from treeferee.models.training.recipe import Progress as Step


class Network(StrEnum):
    DETECTOR = "detector"
    FINDER = "finder"
    OUTLINER = "outliner"
    EMBEDDER = "embedder"
    SPECIES = "species"
    NUMERAL = "numeral"
    CORNERS = "corners"
    CROWN = "crown"
    JUDGES = "judges"  # small ones, which are fitted to the others' outputs
    BAOBAB = "baobab"  # the same, for what is judged in that game


# Each set of judges, with the networks after whose training it is fitted again.
_JUDGED = {Network.JUDGES: {Network.DETECTOR, Network.EMBEDDER}, Network.BAOBAB: {Network.CROWN}}


def _show(steps: Iterator["Step"], minutes: float | None) -> bool:
    """Returns whether the run came to its end."""
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    started, tasks = time.monotonic(), dict[str, TaskID]()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, "{task.fields[loss]}") as bars:
        for step in steps:
            if step.stage not in tasks:
                tasks[step.stage] = bars.add_task(step.stage, total=step.total, loss="")
            loss = "" if step.loss is None else f"loss {step.loss:.3f}"
            bars.update(tasks[step.stage], completed=step.done, loss=loss)
            if not bars.console.is_terminal and step.done % max(1, step.total // 20) == 0:
                print(f"{step.stage} {step.done}/{step.total} {loss}", flush=True)
            if minutes is not None and time.monotonic() - started > 60 * minutes:
                return False
    return True


def _check_start(start: Path, only: list[Network] | None) -> None:
    """The networks that are not trained are copied from `start`, so they must be there."""
    from treeferee.models import runtime

    missing = runtime.missing_from(start)
    if len(missing) == len(runtime.NAMES):
        raise InputError(f"{start} holds no networks; give a folder of weights that `train` made")
    if only and (untrained := [name for name in missing if name not in only]):
        more = " ".join(f"--only {name}" for name in untrained)
        raise InputError(f"{start} lacks {', '.join(untrained)}", f"add {more}")


def _put_in_deck(deck: str, trained_on: Deck, weights: Path) -> None:
    from treeferee.models import layers
    from treeferee.teaching.keeping import change_deck

    signature = layers.signature((weights / "finder.param").read_text())
    model = Model(signature, trained_on.labels, (weights / "finder.bin").read_bytes())
    # Cards may have been renamed while it trained.
    changed = change_deck(
        decks.existing(deck),
        lambda now: replace(now, model=model.renamed(trained_on.references, now.references)),
    )
    print(f"Done. The model is in the deck {deck}, and goes wherever that is exported to.")
    after_a_change(deck, changed)


def _library(textures: Path | None, clip_art: Path | None) -> "Library":
    from treeferee.datasets.art.library import Library
    from treeferee.hardware.photos import read_photo

    if clip_art and not any(clip_art.rglob("*.png")):
        raise InputError(f"{clip_art}: no PNG drawings in this folder, or in any within it")
    backgrounds = (
        [read_photo(file) for file in train_data.pictures_in(textures)] if textures else []
    )
    return Library.of(backgrounds, clip_art)


def _copy_networks(start: Path | None, weights: Path) -> None:
    from treeferee.models.runtime import SHIPPED

    if (start or SHIPPED).resolve() != weights.resolve():
        shutil.copytree(start or SHIPPED, weights, dirs_exist_ok=True)


def _finish(
    weights: Path, seed: int, effort: float, pictures: "Library", trained: set[Network]
) -> None:
    """Fit the judges that were asked for, are missing, or depend on a network that is new."""
    from treeferee.fitting import judges
    from treeferee.fitting.baobab.judges import fit as fit_for_baobab
    from treeferee.models.runtime import BAOBAB_FILE, JUDGES_FILE

    stale = {name for name, networks in _JUDGED.items() if trained & {name, *networks}}
    if Network.JUDGES in stale or not (weights / JUDGES_FILE).is_file():
        print("Fitting the judges on generated photos and clips.", flush=True)
        print(judges.fit(weights, seed, effort, pictures))
    if Network.BAOBAB in stale or not (weights / BAOBAB_FILE).is_file():
        print("Fitting Baobab's judges on whole simulated games.", flush=True)
        print(fit_for_baobab(weights, weights.with_name("games"), seed, effort))
    print(f"Done. To use the new networks, set TREEFEREE_MODELS={weights}")


def train(
    *,
    deck: Annotated[
        str | None, typer.Option(help="Fine-tune the finder to name this taught deck's cards.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Fine-tune the detector on this data set of real pictures."
        ),
    ] = None,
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
    clip_art: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="PNG drawings, to print on cards and to lie about."),
    ] = None,
    photos: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Real photos of cards with upright boxes, for the detector."
        ),
    ] = None,
    start: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Go on from the networks in this folder of weights."),
    ] = None,
    only: Annotated[
        list[Network] | None,
        typer.Option(case_sensitive=False, help="Train this network alone. Repeatable."),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Stop after this long. The same command carries on.")
    ] = None,
) -> None:
    """Rebuild the shipped networks from generated pictures, or fine-tune them.

    A new detector downloads its pretrained backbone from Hugging Face. Nothing else goes online.
    """
    if deck and data:
        raise InputError("give --deck or --data, not both")
    if (deck or data) and (start or only or photos):
        raise InputError("--start, --only and --photos are for a rebuild, not for --deck or --data")
    if start:
        _check_start(start, only)
    weights = folder / "weights"
    if only and set(only) <= _JUDGED.keys():
        pictures = _library(textures, clip_art)
        _copy_networks(start, weights)
        _finish(weights, seed, effort, pictures, set(only))
        return
    if not all(map(importlib.util.find_spec, ("ultralytics", "torch", "pnnx", "timm", "mujoco"))):
        raise InputError(
            "training needs the `train` extra; in a clone, run: pip install '.[train]'"
        )
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["YOLO_CONFIG_DIR"] = str(folder.resolve())  # leave the user's own settings alone

    from treeferee.hardware.tuning import keep_freed_memory
    from treeferee.models.training import recipe
    from treeferee.teaching.sprites import own_deck

    keep_freed_memory(2000)
    pictures, boxed = (
        _library(textures, clip_art),
        train_data.data_set(photos, is_rotated=False) if photos else [],
    )
    taught = train_data.trainable(deck) if deck else None
    own = own_deck(taught) if taught else None
    real, held_back = (
        train_data.data_set(data, is_rotated=True, split=split) if data else []
        for split in ("train", "val")
    )
    steps = (
        recipe.fine_tune(folder, seed, effort, pictures, own, real)
        if own or real
        else recipe.rebuild(folder, seed, effort, pictures, boxed, start, only or ())
    )
    try:
        finished = _show(steps, minutes)
    except recipe.RecipeChangedError as error:
        raise InputError(str(error)) from None
    if not finished:
        print("Stopped for now. Run the same command to carry on.")
    elif deck and taught:
        train_data.validate_deck(taught, folder, effort)
        _put_in_deck(deck, taught, weights)
    else:
        if data:
            train_data.validate_detector(data, held_back, weights)
        _finish(weights, seed, effort, pictures, set(() if real else only or Network))
