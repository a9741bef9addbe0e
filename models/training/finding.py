"""The finder's lesson: rotated boxes round cards and tins, and a map of the arms."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.utils.ops import xyxyxyxy2xywhr

from treeferee.datasets import optics, scene_files
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.scenes import SIZE_PX
from treeferee.models import runtime
from treeferee.models.training import networks
from treeferee.models.training.loop import BATCH_SCALE, Batch, Lesson

BATCH = 24 * BATCH_SCALE
ARM_WEIGHT = 12  # brings the loss on the map of arms to about a tenth of that on the boxes
_CELLS = SIZE_PX // runtime.FINDER_STRIDE


def _sample(rng: Rng, image: Path, *, any_face: bool) -> tuple[Array, Array, Array]:
    """A scene, rows of class, x, y, w, h and angle, and its arms, which are -1 if not known.

    `any_face` may mirror and recolour it.
    """
    picture, labels = scene_files.read_picture(image), scene_files.read_labels(image)
    arms = scene_files.read_arms(image)
    arms = np.full((1, 1), -1, np.float32) if arms is None else arms
    arms = cv2.resize(arms, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    labels = labels[labels[:, 0] != runtime.HAND] if any_face else labels
    corners = labels[:, 1:].reshape(-1, 4, 2)
    swap, *flips = rng.random(3) < 0.5
    if not any_face:  # an even number of mirrorings is a turn
        flips[1] = flips[0] != swap
    if swap:
        picture, corners = cv2.transpose(picture), corners[..., ::-1].copy()
        arms = arms.T
    for axis in np.flatnonzero(flips).tolist():
        picture, corners[..., axis] = cv2.flip(picture, 1 - axis), 1 - corners[..., axis]
        arms = np.flip(arms, 1 - axis)
    if any_face and rng.random() < 0.2 and not arms.any():  # skin has its own colours
        picture = picture[..., rng.permutation(3)].copy()
    if rng.random() < 0.3:
        picture = optics.exposed(rng, picture, 0.3)
    rows = np.column_stack([labels[:, 0], xyxyxyxy2xywhr(corners)]).astype(np.float32)
    return picture, rows, arms


def _arm_loss(scores: Tensor, arms: Tensor) -> Tensor:
    each = nn.functional.binary_cross_entropy_with_logits(scores, arms.clamp(0), reduction="none")
    return ARM_WEIGHT * (each * (arms >= 0)).mean()


def lesson(scenes: Path, deck_labels: int | None = None) -> Lesson:
    images = scene_files.finished_pictures(scenes)

    def draw(rng: Rng) -> dict[str, Array]:
        chosen = (images[int(rng.integers(len(images)))] for _ in range(BATCH))
        samples = [_sample(rng, image, any_face=not deck_labels) for image in chosen]
        pictures, labels, arms = zip(*samples, strict=True)
        rows = np.concatenate(labels)
        return {
            "pictures": np.stack(pictures),
            "arms": np.stack(arms),
            "batch_idx": np.repeat(np.arange(BATCH, dtype=np.float32), [*map(len, labels)]),
            "cls": rows[:, :1],
            "bboxes": rows[:, 1:],
        }

    def loss(model: nn.Module, batch: Batch) -> Tensor:
        seen, on_arms = model(batch["pictures"]), torch.zeros(())
        if not deck_labels:  # the hand's class is a map, so the loss on boxes must not see it
            on_arms = _arm_loss(seen["scores"][:, runtime.HAND].float(), batch["arms"].flatten(1))
            seen["scores"] = seen["scores"].clone()
            seen["scores"][:, runtime.HAND] = -20
        return on_arms + model.loss(batch, seen)[0].sum() / BATCH

    model = networks.finder(deck_labels or len(scene_files.CLASS_NAMES))
    return Lesson(model, draw, loss, as_input=lambda pictures: pictures / 255)
