"""Invented round foliage cards and their tin. We have never seen the retail art."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from treeferee.datasets.art import lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Rng
from treeferee.game.baobab.cards import GROUNDED, CardType

SIZE = 128
_CENTRE = (SIZE / 2 - 0.5, SIZE / 2 - 0.5)


def foliage_deck(rng: Rng, count: int, *, square: bool = False) -> list[Array]:
    """BGRA cards of one random style: scalloped, plain round or square. The last is a back."""
    green = paint.hsv(rng.uniform(0.2, 0.4), rng.uniform(0.45, 0.9), rng.uniform(0.35, 0.75))
    ground = paint.hsv(rng.uniform(0.09, 0.16), rng.uniform(0.4, 0.9), rng.uniform(0.75, 1))
    leaf_px = rng.uniform(4, 11)
    edge = motifs.rosette(int(rng.integers(9, 26)), rng.uniform(0, 0.13)) * (SIZE / 2 - 1) + _CENTRE
    edge = paint.box(1, 1, SIZE - 2, SIZE - 2, 8) if square else edge
    flat = paint.pick(rng, (0, 0, rng.uniform(0.5, 1)))  # cartoon art has hardly any leaves
    rim = paint.shade(green, paint.pick(rng, (0.5, 0.8, 1.5))) if rng.random() < 0.4 else None
    cards = []
    for index in range(count):
        face = motifs.leaves(rng, SIZE, SIZE, green, leaf_px)
        face = cv2.addWeighted(face, 1 - flat, paint.blank(SIZE, SIZE, green), 0.9 * flat, 0)
        if index == count - 1:
            face = cv2.addWeighted(face, 0.3, paint.blank(SIZE, SIZE, green), 0.6, 0)
            light = paint.mix(green, paint.WHITE, 0.5)
            paint.fill(face, motifs.lump(rng) * 32 + (64, 54), light)
            lettering.write(rng, face, (64, 96), 70, 13, light)
        else:
            if rng.random() < 0.5:
                patch = ground if rng.random() < 0.75 else paint.mix(green, paint.WHITE, 0.5)
                paint.fill(face, paint.oval((64, rng.uniform(125, 150)), 130, 40), patch)
            for _ in range(paint.pick(rng, (0, 1, 1, 1, 3))):
                x, y = rng.normal(60, 12, 2)
                motifs.doodle(rng, face, (x, y), rng.uniform(12, 38))
        if rim:
            paint.stroke(face, edge, rim, 3, closed=True)
        cards.append(paint.cut_out(face, edge))
    return cards


def lid(rng: Rng) -> Array:
    """A printed tin lid with a rolled metal rim, BGRA."""
    face = motifs.illustration(rng, SIZE, SIZE)
    if rng.random() < 0.7:
        green = paint.hsv(rng.uniform(0.2, 0.4), rng.uniform(0.4, 0.9), rng.uniform(0.3, 0.7))
        face = motifs.leaves(rng, SIZE, SIZE, green, rng.uniform(3, 8))
    if rng.random() < 0.7:
        centre = paint.hsv(rng.uniform(0.05, 0.16), rng.uniform(0.3, 0.9), rng.uniform(0.5, 1))
        paint.dot(face, _CENTRE, rng.uniform(30, 54), centre)
    for _ in range(rng.integers(0, 4)):
        x, y = rng.uniform(28, 100, 2)
        motifs.doodle(rng, face, (x, y), rng.uniform(8, 18))
    title = paint.pick(rng, (paint.ink(rng), paint.vivid(rng), paint.WHITE))
    lettering.write(
        rng, face, (64, rng.uniform(45, 80)), rng.uniform(60, 95), rng.uniform(13, 24), title
    )
    metal = paint.vary(rng, paint.shade(paint.WHITE, rng.uniform(0.5, 0.9)), 12)
    paint.stroke(face, paint.oval(_CENTRE, 58, 58), paint.shade(metal, 0.4), 1, closed=True)
    paint.stroke(face, paint.oval(_CENTRE, 62, 62), metal, rng.uniform(2, 6), closed=True)
    shine = 1 + 0.08 * paint.noise(rng, SIZE, SIZE, 2)
    return paint.cut_out(paint.lit(face, np.asarray(shine)), paint.oval(_CENTRE, 63, 63))


@dataclass(frozen=True)
class Layout:
    """Where the parts of a deck's cards are. Polygons are in card widths from a card's middle."""

    square: bool
    petals: int
    scallop: float
    ground_from: float
    bees_angle: float

    @classmethod
    def random(cls, rng: Rng, *, square: bool) -> "Layout":
        petals, scallop = int(rng.integers(10, 22)), paint.pick(rng, (0, 0.05, 0.09))
        return cls(square, petals, scallop, rng.uniform(0.24, 0.3), rng.uniform(0, 7))

    @cached_property
    def outline(self) -> Array:
        if self.square:
            return paint.box(-0.495, -0.495, 0.495, 0.495, 0.06)
        return motifs.rosette(self.petals, self.scallop) * 0.495

    @property
    def ground(self) -> Array:
        """It reaches beyond the outline."""
        return paint.box(-0.6, self.ground_from, 0.6, 0.6)

    @cached_property
    def bees(self) -> list[Array]:
        spots = paint.turned(paint.polar(np.full(3, 0.2)), self.bees_angle)
        return [paint.oval((x, y), 0.07, 0.07) for x, y in spots]


def _bee(face: Array, centre: Array, size: float, angle: float) -> None:
    def part(x: float, y: float, radius_x: float, radius_y: float, colour: paint.Colour) -> None:
        shape = paint.turned(paint.oval((x, y), radius_x, radius_y) * size, angle) + centre
        paint.fill(face, shape, colour)

    part(0, -0.6, 0.45, 0.5, paint.rgb(215, 230, 245))
    part(0, 0, 1, 0.6, paint.rgb(245, 190, 30))
    for x in (-0.45, 0.05, 0.75):
        part(x, 0, 0.14, 0.6 * (1 - x * x) ** 0.5, paint.rgb(35, 28, 22))


def _creature(rng: Rng, face: Array, colour: paint.Colour) -> None:
    """A body with limbs, a head and markings: no likeness, but one of a kind."""
    size = len(face)
    spine = rng.uniform(0.3, 0.68, (4, 2)) * (size, 0.92 * size)
    for path, width in (
        (spine, 0.11),
        *((np.array([p, p + rng.normal(0, 0.09 * size, 2)]), 0.035) for p in spine),
    ):
        paint.stroke(face, paint.smooth(path), paint.shade(colour, 0.5), width * size + 3)
        paint.stroke(face, paint.smooth(path), colour, width * size)
    for x, y in paint.smooth(spine)[::4] + rng.normal(0, 2, 2):
        paint.dot(face, (x, y), size * 0.014, paint.shade(colour, 0.4))
    motifs.doodle(rng, face, (spine[0, 0], spine[0, 1]), size * 0.11)


def _foliage(rng: Rng, size: int, green: paint.Colour, leaf_px: float, *, plain: bool) -> Array:
    if not plain:
        return motifs.leaves(rng, size, size, green, leaf_px)
    face = paint.blank(size, size, green)
    for _ in range(12):
        leaf = paint.turned(paint.oval((0, 0), 2.6 * leaf_px, 1.2 * leaf_px), rng.uniform(0, 7))
        paint.fill(face, leaf + rng.uniform(0, size, 2), paint.shade(green, rng.uniform(0.7, 1.3)))
    return face


def game_deck(rng: Rng, layout: Layout, *, plain: bool = False) -> dict[str, Array]:
    """The nine types and the back as BGRA, in one random style: leafy, or a `plain` cartoon."""
    size = 192
    green = paint.hsv(rng.uniform(0.23, 0.38), rng.uniform(0.5, 0.85), rng.uniform(0.45, 0.75))
    yellow = paint.hsv(rng.uniform(0.11, 0.15), rng.uniform(0.55, 0.85), rng.uniform(0.85, 1))
    leaf_px, shared = rng.uniform(6, 11), rng.random() < 0.3
    foliage, deck = _foliage(rng, size, green, leaf_px, plain=plain), {}
    for index, label in enumerate((*CardType, "back")):
        face = foliage.copy() if shared else _foliage(rng, size, green, leaf_px, plain=plain)
        if label == "back":
            face = cv2.addWeighted(face, 0.25, paint.blank(size, size, green), 0.55, 0)
            paint.fill(face, motifs.lump(rng) * 45 + (96, 80), paint.mix(green, paint.WHITE, 0.5))
            lettering.write(rng, face, (96, 142), 104, 20, paint.mix(green, paint.WHITE, 0.5))
        elif label == CardType.BEES:
            for bee in layout.bees:
                _bee(face, (bee.mean(0) + 0.5) * size, 0.085 * size, rng.uniform(0, 7))
        elif label != CardType.FOLIAGE:
            hue = index * 0.37 + rng.normal(0, 0.03)
            _creature(rng, face, paint.hsv(hue, 0.75, rng.uniform(0.5, 0.95)))
        if label in GROUNDED:
            lighter = cv2.addWeighted(
                face, 0.5, paint.blank(size, size, paint.rgb(215, 240, 170)), 0.55, 0
            )
            part = np.s_[round((layout.ground_from + 0.5) * size) :]
            face[part] = lighter[part] if label == CardType.CHAMELEON else yellow
        deck[str(label)] = paint.cut_out(face, (layout.outline + 0.5) * size - 0.5)
    return deck


def any_game_deck(rng: Rng, *, square: bool) -> list[Array]:
    """The last card is the back."""
    layout = Layout.random(rng, square=square)
    return list(game_deck(rng, layout, plain=rng.random() < 0.3).values())
