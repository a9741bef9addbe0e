"""The finder's lesson: rotated boxes round cards, tins and hands."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.utils.ops import xyxyxyxy2xywhr

from treeferee.datasets import optics, scene_files
from treeferee.datasets.art.paint import Array, Rng
from treeferee.models.training import networks
from treeferee.models.training.loop import Lesson, batch_tensor

BATCH = 24


def _sample(rng: Rng, image: Path) -> tuple[Array, Array]:
    """A scene, mirrored and recoloured at random, with rows of class, x, y, w, h and angle."""
    picture, labels = scene_files.read_picture(image), scene_files.read_labels(image)
    corners = labels[:, 1:].reshape(-1, 4, 2)
    if rng.random() < 0.5:
        picture, corners = cv2.transpose(picture), corners[..., ::-1].copy()
    for axis in (0, 1):
        if rng.random() < 0.5:
            picture, corners[..., axis] = cv2.flip(picture, 1 - axis), 1 - corners[..., axis]
    if rng.random() < 0.15:
        picture = picture[..., rng.permutation(3)].copy()
    if rng.random() < 0.3:
        picture = optics.exposed(rng, picture, 0.3)
    return picture, np.column_stack([labels[:, 0], xyxyxyxy2xywhr(corners)]).astype(np.float32)


def lesson(scenes: Path) -> Lesson:
    images = list(scene_files.read_things(scenes))

    def loss(model: nn.Module, rng: Rng) -> Tensor:
        samples = [_sample(rng, images[i]) for i in rng.integers(len(images), size=BATCH)]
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

    return Lesson(networks.finder(len(scene_files.CLASS_NAMES)), loss)
