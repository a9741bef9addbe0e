"""The corner network's lesson: from each corner that shows, to its card's place and name."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from treeferee.datasets import portraits, spreads
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.spreads import SIZE_PX
from treeferee.datasets.stage import NUMERAL_PLACES
from treeferee.models import corners, crops
from treeferee.models.training import networks
from treeferee.models.training.loop import BATCH_SCALE, Batch, Lesson

SPREADS_A_BATCH, BATCH = 500, 16 * BATCH_SCALE
SHOWS, HIDDEN = 0.7, 0.2  # between these shares showing, a corner teaches nothing certain
NEAR, CLEAR = 0.85, 1.3  # cells: nearer ones answer for a corner, and further ones say "none"
_KINDS = (*portraits.SPECIES, portraits.BACK, portraits.OTHER)
_CELLS = SIZE_PX // corners.STRIDE
_MIDDLES = (np.stack(np.meshgrid(*[np.arange(_CELLS)] * 2), -1).reshape(-1, 2) + 0.5).astype("f4")


def _rows(spread: spreads.Spread) -> Iterator[list[float]]:
    """For each corner: its five points, how much shows, whether it is a lower one, and its name."""
    for card in spread.cards:
        places = crops.mapped(NUMERAL_PLACES, crops.card_to_picture(card.corners))
        for index, showing in enumerate(card.showing):
            points = np.r_[places[[index]], card.corners[corners.ORDERS[index]]].ravel()
            name = (card.face.values[index], _KINDS.index(card.face.species))
            if showing > HIDDEN:
                yield [*points, showing, index > 1, *name]


def write_batch(folder: Path, seed: int, photos: Sequence[Array], batch: int, count: int) -> None:
    """Write one batch of spreads, unless it exists."""
    file = folder / f"{batch:04}.npz"
    if file.exists():
        return
    pictures, rows = [], []
    for spread in spreads.spreads(seed, batch, photos, count):
        pictures.append(cv2.imencode(".jpg", spread.picture, [cv2.IMWRITE_JPEG_QUALITY, 95])[1])
        rows.append(np.array(list(_rows(spread)), np.float32).reshape(-1, 14))
    lengths = [(len(picture), len(some)) for picture, some in zip(pictures, rows, strict=True)]
    folder.mkdir(parents=True, exist_ok=True)
    with file.with_suffix(".part").open("wb") as draft:
        ends = np.cumsum(lengths, axis=0)[:-1]
        np.savez(draft, pictures=np.concatenate(pictures), rows=np.concatenate(rows), ends=ends)
    file.with_suffix(".part").replace(file)


def _load(folder: Path) -> Iterator[tuple[Array, Array]]:
    for batch in map(np.load, sorted(folder.glob("*.npz"))):
        picture_ends, row_ends = batch["ends"].T
        pictures = np.split(batch["pictures"], picture_ends)
        yield from zip(pictures, np.split(batch["rows"], row_ends), strict=True)


def _sample(rng: Rng, jpeg: Array, rows: Array) -> tuple[Array, Array, Array]:
    """A spread, turned; which cells hold a corner, or -1 if arguable; and what those should say."""
    picture, points = cv2.imdecode(jpeg, cv2.IMREAD_COLOR), rows[:, :10].reshape(-1, 5, 2) + 0.5
    assert picture is not None
    if turns := int(rng.integers(4)):
        picture = cv2.rotate(picture, turns - 1)
    for _ in range(turns):
        points = np.stack([SIZE_PX - points[..., 1], points[..., 0]], -1)
    # Inks and cameras differ, so no exact colour may be relied on.
    picture = cv2.transform(
        picture, np.eye(3) * rng.uniform(0.7, 1.1) + rng.normal(0, 0.03, (3, 3))
    )
    if not len(rows):
        return picture, np.zeros(len(_MIDDLES), np.float32), np.zeros((0, 13), np.float32)
    cells = points / corners.STRIDE
    gaps = np.hypot(*(_MIDDLES.T[:, :, None] - cells[:, 0].T[:, None]))
    nearest, gap = gaps.argmin(1), gaps.min(1)
    is_held = (gap < NEAR) & (rows[nearest, 10] > SHOWS)
    own = nearest[is_held]
    ways = (cells[own] - _MIDDLES[is_held, None]) / corners.POINT_UNITS[:, None]
    held = np.where(is_held, 1, np.where(gap < CLEAR, -1, 0)).astype(np.float32)
    return picture, held, np.c_[ways.reshape(-1, 10), rows[own, 11:]].astype(np.float32)


def _loss(model: nn.Module, batch: Batch) -> Tensor:
    functions, held, targets = nn.functional, batch["held"], batch["targets"]
    maps = model(batch["pictures"]).float().flatten(2).transpose(1, 2)
    each = functions.binary_cross_entropy_with_logits(maps[..., 0], held.clamp(0), reduction="none")
    said, (lower, value, kind) = maps[held > 0], targets[:, 10:].T
    is_retail = (kind < len(portraits.SPECIES)).float()
    ways = functions.smooth_l1_loss(
        said[:, corners.POINTS], targets[:, :10], reduction="sum", beta=0.08
    )
    upright = functions.binary_cross_entropy_with_logits(
        said[:, corners.LOWER], lower, is_retail, reduction="sum"
    )
    names = sum(
        functions.cross_entropy(said[:, part], truth.long(), ignore_index=-1, reduction="sum")
        for part, truth in ((corners.VALUES, value), (corners.KINDS, kind))
    )
    return (2 * (each * (held >= 0)).sum() + ways + 0.5 * upright + 0.7 * names) / max(len(said), 1)


def _as_input(pictures: Tensor) -> Tensor:
    return torch.log(pictures + corners.BLACK) - corners.LOG_GREY


def lesson(folder: Path) -> Lesson:
    stored = list(_load(folder))

    def draw(rng: Rng) -> dict[str, Array]:
        samples = (_sample(rng, *stored[index]) for index in rng.integers(len(stored), size=BATCH))
        pictures, held, targets = zip(*samples, strict=True)
        return {
            "pictures": np.stack(pictures),
            "held": np.stack(held),
            "targets": np.concatenate(targets),
        }

    return Lesson(networks.corners(corners.OUTPUTS), draw, _loss, as_input=_as_input)
