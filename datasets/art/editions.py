"""Decks that are numbered in their corners like Arboretum's, with other art and other inks."""

from collections.abc import Callable

import cv2
import numpy as np

from treeferee.datasets.art import lettering, motifs, paint
from treeferee.datasets.art.arboretum import HEIGHT, WIDTH
from treeferee.datasets.art.paint import Array, Rng

_CORNERS = ((0, 0, 1), (1, 1, -1), (1, 0, 1), (0, 1, -1))  # across, down, and which way up


def suit(rng: Rng, corners: int = 4) -> Callable[[int], Array]:
    """Draws one suit's card of a value. With two `corners`, they are top left and bottom right."""
    plain = paint.blank(WIDTH, HEIGHT, paint.paper(rng))
    wash = np.full((HEIGHT, WIDTH), rng.random() ** 3 / 2)
    paint.blend(plain, motifs.illustration(rng, WIDTH, HEIGHT), wash)
    if rng.random() < 0.3:
        plain[44:-44, 6:-6] = motifs.illustration(rng, WIDTH - 12, HEIGHT - 88)
    motifs.doodle(rng, plain, (WIDTH / 2, HEIGHT / 2), rng.uniform(35, 70))
    colour = paint.pick(rng, (paint.ink(rng), paint.shade(paint.vivid(rng), 0.85)))
    font, slant = lettering.any_font(rng), paint.pick(rng, (0, rng.uniform(0, 0.3)))
    size, stretch = rng.uniform(0.075, 0.13), rng.uniform(0.8, 1.15)
    inset = rng.uniform((0.09, 0.075), (0.135, 0.11))
    pip = motifs.symbol(rng) * rng.uniform(0, 9)

    def card(value: int) -> Array:
        mask = np.pad(lettering.glyph(font, str(value)), ((0, 0), (6, 6)))
        shear = np.array([[1, -slant, slant * len(mask) / 2], [0, 1, 0]])
        mask = lettering.sized(
            cv2.warpAffine(mask, shear, mask.shape[::-1]), HEIGHT * size, stretch
        )
        face = plain.copy()
        for across, down, flip in _CORNERS[:corners]:
            x, y = np.abs((across, down) - inset) * (WIDTH, HEIGHT)
            paint.stamp(face, mask[::flip, ::flip], (x, y), colour)
            paint.fill(face, pip * flip + (x, y + 23 * flip), colour)
        return face

    return card
