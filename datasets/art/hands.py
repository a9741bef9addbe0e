"""Hands and arms, seen from above."""

import math

import cv2
import numpy as np

from treeferee.datasets.art import paint
from treeferee.datasets.art.paint import Array, Colour, Rng, rgb

WIDTH, HEIGHT = 128, 384

_SKIN = (
    rgb(250, 220, 200),
    rgb(228, 178, 145),
    rgb(190, 135, 95),
    rgb(130, 82, 55),
    rgb(62, 40, 30),
)


def skin_tone(rng: Rng) -> Colour:
    """Any tone from the palest to the darkest, evenly."""
    at = rng.uniform(0, len(_SKIN) - 1)
    return paint.vary(rng, paint.mix(_SKIN[int(at)], _SKIN[int(at) + 1], at % 1), 5)


def arm(rng: Rng) -> Array:
    """A BGRA arm with its fingers at the top: spread, together or curled."""
    skin, mask = skin_tone(rng), np.zeros((HEIGHT, WIDTH), np.uint8)
    picture = paint.blank(WIDTH, HEIGHT, skin)
    wrist, elbow = rng.uniform(18, 23), rng.uniform(27, 36)
    outline = [(35, 72), (93, 72), (94, 108), (64 + wrist, 140), (64 + elbow, HEIGHT)]
    paint.fill(mask, [*outline, (64 - elbow, HEIGHT), (64 - wrist, 140), (34, 112)], paint.WHITE)
    spread, curl = rng.uniform(0, 0.22), rng.uniform(0.45, 1)
    fingers = [
        ((41 + 15 * i, 76), (i - 1.5) * spread, (56, 63, 58, 45)[i] * curl) for i in range(4)
    ]
    fingers.append(((42, 116), -rng.uniform(0.3, 0.8), 47))
    for (x, y), angle, length in fingers:
        reach = length * rng.uniform(0.85, 1.08)
        tip = (x + math.sin(angle) * reach, y - math.cos(angle) * reach)
        paint.stroke(mask, [(x, y), tip], paint.WHITE, rng.uniform(10, 13))
        paint.dot(picture, tip, 4, paint.mix(skin, rgb(240, 205, 200), 0.5))
    if rng.random() < 0.65:
        cuff, cloth = rng.uniform(145, 300), paint.any_colour(rng)
        sleeve = [(32, cuff), (96, cuff), (106, HEIGHT), (22, HEIGHT)]
        paint.fill(mask, sleeve, paint.WHITE)
        picture[int(cuff) :] = cloth
    depth = cv2.distanceTransform(mask // 255, cv2.DIST_L2, 3)
    gain = (
        1.05
        - rng.uniform(0.2, 0.5) * np.exp(-depth / 5)
        + 0.04 * paint.clouds(rng, WIDTH, HEIGHT, 6)
    )
    sprite = np.dstack([paint.lit(picture, gain), mask])
    return sprite if rng.random() < 0.5 else np.ascontiguousarray(sprite[:, ::-1])
