"""Things on a table that are not cards, many of them easily taken for one."""

from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.datasets.art import lettering, motifs, paint, surfaces
from treeferee.datasets.art.paint import Array, Rng


@dataclass(frozen=True)
class Prop:
    """A BGRA sprite, with its width and thickness in card widths."""

    sprite: Array
    width: float
    thickness: float


def _whole(picture: Array, radius: float = 0) -> Array:
    height, width = picture.shape[:2]
    return paint.cut_out(picture, paint.box(0, 0, width - 1, height - 1, radius))


def pad(rng: Rng) -> Prop:
    height = int(rng.integers(160, 210))
    picture = paint.blank(
        128, height, paint.mix(paint.paper(rng), paint.vivid(rng), rng.uniform(0, 0.15))
    )
    rule = paint.mix(paint.any_colour(rng), paint.WHITE, rng.uniform(0.3, 0.7))
    for y in np.arange(28, height, rng.uniform(6, 14)):
        paint.stroke(picture, [(3, y), (124, y)], rule, 1)
    for x in range(32, 128, paint.pick(rng, (18, 24, 200))):
        paint.stroke(picture, [(x, 18), (x, height)], rule, 1)
    lettering.paragraph(
        rng, picture, paint.box(4, 28, rng.uniform(20, 70), height - 8), 8, paint.ink(rng)
    )
    if rng.random() < 0.7:
        picture[: rng.integers(6, 20)] = paint.pick(rng, (paint.ink(rng), paint.any_colour(rng)))
        lettering.write(rng, picture, (64, 7), 64, 7, paint.WHITE)
    return Prop(_whole(picture), rng.uniform(1.4, 2.6), 0.04)


def leaflet(rng: Rng) -> Prop:
    columns, height = int(rng.integers(1, 4)), int(rng.integers(130, 180))
    width = columns * 100
    picture = paint.blank(width, height, paint.paper(rng))
    if rng.random() < 0.5:
        border = motifs.ornament(rng, width, height, paint.vivid(rng), paint.WHITE)
        border[6:-6, 6:-6] = picture[6:-6, 6:-6]
        picture = border
    for left in range(0, width, 100):
        lettering.write(rng, picture, (left + 50, 16), 50, 7, paint.ink(rng))
        area = paint.box(left + 11, 24, left + 90, height - 10)
        lettering.paragraph(
            rng, picture, area, rng.uniform(4, 7), paint.mix(paint.ink(rng), paint.WHITE, 0.3)
        )
        if rng.random() < 0.4:
            motifs.doodle(rng, picture, (left + 50, rng.uniform(40, height - 30)), 20)
        picture[:, left : left + 100] = picture[:, left : left + 100] * rng.uniform(0.85, 1)
    return Prop(_whole(picture), columns * rng.uniform(1.5, 2.4), 0.03)


def phone(rng: Rng) -> Prop:
    """A phone, or with buttons a remote control."""
    remote = rng.random() < 0.3
    height = 250 if remote else int(rng.integers(150, 175))
    picture = paint.blank(
        80, height, paint.pick(rng, (paint.ink(rng), paint.any_colour(rng)), (3, 1))
    )
    if remote:
        for x in range(16, 70, 16):
            for y in range(20, height - 20, 20):
                paint.dot(
                    picture, (x, y), 5, paint.pick(rng, ((150, 150, 150), paint.any_colour(rng)))
                )
    elif rng.random() < 0.75:
        paint.fill(picture, paint.box(3, 4, 76, height - 5, 8), paint.ink(rng))
        paint.stroke(picture, [(32, 8), (48, 8)], (70, 70, 70), 2)
    else:
        paint.fill(picture, paint.box(7, 7, 32, 36, 7), paint.ink(rng))
    picture = paint.lit(picture, 1 + 0.25 * paint.noise(rng, 80, height, 1))
    return Prop(_whole(picture, 11), rng.uniform(0.8, 1) if remote else rng.uniform(1.1, 1.4), 0.12)


def mug(rng: Rng) -> Prop:
    """A mug, or without the handle a bowl, glass or plate."""
    colour = paint.pick(rng, (paint.paper(rng), paint.any_colour(rng)))
    picture, lean = paint.blank(128, 128, paint.shade(colour, 0.8)), rng.uniform(0, 34)
    top = (56.0, 44.0)
    parts = [
        paint.oval((56, 44 + step), 42 - step / 8, 42 - step / 8)
        for step in np.linspace(0, lean, 5)
    ]
    handled = rng.random() < 0.6
    if handled:
        parts.append(paint.box(90, 40 + lean / 2, 124, 52 + lean / 2, 5))
    paint.dot(picture, top, 42, colour)
    paint.dot(picture, top, rng.uniform(33, 39), paint.shade(colour, rng.uniform(0.55, 0.9)))
    drink = paint.hsv(rng.uniform(0.04, 0.1), rng.uniform(0.4, 0.9), rng.uniform(0.1, 0.6))
    paint.dot(picture, (56, 44 + lean / 6), rng.uniform(22, 33), paint.pick(rng, (drink, colour)))
    paint.dot(picture, (rng.uniform(40, 70), 34), rng.uniform(0, 4), paint.WHITE)
    picture = paint.lit(picture, 1 + 0.12 * paint.noise(rng, 128, 128, 2))
    return Prop(paint.cut_out(picture, *parts), rng.uniform(1.8, 2.6 if handled else 4), 0.35)


def coaster(rng: Rng) -> Prop:
    """A cork, wooden or felt coaster, or at a small size a coin or a token."""
    cork = paint.hsv(rng.uniform(0.06, 0.11), rng.uniform(0.3, 0.65), rng.uniform(0.45, 0.85))
    colour = paint.pick(rng, (cork, paint.any_colour(rng)))
    picture = paint.lit(
        paint.blank(96, 96, colour), 1 + paint.noise(rng, 96, 96, 50) * rng.uniform(0, 0.15)
    )
    picture = surfaces.wood(rng, 96) if rng.random() < 0.2 else picture
    radius = paint.pick(rng, (47, 47, 10))
    if rng.random() < 0.6:
        paint.stroke(
            picture, paint.box(6, 6, 89, 89, radius - 6), paint.shade(colour, 0.6), 2, closed=True
        )
    width = paint.pick(rng, (rng.uniform(1.3, 1.9), rng.uniform(0.25, 0.5)), (3, 1))
    return Prop(_whole(picture, radius), width, 0.07)


def chip(rng: Rng) -> Prop:
    """A poker chip or a printed token."""
    ground, mark = paint.any_colour(rng), paint.pick(rng, (paint.WHITE, paint.any_colour(rng)))
    picture = paint.blank(64, 64, ground)
    for spoke in paint.polar(np.ones(paint.pick(rng, (4, 6, 8)))):
        paint.stroke(picture, np.outer((25, 33), spoke) + 32, mark, 7)
    paint.dot(picture, (32, 32), rng.uniform(10, 20), paint.pick(rng, (ground, mark)))
    lettering.write(rng, picture, (32, 32), 22, 13, paint.any_colour(rng))
    return Prop(_whole(picture, 31), rng.uniform(0.3, 0.65), rng.uniform(0.03, 0.2))


def carton(rng: Rng) -> Prop:
    """A printed box or book, with one side showing."""
    height, side = int(rng.integers(130, 230)), int(rng.integers(5, 22))
    picture = surfaces.poster(rng, 150, height)
    picture[:, :side] = picture[:, :side] * rng.uniform(0.3, 0.7)
    picture[-side // 2 :] = paint.shade(paint.any_colour(rng), 0.6)
    return Prop(_whole(picture), rng.uniform(2, 4), 0.25)


def napkin(rng: Rng) -> Prop:
    """A napkin or a blank sheet."""
    height = int(rng.integers(110, 170))
    colour = paint.pick(rng, (paint.paper(rng), paint.any_colour(rng)), (3, 1))
    picture = paint.blank(128, height, colour)
    paint.blend(
        picture, paint.vivid(rng), (paint.noise(rng, 128, height, 8) - 1) * rng.uniform(0, 0.5)
    )
    picture = paint.lit(picture, 1 + paint.noise(rng, 128, height, 70) * rng.uniform(0, 0.07))
    sprite = paint.cut_out(surfaces.creased(rng, picture), paint.box(4, 4, 123, height - 5))
    return Prop(motifs.warped(rng, sprite, rng.uniform(0, 1.3), 4), rng.uniform(1.5, 3.5), 0.03)


def pencil(rng: Rng) -> Prop:
    picture = paint.blank(12, 220, paint.any_colour(rng))
    picture[:, 4:7] = paint.any_colour(rng)
    picture[:14], picture[200:] = paint.any_colour(rng), paint.rgb(215, 180, 130)
    outline = [(0, 0), (11, 0), (11, 200), (6, 219), (0, 200)]
    return Prop(paint.cut_out(picture, outline), rng.uniform(0.11, 0.2), 0.08)


def oddment(rng: Rng) -> Prop:
    """A toy, a sock, a cable: anything with no straight edge."""
    plain = paint.blank(128, 128, paint.pick(rng, (paint.paper(rng), paint.any_colour(rng))))
    picture = paint.pick(rng, (surfaces.creased(rng, plain), motifs.illustration(rng, 128, 128)))
    sprite = paint.cut_out(picture, motifs.lump(rng, 0.4) * rng.uniform(25, 62, 2) + 64)
    if rng.random() < 0.3:
        alpha = np.zeros((128, 128), np.uint8)
        paint.stroke(
            alpha, paint.smooth(rng.uniform(6, 122, (5, 2))), paint.WHITE, rng.uniform(2, 9)
        )
        sprite = cv2.merge([plain, alpha])
    return Prop(sprite, rng.uniform(0.8, 3.5), 0.15)


def sticker(rng: Rng) -> Prop:
    """A cut-out figure with a pale rim, such as a puzzle piece: card-sized, but not card-shaped."""
    outline = motifs.lump(rng, 0.3) * rng.uniform(38, 60, 2) + 64
    picture = paint.blank(128, 128, paint.any_colour(rng))
    for x, y in rng.uniform(30, 98, (4, 2)):
        motifs.doodle(rng, picture, (x, y), rng.uniform(10, 45))
    paint.stroke(picture, outline, paint.paper(rng), rng.uniform(2, 10), closed=True)
    return Prop(paint.cut_out(picture, outline), rng.uniform(1, 2.4), 0.05)


def cord(rng: Rng) -> Prop:
    """Something long and thin to lie across cards: a cable, a straw, a printed arrow."""
    path = rng.uniform(10, 246, (4, 2))
    if rng.random() < 0.6:
        path[1::2, 1], path[2, 0] = path[::2, 1], path[1, 0]  # along the rows and columns
    else:
        path = paint.smooth(path)
    tip = (
        paint.turned(paint.polar(np.ones(3)), rng.uniform(0, 7)) * paint.pick(rng, (1, 20))
        + path[-1]
    )
    colour, width = paint.any_colour(rng), rng.uniform(2, 7)
    picture = paint.blank(256, 256, paint.pick(rng, (colour, paint.WHITE)))
    alpha = np.zeros((256, 256), np.uint8)
    for target, ink, rim in ((picture, colour, 0), (alpha, paint.WHITE, 3)):
        paint.stroke(target, path, ink, width + rim)
        paint.fill(target, tip, ink)
    return Prop(np.dstack([picture, alpha]), rng.uniform(4, 6), 0.03)


def any_prop(rng: Rng) -> Prop:
    kinds = (pad, leaflet, phone, mug, coaster, carton, napkin, pencil, oddment, sticker)
    return paint.pick(rng, kinds, (2, 2, 2, 2.5, 1.5, 2, 1.5, 1, 3, 2.5))(rng)
