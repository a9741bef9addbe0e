"""The outliner's lesson: from a rough box to a card's exact corners, or to "not a card"."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from torch import Tensor, nn

from treeferee.datasets import scene_files
from treeferee.datasets.art.paint import Array, Rng, pick, turned
from treeferee.datasets.scenes import MIN_VISIBLE, SIZE_PX, Kind, Thing
from treeferee.models import crops, runtime
from treeferee.models.training import networks
from treeferee.models.training.loop import BATCH_SCALE, Batch, Lesson

SCENES_A_STEP, CROPS_A_SCENE = 16 * min(BATCH_SCALE, 2), 6
NOT_A_CARD = 2
HIT, MISS = 0.56, 0.42  # overlap with a card above which a box is on it, and below which it is not
HELD = 0.012  # of a card: about a fingertip
_CARDS = (Kind.CARD, Kind.ROUND_CARD)
_FAINT_SCORE = 0.08  # the finder's boxes down to this are the mistakes worth learning from
_DISC = Thing(Kind.ROUND_CARD, crops.UNIT, 1).outline()[::2]
_SEARCHED = 0.3  # the share of scenes in which its mistakes are looked for, since that is slow


class _Cards:
    """A scene's cards, for finding those near a box quickly."""

    def __init__(self, things: list[Thing], visible: float) -> None:
        self.all = [thing for thing in things if thing.kind in _CARDS and thing.visible > visible]
        self._outlines = [card.outline() for card in self.all]
        self._centres = np.reshape([card.corners for card in self.all], (-1, 4, 2)).mean(1)

    def near(self, centre: Array, reach: float) -> list[tuple[Thing, Array]]:
        """Each with its outline."""
        close = np.flatnonzero(np.hypot(*(self._centres - centre).T) < reach)
        return [(self.all[index], self._outlines[index]) for index in close]


def _hull(thing: Thing) -> Array:
    return cv2.boxPoints(cv2.minAreaRect(thing.outline()))


def _jittered(rng: Rng, corners: Array, amount: float) -> Array:
    moved = turned(
        (crops.UNIT - 0.5) * np.exp(rng.normal(0, amount, 2)), rng.normal(0, 1.3 * amount)
    )
    moved += 0.5 + rng.normal(0, 0.7 * amount, 2) + rng.normal(0, min(amount, 0.04) / 2, (4, 2))
    return crops.mapped(moved, crops.card_to_picture(corners))


def _wrong_box(rng: Rng, things: list[Thing]) -> Array:
    """A box round a prop, part of a card, several cards, a gap in a grid, or nothing."""
    if things and rng.random() < 0.3:
        step = np.roll((pick(rng, (-1, 1)) * rng.uniform(1, 1.25), 0), rng.integers(2))
        return crops.mapped(crops.UNIT + step, crops.card_to_picture(_hull(pick(rng, things))))
    others = [thing for thing in things if thing.kind not in _CARDS and thing.visible > 0.3]
    if others and rng.random() < 0.6:
        return _jittered(rng, _hull(pick(rng, others)), 0.04)
    if things and rng.random() < 0.7:
        size = pick(rng, (rng.uniform(0.3, 0.75, 2), rng.uniform(1, 2.6, 2), np.ones(2)))
        window = (
            (crops.UNIT - 0.5) * size
            + 0.5
            + rng.uniform(-0.5, 0.5, 2) * np.maximum(abs(size - 1), 1.3 * (size == 1))
        )
        return crops.mapped(window, crops.card_to_picture(_hull(pick(rng, things))))
    box = turned(
        (crops.UNIT - 0.5) * (1, rng.uniform(1, 1.6)) * rng.uniform(25, 110), rng.uniform(0, 7)
    )
    return np.asarray(box + rng.uniform(30, SIZE_PX - 30, 2), np.float32)


def _shifts(box: Array, card: Thing) -> Array:
    """Where the card's corners are, from the box's own, in the box's coordinates."""
    to_box = np.linalg.inv(crops.card_to_picture(box))
    if card.kind == Kind.CARD:
        corners = crops.mapped(card.corners, to_box)
        options = [np.roll(corners, turn, 0) - crops.UNIT for turn in range(4)]
        return min(options, key=lambda shifts: float(np.square(shifts).sum()))
    # A disc has no corners: take the frame that maps a circle onto it without turning it.
    centre, axes, degrees = cv2.fitEllipse(crops.mapped(card.outline(), to_box) * 100)
    along = turned(np.eye(2), math.radians(degrees))
    frame = (crops.UNIT - 0.5) @ (along.T @ np.diag(axes) @ along) + centre
    return np.asarray(frame / 100 - crops.UNIT)


def _target(box: Array, cards: _Cards) -> Array | None:
    """Eight shifts, the class, the share showing and whether it is held; None if arguable."""
    near = cards.near(box.mean(0), 0.7 * max(crops.sides(box)))
    disc = crops.mapped(_DISC, crops.card_to_picture(box))
    overlaps = [crops.overlap(box if c.kind == Kind.CARD else disc, edge) for c, edge in near]
    if max(overlaps, default=0) < MISS:
        return np.array([*[0] * 8, NOT_A_CARD, 0, 0])
    # In a pile a box overlaps several cards, and the one that shows is meant.
    overlap, (card, _) = max(
        zip(overlaps, near, strict=True),
        key=lambda pair: pair[0] + 0.5 * pair[1][0].visible * (pair[0] > HIT),
    )
    if overlap < HIT or card.visible < MIN_VISIBLE - 0.08:
        return None
    shifts = _shifts(box, card).ravel() / runtime.OUTLINER_SHIFT
    return np.array([*shifts, card.kind, card.visible, card.under_arm > HELD])


def _samples(
    rng: Rng, picture: Array, things: list[Thing], found: list[Array]
) -> Iterator[tuple[Array, Array]]:
    pyramid = crops.Pyramid(picture)
    cards = _Cards(things, 0.02)
    shown = [card for card in cards.all if card.visible >= MIN_VISIBLE]
    weights = [1 + 3 * (card.under_arm > HELD) for card in shown]
    for number in range(CROPS_A_SCENE):
        if number < 3 * len(found):
            box = _jittered(rng, pick(rng, found), 0.015)
        elif shown and rng.random() < 0.72:
            card = pick(rng, shown, weights)
            start = card.corners if rng.random() < 0.6 else _hull(card)
            box = _jittered(rng, start, pick(rng, (0.015, 0.04, 0.1)))
        else:
            box = _wrong_box(rng, things)
        box = np.roll(crops.portrait(box), pick(rng, (0, 2, 1, 3), (6, 6, 1, 1)), 0)
        if (target := _target(box, cards)) is None:
            continue
        crop = pyramid.crop(box, crops.OUTLINER_WH, crops.OUTLINER_WINDOW)
        if rng.random() < 0.5:
            crop = crop[:, ::-1].copy()
            target[:8] = (target[:8].reshape(4, 2)[[1, 0, 3, 2]] * (-1, 1)).ravel()
        yield crops.standardised(crop), target


def _hard_boxes(finder: runtime.Networks, picture: Array, things: list[Thing]) -> list[Array]:
    """The finder's own boxes that sit on no card, or sit badly."""
    boxes = [box.corners for box in finder.boxes(picture, _FAINT_SCORE) if box.kind in _CARDS]
    rectangles = [cv2.minAreaRect(box) for box in boxes]
    best = cv2.dnn.NMSBoxesRotated(rectangles, np.linspace(1, 0.5, len(boxes)).tolist(), 0, 0.68)
    cards = _Cards(things, 0.2)
    return [
        box
        for box in (boxes[index] for index in best)
        if all(
            crops.overlap(box, _hull(card)) < 0.68
            for card, _ in cards.near(box.mean(0), min(crops.sides(box)) / 2)
        )
    ]


def lesson(scenes: Path, finder_folder: Path) -> Lesson:
    images, finder = scene_files.finished_pictures(scenes), runtime.Networks(finder_folder)

    def draw(rng: Rng) -> dict[str, Array]:
        samples: list[tuple[Array, Array]] = []
        for index in rng.integers(len(images), size=SCENES_A_STEP):
            picture = scene_files.read_picture(images[index])
            things = scene_files.read_things(images[index])
            found = _hard_boxes(finder, picture, things) if rng.random() < _SEARCHED else []
            samples += _samples(rng, picture, things, found)
        cut, targets = zip(*samples, strict=True)
        return {"pictures": np.stack(cut), "targets": np.array(targets, np.float32)}

    def loss(model: nn.Module, batch: Batch) -> Tensor:
        outputs, targets = model(batch["pictures"]), batch["targets"]
        on_card = (targets[:, 8] != NOT_A_CARD).float()
        corners = nn.functional.smooth_l1_loss(
            outputs[:, :8], targets[:, :8], reduction="none", beta=0.03
        )
        shown = (outputs[:, 11] - targets[:, 9]).abs()
        kind = nn.functional.cross_entropy(outputs[:, 8:11], targets[:, 8].long())
        held = nn.functional.binary_cross_entropy_with_logits(
            outputs[:, 12], targets[:, 10], reduction="none"
        )
        return kind + ((2.5 * corners.mean(1) + shown + 0.7 * held) * on_card).mean()

    return Lesson(networks.outliner(runtime.OUTLINER_OUTPUTS), draw, loss)
