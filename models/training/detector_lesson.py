"""The detector's lesson: batches of generated scenes and real photos, turned and relit."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from ultralytics.utils.ops import xyxyxyxy2xywhr

from treeferee.datasets import optics, scene_files
from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.scenes import MIN_VISIBLE, SIZE_PX, Kind, Thing
from treeferee.models import crops, detecting
from treeferee.models.training.detector import Detector
from treeferee.models.training.detector_loss import DetectorLoss
from treeferee.models.training.loop import BATCH_SCALE, DEVICE, Lesson
from treeferee.models.training.real_photos import Photo

# A batch has several scenes of each deck, so that a design is met again in other light.
DECKS, SCENES_A_DECK, PHOTOS = 6 * BATCH_SCALE, 3, 2 * BATCH_SCALE
HELD = 0.012  # of a card: about a fingertip
REAL_CARD_PX = (34, 100)  # the sizes to which the cards of a real photo are brought
SPREAD_OUT = 10  # cards across: the middle of such a table may be empty
DIM = 90  # of 255
_CELLS = SIZE_PX // detecting.STRIDE
_DESIGNS = 1000  # more than any deck has


@dataclass(frozen=True)
class _Sample:
    picture: Array
    things: list[Thing]  # the designs of different decks have different numbers
    arms: Array  # for each cell; -1 if not known


def _moved(things: Sequence[Thing], affine: Array) -> list[Thing]:
    """A mirroring would leave the corners anticlockwise."""
    order = 1 if np.linalg.det(affine[:, :2]) > 0 else -1
    return [
        replace(thing, corners=cv2.transform(thing.corners[None, ::order], affine)[0])
        for thing in things
    ]


def _turned(sample: _Sample, quarters: int, *, mirrored: bool) -> _Sample:
    picture, things, arms = sample.picture, sample.things, sample.arms
    if mirrored:
        picture, arms = cv2.transpose(picture), arms.T
    affine = cv2.getRotationMatrix2D(((SIZE_PX - 1) / 2,) * 2, 90 * quarters, 1)
    things = _moved(things, affine[:, [1, 0, 2]] if mirrored else affine)
    return _Sample(
        np.ascontiguousarray(np.rot90(picture, quarters)), things, np.rot90(arms, quarters)
    )


def _relit(rng: Rng, picture: Array, chance: float) -> Array:
    """One that is dim already would be left with nothing to see."""
    is_relit = rng.random() < chance and np.median(picture[::8, ::8]) > DIM
    return optics.exposed(rng, picture, 0.4) if is_relit else picture


def _of_one_deck(rng: Rng, images: Sequence[Path], number: int) -> list[_Sample]:
    """Mirroring and recolouring all its scenes alike makes another deck of it."""
    mirrored = bool(rng.integers(2))
    colours, samples = rng.permutation(3) if rng.random() < 0.2 else np.arange(3), []
    for index in np.resize(rng.permutation(len(images)), SCENES_A_DECK).tolist():
        picture = scene_files.read_picture(images[index])[..., colours].copy()
        picture = _relit(rng, picture, 0.25)
        things = [
            thing if thing.face is None else replace(thing, face=_DESIGNS * number + thing.face)
            for thing in scene_files.read_things(images[index])
            if thing.kind <= Kind.TIN and thing.visible >= MIN_VISIBLE
        ]
        arms = scene_files.read_arms(images[index])
        assert arms is not None
        arms = cv2.resize(arms, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
        sample = _Sample(picture, things, arms)
        samples.append(_turned(sample, int(rng.integers(4)), mirrored=mirrored))
    return samples


def _of_a_photo(rng: Rng, photo: Photo) -> _Sample:
    picture = scene_files.read_picture(photo.file)
    corners = np.array([thing.corners for thing in photo.things])
    size_px = np.median([math.sqrt(cv2.contourArea(one)) for one in corners])
    zoom = paint.log_uniform(rng, *REAL_CARD_PX) / size_px * np.exp(rng.normal(0, 0.12, 2))
    small = cv2.resize(picture, None, None, zoom[0], zoom[1], cv2.INTER_AREA)
    things = _moved(photo.things, np.c_[np.diag(zoom), (zoom - 1) / 2])
    angle = paint.pick(rng, (0, rng.uniform(0, 90)))
    middle = corners.mean((0, 1))
    if np.ptp(corners, axis=(0, 1)).max() > SPREAD_OUT * size_px:
        middle = corners[rng.integers(len(corners))].mean(0)
    affine = cv2.getRotationMatrix2D(middle * zoom, angle, 1)
    affine[:, 2] += SIZE_PX * rng.uniform(0.4, 0.6, 2) - middle * zoom
    border = paint.pick(rng, (cv2.BORDER_CONSTANT, cv2.BORDER_REPLICATE))
    piece = cv2.warpAffine(
        small, affine, (SIZE_PX,) * 2, None, cv2.INTER_LINEAR, border, crops.OUTSIDE
    )
    piece = piece[..., rng.permutation(3)].copy() if rng.random() < 0.3 else piece
    piece = _relit(rng, piece, 0.6)
    piece = optics.streamed(rng, piece) if rng.random() < 0.25 else piece
    inside = [
        thing if np.abs(thing.corners.mean(0) / SIZE_PX - 0.5).max() < 0.45 else _unknown(thing)
        for thing in _moved(things, affine)
    ]
    sample = _Sample(piece, inside, np.full((_CELLS, _CELLS), -1, np.float32))
    return _turned(sample, int(rng.integers(4)), mirrored=bool(rng.integers(2)))


def _unknown(thing: Thing) -> Thing:
    return replace(thing, kind=Kind.UNKNOWN)


def _unknown_cells(things: Sequence[Thing]) -> Array:
    """Those on which some card may lie that has no outline. They are not judged."""
    cells = np.zeros((1, _CELLS, _CELLS), np.uint8)
    if any(thing.kind == Kind.UNKNOWN for thing in things):
        for thing in sorted(things, key=lambda thing: thing.kind != Kind.UNKNOWN):
            middle, is_unknown = thing.corners.mean(0), thing.kind == Kind.UNKNOWN
            corners = middle + (thing.corners - middle) * (1 if is_unknown else 0.6)
            outline = (corners / detecting.STRIDE - 0.5).round().astype(np.int32)
            cv2.fillConvexPoly(cells[0], outline, (int(is_unknown),))
    return cells.view(bool)


def _batch(samples: Sequence[_Sample]) -> dict[str, Array]:
    scenes = [[one for one in sample.things if one.kind <= Kind.TIN] for sample in samples]
    things = [thing for scene in scenes for thing in scene]
    boxes = np.array([scene_files.label_corners(thing) for thing in things], np.float32).reshape(
        -1, 4, 2
    )
    corners = np.array([thing.corners for thing in things], np.float32).reshape(-1, 4, 2)
    return {
        "pictures": np.stack([sample.picture for sample in samples]),
        "arms": np.stack([sample.arms for sample in samples]),
        "unknown": np.stack([_unknown_cells(sample.things) for sample in samples]),
        "batch_idx": np.repeat(np.arange(len(scenes), dtype=np.float32), [*map(len, scenes)]),
        "cls": np.array([thing.kind for thing in things], np.float32)[:, None],
        "bboxes": xyxyxyxy2xywhr((boxes + 0.5) / SIZE_PX).astype(np.float32),
        "corners": (corners + 0.5) / detecting.STRIDE,
        "visible": np.array([thing.visible for thing in things], np.float32),
        "held": np.array([thing.under_arm > HELD for thing in things], np.float32),
        "designs": np.array([-1 if thing.face is None else thing.face for thing in things]),
    }


def lesson(scenes: Path, photos: Sequence[Photo], *, pretrained: bool) -> Lesson:
    by_deck = defaultdict(list)
    for image in scene_files.finished_pictures(scenes):
        by_deck[scene_files.read_deck(image)].append(image)
    decks, model = [*by_deck.values()], Detector(pretrained=pretrained)

    def draw(rng: Rng) -> dict[str, Array]:
        chosen = rng.permutation(len(decks))[:DECKS]
        samples = [one for at in chosen.tolist() for one in _of_one_deck(rng, decks[at], at)]
        real = [_of_a_photo(rng, paint.pick(rng, photos)) for _ in range(PHOTOS if photos else 0)]
        return _batch([*samples, *real])

    loss = DetectorLoss(model.to(DEVICE))
    return Lesson(model, draw, loss)
