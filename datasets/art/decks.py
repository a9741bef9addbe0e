"""Invented decks in the styles that card games are printed in."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.datasets.art import arboretum, backs, baobab, lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Colour, Rng
from treeferee.game.arboretum.cards import RETAIL_SPECIES

WIDTH = 112
FACES = 6  # enough for a table to look varied, since decks repeat their art too

Painter = Callable[[], Array]


@dataclass(frozen=True)
class DeckArt:
    """BGRA sprites of one shape and style. The last is the back."""

    sprites: list[Array]
    round: bool
    leafy: bool = False  # of the kind that is heaped on a tin

    @property
    def height(self) -> float:
        """Of a card, in its widths."""
        return float(self.sprites[0].shape[0] / self.sprites[0].shape[1])


def _index(rng: Rng, face: Array, colour: Colour, pip: Array, size: float, *, four: bool) -> None:
    """Print a rank and a small pip in two or four corners."""
    height = face.shape[0]
    mask = lettering.glyph(lettering.any_font(rng), paint.pick(rng, "A234567890JQK"))
    mask = lettering.sized(mask, size, 0.75)
    for x in (4 + size / 2.4, WIDTH - 4 - size / 2.4)[: 1 + four]:
        y = 6 + size / 2
        paint.stamp(face, mask, (x, y), colour)
        paint.stamp(face, mask[::-1, ::-1], (WIDTH - x, height - y), colour)
        paint.fill(face, pip * size * 0.33 + (x, y + size), colour)
        paint.fill(face, -pip * size * 0.33 + (WIDTH - x, height - y - size), colour)


def _suited(rng: Rng, height: int) -> Painter:
    white, size, four = paint.paper(rng), rng.uniform(13, 23), rng.random() < 0.25
    red, black = paint.vary(rng, paint.rgb(205, 30, 40), 15), paint.ink(rng)
    court = [white, red, black, paint.rgb(235, 190, 40), paint.rgb(40, 70, 160), white]

    def face() -> Array:
        picture, pip = paint.blank(WIDTH, height, white), motifs.symbol(rng)
        colour = paint.pick(rng, (red, black))
        if rng.random() < 0.4:
            margin = int(rng.integers(13, 21))
            half = motifs.collage(rng, WIDTH - 2 * margin, height // 2 - margin, court, 90)
            picture[margin : margin + 2 * len(half), margin:-margin] = np.vstack(
                [half, half[::-1, ::-1]]
            )
            if rng.random() < 0.8:
                frame = paint.box(margin, margin, WIDTH - margin, height - margin)
                paint.stroke(picture, frame, paint.pick(rng, court[2:5]), 1, closed=True)
        else:
            rows, radius = int(rng.integers(0, 5)), rng.uniform(9, 14)
            spots = [(x, y) for x in (0.3, 0.7) for y in np.linspace(0.2, 0.8, rows) if rows > 1]
            spots += [(0.5, y) for y in paint.pick(rng, ((0.5,), (0.32, 0.68), (0.2, 0.5, 0.8)))]
            radius *= rng.uniform(1, 2.8) if len(spots) == 1 else 1
            for x, y in spots:
                shape = pip * radius * (1 if y <= 0.5 else -1)
                paint.fill(picture, shape + (x * WIDTH, y * height), colour)
        _index(rng, picture, colour, pip, size, four=four)
        return picture

    return face


def _symbols(rng: Rng, height: int) -> Painter:
    ground = paint.paper(rng) if rng.random() < 0.85 else paint.any_colour(rng)
    size = (rng.uniform(30, 44), rng.uniform(0.085, 0.125) * height)

    def face() -> Array:
        picture, colour = paint.blank(WIDTH, height, ground), paint.vivid(rng)
        count, shape = int(rng.integers(1, 4)), motifs.symbol(rng) * size
        inside = paint.mix(ground, colour, paint.pick(rng, (0, 0, 0.3, 1)))
        for row in range(count):
            outline = shape + (WIDTH / 2, height * (0.5 + (row - (count - 1) / 2) * 0.28))
            paint.fill(picture, outline, inside)
            paint.stroke(picture, outline, colour, rng.uniform(1, 2.5), closed=True)
        return picture

    return face


def _worded(rng: Rng, height: int) -> Painter:
    ground = paint.hsv(rng.uniform(0.05, 0.16), rng.uniform(0.05, 0.35), rng.uniform(0.8, 0.98))
    ground = ground if rng.random() < 0.7 else paint.any_colour(rng)
    base, margin = paint.blank(height, WIDTH, ground), rng.uniform(5, 12)
    frame = paint.box(margin, margin, height - margin, WIDTH - margin, 5)
    paint.fill(base, frame, paint.shade(ground, rng.uniform(0.85, 1.08)))
    paint.stroke(base, frame, paint.shade(ground, rng.uniform(0.6, 1.2)), 1.5, closed=True)
    top = rng.uniform(50, 66)
    panel = paint.box(margin + 5, top, height - margin - 5, WIDTH - margin - 5, 3)
    paint.fill(base, panel, paint.paper(rng))
    paint.fill(base, motifs.symbol(rng) * 14 + (height - 32, 34), paint.shade(ground, 0.8))
    dark = paint.ink(rng)

    def face() -> Array:
        picture, length = base.copy(), rng.uniform(0.25, 0.7) * height
        lettering.write(
            rng, picture, (height / 2, (top + WIDTH - margin - 5) / 2), length, 14, dark
        )
        lettering.write(
            rng, picture, (height * 0.4, top - 14), length * 0.7, 9, paint.shade(ground, 0.6)
        )
        return cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)

    return face


def _collectible(rng: Rng, height: int) -> Painter:
    border = paint.pick(rng, (paint.ink(rng), paint.ink(rng), paint.paper(rng), paint.vivid(rng)))
    edge, split = int(rng.integers(3, 9)), int(height * rng.uniform(0.5, 0.66))

    def face() -> Array:
        picture, tint = paint.blank(WIDTH, height, border), paint.any_colour(rng)
        mottled = paint.lit(
            paint.blank(WIDTH, height, tint), 1 + 0.12 * paint.clouds(rng, WIDTH, height, 9)
        )
        picture[edge:-edge, edge:-edge] = mottled[edge:-edge, edge:-edge]
        side, top = edge + 5, edge + 12
        picture[top:split, side:-side] = motifs.illustration(rng, WIDTH - 2 * side, split - top)
        panel = paint.box(side, split + 9, WIDTH - side, height - side - 4)
        paint.fill(picture, panel, paint.mix(tint, paint.WHITE, rng.uniform(0.2, 0.9)))
        lettering.paragraph(rng, picture, panel, rng.uniform(5, 8), paint.ink(rng))
        lettering.write(
            rng, picture, (WIDTH * 0.4, edge + 6), 55, 6, paint.pick(rng, (border, paint.WHITE))
        )
        return picture

    return face


def _illustrated(rng: Rng, height: int) -> Painter:
    edge = paint.pick(rng, (0, 0, 0, 4, 7))
    border = paint.pick(rng, (paint.paper(rng), paint.paper(rng), paint.any_colour(rng)))
    badge = rng.random() < 0.5

    def face() -> Array:
        picture = paint.blank(WIDTH, height, border)
        art = motifs.illustration(rng, WIDTH - 2 * edge, height - 2 * edge)
        picture[edge : height - edge, edge : WIDTH - edge] = art
        if badge:
            motifs.doodle(rng, picture, (16, 16), 13)
        if rng.random() < 0.2:
            lettering.write(rng, picture, (WIDTH / 2, height * 0.85), 80, 14, paint.any_colour(rng))
        return picture

    return face


def _emblem(rng: Rng, height: int) -> Painter:
    white, size, four = paint.paper(rng), rng.uniform(10, 22), rng.random() < 0.3
    tinted = rng.random() < 0.35

    def face() -> Array:
        picture, colour = paint.blank(WIDTH, height, white), paint.vivid(rng)
        if tinted:
            paint.fill(picture, paint.box(5, 5, WIDTH - 6, height - 6, 6), colour)
            paint.fill(picture, paint.oval((WIDTH / 2, height / 2), 42, height * 0.33), white)
        if rng.random() < 0.3:
            mask = lettering.glyph(lettering.any_font(rng), paint.pick(rng, "0123456789"))
            paint.stamp(picture, lettering.sized(mask, 55), (WIDTH / 2, height / 2), colour)
        else:
            motifs.doodle(rng, picture, (WIDTH / 2, height * 0.45), rng.uniform(28, 50))
            lettering.write(rng, picture, (WIDTH / 2, height * 0.86), 44, 7, paint.ink(rng))
        _index(rng, picture, white if tinted else colour, motifs.symbol(rng), size, four=four)
        return picture

    return face


def _scattered(rng: Rng, height: int) -> Painter:
    ground = paint.paper(rng) if rng.random() < 0.85 else paint.any_colour(rng)

    def face() -> Array:
        picture = paint.blank(WIDTH, height, ground)
        ring = paint.turned(paint.polar(rng.uniform(29, 40, rng.integers(5, 9))), rng.uniform(0, 7))
        for x, y in np.vstack([ring, rng.normal(0, 4, (1, 2))]) + (WIDTH / 2, height / 2):
            motifs.doodle(rng, picture, (x, y), rng.uniform(7, 18))
        return picture

    return face


def _figured(rng: Rng, height: int) -> Painter:
    """A large figure in a frame or on a dark field, with numerals, as in modern games."""
    border = paint.pick(rng, (paint.paper(rng), paint.paper(rng), paint.any_colour(rng)))
    edge, size = paint.pick(rng, (0, 4, 6)), rng.uniform(14, 28)
    dark, arched = paint.shade(paint.any_colour(rng), 0.4), rng.random() < 0.4
    field = paint.pick(rng, (dark, dark, paint.paper(rng), None))

    def face() -> Array:
        picture = paint.blank(WIDTH, height, border)
        inside = paint.box(edge, edge, WIDTH - 1 - edge, height - 1 - edge, 4)
        paint.fill(picture, inside, field or paint.vivid(rng))
        shape = paint.oval((0, 0), 1, 1) if arched else motifs.lump(rng, 0.35)
        shape = shape * (WIDTH, height) * rng.uniform(0.28, 0.5) + (WIDTH / 2, height / 2)
        mask = paint.cut_out(picture, shape)[..., 3] / np.float32(255)
        figure = motifs.illustration(rng, WIDTH, height)
        paint.blend(picture, figure if rng.random() < 0.8 else paint.vivid(rng), mask)
        ink = paint.pick(rng, (paint.WHITE, paint.vivid(rng), paint.ink(rng)))
        _index(rng, picture, ink, motifs.symbol(rng), size, four=arched)
        return picture

    return face


def _ruled(rng: Rng, height: int) -> Painter:
    """Small print with a heading and a few little pictures, as on a card of rules."""
    white = paint.paper(rng)

    def face() -> Array:
        picture = paint.blank(WIDTH, height, white)
        lettering.write(rng, picture, (WIDTH / 2, 0.16 * height), 45, 8, paint.vivid(rng))
        area = paint.box(16, 0.25 * height, WIDTH - 16, rng.uniform(0.55, 0.85) * height)
        lettering.paragraph(rng, picture, area, rng.uniform(4, 7), paint.ink(rng))
        for x, y in rng.uniform(0.3, 0.75, (rng.integers(0, 5), 2)) * (WIDTH, height):
            paint.dot(picture, (x, y), 10, paint.pick(rng, (white, paint.vivid(rng))))
            paint.stroke(picture, paint.oval((x, y), 10, 10), paint.ink(rng), 1, closed=True)
            motifs.doodle(rng, picture, (x, y), 6)
        return picture

    return face


def _large_print(rng: Rng, height: int) -> Painter:
    """Ranks and pips so large that they fill the card, as for poor eyes or for a camera."""
    white, size, font = paint.paper(rng), rng.uniform(28, 50), lettering.any_font(rng)
    places = np.array(paint.pick(rng, (((1, 1), (3, 1)), ((1, 1), (1, 2)), ((2, 1), (2, 2))))) / 4
    colours = (paint.vivid(rng), paint.ink(rng), paint.rgb(205, 30, 40))

    def face() -> Array:
        half, colour = paint.blank(WIDTH, height, white), paint.pick(rng, colours)
        (x, y), pip_at = places * (WIDTH, rng.uniform(0.65, 0.8) * height)
        rank = lettering.glyph(font, paint.pick(rng, "A23456789JQK"))
        paint.stamp(half, lettering.sized(rank, size, 0.9), (x, y), colour)
        paint.fill(half, motifs.symbol(rng) * size * 0.45 + pip_at, colour)
        picture = np.minimum(half, half[::-1, ::-1])
        if rng.random() < 0.4:
            middle = paint.box(36, 0.4 * height, WIDTH - 36, 0.6 * height)
            lettering.paragraph(rng, picture, middle, rng.uniform(4, 20), paint.ink(rng))
        return picture

    return face


def _printed(
    rng: Rng, style: Callable[[Rng, int], Painter], height: int, *, disc: bool = False
) -> list[Array]:
    painter = style(rng, height)
    return [painter() for _ in range(FACES)] + [backs.any_back(rng, WIDTH, height, disc=disc)]


def rectangular_deck(rng: Rng) -> DeckArt:
    """Square, oblong or narrow cards in a random style."""
    aspect = paint.pick(rng, (1, rng.uniform(1.33, 1.62), rng.uniform(1.6, 2)), (1, 7, 2))
    height = 2 * round(WIDTH * aspect / 2)
    styles = (_suited, _symbols, _worded, _collectible, _illustrated, _emblem, _figured)
    style = paint.pick(rng, (*styles, _scattered, _ruled), (6, 2.5, 2.5, 2.5, 4, 2.5, 4, 0.5, 0.3))
    faces = _printed(rng, style, height)
    outline = paint.box(0, 0, WIDTH - 1, height - 1, rng.uniform(3, 10))
    return DeckArt([paint.cut_out(face, outline) for face in faces], round=False)


def large_print_deck(rng: Rng) -> DeckArt:
    height = 2 * round(WIDTH * rng.uniform(1.35, 1.6) / 2)
    outline = paint.box(0, 0, WIDTH - 1, height - 1, rng.uniform(3, 10))
    faces = _printed(rng, _large_print, height)
    return DeckArt([paint.cut_out(face, outline) for face in faces], round=False)


def tree_deck(rng: Rng) -> DeckArt:
    """Cards like the retail Arboretum deck's."""
    paintings = [arboretum.painting(rng, paint.pick(rng, RETAIL_SPECIES)) for _ in range(FACES)]
    faces = [
        arboretum.numbered(rng, art, int(rng.integers(1, 9)), penned=True) for art in paintings
    ]
    return DeckArt([arboretum.sprite(face) for face in (*faces, arboretum.back(rng))], round=False)


def round_deck(rng: Rng) -> DeckArt:
    """Discs with scattered symbols, an illustration or rules."""
    style = paint.pick(rng, (_scattered, _illustrated, _symbols, _ruled), (8, 1.2, 0.4, 1.2))
    faces = _printed(rng, style, WIDTH, disc=True)
    radius = (WIDTH - 1) / 2
    outline = paint.oval((radius, radius), radius, radius)
    return DeckArt([paint.cut_out(face, outline) for face in faces], round=True)


def foliage_deck(rng: Rng) -> DeckArt:
    """Green cards for a crown, most of them round."""
    square = rng.random() < 0.2
    if rng.random() < 0.25:
        *faces, back = baobab.any_game_deck(rng, square=square)
        chosen = [faces[index] for index in rng.permutation(len(faces))[:FACES]]
        return DeckArt([*chosen, back], not square, leafy=True)
    return DeckArt(baobab.foliage_deck(rng, FACES + 1, square=square), not square, leafy=True)


def sleeved(rng: Rng, deck: DeckArt) -> DeckArt:
    """In clear sleeves, which dull the cards and leave a pale rim round them."""
    rim, haze = int(rng.integers(1, 5)), rng.uniform(0, 0.25)
    plastic = (215, 215, 215, rng.uniform(130, 230))

    def in_sleeve(sprite: Array) -> Array:
        padded = cv2.copyMakeBorder(sprite, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=plastic)
        padded[..., :3] = (1 - haze) * padded[..., :3] + 200 * haze
        return padded

    return DeckArt([in_sleeve(sprite) for sprite in deck.sprites], round=False)


def any_deck(rng: Rng) -> DeckArt:
    kinds = (rectangular_deck, tree_deck, round_deck, foliage_deck)
    return paint.pick(rng, kinds, (5.2, 1.4, 1.3, 2.3))(rng)
