"""Puts cards that were laid in rows into reading order."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.detection import Detection

ASIDE = 0.55  # card sizes that a row's next card may lie out of line
FANNING = 0.2  # and more for each size along the row, since a tilted camera fans rows out


def _row_angle(centres: Array) -> float:
    """The direction of the rows, within 45 degrees of level, from cards' nearest neighbours."""
    steps = centres[:, None] - centres[None]
    nearest = np.argsort(np.linalg.norm(steps, axis=2), axis=1)[:, 1:3]
    x, y = np.take_along_axis(steps, nearest[..., None], 1).reshape(-1, 2).T
    angles = np.arctan2(y, x)
    # Rows and columns agree on a quarter turn, but under perspective only the rows are level.
    rough = np.angle(np.exp(4j * angles).sum()) / 4
    level = angles[np.abs(np.sin(angles - rough)) < 0.5]
    return float(np.angle(np.exp(2j * level).sum()) / 2 if len(level) else rough)


def in_rows(cards: Sequence[Detection]) -> list[list[Detection]]:
    """Rows from the top, each from the left."""
    if len(cards) < 2:
        return [list(cards)] if cards else []
    centres = np.array([card.centre for card in cards])
    angle = _row_angle(centres)
    places = centres @ np.array(
        [[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]
    )
    steps = []
    for left, right in itertools.permutations(range(len(cards)), 2):
        along, aside = (places[right] - places[left]) / cards[left].size_px
        if along > 0.5 and abs(aside) < ASIDE + FANNING * min(along - 1, 1):
            steps.append((along + 3 * abs(aside), left, right))
    following: dict[int, int] = {}
    for _, left, right in sorted(steps):
        if left not in following and right not in following.values():
            following[left] = right
    rows = [[first] for first in range(len(cards)) if first not in following.values()]
    for row in rows:
        while row[-1] in following:
            row.append(following[row[-1]])
    rows.sort(key=lambda row: float(places[row[0], 1]))
    return [[cards[index] for index in row] for row in rows]


def main_block(cards: Sequence[Detection]) -> list[Detection]:
    """The largest set of cards that lie together, without any that lie far off."""
    groups: list[list[Detection]] = []
    for card in cards:
        near = [
            g
            for g in groups
            if any(math.dist(card.centre, o.centre) < 2.3 * card.size_px for o in g)
        ]
        groups = [g for g in groups if g not in near] + [[card, *itertools.chain(*near)]]
    return max(groups, key=len, default=[])


def as_laid(card: Detection) -> Detection:
    """Number a card's corners so that its top is the side nearest the top of the picture."""
    turns = [np.roll(card.corners, turn, 0) for turn in range(4)]

    def uprightness(corners: Array) -> float:
        up = corners[2:].sum(0) - corners[:2].sum(0)
        return float(up[1] / np.linalg.norm(up))

    return replace(card, corners=max(turns, key=uprightness))
