"""Our own tree cards, with the retail deck's colours, silhouettes and numeral positions.

Positions are shares of the card's width and height. No two paintings are alike, so that a
reader must learn what a species looks like and not one picture of it.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.datasets.art import icons, lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Colour, Point, Rng, rgb

WIDTH, HEIGHT = 128, 192
_SIZE = (WIDTH, HEIGHT)
_PALE_SKY = rgb(168, 200, 232)


@dataclass(frozen=True)
class Tree:
    """How to paint one species."""

    profile: tuple[Point, ...]  # (height on the card, the crown's width there), from the top
    light: Colour
    dark: Colour
    fleck: Colour
    icon: Colour
    lumpiness: float = 0.04
    dab: Point = (2.2, 1.8)  # half a brush mark's width and height, in pixels
    trunk: float = 0.07
    bend: float = 0
    droop: float = 0  # how much lower the crown's right side hangs than its left
    litter: float = 0  # how much fallen colour lies on the grass
    sky: Colour = _PALE_SKY


TREES = {
    "blue-spruce": Tree(
        ((0.1, 0.02), (0.3, 0.28), (0.5, 0.5), (0.7, 0.68), (0.75, 0.5)),
        rgb(62, 98, 112), rgb(12, 24, 30), rgb(105, 135, 150), rgb(70, 85, 125),
        lumpiness=0.02, dab=(4, 1.1),
    ),
    "cassia": Tree(
        ((0.22, 0.22), (0.28, 0.5), (0.36, 0.78), (0.46, 0.9), (0.55, 0.74), (0.6, 0.4)),
        rgb(208, 192, 38), rgb(58, 72, 14), rgb(238, 218, 70), rgb(235, 178, 30),
        dab=(1.7, 1.5), trunk=0.045,
    ),
    "cherry-blossom": Tree(
        ((0.23, 0.2), (0.3, 0.58), (0.42, 0.84), (0.56, 0.92), (0.66, 0.86), (0.71, 0.6)),
        rgb(226, 138, 172), rgb(140, 55, 88), rgb(242, 195, 212), rgb(222, 95, 150),
        lumpiness=0.02, dab=(1.6, 1.4),
    ),
    "dogwood": Tree(
        ((0.22, 0.2), (0.3, 0.52), (0.4, 0.72), (0.52, 0.88), (0.6, 0.8), (0.64, 0.45)),
        rgb(236, 238, 220), rgb(112, 130, 48), rgb(246, 246, 240), rgb(160, 150, 138),
        lumpiness=0.06, dab=(2.8, 1.2), trunk=0.04, sky=rgb(108, 155, 208),
    ),
    "jacaranda": Tree(
        ((0.17, 0.24), (0.24, 0.56), (0.36, 0.78), (0.48, 0.86), (0.56, 0.74), (0.61, 0.4)),
        rgb(148, 96, 176), rgb(52, 26, 88), rgb(168, 128, 198), rgb(112, 55, 138),
        lumpiness=0.03, bend=0.07, droop=0.11, litter=0.4,
    ),
    "maple": Tree(
        ((0.12, 0.16), (0.2, 0.42), (0.3, 0.56), (0.42, 0.76), (0.56, 0.8), (0.66, 0.52)),
        rgb(238, 128, 30), rgb(158, 52, 14), rgb(246, 162, 58), rgb(212, 72, 26),
        lumpiness=0.06, litter=0.5,
    ),
    "oak": Tree(
        ((0.11, 0.2), (0.2, 0.48), (0.32, 0.56), (0.42, 0.86), (0.54, 0.88), (0.64, 0.52)),
        rgb(170, 108, 28), rgb(62, 46, 14), rgb(118, 98, 26), rgb(98, 46, 24),
        lumpiness=0.06, trunk=0.13,
    ),
    "royal-poinciana": Tree(
        ((0.28, 0.2), (0.33, 0.54), (0.42, 0.8), (0.52, 0.95), (0.57, 0.9), (0.6, 0.6)),
        rgb(218, 58, 34), rgb(140, 36, 22), rgb(112, 88, 26), rgb(205, 45, 36),
        lumpiness=0.02, dab=(2.4, 1.3), trunk=0.09, litter=0.8,
    ),
    "tulip-poplar": Tree(
        ((0.11, 0.16), (0.18, 0.4), (0.3, 0.55), (0.48, 0.63), (0.6, 0.56), (0.67, 0.32)),
        rgb(148, 166, 38), rgb(68, 92, 18), rgb(176, 184, 58), rgb(138, 156, 36),
        lumpiness=0.02, dab=(1.8, 1.6), trunk=0.06,
    ),
    "willow": Tree(
        ((0.12, 0.14), (0.17, 0.4), (0.25, 0.62), (0.38, 0.8), (0.54, 0.8), (0.67, 0.6)),
        rgb(108, 120, 28), rgb(36, 48, 12), rgb(124, 130, 40), rgb(112, 122, 52),
        lumpiness=0.025, dab=(0.7, 5), trunk=0.1,
    ),
}  # fmt: skip


# The crowns and icons as a fresh print shows them in daylight: light, dark, fleck and icon.
_BRIGHT = {
    "blue-spruce": (rgb(40, 150, 175), rgb(8, 70, 95), rgb(120, 195, 210), rgb(30, 100, 165)),
    "cassia": (rgb(190, 210, 50), rgb(45, 105, 25), rgb(245, 235, 70), rgb(250, 200, 20)),
    "cherry-blossom": (rgb(235, 130, 180), rgb(150, 55, 100), rgb(80, 35, 45), rgb(240, 100, 165)),
    "jacaranda": (rgb(135, 110, 200), rgb(55, 38, 120), rgb(170, 150, 220), rgb(95, 55, 155)),
    "maple": (rgb(248, 150, 65), rgb(195, 75, 20), rgb(252, 195, 125), rgb(240, 105, 25)),
    "royal-poinciana": (rgb(232, 45, 45), rgb(150, 35, 30), rgb(85, 125, 50), rgb(205, 25, 40)),
    "tulip-poplar": (rgb(150, 165, 35), rgb(60, 80, 12), rgb(180, 190, 60), rgb(145, 165, 50)),
}
_BRIGHT_SKY = rgb(180, 225, 248)


def _as_printed(rng: Rng, species: str) -> Tree:
    """With colours between those seen by lamplight and the brightest."""
    tree, share = TREES[species], float(np.clip(rng.uniform(-0.4, 1.3), 0, 1))
    dull = (tree.light, tree.dark, tree.fleck, tree.icon)
    pairs = zip(dull, _BRIGHT.get(species, dull), strict=True)
    light, dark, fleck, icon = (paint.mix(*pair, share) for pair in pairs)
    sky = paint.mix(tree.sky, _BRIGHT_SKY, share * rng.random() * (tree.sky == _PALE_SKY))
    return replace(tree, light=light, dark=dark, fleck=fleck, icon=icon, sky=sky)


def _landscape(rng: Rng, tree: Tree) -> Array:
    picture = paint.blank(*_SIZE, paint.vary(rng, (246, 246, 246), 3))
    y, x = np.mgrid[0 : 1 : HEIGHT * 1j, 0 : 1 : WIDTH * 1j].astype(np.float32)
    wash = paint.clouds(rng, *_SIZE, 4)
    sky = np.clip((y - rng.uniform(0.03, 0.13) - 0.5 * (x - 0.5) ** 2 + 0.025 * wash) * 8, 0, 1)
    sky *= np.clip((0.5 - abs(x - 0.5)) * rng.uniform(10, 60), 0, 1) * (y < 0.74)
    paint.blend(picture, paint.vary(rng, tree.sky, 7), sky * (rng.uniform(0.65, 1.1) + 0.17 * wash))
    horizon = rng.uniform(0.69, 0.735)
    hills = np.clip(1 - abs(y - horizon + 0.015) * 35 + 0.3 * wash, 0, 1)
    paint.blend(picture, paint.vary(rng, rgb(105, 145, 180), 12), hills * rng.uniform(0.2, 0.9))
    green = paint.mix(rgb(70, 88, 22), rgb(148, 160, 40), rng.random())
    grass = paint.lit(paint.blank(*_SIZE, green), 1 + 0.15 * paint.noise(rng, *_SIZE, 6, 70))
    under = np.exp(-(((x - 0.5) / 0.3) ** 2) - ((y - horizon - 0.045) / 0.03) ** 2)
    paint.blend(grass, paint.shade(green, 0.45), under * rng.random())
    paint.blend(
        grass, paint.mix(tree.light, tree.dark, 0.4), under * tree.litter * rng.uniform(0.5, 1.4)
    )
    edge = rng.uniform(0.82, 0.85) - rng.uniform(0.25, 0.45) * (x - 0.5) ** 2 + 0.005 * wash
    paint.blend(picture, grass, np.minimum((y - horizon) * 90, (edge - y) * 50))
    return picture


def _trunk(rng: Rng, picture: Array, tree: Tree) -> None:
    bark = rgb(150, 110, 80) if tree.bend else rgb(62, 42, 24)
    bark = paint.shade(bark, rng.uniform(0.6, 1.3))
    middle = rng.normal(0.5, 0.015)
    path = [(middle, 0.755), (middle + tree.bend, 0.69), (middle - tree.bend, 0.62), (middle, 0.5)]
    paint.stroke(
        picture, paint.smooth(path) * _SIZE, bark, tree.trunk * WIDTH * rng.uniform(0.7, 1.2)
    )
    for _ in range(4):
        branch = [(middle, rng.uniform(0.62, 0.68)), (rng.uniform(0.25, 0.75), 0.52)]
        paint.stroke(picture, np.array(branch) * _SIZE, bark, 2)


def _crown(rng: Rng, picture: Array, tree: Tree) -> None:
    heights, widths = np.array(tree.profile).T
    heights = heights + rng.normal(0, 0.012) + rng.normal(0, 0.007, len(heights))
    rows = np.linspace(heights[0], heights[-1], 16)
    half = np.interp(rows, heights, widths) * rng.normal(0.455, 0.025)
    left, right = (half * (1 + rng.normal(0, tree.lumpiness * 2, 16)) for _ in range(2))
    count = int(rng.uniform(9000, 15000) * half.mean() * (rows[-1] - rows[0]))
    y = rng.uniform(rows[0], rows[-1], count)
    x = 0.5 + rng.uniform(-np.interp(y, rows, left), np.interp(y, rows, right))
    droop = tree.droop * rng.uniform(0.3, 1.6) + rng.normal(0, 0.015)
    y += droop * (x - 0.5)
    gain, tint = rng.uniform(0.72, 1.15), rng.normal(0, 6, 3)
    light, dark, fleck = (
        paint.shade(paint.vary(rng, tuple(colour + tint), 5), gain)
        for colour in (tree.light, tree.dark, tree.fleck)
    )
    core = np.stack([np.r_[0.5 - 0.8 * left, 0.5 + 0.8 * right[::-1]], np.r_[rows, rows[::-1]]], 1)
    core[:, 1] += droop * (core[:, 0] - 0.5)
    paint.fill(picture, core[1:-1] * _SIZE, paint.mix(dark, light, rng.uniform(0.1, 0.5)))
    columns, lines = (np.clip(x, 0, 0.99) * WIDTH).astype(int), (y * HEIGHT).astype(int)
    clumps = paint.noise(rng, *_SIZE, rng.uniform(4, 12), rng.uniform(7, 24) / tree.dab[1] ** 0.5)[
        lines, columns
    ]
    tones = (
        rng.uniform(0.55, 0.8)
        + rng.uniform(0.15, 0.35) * clumps
        + rng.normal(0, rng.uniform(0.06, 0.2), count)
        - 0.5 * (y - y.mean())
    )
    colours = dark + np.clip(tones, 0, 1)[:, None] * np.subtract(light, dark)
    colours[rng.random(count) < rng.uniform(0.01, 0.2)] = fleck
    axes = (np.array(tree.dab) * rng.uniform(0.6, 1.3, (count, 1)) + 0.5).astype(int)
    marks = zip(columns.tolist(), lines.tolist(), axes.tolist(), colours.tolist(), strict=True)
    for column, line, size, colour in marks:
        cv2.ellipse(picture, (column, line), size, 0, 0, 360, colour, -1)


def painting(rng: Rng, species: str) -> Array:
    """A species' card without its numerals, (HEIGHT, WIDTH, 3)."""
    tree = _as_printed(rng, species)
    picture = _landscape(rng, tree)
    _trunk(rng, picture, tree)
    _crown(rng, picture, tree)
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 1.2))
    emblem, size = icons.emblem(rng, species), rng.uniform(6, 10)
    if rng.random() < 0.2:  # the colour alone must be enough
        emblem = icons.Emblem([motifs.symbol(rng)], [])
    colour = paint.mix(paint.vary(rng, tree.icon, 10), paint.WHITE, rng.random() ** 3 * 0.6)
    down, halo = rng.uniform(0.205, 0.24), size * rng.uniform(0.6, 1.3)
    for x in (0.12, 0.88):
        for y, flip in ((down, 1), (1 - down, -1)):
            centre = (x * WIDTH, y * HEIGHT)
            paint.dot(picture, centre, halo, (240, 238, 236))
            for shapes, ink in zip(emblem, (colour, (240, 238, 236)), strict=True):
                for shape in shapes:
                    paint.fill(picture, shape * size * flip + centre, ink)
    name_px = 12 + 2.2 * len(species)
    lettering.write(rng, picture, (WIDTH / 2, 0.895 * HEIGHT), name_px, 5, (70, 70, 70))
    for side in (-1, 1):
        centre = (WIDTH / 2 + side * (name_px / 2 + 7), 0.895 * HEIGHT)
        paint.fill(picture, emblem.inked[0] * (5, 4) + centre, paint.mix(colour, paint.WHITE, 0.3))
    return picture


def numbered(rng: Rng, picture: Array, value: int, *, penned: bool) -> Array:
    """Copy a painting and put a value in its corners, by pen or in an installed font."""
    if penned:
        mask = lettering.penned_numeral(rng, value)
    else:
        mask = lettering.glyph(lettering.any_font(rng), str(value))
    stretch = rng.uniform(0.85, 1.1) if penned else rng.uniform(0.55, 0.95)
    mask = lettering.sized(mask, HEIGHT * rng.uniform(0.097, 0.13), stretch)
    colour = paint.shade(paint.vary(rng, (52, 48, 50), 5), rng.uniform(0.3, 1.7))
    x, y = rng.normal(0.116, 0.007) * WIDTH, rng.normal(0.101, 0.006) * HEIGHT
    card = picture.copy()
    for column in (x, WIDTH - x):
        paint.stamp(card, mask, (column, y), colour)
        paint.stamp(card, mask[::-1, ::-1], (column, HEIGHT - y), colour)
    return card


def back(rng: Rng) -> Array:
    """A blue-violet ornament."""
    deep, pale = paint.vary(rng, rgb(85, 90, 155), 16), paint.vary(rng, rgb(190, 205, 232), 10)
    card = paint.blank(*_SIZE, paint.pick(rng, (pale, deep, (240, 240, 240))))
    card[4:-4, 4:-4] = motifs.ornament(rng, WIDTH - 8, HEIGHT - 8, deep, pale)
    inner = motifs.ornament(rng, WIDTH - 32, HEIGHT - 32, pale, paint.mix(deep, pale, 0.3))
    card[16:-16, 16:-16] = inner
    violet = paint.vary(rng, rgb(105, 60, 130), 15)
    for _ in range(rng.integers(1, 5)):
        path = paint.smooth(rng.uniform(-1, 1, (4, 2)) * (35, 70))
        for flip in (1, -1):
            paint.stroke(card, path * flip + (WIDTH / 2, HEIGHT / 2), violet, rng.uniform(3, 9))
    return card


def sprite(face: Array) -> Array:
    return paint.cut_out(face, paint.box(0, 0, WIDTH - 1, HEIGHT - 1, 7))
