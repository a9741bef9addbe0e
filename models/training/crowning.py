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
from treeferee.datasets.moves import Move
from treeferee.datasets.simulator.baobab.take import Take
from treeferee.models import crown_maps
from treeferee.models.crown_maps import CARD_PX, CELL_PX
from treeferee.models.training import networks
from treeferee.models.training.loop import BATCH_SCALE, DEVICE, Batch, Lesson

MOVES_A_BATCH, BATCH = 200, 16 * BATCH_SCALE**2
SPREAD_CARDS = 0.14  # over which a card's middle is blurred
NEAR_CARDS = 0.22  # from a card's middle, within which cells tell its outline
SHARE_WEIGHTS = (1, 3, 2, 1, 2)  # of the tree, its footprint, lying cards, arms and a new card
NUMBER_WEIGHTS = (1, 0.7, 0.3, 0.5)  # of cards that landed, were dropped, lie and are gone
VERDICT_WEIGHT = 0.5
_TELLS_AN_OUTLINE = crown_maps.MAPS  # the truth has the network's maps, and then this mask
_CELLS = SIDE_PX // CELL_PX
_MIDDLES = (np.indices((_CELLS, _CELLS), np.float32)[::-1] + 0.5) * CELL_PX - 0.5
_ACROSS, _DOWN, _WIDTH, _HEIGHT, _SHEAR = range(crown_maps.SHIFT.start, crown_maps.SHAPE.stop)

Stored = tuple[Tensor, Tensor, Tensor]  # one move's channels, its true verdict and its true maps


def _number_map(middles: Sequence[Array]) -> Array:
    """It adds up to one for each card."""
    spread_px, gaps = SPREAD_CARDS * CARD_PX, _MIDDLES[0, 0] - np.reshape(middles, (-1, 2, 1))
    across, down = np.exp(-0.5 * (gaps / spread_px) ** 2).transpose(1, 0, 2)
    return np.asarray(down.T @ across * CELL_PX**2 / (2 * np.pi * spread_px**2))


def _truth(move: MovePictures) -> Array:
    maps = np.zeros((_TELLS_AN_OUTLINE + 1, _CELLS, _CELLS), np.float16)
    masks = cv2.resize(move.masks * np.uint8(255), (_CELLS,) * 2, interpolation=cv2.INTER_AREA)
    maps[crown_maps.SHARES] = masks.transpose(2, 0, 1) / 255
    maps[crown_maps.NUMBERS] = [_number_map(middles) for middles in move.middles]
    for corners, is_under in move.landed:
        a, b, c, d = corners / CARD_PX
        shifts = ((a + b + c + d) / 4)[:, None, None] - _MIDDLES / CARD_PX
        left, sizes, _ = np.linalg.svd(np.array([b - a + c - d, d - a + c - b]).T / 2)
        shape = left * sizes @ left.T - crown_maps.USUAL_SIZE * np.eye(2)
        near = np.hypot(*shifts) < NEAR_CARDS
        maps[_TELLS_AN_OUTLINE, near], maps[crown_maps.UNDER, near] = 1, is_under
        maps[crown_maps.SHIFT, near] = shifts[:, near] / crown_maps.SHAPE_UNIT
        maps[crown_maps.SHAPE, near] = shape[(0, 1, 0), (0, 1, 1)][:, None] / crown_maps.SHAPE_UNIT
    return maps


def _verdict(move: Move) -> Array:
    down = len(move.gone) + len(move.missed)
    at_least = down > np.arange(crown_maps.MOST_COUNTED)
    return np.array([*map(bool, (move.landed, move.gone, move.missed)), *at_least], np.float32)


def write_batch(
    folder: Path, seed: int, takes: Sequence[Take], pictures: Library, batch: int, count: int
) -> None:
    """Write one batch of moves, unless it exists."""
    file = folder / f"{batch:04}.truth.npy"
    if file.exists():
        return
    channels, verdicts, truths = [], [], []
    for move in move_pictures(np.random.default_rng([seed, batch, 11]), takes, pictures, count):
        channels.append(crown_maps.compared(move.before, move.after)[0])
        verdicts.append(_verdict(move.move))
        truths.append(_truth(move))
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / f"{batch:04}.channels.npy", np.stack(channels))
    np.save(folder / f"{batch:04}.verdicts.npy", np.stack(verdicts))
    with file.with_suffix(".part").open("wb") as draft:
        np.save(draft, np.stack(truths))
    file.with_suffix(".part").replace(file)


def _moves_in(truth_file: Path) -> Iterator[Stored]:
    """A GPU keeps them in its own memory. Otherwise they stay on the disk."""
    parts = ("channels", "verdicts", "truth")
    files = (truth_file.with_name(truth_file.name.replace("truth", part)) for part in parts)
    channels, verdicts, truths = (torch.from_numpy(np.load(f, "c")).to(DEVICE) for f in files)
    return zip(channels, verdicts, truths, strict=True)


def _turned(rng: Rng, channels: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """Some moves, all mirrored or turned alike, in one of eight ways."""
    for axis, shift in ((1, _DOWN), (2, _ACROSS)):
        if rng.random() < 0.5:
            channels, truth = channels.flip(axis), truth.flip(axis + 1)
            truth[:, shift] *= -1
            truth[:, _SHEAR] *= -1
    if rng.random() < 0.5:
        channels, truth = channels.transpose(1, 2), truth.transpose(2, 3)
        truth[:, [_ACROSS, _DOWN, _WIDTH, _HEIGHT]] = truth[:, [_DOWN, _ACROSS, _HEIGHT, _WIDTH]]
    return channels, truth


def _tinted(rng: Rng, channels: Tensor) -> Tensor:
    """The network's input, with the colours of each move's two pictures changed alike."""
    count, inputs = len(channels), torch.from_numpy(crown_maps.INPUT_LEVELS).to(DEVICE)
    mixes, tints = np.tile(np.eye(len(inputs)), (count, 1, 1)), np.zeros((count, 1, len(inputs)))
    colours = np.eye(3) * rng.normal(1, 0.12, (count, 1, 1)) + rng.normal(0, 0.07, (count, 3, 3))
    colours[: count // 6] = colours[: count // 6, rng.permutation(3)]
    mixes[:, :3, :3] = mixes[:, 3:6, 3:6] = colours
    tints[:, 0, :6] = np.tile(rng.normal(0, 0.08, (count, 3)) + rng.normal(0, 0.15, (count, 1)), 2)
    plain = inputs[torch.arange(len(inputs), device=DEVICE), channels.flatten(1, 2).int()]
    return torch.baddbmm(plain.new_tensor(tints), plain, plain.new_tensor(mixes)).view_as(channels)


def _mean_within(losses: Tensor, mask: Tensor) -> Tensor:
    return (losses.sum(1) * mask).sum() / mask.sum().clamp(min=1)


def _loss(model: nn.Module, batch: Batch) -> Tensor:
    functions, truth = nn.functional, batch["truth"]
    outputs, wanted = model(batch["pictures"]).float(), truth[:, : crown_maps.MAPS]
    said, middle = outputs[:, : crown_maps.MAPS], crown_maps.over_the_tin(outputs.shape[-1])
    verdicts = outputs[:, crown_maps.MAPS :, middle, middle].mean((2, 3))
    errors = functions.binary_cross_entropy_with_logits(verdicts, batch["verdicts"])
    surprise = functions.binary_cross_entropy_with_logits(said, wanted, reduction="none")
    # Poisson's loss makes each map add up to the number of cards that is to be expected.
    logs, numbers = said[:, crown_maps.NUMBERS], truth[:, crown_maps.NUMBERS]
    rates = logs.clamp(max=2).exp() * (1 + (logs - 2).clamp(min=0))
    counts = (rates - numbers * (logs + 1) + torch.xlogy(numbers, numbers)).sum((2, 3)).mean(0)
    ways = (part[:, _ACROSS : _SHEAR + 1] for part in (said, wanted))
    outlines = functions.smooth_l1_loss(*ways, reduction="none", beta=0.1)
    return (
        15 * surprise[:, crown_maps.SHARES].mean((0, 2, 3)) @ said.new_tensor(SHARE_WEIGHTS)
        + counts @ said.new_tensor(NUMBER_WEIGHTS)
        + VERDICT_WEIGHT * errors * verdicts.shape[1]
        + 0.5 * _mean_within(outlines, truth[:, _TELLS_AN_OUTLINE])
        + _mean_within(surprise[:, crown_maps.UNDER, None], truth[:, _TELLS_AN_OUTLINE])
    )


def lesson(folder: Path) -> Lesson:
    stored = [move for file in sorted(folder.glob("*.truth.npy")) for move in _moves_in(file)]

    def draw(rng: Rng) -> dict[str, Tensor]:
        drawn = (stored[index] for index in rng.integers(len(stored), size=BATCH))
        channels, verdicts, truth = map(torch.stack, zip(*drawn, strict=True))
        channels, truth = _turned(rng, channels, truth)
        return {"pictures": _tinted(rng, channels), "verdicts": verdicts, "truth": truth.float()}

    model = networks.crown(crown_maps.CHANNELS, crown_maps.OUTPUTS)
    with torch.no_grad():  # nearly every cell holds no card
        model.model[-1].bias[crown_maps.SHARES], model.model[-1].bias[crown_maps.NUMBERS] = -2, -7
    return Lesson(model, draw, _loss, drawers=0)
