"""The whole rebuild, stage by stage. Each stage picks up where it was stopped."""

import hashlib
import json
import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from treeferee.datasets import scene_files
from treeferee.datasets.art.paint import Array
from treeferee.datasets.scenes import SCENES_A_KIT, SIZE_PX, OwnDeck
from treeferee.models import crops, runtime
from treeferee.models.training import finding, loop, outlining, reading, shipped

SCENES, PORTRAITS = 24_000, 30_000
STEPS = {"finder": 5500, "outliner": 7000, "species": 4000, "numeral": 3000}
TUNING_SCENES, TUNING_STEPS = 4000, 1000


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int
    loss: float | None = None


class RecipeChangedError(ValueError):
    """A folder holds a run that was started with other settings."""


def _claim(folder: Path, settings: dict[str, float | str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "settings.json"
    if not file.exists():
        file.write_text(json.dumps(settings))
    elif file.read_text() != json.dumps(settings):
        raise RecipeChangedError(
            f"{folder} holds a run with other settings, {file.read_text()}; "
            "repeat those or choose another folder"
        )


def _batches(total: int, size: int) -> list[int]:
    return [min(size, total - start) for start in range(0, total, size)]


def _write_scenes(
    folder: Path, seed: int, total: int, photos: Sequence[Array], deck: OwnDeck | None = None
) -> Iterator[Progress]:
    counts = _batches(total, SCENES_A_KIT)
    for batch, count in enumerate([counts[0], *counts]):
        scene_files.write_batch(folder, seed, batch, photos, count, deck)
        yield Progress("scenes", batch + 1, len(counts) + 1)


def fine_tune(
    folder: Path,
    seed: int,
    effort: float,
    photos: Sequence[Array],
    deck: OwnDeck | None,
    real: Sequence[Path],
) -> Iterator[Progress]:
    """Go on from the shipped finder: with a deck's labels as classes, or on real pictures."""
    sprites = b"".join(sprite.tobytes() for sprite in deck.art.sprites) if deck else b""
    source = hashlib.sha256(sprites + repr((deck and deck.labels, real)).encode()).hexdigest()[:12]
    _claim(folder, {"seed": seed, "effort": effort, "textures": len(photos), "source": source})
    scenes, weights, steps = folder / "scenes", folder / "weights", math.ceil(TUNING_STEPS * effort)
    yield from _write_scenes(scenes, seed, math.ceil(TUNING_SCENES * effort), photos, deck)
    torch.manual_seed(seed)
    lesson = finding.lesson(scenes, real, len(deck.labels) if deck else None)
    shipped.load_finder(lesson.model, runtime.networks().folder)
    sample = [scene_files.read_picture(file) for file in list(scene_files.read_things(scenes))[:48]]
    shipped.unfold_norms(lesson.model, loop.batch_tensor(sample) / 255)
    lesson = replace(lesson, pace=0.5 if deck else 0.15)
    for step, loss in loop.fit(lesson, steps, seed, folder / "finder.ckpt"):
        yield Progress("finder", step, steps, loss)
    if not deck:  # the other three networks stay as they are
        shutil.copytree(runtime.networks().folder, weights, dirs_exist_ok=True)
    loop.export(lesson.model, (3, SIZE_PX, SIZE_PX), weights, "finder")


def rebuild(folder: Path, seed: int, effort: float, photos: Sequence[Array]) -> Iterator[Progress]:
    """Generate, train and export into `folder / "weights"`. `effort` scales every stage."""
    _claim(folder, {"seed": seed, "effort": effort, "textures": len(photos)})
    scenes, portraits, weights = folder / "scenes", folder / "crops", folder / "weights"
    yield from _write_scenes(scenes, seed, math.ceil(SCENES * effort), photos)
    counts = _batches(math.ceil(PORTRAITS * effort), reading.PORTRAITS_A_BATCH)
    for batch, count in enumerate(counts):
        reading.write_batch(portraits, seed, batch, count)
        yield Progress("card crops", batch + 1, len(counts))
    lessons: dict[str, tuple[Callable[[], loop.Lesson], int, tuple[int, int]]] = {
        "finder": (lambda: finding.lesson(scenes), 3, (SIZE_PX, SIZE_PX)),
        "outliner": (lambda: outlining.lesson(scenes, weights), 3, crops.OUTLINER_WH),
        "species": (lambda: reading.species_lesson(portraits), 3, crops.SPECIES_WH),
        "numeral": (lambda: reading.numeral_lesson(portraits), 1, crops.NUMERAL_WH),
    }
    for name, (prepare, channels, (width, height)) in lessons.items():
        steps = math.ceil(STEPS[name] * effort)
        if not (weights / f"{name}.bin").exists():
            torch.manual_seed(seed)
            lesson = prepare()
            for step, loss in loop.fit(lesson, steps, seed, folder / f"{name}.ckpt"):
                yield Progress(name, step, steps, loss)
            loop.export(lesson.model, (channels, height, width), weights, name)
        yield Progress(name, steps, steps)
