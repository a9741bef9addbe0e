"""Small symbols and whole illustrations to print on things."""

import math

import cv2
import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Colour, Point, Rng

_TURN = np.linspace(0, math.tau, 48, endpoint=False)


def lump(rng: Rng, roughness: float = 0.25) -> Array:
    """An irregular outline of about unit radius."""
    waves = [
        rng.normal(0, roughness / k**0.6) * np.sin(k * _TURN + 7 * rng.random())
        for k in range(2, 8)
    ]
    radii = np.clip(1 + np.sum(waves, axis=0), 0.15, None)
    return paint.polar(radii / radii.max())


def rosette(petals: int, depth: float) -> Array:
    angles = np.linspace(0, math.tau, petals * 8, endpoint=False)
    return paint.polar(1 - depth + depth * np.abs(np.cos(angles * petals / 2)))


def symbol(rng: Rng) -> Array:
    """The outline of a pip within the unit circle: a heart, diamond, star, flower and so on."""
    kind = rng.integers(7)
    if kind == 0:
        drop = 0.8 * np.cos(_TURN) - 0.3 * np.cos(2 * _TURN) - 0.14 * np.cos(3 * _TURN)
        return np.stack([np.sin(_TURN) ** 3, drop * paint.pick(rng, (-1, 1))], axis=1)
    if kind == 1:
        return paint.turned(paint.polar(np.ones(paint.pick(rng, (3, 4, 4, 6)))), math.pi / 2)
    if kind == 2:
        return paint.polar(np.tile([1, rng.uniform(0.4, 0.7)], int(rng.integers(4, 9))))
    if kind == 3:
        return paint.turned(rosette(int(rng.integers(3, 7)), rng.uniform(0.4, 0.7)), -math.pi / 2)
    if kind == 4:
        return paint.box(-1, -1, 1, 1, rng.uniform(0.7, 1))
    return lump(rng)


def doodle(rng: Rng, picture: Array, centre: Point, radius: float) -> None:
    """Draw a cartoon-like thing of a few coloured parts."""
    colour = paint.vivid(rng) if rng.random() < 0.85 else paint.ink(rng)
    edge = paint.shade(colour, rng.uniform(0, 0.6))
    outlined = rng.random() < 0.6
    for part in range(int(rng.integers(1, 6))):
        size = radius * (rng.uniform(0.15, 0.55) if part else 1) * rng.uniform(0.55, 1, 2)
        offset = rng.uniform(-0.5, 0.5, 2) * radius * (part > 0)
        outline = paint.turned(symbol(rng) * size, rng.uniform(0, 7)) + centre + offset
        if rng.random() < 0.85:
            paint.fill(picture, outline, colour)
        if outlined or part == 0:
            paint.stroke(picture, outline, edge if outlined else colour, radius / 22, closed=True)
        colour = paint.pick(rng, (paint.vivid(rng), edge, paint.WHITE, paint.vary(rng, colour, 30)))


def collage(rng: Rng, width: int, height: int, palette: list[Colour], pieces: int) -> Array:
    """Overlapping shapes of every size, which have much the statistics of a photograph."""
    picture = paint.blank(width, height, palette[0])
    shapes = [symbol(rng) for _ in range(3)]
    for index in range(pieces):
        size = max(width, height) * 0.55 / (1 + index) ** 0.6 * rng.uniform(0.25, 1, 2)
        outline = paint.turned(shapes[index % 3] * size, rng.uniform(0, 7))
        outline += rng.random(2) * (width, height)
        colour = paint.shade(paint.pick(rng, palette), rng.uniform(0.7, 1.2))
        if rng.random() < 0.8:
            paint.fill(picture, outline, colour)
        else:
            paint.stroke(picture, outline[: len(outline) // 2 + 1], colour, rng.uniform(1, 3))
    return picture


def warped(rng: Rng, picture: Array, amount_px: float, cells: float) -> Array:
    height, width = picture.shape[:2]
    x = np.arange(width, dtype=np.float32) + paint.noise(rng, width, height, cells) * amount_px
    y = (
        np.arange(height, dtype=np.float32)[:, None]
        + paint.noise(rng, width, height, cells) * amount_px
    )
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def illustration(rng: Rng, width: int, height: int) -> Array:
    """A painting of nothing in particular: a soft backdrop with a busy subject."""
    hue = rng.random()
    palette = [
        paint.hsv(hue + rng.normal(0, 0.12), rng.uniform(0.15, 0.95), rng.uniform(0.15, 1))
        for _ in range(4)
    ]
    picture = collage(rng, width, height, palette, int(rng.integers(3, 50)))
    picture = cv2.GaussianBlur(picture, (0, 0), paint.log_uniform(rng, 0.4, 5))
    for _ in range(rng.integers(0, 4)):
        subject = collage(rng, width, height, [paint.any_colour(rng) for _ in range(3)], 30)
        mask = np.zeros((height, width), np.uint8)
        size = rng.uniform(0.2, 0.55, 2) * (width, height)
        paint.fill(
            mask, lump(rng) * size + rng.uniform(0.25, 0.75, 2) * (width, height), paint.WHITE
        )
        paint.blend(picture, subject, mask / np.float32(255))
    picture = warped(rng, picture, rng.uniform(0, 3), rng.uniform(5, 25))
    return paint.lit(picture, 1 + paint.clouds(rng, width, height, 3, 0.7) * rng.uniform(0.03, 0.2))


def ornament(rng: Rng, width: int, height: int, ground: Colour, line: Colour) -> Array:
    """A mirrored pattern, as on the back of a card."""
    part = int(paint.log_uniform(rng, 5, max(width, height) / 2))
    palette = [ground, line, paint.mix(ground, line, 0.4), ground]
    tile = collage(rng, part, part, palette, 4 + part)
    pad_x, pad_y = max(0, width // 2 + 1 - part), max(0, height // 2 + 1 - part)
    quarter = cv2.copyMakeBorder(tile, 0, pad_y, 0, pad_x, cv2.BORDER_REFLECT)
    quarter = quarter[: height // 2 + 1, : width // 2 + 1]
    half = np.hstack([quarter[:, ::-1], quarter])
    return np.ascontiguousarray(np.vstack([half[::-1], half])[:height, :width])


def leaves(rng: Rng, width: int, height: int, green: Colour, leaf_px: float) -> Array:
    """Dense foliage."""
    picture = paint.blank(width, height, paint.shade(green, 0.6))
    count = int(width * height / leaf_px**2 * 0.6)
    contrast = rng.uniform(0.1, 0.45)
    axes = (max(1, round(leaf_px)), max(1, round(leaf_px * rng.uniform(0.4, 0.9))))
    for x, y, turn, tone in rng.random((count, 4)).tolist():
        colour = paint.shade(green, 1 + contrast * (2 * tone - 1))
        cv2.ellipse(
            picture, (int(x * width), int(y * height)), axes, turn * 180, 0, 360, colour, -1
        )
    return cv2.GaussianBlur(picture, (3, 3), 0.6)
