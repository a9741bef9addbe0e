"""The crown network's lesson: from two pictures of the tree to what has changed between them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.move_pictures import SIDE_PX, MovePictures, move_pictures
from treeferee.datasets.simulator.tree.take import Take
from treeferee.models import crown_maps
from treeferee.models.crown_maps import CARD_PX, CELL_PX
from treeferee.models.training import networks
from treeferee.models.training.loop import BATCH_SCALE, Batch, Lesson

MOVES_A_BATCH, BATCH = 500, 16 * BATCH_SCALE
SPREAD_CARDS = 0.14  # over which a card's middle is blurred
NEAR_CARDS = 0.22  # from a card's middle, within which cells tell its outline
SHARE_WEIGHTS = (1, 2, 1, 1, 2)  # of the tree, its footprint, lying cards, arms and a new card
NUMBER_WEIGHTS = (1, 0.5, 0.3, 0.4)  # of cards that landed, were dropped, lie and are gone
_CELLS = SIDE_PX // CELL_PX
_MIDDLES = (np.indices((_CELLS, _CELLS), np.float32)[::-1] + 0.5) * CELL_PX - 0.5
_TURN = np.array([[0, 1], [-1, 0]])  # of points, as `np.rot90` turns a picture


def _record(move: MovePictures) -> dict[str, Array]:
    channels = crown_maps.compared(move.before, move.after)[0]
    masks = cv2.resize(move.masks * np.uint8(255), (_CELLS,) * 2, interpolation=cv2.INTER_AREA)
    middles = [(kind, *at) for kind, places in enumerate(move.middles) for at in places]
    landed = [(*corners.ravel(), is_under) for corners, is_under in move.landed]
    return {
        "channels": crown_maps.with_tin(channels, move.tin),
        "masks": masks,
        "middles": np.array(middles, np.float32).reshape(-1, 3),
        "landed": np.array(landed, np.float32).reshape(-1, 9),
    }


def write_batch(
    folder: Path, seed: int, takes: Sequence[Take], pictures: Library, batch: int, count: int
) -> None:
    """Write one batch of moves, unless it exists."""
    file = folder / f"{batch:04}.npz"
    if file.exists():
        return
    rng = np.random.default_rng([seed, batch, 11])
    records = [_record(move) for move in move_pictures(rng, takes, pictures, count)]
    parts = {name: [record[name] for record in records] for name in records[0]}
    ends = np.cumsum([(len(one["middles"]), len(one["landed"])) for one in records], axis=0)[:-1]
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / f"{batch:04}.npy", np.stack(parts["channels"]))
    with file.with_suffix(".part").open("wb") as draft:
        middles, landed = np.concatenate(parts["middles"]), np.concatenate(parts["landed"])
        np.savez(draft, masks=np.stack(parts["masks"]), middles=middles, landed=landed, ends=ends)
    file.with_suffix(".part").replace(file)


def _load(folder: Path) -> Iterator[tuple[Array, Array, Array, Array]]:
    """The pictures stay on the disk."""
    for file in sorted(folder.glob("*.npz")):
        batch, channels = np.load(file), np.load(file.with_suffix(".npy"), mmap_mode="r")
        middle_ends, landed_ends = batch["ends"].T
        lists = np.split(batch["middles"], middle_ends), np.split(batch["landed"], landed_ends)
        yield from zip(channels, batch["masks"], *lists, strict=True)


def _numbers(kinds: Array, middles: Array) -> Array:
    """Maps that add up to one for each card."""
    maps, spread_px = np.zeros((4, _CELLS, _CELLS), np.float32), SPREAD_CARDS * CARD_PX
    for kind, middle in zip(kinds.astype(int), middles, strict=True):
        across, down = np.exp(-0.5 * ((_MIDDLES[0, 0] - middle[:, None]) / spread_px) ** 2)
        maps[kind] += np.outer(down, across) * CELL_PX**2 / (2 * np.pi * spread_px**2)
    return maps


def _outlines(corners: Array, is_under: Array) -> Array:
    """Maps of where a card's outline is told, and of what is to be told there."""
    maps = np.zeros((7, _CELLS, _CELLS), np.float32)
    for (a, b, c, d), under in zip(corners / CARD_PX, is_under, strict=True):
        shifts = ((a + b + c + d) / 4)[:, None, None] - _MIDDLES / CARD_PX
        left, sizes, _ = np.linalg.svd(np.array([b - a + c - d, d - a + c - b]).T / 2)
        shape = left * sizes @ left.T - crown_maps.USUAL_SIZE * np.eye(2)
        near = np.hypot(*shifts) < NEAR_CARDS
        maps[0, near], maps[6, near] = 1, under
        maps[1:3, near] = shifts[:, near] / crown_maps.SHAPE_UNIT
        maps[3:6, near] = shape[(0, 1, 0), (0, 1, 1)][:, None] / crown_maps.SHAPE_UNIT
    return maps


def _sample(
    rng: Rng, channels: Array, masks: Array, middles: Array, landed: Array
) -> tuple[Array, Array]:
    """A move, turned, mirrored and tinted, and all that is to be said of it."""
    turns, side = int(rng.integers(4)), int(rng.choice((1, -1)))
    matrix = np.linalg.matrix_power(_TURN, turns) * (side, 1)
    channels, masks = (np.rot90(part[:, ::side], turns) for part in (channels, masks))
    middle = (SIDE_PX - 1) / 2
    places, corners = (
        (points - middle) @ matrix.T + middle
        for points in (middles[:, 1:], landed[:, :8].reshape(-1, 4, 2))
    )
    picture = crown_maps.as_input(np.ascontiguousarray(channels))
    picture[..., :6] += np.tile(rng.normal(0, 0.08, 3) + rng.normal(0, 0.15), 2).astype(np.float32)
    shares = masks.transpose(2, 0, 1) / np.float32(255)
    return picture, np.r_[shares, _numbers(middles[:, 0], places), _outlines(corners, landed[:, 8])]


def _loss(model: nn.Module, batch: Batch) -> Tensor:
    functions, truth = nn.functional, batch["truth"]
    said = model(batch["pictures"]).float()
    shares = functions.binary_cross_entropy_with_logits(
        said[:, crown_maps.SHARES], truth[:, crown_maps.SHARES], reduction="none"
    ).mean((0, 2, 3))
    # Poisson's loss makes each map add up to the number of cards that is to be expected.
    logs, numbers = said[:, crown_maps.NUMBERS], truth[:, crown_maps.NUMBERS]
    rates = logs.clamp(max=2).exp() * (1 + (logs - 2).clamp(min=0))
    counts = (rates - numbers * (logs + 1) + torch.xlogy(numbers, numbers)).sum((2, 3)).mean(0)
    near = truth[:, crown_maps.NUMBERS.stop] > 0
    told, outlines = said.permute(0, 2, 3, 1)[near], truth.permute(0, 2, 3, 1)[near]
    ways = functions.smooth_l1_loss(told[:, 9:14], outlines[:, 10:15], reduction="sum", beta=0.1)
    under = functions.binary_cross_entropy_with_logits(
        told[:, crown_maps.UNDER], outlines[:, -1], reduction="sum"
    )
    return (
        15 * shares @ shares.new_tensor(SHARE_WEIGHTS)
        + counts @ counts.new_tensor(NUMBER_WEIGHTS)
        + (0.5 * ways + under) / max(len(told), 1)
    )


def lesson(folder: Path) -> Lesson:
    stored = list(_load(folder))

    def draw(rng: Rng) -> dict[str, Array]:
        samples = (_sample(rng, *stored[index]) for index in rng.integers(len(stored), size=BATCH))
        pictures, truth = zip(*samples, strict=True)
        return {"pictures": np.stack(pictures), "truth": np.stack(truth)}

    model = networks.crown(crown_maps.CHANNELS, crown_maps.OUTPUTS)
    with torch.no_grad():  # nearly every cell holds no card
        model.model[-1].bias[crown_maps.SHARES], model.model[-1].bias[crown_maps.NUMBERS] = -2, -7
    return Lesson(model, draw, _loss)
