"""Our own small emblems for the ten species, after the kind of thing that each retail icon shows.

An emblem is about two units across, with its middle at the origin.
"""

import math
from typing import NamedTuple

import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Rng


class Emblem(NamedTuple):
    inked: list[Array]
    blank: list[Array]  # what is left white within those


def _petals(count: int, depth: float, sharpness: float = 1) -> Array:
    """A flower with one petal straight up. A sharpness above 1 makes it a star."""
    angles = np.linspace(0, math.tau, 12 * count, endpoint=False)
    waves = 1 - np.abs(np.sin(count * angles / 2)) ** (2 / sharpness)
    return paint.turned(paint.polar(1 - depth + depth * waves), -math.pi / 2)


def _ring_of_dots(count: int, reach: float, radius: float) -> list[Array]:
    return [paint.oval((x, y), radius, radius) for x, y in paint.polar(np.full(count, reach))]


def emblem(rng: Rng, species: str) -> Emblem:
    depth, hole = rng.uniform(0.8, 1.2), rng.uniform(0.14, 0.34)
    eye, stalk = [paint.oval((0, 0), hole, hole)], paint.box(-0.08, 0.3, 0.08, 1.1)
    scales = [paint.oval((x, y), 0.12, 0.12) for x, y in rng.uniform(-0.6, 0.6, (8, 2)) * (0.7, 1)]
    return {
        "blue-spruce": Emblem([paint.oval((0, 0), 0.68, 1.05)], scales),
        "cassia": Emblem([_petals(3, 0.42 * depth, 0.6)], _ring_of_dots(3, 0.5, hole / 2)),
        "cherry-blossom": Emblem([_petals(5, 0.42 * depth, 0.7)], eye),
        "dogwood": Emblem([_petals(4, 0.5 * depth, 0.6)], eye),
        "jacaranda": Emblem([_petals(6, 0.45 * depth, 2)], eye),
        "maple": Emblem([_petals(5, 0.4 * depth, 2), stalk], []),
        "oak": Emblem([paint.oval((0, 0.2), 0.6, 0.8), paint.oval((0, -0.3), 0.85, 0.42)], []),
        "royal-poinciana": Emblem(
            [paint.oval((0, -0.15), 0.9, 0.75), stalk],
            [paint.turned(paint.box(-0.05, -0.9, 0.05, 0), a) + (0, 0.4) for a in (-0.6, 0, 0.6)],
        ),
        "tulip-poplar": Emblem([_petals(6, 0.2 * depth)], eye + _ring_of_dots(6, 0.5, 0.08)),
        "willow": Emblem([paint.oval((x, 0), 0.17, 1 - abs(x) / 2) for x in (-0.6, 0, 0.6)], []),
    }[species]
