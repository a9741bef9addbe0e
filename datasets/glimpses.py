"""Pairs of small pictures of a card at rest: one design twice, or two that are easily confused."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from treeferee.datasets import optics
from treeferee.datasets.art import decks, hands, paint
from treeferee.datasets.art.paint import Array, Rng

PAIRS_A_DECK = 24
_FRAME = paint.box(-0.5, -0.5, 0.5, 0.5)


class Glimpse(NamedTuple):
    picture: Array
    corners: Array  # as a detector might find them


def _glimpse(rng: Rng, sprite: Array, width_px: float, table: paint.Colour, room: int) -> Glimpse:
    """`room` seeds the light and the camera, which the two of a pair mostly share."""
    size = np.array([1, sprite.shape[0] / sprite.shape[1]]) * width_px
    side = round(1.4 * size.max())
    corners = (paint.turned(_FRAME * size, rng.uniform(0, 7)) + side / 2).astype(np.float32)
    sprite = cv2.resize(sprite, (1.3 * size).astype(int).tolist(), interpolation=cv2.INTER_AREA)
    source = paint.box(0, 0, *sprite.shape[1::-1]).astype(np.float32)
    laid = cv2.warpPerspective(sprite, cv2.getPerspectiveTransform(source, corners), (side, side))
    picture = paint.blank(side, side, table)
    paint.blend(picture, laid[..., :3], laid[..., 3] / np.float32(255))
    if rng.random() < 0.15:  # a fingertip, on its way back
        edge = corners[0] + (corners[1] - corners[0]) * rng.random()
        tip = edge + (side / 2 - edge) * rng.uniform(-0.1, 0.25)
        paint.stroke(picture, [tip, 2 * edge - side / 2], hands.skin_tone(rng), width_px * 0.22)
    if rng.random() < 0.4:
        picture = optics.uneven_light(rng, picture)
    light = np.random.default_rng(room)
    picture = optics.sensed(light, optics.exposed(light, picture, 0.6), 1.5)
    noise = rng.normal(0, paint.log_uniform(light, 1, 9), (side, side, 1))
    found = corners + rng.normal(0, width_px * paint.log_uniform(rng, 0.004, 0.03), (4, 2))
    if rng.random() < 0.15:  # an edge is put in the wrong place
        found[:2] += (found[:2] - found[:1:-1]) * rng.uniform(-0.15, 0.15)
    return Glimpse(
        paint.to_bytes(picture * rng.uniform(0.85, 1.1) + noise), found.astype(np.float32)
    )


def pairs(seed: int) -> Iterator[tuple[Glimpse, Glimpse, bool]]:
    """Of one invented deck, each with whether the two are of one design."""
    rng = np.random.default_rng([seed, 13])
    sprites = paint.pick(rng, (decks.rectangular_deck, decks.any_deck), (3, 1))(rng).sprites
    small = np.array(
        [cv2.resize(one, (8, 8), interpolation=cv2.INTER_AREA) for one in sprites], float
    )
    width_px, table = paint.log_uniform(rng, 34, 90), paint.any_colour(rng)
    for _ in range(PAIRS_A_DECK):
        first = second = int(rng.integers(len(sprites)))
        if rng.random() < 0.5:
            likest = np.argsort(np.abs(small - small[first]).sum((1, 2, 3)))[1:]
            second = int(likest[min(rng.geometric(0.4), len(likest)) - 1])
        room = int(rng.integers(2**31))
        rooms = (room, room + (rng.random() < 0.15))
        one, other = (
            _glimpse(rng, sprites[design], width_px, table, seed)
            for design, seed in zip((first, second), rooms, strict=True)
        )
        yield one, other, first == second
