"""The whole rebuild, stage by stage. Each stage picks up where it was stopped."""

import hashlib
import json
import math
import multiprocessing
import operator
import pickle
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import torch

from treeferee.datasets import scene_files
from treeferee.datasets.art.library import Library
from treeferee.datasets.kit import OwnDeck
from treeferee.datasets.scenes import SCENES_A_KIT, SIZE_PX, Scene, scenes
from treeferee.datasets.simulator.baobab.players import Players
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.models import crops, crown_maps, runtime
from treeferee.models.training import (
    cornering,
    crowning,
    detector_lesson,
    embedding,
    finding,
    loop,
    outlining,
    reading,
    real_photos,
    shipped,
)

SCENES, PORTRAITS, SPREADS, DECKS = 20_000, 30_000, 24_000, 1500
MOVES, MOVE_GAMES = 19_000, 60
STEPS = {"finder": 13_000, "outliner": 12_000, "embedder": 4000, "species": 4000, "numeral": 3000}
STEPS |= {"corners": 13_000, "detector": 6000, "crown": 15_000}
CARRYING_ON = 0.5  # of the learning rates, for a network that starts from earlier weights
TUNING = 0.15  # the same, for one that is only to learn a table
TUNING_SCENES, TUNING_STEPS = 4000, 1000
GAME_SEEDS, DEALT = 500_000, 16  # far from the seeds of any game that is measured
MOVE_SEEDS = 600_000
_SCENE_CHW = (3, SIZE_PX, SIZE_PX)


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int
    loss: float | None = None


class RecipeChangedError(ValueError):
    """A folder holds a run that was started with other settings."""


def _claim(folder: Path, settings: Mapping[str, object]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "settings.json"
    if not file.exists():
        file.write_text(json.dumps(settings))
    elif file.read_text() != json.dumps(settings):
        raise RecipeChangedError(
            f"{folder} holds a run with other settings, {file.read_text()}; "
            "repeat those or choose another folder"
        )


def _contents(pictures: Library) -> dict[str, float | str]:
    return {"textures": len(pictures.photos), "clip art": sum(map(len, pictures.drawings))}


def _counts(total: float, size: int) -> list[int]:
    whole = math.ceil(total)
    return [min(size, whole - start) for start in range(0, whole, size)]


def _write_batches(stage: str, jobs: Sequence[Callable[[], None]]) -> Iterator[Progress]:
    """Generate on every core. A batch appears at once or not at all, so this can be stopped."""
    with multiprocessing.get_context("spawn").Pool(None, cv2.setNumThreads, (0,)) as pool:
        for done, _ in enumerate(pool.imap_unordered(operator.call, jobs), 1):
            yield Progress(stage, done, len(jobs))


def _scenes_of(
    seed: int, batch: int, count: int, pictures: Library, deck: OwnDeck | None
) -> Iterator[Scene]:
    """Each batch has its crowns from a game of its own."""
    clumsiness, is_square = (0.4, 0.7, 1)[batch % 3], batch % 5 == 4
    game = Players(
        GAME_SEEDS + 1000 * seed + batch, 2, DEALT, square=is_square, clumsiness=clumsiness
    )
    yield from scenes(seed, batch, pictures, count, deck, [game.take()])


def _write_scene_batch(
    folder: Path, seed: int, batch: int, count: int, pictures: Library, deck: OwnDeck | None
) -> None:
    scene_files.write_batch(folder, batch, _scenes_of(seed, batch, count, pictures, deck), deck)


def _game_of_moves(seed: int, number: int) -> Take:
    """Whole games grow wide crowns. In the short ones, hands often catch a card or hit the tin."""
    clumsiness, is_square = (0.4, 0.7, 1.2)[number % 3], number % 5 == 4
    blunders = ({}, {"snags": 0.4}, {}, {"jolts": 0.3})[number % 4]
    own_seed, dealt = MOVE_SEEDS + 1000 * seed + number, 30 if blunders else 54
    return Players(own_seed, 2, dealt, square=is_square, clumsiness=clumsiness, **blunders).take()


def _write_moves(folder: Path, seed: int, effort: float, pictures: Library) -> Iterator[Progress]:
    if len([*folder.glob("*.truth.npy")]) == len(_counts(MOVES * effort, crowning.MOVES_A_BATCH)):
        return
    with multiprocessing.get_context("spawn").Pool() as pool:
        takes = pool.map(partial(_game_of_moves, seed), range(math.ceil(MOVE_GAMES * effort)))
    write = partial(crowning.write_batch, folder, seed, takes, pictures)
    yield from _write_crops("moves", write, MOVES * effort, crowning.MOVES_A_BATCH)


def _outlined(files: Sequence[Path], kept: Path) -> list[real_photos.Photo]:
    """They are kept, so that a run which carries on has the very same ones."""
    if not kept.exists():
        with multiprocessing.get_context("spawn").Pool(None, cv2.setNumThreads, (0,)) as pool:
            kept.with_suffix(".part").write_bytes(
                pickle.dumps(pool.map(real_photos.outlined, files))
            )
        kept.with_suffix(".part").replace(kept)
    photos: list[real_photos.Photo] = pickle.loads(kept.read_bytes())
    return photos


def _write_scenes(
    folder: Path, seed: int, total: float, pictures: Library, deck: OwnDeck | None = None
) -> Iterator[Progress]:
    counts = _counts(total, SCENES_A_KIT)
    jobs = [
        partial(_write_scene_batch, folder, seed, batch, count, pictures, deck)
        for batch, count in enumerate([counts[0], *counts])
    ]
    return _write_batches("scenes", jobs)


def _write_crops(
    stage: str, write: Callable[[int, int], None], total: float, size: int
) -> Iterator[Progress]:
    jobs = [partial(write, batch, count) for batch, count in enumerate(_counts(total, size))]
    return _write_batches(stage, jobs)


def _start_from(
    lesson: loop.Lesson, folder: Path, name: str, input_chw: tuple[int, int, int]
) -> None:
    """Give a lesson's network the weights in a folder, with norms set by one of its batches."""
    shipped.load(lesson.model, folder, name, input_chw)
    shipped.unfold_norms(lesson.model, loop.batch_for(lesson, 0, 0)["pictures"])


def fine_tune(
    folder: Path,
    seed: int,
    effort: float,
    pictures: Library,
    deck: OwnDeck | None,
    real: Sequence[Path],
) -> Iterator[Progress]:
    """Go on from the finder, with a deck's labels as classes, or from the detector on pictures."""
    sprites = b"".join(sprite.tobytes() for sprite in deck.art.sprites) if deck else b""
    source = hashlib.sha256(sprites + repr((deck and deck.labels, real)).encode()).hexdigest()[:12]
    _claim(folder, {"seed": seed, "effort": effort, "source": source} | _contents(pictures))
    steps = math.ceil(TUNING_STEPS * effort)
    yield from _write_scenes(folder / "scenes", seed, TUNING_SCENES * effort, pictures, deck)
    torch.manual_seed(seed)
    if deck:
        name, pace, lesson = (
            "finder",
            CARRYING_ON,
            finding.lesson(folder / "scenes", len(deck.labels)),
        )
    else:
        photos = [photo for photo in map(real_photos.with_outlines, real) if photo.things]
        name, pace = "detector", TUNING
        lesson = detector_lesson.lesson(folder / "scenes", photos, pretrained=False)
        # The other networks stay as they are.
        shutil.copytree(runtime.networks().folder, folder / "weights", dirs_exist_ok=True)
    _start_from(lesson, runtime.networks().folder, name, _SCENE_CHW)
    for step, loss in loop.fit(replace(lesson, pace=pace), steps, seed, folder / f"{name}.ckpt"):
        yield Progress(name, step, steps, loss)
    loop.export(lesson.model, _SCENE_CHW, folder / "weights", name)


def _copy_missing(source: Path, weights: Path, names: set[str]) -> None:
    """Make a folder of weights whole, so that it can be played with."""
    for file in (file for name in names for file in source.glob(f"{name}.*")):
        if not (weights / file.name).exists():
            shutil.copy(file, weights)


def _generate(
    folder: Path, seed: int, effort: float, pictures: Library, wanted: set[str]
) -> Iterator[Progress]:
    """The pictures that the networks which are `wanted` learn from."""
    if wanted & {"detector", "finder", "outliner"}:
        yield from _write_scenes(folder / "scenes", seed, SCENES * effort, pictures)
    if "embedder" in wanted:
        write = partial(embedding.write_batch, folder / "decks", seed)
        yield from _write_crops("decks", write, DECKS * effort, embedding.DECKS_A_BATCH)
    if wanted & {"species", "numeral"}:
        write = partial(reading.write_batch, folder / "crops", seed)
        yield from _write_crops("card crops", write, PORTRAITS * effort, reading.PORTRAITS_A_BATCH)
    if "corners" in wanted:
        write = partial(cornering.write_batch, folder / "spreads", seed, pictures.photos)
        yield from _write_crops("spreads", write, SPREADS * effort, cornering.SPREADS_A_BATCH)
    if "crown" in wanted:
        yield from _write_moves(folder / "moves", seed, effort, pictures)


def rebuild(
    folder: Path,
    seed: int,
    effort: float,
    pictures: Library,
    real: Sequence[Path] = (),
    start: Path | None = None,
    only: Sequence[str] = (),
) -> Iterator[Progress]:
    """Generate, train and export into `folder / "weights"`. `effort` scales every stage.

    Networks go on from the weights in `start`. `only` names those to train, if not all.
    """
    settings = {"photos": len(real), "start": str(start)}
    _claim(folder, {"seed": seed, "effort": effort} | settings | _contents(pictures))
    scenes, portraits, decks = folder / "scenes", folder / "crops", folder / "decks"
    weights, wanted = folder / "weights", set(only or runtime.NAMES)
    photos = _outlined(real, folder / "photos.pickle") if real else []
    pictures = replace(pictures, faces=[*pictures.faces, *real_photos.decks_in(photos)])
    yield from _generate(folder, seed, effort, pictures, wanted)

    # The outliner learns from the finder's mistakes: the new one's, if that is ready.
    def finder() -> Path:
        return weights if (weights / "finder.bin").exists() else start or runtime.SHIPPED

    def detector() -> loop.Lesson:
        is_new = not (start and (start / "detector.bin").exists())
        return detector_lesson.lesson(scenes, photos, pretrained=is_new)

    lessons: dict[str, tuple[Callable[[], loop.Lesson], int, tuple[int, int]]] = {
        "detector": (detector, 3, (SIZE_PX, SIZE_PX)),
        "finder": (lambda: finding.lesson(scenes), 3, (SIZE_PX, SIZE_PX)),
        "outliner": (lambda: outlining.lesson(scenes, finder()), 3, crops.OUTLINER_WH),
        "embedder": (lambda: embedding.lesson(decks), 3, crops.EMBEDDER_WH),
        "species": (lambda: reading.species_lesson(portraits), 3, crops.SPECIES_WH),
        "numeral": (lambda: reading.numeral_lesson(portraits), 1, crops.NUMERAL_WH),
        "corners": (lambda: cornering.lesson(folder / "spreads"), 3, (SIZE_PX, SIZE_PX)),
        "crown": (lambda: crowning.lesson(folder / "moves"), crown_maps.CHANNELS, (224, 224)),
    }
    for name, (prepare, channels, (width, height)) in lessons.items():
        steps, input_chw = math.ceil(STEPS[name] * effort), (channels, height, width)
        if name in wanted and not (weights / f"{name}.bin").exists():
            torch.manual_seed(seed)
            lesson = prepare()
            if start and (start / f"{name}.bin").exists():
                _start_from(lesson, start, name, input_chw)
                lesson = replace(lesson, pace=CARRYING_ON)
            for step, loss in loop.fit(lesson, steps, seed, folder / f"{name}.ckpt"):
                yield Progress(name, step, steps, loss)
            loop.export(lesson.model, input_chw, weights, name)
    _copy_missing(start or runtime.SHIPPED, weights, {*STEPS, "judges", "baobab"} - wanted)
