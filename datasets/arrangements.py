"""The ways that cards come to lie on a table. Lengths are in card widths."""

import math

import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.simulator.baobab.take import Take, axes
from treeferee.datasets.stage import Pose


def _pose(centre: Array, angle: float) -> Pose:
    return Pose((float(centre[0]), float(centre[1])), angle)


def grid(rng: Rng, reach: float, height: float) -> list[Pose]:
    """Rows and columns, apart, touching or overlapping, whole or with holes."""
    gap = paint.pick(rng, (rng.uniform(0, 0.06), rng.uniform(0.04, 0.25), rng.uniform(0.2, 0.7)))
    pitch = np.array([1 + gap, height + gap * rng.uniform(0.5, 1.5)])
    if rng.random() < 0.22:
        axis = int(rng.integers(2))
        pitch[axis] = (1, height)[axis] * rng.uniform(0.45, 0.97)
    drift = rng.uniform(0, 0.03 + gap / 5)
    filled = paint.pick(rng, (1, rng.uniform(0.45, 0.95)))
    columns, rows = (int(rng.integers(2, 3 + 2.6 * reach / step)) for step in pitch)
    origin = rng.normal(0, reach / 4, 2) - pitch * (columns - 1, rows - 1) / 2
    poses = [
        _pose(
            origin + pitch * (column, row) + rng.normal(0, drift, 2),
            rng.normal(0, drift) + math.pi * (rng.random() < 0.2),
        )
        for row in range(rows)
        for column in range(columns)
        if rng.random() < filled
    ]
    in_any_order = [poses[index] for index in rng.permutation(len(poses))]
    return paint.pick(rng, (poses, poses[::-1], in_any_order))


def shingled(rng: Rng, reach: float, height: float) -> list[Pose]:
    """An arboretum whose rows or columns, or both, overlap by up to a little over half a card."""
    tight = np.array(paint.pick(rng, ((1, 0), (0, 1), (1, 1)), (2, 2, 1)), bool)
    pitch = np.where(tight, rng.uniform(0.42, 0.95, 2), rng.uniform(0.98, 1.15, 2)) * (1, height)
    columns, rows = (int(rng.integers(2, 3 + 2 * reach / step)) for step in pitch)
    origin = rng.normal(0, reach / 4, 2) - pitch * (columns - 1, rows - 1) / 2
    drift, (across, down) = rng.uniform(0, 0.04), rng.choice((1, -1), 2)
    poses = [
        _pose(
            origin + pitch * (column, row) + rng.normal(0, drift, 2),
            rng.normal(0, drift) + math.pi * (rng.random() < 0.06),
        )
        for row in range(rows)[::down]
        for column in range(columns)[::across]
        if rng.random() < 0.85
    ]
    return poses if rng.random() < 0.7 else [poses[i] for i in rng.permutation(len(poses))]


def hand(rng: Rng, middle: Array, angle: float, count: int = 7) -> list[Pose]:
    """A hand of cards spread to be read: in an arc or straight, with a corner of each showing."""
    way, step = paint.pick(rng, (1, -1), (3, 1)), paint.log_uniform(rng, 0.16, 0.7)
    swing = paint.pick(rng, (1e-3, rng.uniform(0.04, 0.3)), (2, 3))
    places = way * (np.arange(count) - (count - 1) / 2 + rng.normal(0, 0.08, count)) * swing
    arc = np.c_[np.sin(places), 1 - np.cos(places)] * step / swing + rng.normal(
        0, 0.015, (count, 2)
    )
    return [
        _pose(middle + spot, angle + place + rng.normal(0, 0.02))
        for spot, place in zip(paint.turned(arc, angle), places, strict=True)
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
    step, swing = rng.uniform(0.2, 0.95), rng.normal(0, 0.3 if kind == 2 else 0.03)
    poses = []
    for _ in range(count):
        poses.append(_pose(centre, angle))
        centre = centre + paint.turned([(step, 0)], angle + heading)[0] + rng.normal(0, 0.05, 2)
        angle += swing + rng.normal(0, 0.05)
    return poses


def piles(rng: Rng, reach: float, height: float) -> list[Pose]:
    """A few piles among single cards."""
    poses = []
    for spot in scatter(rng, reach, height * 1.5)[:6]:
        centre, chance = np.array(spot.centre), rng.random()
        if chance < 0.15:
            poses += fan(rng, centre, spot.angle, height)
        else:
            poses += pile(rng, centre) if chance < 0.72 else [spot]
    return poses


def heap(rng: Rng, centre: Array) -> list[Pose]:
    """A thick pile: a squared deck whose side shows, or many cards thrown together."""
    if rng.random() < 0.5:
        return stack(rng, centre, paint.log_uniform(rng, 0.03, 0.3), int(rng.integers(4, 14)))
    return squared(rng, centre)


def squared(rng: Rng, centre: Array) -> list[Pose]:
    angle, side = rng.uniform(0, math.tau), rng.normal(0, 0.015, 2)
    return [
        _pose(centre + side * layer + rng.normal(0, 0.008, 2), angle + rng.normal(0, 0.012))
        for layer in range(int(rng.integers(4, 12)))
    ]


def in_a_game(rng: Rng, game: Take, centre: Array, lid: float) -> tuple[list[Pose], list[Pose]]:
    """A moment of a game played with physics: the cards below the tin's lid, and those above."""
    weights = [1 + 6 * bool(act.fallen) for act in game.acts]
    act = paint.pick(rng, range(len(game.acts)), weights)
    (width, height), turn = game.tin_size, rng.uniform(0, math.tau)
    below, above = list[Pose](), list[Pose]()
    for pose in game.moment(act, paint.pick(rng, (1, rng.random() ** 2), (2, 1))):
        across, _, (x, y, z) = axes(pose)
        place = centre + paint.turned([pose[:2] * lid / width], turn)[0]
        lean = (math.atan2(y, x) + turn, math.acos(min(abs(z), 1)))
        angle = math.atan2(across[1], across[0]) + turn
        (above if pose[2] > 0.9 * height else below).append(Pose(tuple(place), angle, lean))
    return below, above


def crown(rng: Rng, centre: Array, lid: float) -> list[Pose]:
    """Cards heaped on a tin `lid` wide. Those far out droop."""
    count = paint.pick(rng, (0, 0, 0, 1, 2, 3, 5, 8, 12, 18, 28, 50))
    poses = []
    for x, y in rng.normal(0, lid * rng.uniform(0.22, 0.42), (count, 2)).clip(-lid, lid):
        lean = (math.atan2(y, x), abs(rng.normal(0, 0.1 + 0.2 * math.hypot(x, y) / lid)))
        poses.append(Pose((centre[0] + x, centre[1] + y), rng.uniform(0, math.tau), lean))
    return poses


def fallen(rng: Rng, centre: Array, lid: float) -> list[Pose]:
    """Cards round the foot of a tin `lid` wide, some of them under its crown."""
    side = rng.uniform(0, math.tau)
    return [
        _pose(
            centre + paint.turned([(lid * rng.uniform(0.65, 1.5), 0)], rng.normal(side, 0.9))[0],
            rng.uniform(0, math.tau),
        )
        for _ in range(paint.pick(rng, (0, 0, 1, 1, 2, 3, 6)))
    ]


def fan(rng: Rng, pivot: Array, angle: float, height: float) -> list[Pose]:
    """A hand of cards, held at `pivot` by their lower ends."""
    count = paint.pick(rng, (1, 2, 2, 3, 4, 5, 5, 7, 7, 9))
    way = paint.pick(rng, (-1, 1))
    swing = way * rng.uniform(0.02, min(0.62, 2.8 / count))
    step = way * rng.uniform(0.03, 0.75 if count < 4 else 0.3)
    arm = rng.uniform(0.25, 0.6) * height
    return [
        _pose(
            pivot
            + paint.turned([(place * step, 0)], angle)[0]
            + paint.turned([(0, -arm)], angle + place * swing)[0],
            angle + place * swing + rng.normal(0, 0.03),
        )
        for place in np.arange(count) - (count - 1) / 2
    ]
