"""Small pictures of one card each, under every mishap, for training the retail reader."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.datasets import optics
from treeferee.datasets.art import arboretum, decks, lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.scenes import Kit
from treeferee.datasets.stage import Pose, Stage, camera, project
from treeferee.game.arboretum.cards import RETAIL_SPECIES

SPECIES = RETAIL_SPECIES
BACK, OTHER = "back", "other"
CARD_PX = (27, 110)
_NUMERALS = np.array([(0.118, 0.097), (0.882, 0.097), (0.882, 0.903), (0.118, 0.903)])
_SIZE = np.array([arboretum.WIDTH, arboretum.HEIGHT])


@dataclass(frozen=True)
class Portrait:
    picture: Array
    corners: Array
    species: str  # a retail species, BACK or OTHER
    value: int | None  # 0 for a card with no numeral, None where its corners are not known
    numerals_shown: list[float]  # the share of each that shows, clockwise from the top left


def _other_edition(rng: Rng, value: int) -> Array:
    """A card of some other game or edition, with ordinary numerals in any ink."""
    width, height = arboretum.WIDTH, arboretum.HEIGHT
    face = paint.blank(width, height, paint.paper(rng))
    paint.blend(
        face,
        motifs.illustration(rng, width, height),
        np.full((height, width), rng.random() ** 3 / 2),
    )
    colour = paint.pick(rng, (paint.ink(rng), paint.shade(paint.vivid(rng), 0.85)))
    motifs.doodle(rng, face, (width / 2, height / 2), rng.uniform(35, 70))
    mask = np.pad(lettering.glyph(lettering.any_font(rng), str(value)), ((0, 0), (6, 6)))
    slant = paint.pick(rng, (0, rng.uniform(0, 0.3)))
    mask = cv2.warpAffine(
        mask, np.array([[1, -slant, slant * len(mask) / 2], [0, 1, 0]]), mask.shape[::-1]
    )
    mask = lettering.sized(mask, height * rng.uniform(0.09, 0.13), rng.uniform(0.8, 1.15))
    pip = motifs.symbol(rng) * rng.uniform(0, 9)
    for (x, y), flip in zip(_NUMERALS * _SIZE, (1, 1, -1, -1), strict=True):
        paint.stamp(face, mask[::flip, ::flip], (x, y), colour)
        paint.fill(face, pip * flip + (x, y + 23 * flip), colour)
    return face


def _cover(rng: Rng, sprite: Array, kit: Kit, others: list[Array]) -> list[float]:
    """Sometimes draw something over a card, and return how much of each numeral is left."""
    mask = np.zeros(sprite.shape[:2], np.uint8)
    size = np.array(mask.shape[::-1])
    face = np.ascontiguousarray(sprite[..., :3])
    chance = rng.random()
    if chance < 0.24:  # a pencil, a finger or a printed arrow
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
    elif chance < 0.44:  # another card, or the edge of the picture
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
    centres = (_NUMERALS * size).astype(int).clip(10, None)
    return [1 - float(mask[y - 10 : y + 10, x - 5 : x + 5].mean()) / 255 for x, y in centres]


def _photograph(rng: Rng, sprite: Array, kit: Kit, others: list[Array]) -> tuple[Array, Array]:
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
    stage.lay(sprite, Pose((0, 0)))
    picture = optics.uneven_light(rng, stage.picture) if rng.random() < 0.4 else stage.picture
    if rng.random() < 0.35:
        optics.glare(rng, picture, rng.uniform(0.3, 0.92), (0.3, 3))
    picture = optics.exposed(rng, picture, paint.pick(rng, (0.25, 0.6, 0.8), (5, 2, 1)))
    half = np.array([0.5, sprite.shape[0] / sprite.shape[1] / 2])
    corners = project(paint.box(*-half, *half), view)
    return optics.sensed(rng, picture, 0.45 + card_px / 90), corners


def portraits(seed: int, batch: int, count: int) -> Iterator[Portrait]:
    """One numbered batch: mostly retail-like faces, with backs and things that are neither."""
    rng = np.random.default_rng([seed, batch, 1])
    kit = Kit(rng, (), 12)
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
            species, sprite = OTHER, arboretum.sprite(_other_edition(rng, number))
        else:
            if species not in paintings or rng.random() < 0.15:
                paintings[species] = arboretum.painting(rng, species)
            face = arboretum.numbered(rng, paintings[species], number, penned=rng.random() < 0.55)
            sprite = arboretum.sprite(face)
        shown = _cover(rng, sprite, kit, others)
        yield Portrait(*_photograph(rng, sprite, kit, others), species, value, shown)
