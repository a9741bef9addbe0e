"""The embedder's lesson: to tell which taught picture a card is, in decks that it never saw."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from treeferee.datasets import likenesses
from treeferee.datasets.art.paint import Array, Rng, pick, turned
from treeferee.models import crops, runtime
from treeferee.models.training import networks
from treeferee.models.training.loop import BATCH_SCALE, Batch, Lesson

DECKS_A_BATCH, DECKS_A_STEP = 100, 14 * min(BATCH_SCALE, 2)


def _cut(rng: Rng, view: likenesses.CardView, *, taught: bool) -> Array:
    """Cut a card out as inexactly as it is found. A disc's turn is known only roughly."""
    error = 0.005 if taught else pick(rng, (0.01, 0.02, 0.035))
    frame = turned(crops.UNIT - 0.5, rng.normal(0, 3 * error)) + 0.5
    frame += rng.normal(0, error, 2) + rng.normal(0, error, (4, 2))
    corners = crops.mapped(frame, crops.card_to_picture(view.corners))
    return crops.Pyramid(view.picture).crop(corners, crops.EMBEDDER_WH)


def write_batch(folder: Path, seed: int, batch: int, count: int = DECKS_A_BATCH) -> None:
    """Write the crops of one batch of decks, unless they exist."""
    file = folder / f"{batch:04}.npy"
    if file.exists():
        return
    rng = np.random.default_rng([seed, batch, 4])
    cut = [
        [[_cut(rng, view, taught=view is face[0]) for view in face] for face in deck]
        for deck in likenesses.deck_views(seed, batch, count)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    with file.with_suffix(".part").open("wb") as draft:
        np.save(draft, cut)
    file.with_suffix(".part").replace(file)


def _pairs(rng: Rng, deck: Array) -> Array:
    """Each face as taught and in play. Mirroring and recolouring both makes another deck."""
    played = deck[np.arange(len(deck)), rng.integers(1, likenesses.VIEWS, len(deck))]
    pairs = np.rot90(np.stack([deck[:, 0], played]), int(rng.integers(4)), (2, 3))
    pairs = pairs[:, :, :, :: pick(rng, (1, -1))]
    return pairs[..., rng.permutation(3)] if rng.random() < 0.4 else pairs


def lesson(folder: Path) -> Lesson:
    decks = np.concatenate([np.load(file) for file in sorted(folder.glob("*.npy"))])

    def draw(rng: Rng) -> dict[str, Array]:
        chosen = rng.permutation(len(decks))[:DECKS_A_STEP]
        pairs = np.concatenate([_pairs(rng, decks[index]) for index in chosen], axis=1)
        inputs = [crops.standardised(np.ascontiguousarray(crop)) for side in pairs for crop in side]
        return {"pictures": np.stack(inputs)}

    def loss(model: nn.Module, batch: Batch) -> Tensor:
        taught, played = nn.functional.normalize(model(batch["pictures"]).flatten(1)).chunk(2)
        odds = runtime.LIKENESS_LOG_ODDS * (played @ taught.T - runtime.STRANGER_LIKENESS)
        # A last column stands for "none of these", which is right once a card's own is taken out.
        odds, count = nn.functional.pad(odds, (0, 1)), len(played)
        own = torch.arange(count, device=odds.device)
        without_own = odds - 100 * nn.functional.one_hot(own, count + 1)
        named = nn.functional.cross_entropy(odds, own)
        return named + 0.3 * nn.functional.cross_entropy(without_own, torch.full_like(own, count))

    return Lesson(networks.embedder(), draw, loss)
