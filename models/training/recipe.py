"""The whole rebuild, stage by stage. Each stage picks up where it was stopped."""

import json
import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from treeferee.datasets import scene_files
from treeferee.datasets.art.paint import Array
from treeferee.datasets.scenes import SCENES_A_KIT, SIZE_PX
from treeferee.models import crops
from treeferee.models.training import finding, loop, outlining, reading

SCENES, PORTRAITS = 30_000, 30_000
STEPS = {"finder": 8000, "outliner": 6000, "species": 2000, "numeral": 3000}


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int
    loss: float | None = None


class RecipeChangedError(ValueError):
    """A folder holds a run that was started with other settings."""


def _claim(folder: Path, settings: dict[str, float]) -> None:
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


def rebuild(folder: Path, seed: int, effort: float, photos: Sequence[Array]) -> Iterator[Progress]:
    """Generate, train and export into `folder / "weights"`. `effort` scales every stage."""
    _claim(folder, {"seed": seed, "effort": effort, "textures": len(photos)})
    torch.set_num_threads(os.cpu_count() or 1)  # importing Ultralytics lowers it to one
    scenes, portraits, weights = folder / "scenes", folder / "crops", folder / "weights"
    counts = _batches(math.ceil(SCENES * effort), SCENES_A_KIT)
    for batch, count in enumerate([counts[0], *counts]):
        scene_files.write_batch(scenes, seed, batch, photos, count)
        yield Progress("scenes", batch + 1, len(counts) + 1)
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
