"""The detector's outputs: each card's outline and design, the tin, and where the arms are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array

STRIDE = 16
CARD_PX = 56  # a card's size in its pictures of a video, amid those that it was trained on
CLASSES, EMBEDDING = 3, 48
DETAILS = 11  # the channels from SHIFTS to ARM

# A cell's channels. Lengths are in cells, and what is a probability or a share is in log-odds.
REACHES = slice(0, 4)  # to the box's left, top, right and bottom
ANGLE = 4
SCORES = slice(5, 8)  # for a card, a round card and a tin
SHIFTS = slice(8, 16)  # from the box's corners to the card's, which perspective has moved
VISIBLE, HELD, ARM = 16, 17, 18
LIKENESS = slice(19, 19 + EMBEDDING)

LIKENESS_LOG_ODDS = 16.0  # for a design, with each unit of likeness to it
SAME_BOX = 0.62  # the overlap from which two cells speak of one thing

OtherBox = tuple[Array, int, float]  # from another model: corners, a kind and a score


@dataclass(frozen=True, eq=False)
class Find:
    corners: Array  # clockwise, a short side first
    kind: int  # `runtime.CARD`, `ROUND_CARD` or `TIN`
    score: float
    visible: float
    held: float
    design: Array  # a unit vector: the product of two is the likeness of their cards


def corners_of(cells: Array, places: Array) -> Array:
    """(n, 4, 2) pixels, for cells at some columns and rows."""
    reaches, is_oblong = cells[:, None, REACHES], cells[:, SCORES].argmax(1) == runtime.CARD
    upright = crops.UNIT * (reaches[..., :2] + reaches[..., 2:]) - reaches[..., :2]
    upright += cells[:, SHIFTS].reshape(-1, 4, 2) * is_oblong[:, None, None]
    cos, sin = np.cos(cells[:, ANGLE]), np.sin(cells[:, ANGLE])
    turns = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1)
    return np.asarray((upright @ turns + places[:, None] + 0.5) * STRIDE - 0.5, np.float32)


def _joined(cells: Array, corners: Array, scores: Array) -> Find:
    """What several cells say of one thing, the surest cell first."""
    mean = (scores / scores.sum()) @ cells
    kind, design = int(mean[SCORES].argmax()), mean[LIKENESS]
    outline = crops.mean_corners(corners, scores**3) if kind == runtime.CARD else corners[0]
    visible, held = runtime.sigmoid(mean[[VISIBLE, HELD]]).tolist()
    design = design / (np.linalg.norm(design) + 1e-9)
    return Find(crops.portrait(outline), kind, float(scores[0]), visible, held, design)


def finds_on(maps: Array, min_score: float) -> list[Find]:
    """Each thing once, best first."""
    scores = runtime.sigmoid(maps[SCORES].max(0))
    sides = maps[REACHES][:2] + maps[REACHES][2:]
    rows, columns = np.nonzero((scores >= min_score) & (sides.min(0) > 0.5))
    order = np.argsort(-scores[rows, columns])
    rows, columns = rows[order], columns[order]
    cells, scores = maps[:, rows, columns].T, scores[rows, columns]
    corners = corners_of(cells, np.c_[columns, rows])
    groups = crops.coinciding(list(corners), SAME_BOX)
    return [_joined(cells[group], corners[group], scores[group]) for group in groups]


def _together(finds: list[Find], others: Sequence[OtherBox], maps: Array) -> list[Find]:
    """A card that both have keeps our outline, and takes the better score. What another model
    does not tell of a card is read from our maps."""
    for corners, kind, score in others:
        overlaps = [crops.overlap(corners, find.corners) for find in finds]
        if max(overlaps, default=0) > SAME_BOX:
            ours = finds[at := int(np.argmax(overlaps))]
            finds[at] = replace(ours, score=max(ours.score, score))
        else:
            x, y = (corners.mean(0) / STRIDE).clip(0, np.subtract(maps.shape[:0:-1], 1)).astype(int)
            find = _joined(maps[None, :, y, x], corners[None], np.array([score]))
            finds.append(replace(find, kind=kind))
    return sorted(finds, key=lambda find: -find.score)


def finds_in(
    picture: Array, min_score: float, others: Sequence[OtherBox] = ()
) -> tuple[list[Find], Array]:
    """One pass over a BGR picture: each thing once, best first, and each cell's share of arm."""
    maps = runtime.networks().detector_maps(picture, STRIDE)
    return _together(finds_on(maps, min_score), others, maps), runtime.sigmoid(maps[ARM])
