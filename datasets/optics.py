"""What poor light and a cheap camera do to a picture."""

import math

import cv2
import numpy as np

from treeferee.datasets.art import lettering, motifs, paint
from treeferee.datasets.art.paint import Array, Rng


def _spot(rng: Rng, width: int, height: int, low: float, high: float) -> Array:
    """A soft patch of light, between `low` and `high` picture widths in radius."""
    x, y = (
        np.exp(-(((np.linspace(0, 1, n) - rng.random()) / paint.log_uniform(rng, low, high)) ** 2))
        for n in (width, height)
    )
    return np.outer(y, x).astype(np.float32)


def glare(rng: Rng, picture: Array, strength: float, radii: tuple[float, float]) -> None:
    """Wash out a patch in place, as a lamp's reflection does."""
    height, width = picture.shape[:2]
    tint = paint.vary(rng, paint.shade(paint.WHITE, rng.uniform(0.82, 1)), 6)
    paint.blend(picture, tint, _spot(rng, width, height, *radii) * strength)


def glossy(rng: Rng, sprite: Array, most: float) -> Array:
    """A BGRA card under a sheen of up to `most`, which grows from one side to the other."""
    gain = rng.uniform(0.9, 1)
    card = cv2.LUT(sprite, paint.to_bytes(np.outer(np.arange(256), (gain, gain, gain, 1)))[None])
    if most:
        corners = rng.uniform(0, most) + np.add.outer(*rng.normal(0, most / 4, (2, 2)))
        sheen = cv2.resize(corners.clip(0, 0.85).astype(np.float32), sprite.shape[1::-1])
        white = cv2.transform(sprite, np.c_[np.diag([0, 0, 0, 1.0]), (235, 235, 235, 0)])
        paint.blend(card, white, sheen)
    return card


def uneven_light(rng: Rng, picture: Array) -> Array:
    """Add a lamp's fall-off and, at times, someone's shadow."""
    height, width = picture.shape[:2]
    gain = 1 + paint.noise(rng, width, height, 0.5) * rng.uniform(0, 0.16)
    if rng.random() < 0.3:
        mask = np.zeros((height, width), np.uint8)
        outline = motifs.lump(rng) * rng.uniform(0.2, 0.8, 2) + rng.random(2)
        paint.fill(mask, outline * (width, height), paint.WHITE)
        softness = int(paint.log_uniform(rng, 3, 50))
        gain *= 1 - cv2.blur(mask, (softness, softness)) * np.float32(rng.uniform(0.15, 0.65) / 255)
    return paint.lit(picture, gain)


def sunlit(rng: Rng, picture: Array) -> Array:
    """Add hard bands of sun and shade. The sun burns white paper out, and the shade is blue."""
    height, width = picture.shape[:2]
    bands = paint.noise(rng, 2 * width, 2 * height, rng.uniform(2, 9), 1)
    turn = cv2.getRotationMatrix2D((width, height), rng.uniform(0, 360), 1)
    bands = cv2.warpAffine(bands, turn - [[0, 0, width / 2], [0, 0, height / 2]], (width, height))
    shade = paint.to_bytes(picture * (np.array([1.12, 1, 0.92]) * rng.uniform(0.35, 0.8)))
    sun = cv2.convertScaleAbs(picture, alpha=rng.uniform(1.1, 1.9))
    paint.blend(shade, sun, bands * paint.log_uniform(rng, 2, 20) + 0.5)
    return shade


def exposed(rng: Rng, picture: Array, cast: float) -> Array:
    """Change exposure, contrast, saturation and the light's colour, by up to `cast` (0 to 1)."""
    lamp = paint.pick(
        rng, (rng.uniform(0.05, 0.13), rng.uniform(0.55, 0.68), rng.random()), (2, 1, 1)
    )
    gains = np.array(paint.hsv(lamp, cast * rng.random(), 1)) / 255
    usual, dim, dark, burnt = rng.uniform((0.75, 0.35, 0.1, 1.2), (1.2, 0.8, 0.35, 1.8))
    level = paint.pick(rng, (usual, dim, dark, burnt), (14, 4, 1, 1.4))
    gains *= level
    levels = np.linspace(0, 1, 256)[:, None] ** paint.log_uniform(rng, 0.75, 1.4)
    black = rng.uniform(-0.04, 0.1) * min(level, 1)
    table = paint.to_bytes(255 * (black + levels * gains * (1 - black)))
    grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    saturation = rng.uniform(0.7, 1.25)
    return cv2.LUT(cv2.addWeighted(picture, saturation, grey, 1 - saturation, 0), table[None])


def sensed(rng: Rng, picture: Array, max_blur_px: float) -> Array:
    """Blur or sharpen, add noise, and compress."""
    if rng.random() < 0.5:
        blur_x, blur_y = rng.uniform(0.3, max_blur_px) * rng.uniform(0.7, 1.2, 2)
        picture = cv2.GaussianBlur(picture, (0, 0), blur_x, sigmaY=blur_y)
    if rng.random() < 0.35:
        amount = rng.uniform(0.2, 1)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), 1.2), -amount, 0
        )
    if rng.random() < 0.5:
        spread = int(rng.integers(2, 4 + min(8, picture.max() // 20)))
        grain = rng.integers(-spread, spread + 1, picture.shape, np.int8)
        picture = cv2.add(picture, grain, dtype=cv2.CV_8U)
    if rng.random() < 0.5:
        _, data = cv2.imencode(
            ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))]
        )
        picture = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return picture


def smeared(rng: Rng, picture: Array, length_px: float) -> Array:
    """As if it had all moved this far, one way, while the shutter was open."""
    side = 2 * int(length_px / 2) + 3
    way = paint.turned([(-0.5, 0), (0.5, 0)], rng.uniform(0, math.pi)) * length_px + side // 2
    kernel = np.zeros((side, side), np.uint8)
    paint.stroke(kernel, way, paint.WHITE, 1)
    return cv2.filter2D(picture, -1, kernel / np.float32(kernel.sum()))


def captioned(rng: Rng, picture: Array) -> None:
    """Burn in a clock or a caption, as cameras and editors do."""
    (x, y), tall = rng.uniform(0, picture.shape[1::-1]), paint.log_uniform(rng, 6, 24)
    half = tall * rng.uniform(2, 7)
    if rng.random() < 0.4:
        frame = paint.box(x - half - 5, y - tall, x + half + 5, y + tall)
        paint.fill(picture, frame, paint.ink(rng))
        paint.stroke(picture, frame, paint.any_colour(rng), 2, closed=True)
    lettering.write(rng, picture, (x, y), 2 * half, tall, paint.WHITE)


def streamed(rng: Rng, picture: Array) -> Array:
    """What is left of a picture in a small, strongly compressed video that has been enlarged."""
    scale, gain = rng.uniform(0.45, 0.9), paint.pick(rng, (1, rng.uniform(1, 1.7)))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small = cv2.addWeighted(small, gain, small, 0, small.mean() * (1 - gain))
    data = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 80))])[1]
    return cv2.resize(np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR)), picture.shape[1::-1])


def photographed(rng: Rng, picture: Array) -> Array:
    """Everything above, in the amounts that a whole scene may suffer."""
    picture = (sunlit if rng.random() < 0.12 else uneven_light)(rng, picture)
    for _ in range(paint.pick(rng, (0, 1, 2), (6, 3, 1))):
        glare(rng, picture, rng.uniform(0.2, 0.85), (0.06, 0.45))
    return sensed(rng, exposed(rng, picture, paint.pick(rng, (0.25, 0.5, 0.95), (5, 3, 1.5))), 1.2)
