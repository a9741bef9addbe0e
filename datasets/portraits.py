"""Small pictures of one card each, under every mishap, for training the retail reader."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.datasets import optics
from treeferee.datasets.art import arboretum, decks, editions, paint
from treeferee.datasets.art.library import Library
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.kit import Kit
from treeferee.datasets.stage import NUMERAL_PLACES, Pose, Stage, camera
from treeferee.game.arboretum.cards import RETAIL_SPECIES

SPECIES = RETAIL_SPECIES
BACK, OTHER = "back", "other"
CARD_PX = (27, 110)


@dataclass(frozen=True)
class Portrait:
    picture: Array
    corners: Array
    species: str  # a retail species, BACK or OTHER
    value: int | None  # 0 for a card with no numeral, None where its corners are not known
    numerals_shown: list[float]  # the share of each that shows, clockwise from the top left
    covers: list[Array]  # the corners of the cards that lie on it


def _cover(rng: Rng, sprite: Array, kit: Kit, others: list[Array]) -> list[float]:
    """Sometimes draw something over a card, and return how much of each numeral is left."""
    mask = np.zeros(sprite.shape[:2], np.uint8)
    size = np.array(mask.shape[::-1])
    face = np.ascontiguousarray(sprite[..., :3])
    chance = rng.random()
    if chance < 0.16:  # a pencil, a finger or a printed arrow
        path, width = rng.uniform(-0.2, 1.2, (3, 2)) * size, rng.uniform(4, 14)
        tip = (
            paint.turned(paint.polar(np.ones(3)), rng.uniform(0, 7)) * rng.uniform(0, 38) + path[1]
        )
        colour = paint.any_colour(rng)
        for target, ink, rim in ((face, colour, paint.WHITE), (mask, paint.WHITE, paint.WHITE)):
            paint.stroke(target, path, rim, width + 3)
            paint.stroke(target, tip, rim, 4, closed=True)
            paint.stroke(target, path, ink, width)
            paint.fill(target, tip, ink)
    elif chance < 0.24:  # a leaflet, or the edge of the picture
        edge = paint.box(-400, rng.uniform(-8, 70), 400, 500)
        paint.fill(
            mask,
            paint.turned(edge, rng.integers(4) * math.pi / 2 + rng.normal(0, 0.25)) + size / 2,
            paint.WHITE,
        )
        over = paint.blank(size[0], size[1], (114, 114, 114))
        if rng.random() < 0.6:
            source = paint.pick(rng, (paint.pick(rng, others), paint.pick(rng, kit.surfaces)))
            over = cv2.resize(source[50:-50, 30:-30, :3], size.tolist())
        paint.blend(face, over, mask / np.float32(255))
    sprite[..., :3] = face
    centres = (NUMERAL_PLACES * size).astype(int).clip(10, None)
    return [1 - float(mask[y - 10 : y + 10, x - 5 : x + 5].mean()) / 255 for x, y in centres]


def _overlapping(rng: Rng) -> list[Pose]:
    """The cards that lie on one in a fan or in a tight arboretum, if any do."""
    across, down = rng.choice((1, -1), 2) * (rng.uniform(0.22, 0.85), rng.uniform(0.45, 1.3))
    swing = paint.pick(rng, (0, math.copysign(rng.uniform(0, 0.3), across)))
    fan = [Pose((n * across, n * n * abs(swing * across) / 2), n * swing) for n in (1, 2, 3)]
    row, column = Pose((math.copysign(0.3, across) + 0.7 * across, 0)), Pose((0, down))
    poses = paint.pick(rng, ([], fan, [column], [row, column]), (12, 6, 2, 1))
    return [
        Pose(tuple(pose.centre + rng.normal(0, 0.025, 2)), pose.angle + rng.normal(0, 0.03))
        for pose in poses
    ]


def _photograph(
    rng: Rng, sprite: Array, kit: Kit, others: list[Array]
) -> tuple[Array, Array, Array, list[Array]]:
    """The picture, the card's corners, how much of each numeral shows, and the cards on it."""
    card_px = paint.log_uniform(rng, *paint.pick(rng, (CARD_PX, (32, 56))))
    size = (int(card_px * 2.1),) * 2
    view = camera(
        (1000, 1000),
        card_px,
        rng.uniform(0, 0.85) * rng.random(),
        rng.uniform(0, 7),
        rng.uniform(0, 7),
    )
    view = np.array([[1, 0, size[0] / 2 - 500], [0, 1, size[1] / 2 - 500], [0, 0, 1]]) @ view
    stage = Stage(rng, size, view, paint.pick(rng, kit.surfaces))
    for x, y in ((1, 0), (-1, 0), (0, 1.5), (0, -1.5)):
        if rng.random() < 0.25:
            apart = rng.uniform(0.6, 1.2)
            stage.lay(paint.pick(rng, others), Pose((x * apart, y * apart), rng.normal(0, 0.06)))
    laid = stage.lay(sprite, Pose((0, 0)))
    assert laid
    lift = paint.log_uniform(rng, 0.003, 0.035)
    lying = [stage.lay(paint.pick(rng, others), pose, 1, lift) for pose in _overlapping(rng)]
    covers = [cover.corners for cover in lying if cover]
    picture = optics.uneven_light(rng, stage.picture) if rng.random() < 0.4 else stage.picture
    if rng.random() < 0.35:
        optics.glare(rng, picture, rng.uniform(0.3, 0.92), (0.3, 3))
    picture = optics.exposed(rng, picture, paint.pick(rng, (0.25, 0.6, 0.95), (5, 2, 1.5)))
    return (
        optics.sensed(rng, picture, 0.45 + card_px / 90),
        laid.corners,
        stage.numerals_of(laid),
        covers,
    )


def portraits(seed: int, batch: int, count: int) -> Iterator[Portrait]:
    """One numbered batch: mostly retail-like faces, with backs and things that are neither."""
    rng = np.random.default_rng([seed, batch, 1])
    kit = Kit(rng, 12, Library())
    others = decks.tree_deck(rng).sprites
    strangers = [sprite for _ in range(12) for sprite in decks.rectangular_deck(rng).sprites[:-1]]
    strangers += [
        prop.sprite for prop in kit.props if 1 <= prop.sprite.shape[0] / prop.sprite.shape[1] < 1.9
    ]
    paintings: dict[str, Array] = {}
    for _ in range(count):
        species, chance = paint.pick(rng, SPECIES), rng.random()
        value: int | None = (number := int(rng.integers(1, 9)))
        if chance < 0.04:
            species, value, sprite = BACK, 0, arboretum.sprite(arboretum.back(rng))
        elif chance < 0.1:
            species, value, sprite = OTHER, None, paint.pick(rng, strangers).copy()
        elif chance < 0.22:
            species, sprite = OTHER, arboretum.sprite(editions.suit(rng)(number))
        else:
            if species not in paintings or rng.random() < 0.15:
                paintings[species] = arboretum.painting(rng, species)
            face = arboretum.numbered(rng, paintings[species], number, penned=rng.random() < 0.55)
            sprite = arboretum.sprite(face)
        shown = _cover(rng, sprite, kit, others)
        picture, corners, clear, covers = _photograph(rng, sprite, kit, others)
        yield Portrait(picture, corners, species, value, np.minimum(shown, clear).tolist(), covers)
        if species in SPECIES:
            others[int(rng.integers(len(others)))] = sprite
