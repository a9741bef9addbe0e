"""The finder's lesson: rotated boxes round cards, tins and hands."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.utils.ops import xyxyxyxy2xywhr

from treeferee.datasets import optics, scene_files
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.scenes import SIZE_PX
from treeferee.models import crops
from treeferee.models.training import networks
from treeferee.models.training.loop import Lesson, batch_tensor

BATCH = 24


def _piece(rng: Rng, picture: Array, labels: Array) -> tuple[Array, Array]:
    """A scene's worth of a larger picture, cut round one of its labels."""
    size = np.array(picture.shape[1::-1])
    corners = labels[:, 1:].reshape(-1, 4, 2) * size
    middle = corners[rng.integers(len(corners))].mean(0) if len(corners) else rng.random(2) * size
    corner, zoom = middle + rng.uniform(-0.4, 0.4, 2) * SIZE_PX, rng.uniform(0.6, 1.1)
    shift = SIZE_PX / 2 - corner * zoom
    piece = cv2.warpAffine(
        picture, np.c_[np.eye(2) * zoom, shift], (SIZE_PX, SIZE_PX), borderValue=crops.OUTSIDE
    )
    corners = (corners * zoom + shift) / SIZE_PX
    inside = (np.abs(corners.mean(1) - 0.5) < 0.5).all(1)
    return piece, np.c_[labels[:, 0], corners.reshape(-1, 8)][inside].astype(np.float32)


def _sample(rng: Rng, image: Path, *, any_face: bool) -> tuple[Array, Array]:
    """A scene, with rows of class, x, y, w, h and angle. `any_face` may mirror and recolour it."""
    picture, labels = scene_files.read_picture(image), scene_files.read_labels(image)
    if picture.shape[:2] != (SIZE_PX, SIZE_PX):
        picture, labels = _piece(rng, picture, labels)
    corners = labels[:, 1:].reshape(-1, 4, 2)
    swap, *flips = rng.random(3) < 0.5
    if not any_face:  # an even number of mirrorings is a turn
        flips[1] = flips[0] != swap
    if swap:
        picture, corners = cv2.transpose(picture), corners[..., ::-1].copy()
    for axis in np.flatnonzero(flips).tolist():
        picture, corners[..., axis] = cv2.flip(picture, 1 - axis), 1 - corners[..., axis]
    if any_face and rng.random() < 0.15:
        picture = picture[..., rng.permutation(3)].copy()
    if rng.random() < 0.3:
        picture = optics.exposed(rng, picture, 0.3)
    return picture, np.column_stack([labels[:, 0], xyxyxyxy2xywhr(corners)]).astype(np.float32)


def lesson(scenes: Path, real: Sequence[Path] = (), deck_labels: int | None = None) -> Lesson:
    """A quarter of each batch is from the `real` pictures, if there are any."""
    images = list(scene_files.read_things(scenes))

    def loss(model: nn.Module, rng: Rng) -> Tensor:
        pools = [real if real and i < BATCH // 4 else images for i in range(BATCH)]
        samples = [
            _sample(rng, pool[int(rng.integers(len(pool)))], any_face=not deck_labels)
            for pool in pools
        ]
        rows = torch.from_numpy(np.concatenate([rows for _, rows in samples]))
        owners = np.repeat(np.arange(BATCH), [len(rows) for _, rows in samples])
        batch = {
            "img": batch_tensor([picture for picture, _ in samples]) / 255,
            "batch_idx": torch.from_numpy(owners).float(),
            "cls": rows[:, :1],
            "bboxes": rows[:, 1:],
        }
        total: Tensor = model(batch)[0].sum() / BATCH
        return total

    return Lesson(networks.finder(deck_labels or len(scene_files.CLASS_NAMES)), loss)
