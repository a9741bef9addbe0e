"""The retail reader's two lessons: the species from a whole card, the value from one corner."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from torch import Tensor, nn

from treeferee.datasets import portraits
from treeferee.datasets.art.paint import Array, Rng, pick
from treeferee.models import crops, runtime
from treeferee.models.training import networks
from treeferee.models.training.loop import BATCH_SCALE, Batch, Lesson

PORTRAITS_A_BATCH = 1000
_LEGIBLE, _GONE = 0.75, 0.3  # between these shares showing, a numeral teaches nothing certain


def _species_class(species: str, *, upside_down: bool) -> int:
    if species in portraits.SPECIES:
        return portraits.SPECIES.index(species) + runtime.SPECIES_COUNT * upside_down
    return runtime.BACK_CLASS if species == portraits.BACK else runtime.OTHER_CLASS


def _card_crop(rng: Rng, pyramid: crops.Pyramid, corners: Array, covers: list[Array]) -> Array:
    """Where the reader knows of cards that lie on this one, it blacks them out."""
    crop, to_card = pyramid.crop(corners, crops.SPECIES_WH), crops.card_to_picture(corners)
    for cover in covers if rng.random() < 0.9 else ():
        outline = crops.mapped(cover, np.linalg.inv(to_card)) + rng.normal(0, 0.02, (4, 2))
        points = (outline * crops.SPECIES_WH - 0.5).round().astype(np.int32)
        cv2.polylines(cv2.fillPoly(crop, [points], (0, 0, 0)), [points], True, (0, 0, 0), 2)
    return crop


def write_batch(folder: Path, seed: int, batch: int, count: int = PORTRAITS_A_BATCH) -> None:
    """Write one batch of crops, cut as inexactly as the outliner cuts them, unless it exists."""
    file = folder / f"{batch:04}.npz"
    if file.exists():
        return
    rng = np.random.default_rng([seed, batch, 2])
    cards, kinds, numerals, values = [], [], [], []
    for portrait in portraits.portraits(seed, batch, count):
        error = rng.normal(0, pick(rng, (0.008, 0.018, 0.036)), (5, 2)) * (1, 0.75)
        corners = crops.mapped(
            crops.UNIT + error[:4] + error[4] / 2, crops.card_to_picture(portrait.corners)
        )
        pyramid, upside_down = crops.Pyramid(portrait.picture), rng.random() < 0.5
        cards.append(
            _card_crop(rng, pyramid, np.roll(corners, 2 * upside_down, 0), portrait.covers)
        )
        kinds.append(_species_class(portrait.species, upside_down=upside_down))
        for window, shown in zip(crops.NUMERAL_WINDOWS, portrait.numerals_shown, strict=True):
            if portrait.value is None:  # a stranger's middle is as good a blank as any
                x, y = rng.uniform(0.1, 0.55), rng.uniform(0.2, 0.55)
                window = (x, y, x + 0.34, y + 0.24)  # noqa: PLW2901
            elif _GONE < shown < _LEGIBLE:
                continue
            numerals.append(crops.inkiness(pyramid.crop(corners, crops.NUMERAL_WH, window)))
            values.append(
                portrait.value if portrait.value and shown > _GONE else runtime.NO_NUMERAL
            )
    folder.mkdir(parents=True, exist_ok=True)
    with file.with_suffix(".part").open("wb") as draft:
        np.savez(draft, cards=cards, kinds=kinds, numerals=numerals, values=values)
    file.with_suffix(".part").replace(file)


def _load(folder: Path, key: str) -> Array:
    return np.concatenate([np.load(file)[key] for file in sorted(folder.glob("*.npz"))])


def _classifying(
    model: nn.Module,
    pictures: Array,
    classes: Array,
    prepare: Callable[[Rng, Array], Array],
    size: int,
) -> Lesson:
    def draw(rng: Rng) -> dict[str, Array]:
        chosen = rng.integers(len(pictures), size=size * BATCH_SCALE)
        inputs = [prepare(rng, pictures[index]) for index in chosen]
        return {"pictures": np.stack(inputs), "classes": classes[chosen]}

    def loss(model: nn.Module, batch: Batch) -> Tensor:
        scores = model(batch["pictures"])
        return nn.functional.cross_entropy(scores, batch["classes"], label_smoothing=0.01)

    return Lesson(model, draw, loss)


def _shifted(rng: Rng, crop: Array) -> Array:
    return np.roll(crop, tuple(rng.integers(-1, 2, 2)), (0, 1))


def species_lesson(folder: Path) -> Lesson:
    def prepare(rng: Rng, crop: Array) -> Array:
        # Inks and cameras differ, so no exact colour may be relied on.
        mixing = (np.eye(3) + rng.normal(0, 0.035, (3, 3))).astype(np.float32)
        balanced = crops.white_balanced(_shifted(rng, crop)[:, :: pick(rng, (1, -1))])
        return np.asarray(balanced @ mixing)

    model = networks.species(runtime.SPECIES_CLASSES)
    return _classifying(model, _load(folder, "cards"), _load(folder, "kinds"), prepare, 96)


def numeral_lesson(folder: Path) -> Lesson:
    def prepare(rng: Rng, crop: Array) -> Array:
        return crops.standardised(_shifted(rng, crop))

    model = networks.numeral(runtime.NUMERAL_CLASSES)
    return _classifying(model, _load(folder, "numerals"), _load(folder, "values"), prepare, 128)
