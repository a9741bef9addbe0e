"""Invented round foliage cards and their tin. We have never seen the retail art."""

import cv2
import numpy as np

from treeferee.datasets.art import lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Rng

SIZE = 128
_CENTRE = (SIZE / 2 - 0.5, SIZE / 2 - 0.5)


def foliage_deck(rng: Rng, count: int) -> list[Array]:
    """BGRA cards of one random style: scalloped, plain round or square. The last is a back."""
    green = paint.hsv(rng.uniform(0.2, 0.4), rng.uniform(0.45, 0.9), rng.uniform(0.35, 0.75))
    ground = paint.hsv(rng.uniform(0.09, 0.16), rng.uniform(0.4, 0.9), rng.uniform(0.75, 1))
    leaf_px = rng.uniform(4, 11)
    edge = motifs.rosette(int(rng.integers(9, 26)), rng.uniform(0, 0.13)) * (SIZE / 2 - 1) + _CENTRE
    rim = paint.shade(green, paint.pick(rng, (0.5, 0.8, 1.5))) if rng.random() < 0.4 else None
    cards = []
    for index in range(count):
        face = motifs.leaves(rng, SIZE, SIZE, green, leaf_px)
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
