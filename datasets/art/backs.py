"""The backs of invented cards: fine patterns, ornaments, logos and dark paintings."""

import cv2
import numpy as np

from treeferee.datasets.art import lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Colour, Rng


def fine_pattern(rng: Rng, width: int, height: int, ground: Colour, line: Colour) -> Array:
    """Checks, a lattice or dots, so fine that from afar they are only a tone."""
    pitch, duty = paint.log_uniform(rng, 2.5, 13), rng.uniform(0.25, 0.55)
    y, x = np.mgrid[:height, :width].astype(np.float32)
    if rng.random() < 0.4:
        x, y = (x + y) * 0.7, (x - y) * 0.7
    across, down = (
        ((duty / 2 - np.abs(axis / pitch % 1 - 0.5)) * pitch + 0.5).clip(0, 1) for axis in (x, y)
    )
    ink = paint.pick(rng, (np.maximum(across, down), across * down, (across + down) / 2))
    picture = paint.blank(width, height, ground)
    paint.blend(picture, line, ink)
    return picture


def _logo(rng: Rng, picture: Array, colour: Colour) -> None:
    height, width = picture.shape[:2]
    size = rng.uniform(0.08, 0.3) * width
    motifs.doodle(rng, picture, (width / 2, height * 0.4), size)
    length = rng.uniform(0.4, 0.75) * width
    lettering.write(rng, picture, (width / 2, height * 0.62), length, length / 4, colour)


def _field(rng: Rng, width: int, height: int, ground: Colour, line: Colour) -> Array:
    kind = paint.pick(rng, ("ornament", "fine", "plain", "painting"), (3, 4, 2, 2))
    if kind == "ornament":
        return motifs.ornament(rng, width, height, ground, line)
    if kind == "fine":
        return fine_pattern(rng, width, height, ground, line)
    picture = paint.blank(width, height, ground)
    if kind == "painting":
        share = rng.uniform(0.1, 0.7)
        return cv2.addWeighted(motifs.illustration(rng, width, height), share, picture, 0.4, 0)
    _logo(rng, picture, line)
    return picture


def any_back(rng: Rng, width: int, height: int, *, disc: bool = False) -> Array:
    """A BGR back, not yet cut to its shape."""
    ground = paint.pick(rng, (paint.vivid(rng), paint.ink(rng), paint.any_colour(rng)), (3, 2, 1))
    line = paint.mix(ground, paint.paper(rng), rng.uniform(0.2, 1))
    border = paint.pick(
        rng,
        (
            paint.blank(width, height, paint.paper(rng)),
            paint.blank(width, height, paint.pick(rng, (ground, paint.any_colour(rng)))),
            fine_pattern(rng, width, height, ground, line),
        ),
        (4, 3, 2),
    )
    picture, edge = _field(rng, width, height, ground, line), paint.pick(rng, (0, 4, 6, 9, 14))
    middle = ((width - 1) / 2, (height - 1) / 2)
    frame = paint.box(edge, edge, width - 1 - edge, height - 1 - edge, 3)
    frame = paint.oval(middle, middle[0] - edge, middle[1] - edge) if disc else frame
    if edge:
        paint.blend(picture, border, 1 - paint.cut_out(picture, frame)[..., 3] / np.float32(255))
        if rng.random() < 0.4:
            paint.stroke(picture, frame, paint.pick(rng, (ground, line)), 1.5, closed=True)
    if rng.random() < 0.35:
        medallion = paint.oval(middle, *(rng.uniform(0.12, 0.36) * np.array([width, height])))
        paint.fill(picture, medallion, paint.pick(rng, (ground, line)))
        paint.stroke(picture, medallion, line, 2, closed=True)
        motifs.doodle(rng, picture, middle, 0.12 * width)
    elif rng.random() < 0.3:
        _logo(rng, picture, paint.pick(rng, (line, paint.ink(rng))))
    return picture
