"""The ways that cards come to lie on a table. Lengths are in card widths."""

import math

import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.stage import Pose


def _pose(centre: Array, angle: float) -> Pose:
    return Pose((float(centre[0]), float(centre[1])), angle)


def grid(rng: Rng, reach: float, height: float) -> list[Pose]:
    """Rows and columns, touching or apart, whole or with holes."""
    gap = paint.pick(rng, (rng.uniform(0, 0.06), rng.uniform(0.04, 0.25), rng.uniform(0.2, 0.7)))
    pitch = np.array([1 + gap, height + gap * rng.uniform(0.5, 1.5)])
    drift = rng.uniform(0, 0.03 + gap / 5)
    filled = paint.pick(rng, (1, rng.uniform(0.45, 0.95)))
    columns, rows = (int(rng.integers(2, 3 + 2.6 * reach / step)) for step in pitch)
    origin = rng.normal(0, reach / 4, 2) - pitch * (columns - 1, rows - 1) / 2
    return [
        _pose(
            origin + pitch * (column, row) + rng.normal(0, drift, 2),
            rng.normal(0, drift) + math.pi * (rng.random() < 0.2),
        )
        for row in range(rows)
        for column in range(columns)
        if rng.random() < filled
    ]


def scatter(rng: Rng, reach: float, height: float) -> list[Pose]:
    """Single cards at any angle, which sometimes overlap."""
    apart = paint.pick(rng, (0.7, 1.02, 1.2)) * height
    centres: list[Array] = []
    tries = int(paint.log_uniform(rng, 1, 5 + 2 * reach**2))
    for centre in rng.uniform(-reach, reach, (tries, 2)) * 0.85:
        if all(math.dist(centre, other) > apart for other in centres):
            centres.append(centre)
    return [_pose(centre, rng.uniform(0, math.tau)) for centre in centres]


def stack(rng: Rng, centre: Array, mess: float, count: int) -> list[Pose]:
    """Cards dropped on one spot, each missing it by about `mess`."""
    angle = rng.uniform(0, math.tau)
    return [
        _pose(centre + rng.normal(0, mess, 2), angle + rng.normal(0, 1.2 * mess))
        for _ in range(count)
    ]


def pile(rng: Rng, centre: Array) -> list[Pose]:
    """A stack from the bottom up: neat, untidy, fanned or spread in a row."""
    kind, count = rng.integers(4), int(rng.integers(2, 8))
    if kind < 2:
        return stack(rng, centre, paint.log_uniform(rng, 0.02, 0.4), count)
    angle = rng.uniform(0, math.tau)
    heading = paint.pick(rng, (0, math.pi, math.pi / 2, rng.uniform(0, 7)))
    step, swing = rng.uniform(0.25, 0.95), rng.normal(0, 0.3 if kind == 2 else 0.03)
    poses = []
    for _ in range(min(count, 5)):
        poses.append(_pose(centre, angle))
        centre = centre + paint.turned([(step, 0)], angle + heading)[0] + rng.normal(0, 0.05, 2)
        angle += swing + rng.normal(0, 0.05)
    return poses


def piles(rng: Rng, reach: float, height: float) -> list[Pose]:
    """A few piles among single cards."""
    poses = []
    for spot in scatter(rng, reach, height * 1.5)[:6]:
        poses += pile(rng, np.array(spot.centre)) if rng.random() < 0.7 else [spot]
    return poses
