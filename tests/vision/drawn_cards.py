"""Plain cards, and photos of them laid in rows."""

import math
from pathlib import Path

import numpy as np

from treeferee.datasets import optics
from treeferee.datasets.art import lettering, motifs, paint, surfaces
from treeferee.datasets.stage import Pose, Stage, camera
from treeferee.hardware.photos import write_photo


def face(seed, value=None):
    """A white card with a doodle, and perhaps a blue numeral in two corners."""
    rng, picture = np.random.default_rng(seed), paint.blank(160, 240, (245, 245, 245))
    for y in (80, 160):
        motifs.doodle(rng, picture, (80, y), 44)
    if value:
        mask = lettering.sized(lettering.glyph(10**6, str(value)), 28)
        paint.stamp(picture, mask, (24, 27), (140, 50, 20))
        paint.stamp(picture, mask[::-1, ::-1], (136, 213), (140, 50, 20))
    return paint.cut_out(picture, paint.box(0, 0, 159, 239, 9))


def photo(name, sprites, columns=3, seed=0, tilt=0.3, angles=None, lamp=(1, 1, 1)):
    rng, rows = np.random.default_rng(seed), math.ceil(len(sprites) / columns)
    size = (260 * columns + 200, 260 * rows + 200)
    stage = Stage(rng, size, camera(size, 125, tilt, 0.3, 0.12), surfaces.wood(rng))
    for index, sprite in enumerate(sprites):
        spot = (
            (index % columns - (columns - 1) / 2) * 1.9,
            (index // columns - (rows - 1) / 2) * 1.9,
        )
        stage.lay(sprite, Pose(spot, angles[index] if angles else 0))
    picture = paint.to_bytes(stage.picture * lamp)
    if lamp != (1, 1, 1):
        optics.glare(rng, picture, 0.5, (0.15, 0.3))
    write_photo(Path(name), picture)
    return name
