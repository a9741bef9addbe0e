"""Finds taught cards of which too little shows for the YOLO, such as a snake that was slid in.

Each keypoint that matches one of a template's implies a place and a turn for that card, and true
matches agree on both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import masks
from treeferee.vision.geometry import as_homography
from treeferee.vision.identify.template import Template
from treeferee.vision.masks import CARD_PX

DETAIL = 1.5  # keypoints are found at this many times the working scale
POINTS_A_CARD = 450
MIN_POINTS = 4
OUTVOTED = 2.5  # times as many keypoints: a card with these rules out another made of the same


def _keypoints(pyramid: Pyramid, corners: Array, mask: Array) -> tuple[Array, Array]:
    """SIFT points as rows of x, y, size and angle, and their unit descriptors.

    `mask` is at the working scale, as are the points, and lies at `corners` in the picture.
    """
    size = [round(side * DETAIL) for side in mask.shape[::-1]]
    grey = cv2.cvtColor(pyramid.crop(corners, (size[0], size[1])), cv2.COLOR_BGR2GRAY)
    logs = np.log(grey.astype(np.float32) + 12)
    detail = logs - cv2.blur(logs, (17, 17))
    # Evening out the contrast keeps points alive under glare.
    even = detail / (np.sqrt(np.abs(cv2.blur(detail * detail, (19, 19)))) + 0.02)
    sift = cv2.SIFT.create(contrastThreshold=0.03, edgeThreshold=14)
    points, marks = sift.detectAndCompute(
        (128 + 45 * even).clip(0, 255).astype(np.uint8), cv2.resize(mask.astype(np.uint8), size)
    )
    if not points:
        return np.zeros((0, 4), np.float32), np.zeros((0, 128), np.float32)
    most = round(POINTS_A_CARD * max(masks.cards_of(mask), 1))
    strongest = np.argsort([-point.response for point in points])[:most]
    rows = np.array([(*point.pt, point.size, point.angle) for point in points], np.float32)
    rows[:, :2] = (rows[:, :2] + 0.5) * mask.shape[::-1] / size - 0.5
    return rows[strongest], np.sqrt(marks / (marks.sum(1, keepdims=True) + 1e-6))[strongest]


class Keypoints:
    """A template's keypoints, in working pixels from its middle."""

    def __init__(self, template: Template) -> None:
        sides = np.array(crops.sides(template.corners))
        size = np.round(sides * CARD_PX / np.sqrt(sides.prod())).astype(int)
        outside = masks.filled(tuple(size[::-1]), template.outline * size - 0.5) == 0
        self.points, self.marks = _keypoints(
            template.pyramid, template.corners, ~masks.grown(outside, 2)
        )
        self.points[:, :2] -= (size - 1) / 2
        self.template, self.frame = template, (crops.UNIT - 0.5) * size


@dataclass(frozen=True, eq=False)
class _Vote:
    """Keypoints of the picture that lie as some of one template's do."""

    card: Keypoints
    points: Array  # indices into the picture's keypoints
    source: Array  # where each lies on the card


def _votes(card: Keypoints, points: Array, marks: Array) -> Iterator[_Vote]:
    if min(len(card.points), len(points)) < MIN_POINTS:
        return
    likeness = marks @ card.marks.T
    nearest = likeness.argmax(1)
    best, ratio = likeness[np.arange(len(points)), nearest], points[:, 2] / card.points[nearest, 2]
    good = np.flatnonzero((best > 0.8) & (ratio >= 0.65) & (ratio <= 1.8))
    ours, theirs = points[good], card.points[nearest[good]]
    turns = np.exp(1j * np.radians(ours[:, 3] - theirs[:, 3]))
    centres = ours[:, :2] @ (1, 1j) - 1.08 * turns * (theirs[:, :2] @ (1, 1j))
    centres = (centres - centres.sum() / max(len(centres), 1)) / (0.2 * CARD_PX)
    poses = np.column_stack([centres.real, centres.imag, turns.real / 0.4, turns.imag / 0.4])
    poses = poses.astype(np.float32)
    half = np.square(poses).sum(1) / 2 - 0.25
    alike = (poses @ poses.T - half > half[:, None]).astype(np.float32)  # less than 1 apart
    free = np.ones(len(good), np.float32)
    for _ in range(4):
        support = alike @ free * free
        if support.max(initial=0) < MIN_POINTS:
            return
        group = alike[support.argmax()] * free > 0
        free[group] = 0
        yield _Vote(card, good[group], np.ascontiguousarray(theirs[group, :2]))


def _pose(vote: _Vote, points: Array) -> tuple[Array, Array] | None:
    """The frame of the card that a vote is for, and the keypoints that bear it out."""
    pairs = vote.source, points[vote.points, :2]
    matrix, kept = cv2.estimateAffinePartial2D(*pairs, ransacReprojThreshold=1.3)
    inliers = pairs[0][kept.ravel() > 0] if matrix is not None else np.zeros((0, 2))
    if len(set(map(tuple, inliers.round().tolist()))) < MIN_POINTS - 1:
        return None
    return crops.mapped(vote.card.frame, as_homography(matrix)), vote.points[kept.ravel() > 0]


def search(
    cards: Sequence[Keypoints], photo: Pyramid, to_photo: Array, where: Array
) -> Iterator[tuple[Template, Array]]:
    """The templates that show within a mask at the working scale, each with its frame there."""
    window = masks.window_round(where, 6)
    corner, mask = masks.corner_of(window), where[window]
    area = crops.mapped(crops.UNIT * mask.shape[::-1] + corner - 0.5, to_photo)
    points, marks = _keypoints(photo, area, mask)
    points[:, :2] += corner
    votes = [vote for card in cards for vote in _votes(card, points, marks)]
    # A keypoint is on one card only, so a weak vote by a strong one's points is passed over.
    claimed = np.zeros(len(points))
    for vote in sorted(votes, key=lambda vote: -len(vote.points)):
        free = np.count_nonzero(claimed[vote.points] < OUTVOTED * len(vote.points))
        if free >= max(MIN_POINTS - 1, len(vote.points) / 2) and (found := _pose(vote, points)):
            claimed[found[1]] = np.maximum(claimed[found[1]], len(found[1]))
            yield vote.card.template, found[0]
