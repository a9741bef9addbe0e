"""Shaded arms in the poses of play: pinching, pointing, flat and closed."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from treeferee.datasets.art import hands, motifs, paint
from treeferee.datasets.art.paint import Array, Colour, Rng

CARD_PX = 48  # a card's width at the scale of these sprites
WIDTH, HEIGHT = 240, 600  # long enough that an arm always leaves the picture
_KNUCKLES_Y, _WRIST_Y = 92, 166


@dataclass(frozen=True)
class Arm:
    """A BGRA arm with its fingers at the top, and the same arm's thumb alone."""

    sprite: Array
    thumb: Array
    grip: Array  # the thumb's tip, in card widths from the middle of the sprite


class _Modeller:
    """Paints rounded parts one over another, all lit from one side."""

    def __init__(self, rng: Rng, skin: Colour) -> None:
        self.picture, self.alpha = paint.blank(WIDTH, HEIGHT, skin), np.zeros((HEIGHT, WIDTH), "u1")
        self._light = rng.normal(0, 0.22, 2)
        self._roundness = rng.uniform(0.1, 0.55)

    def add(self, mask: Array, colour: Colour | Array, radius: float, *, seam: bool = True) -> None:
        """`seam` darkens the part's edge even where it lies on an earlier one."""
        body = mask if seam else mask | self.alpha
        depth = cv2.distanceTransform((body > 127).view(np.uint8), cv2.DIST_L2, 3)
        height = cv2.blur(np.sqrt(1 - np.square(1 - np.minimum(depth / radius, 1))), (5, 5))
        gain = 1 - self._roundness * (1 - height)
        for order, strength in zip(((1, 0), (0, 1)), self._light, strict=True):
            gain += (cv2.Sobel(height, -1, *order) * radius / 8).clip(-1, 1) * np.float32(strength)
        flat = paint.blank(WIDTH, HEIGHT, colour) if isinstance(colour, tuple) else colour
        paint.blend(self.picture, paint.lit(flat, gain), mask / np.float32(255))
        self.alpha |= mask


def _limb(joints: Array, first_radius: float, last_radius: float) -> Array:
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    path = paint.smooth(joints)
    radii = np.linspace(first_radius, last_radius, len(path))
    for start, end, radius in zip(path, path[1:], radii, strict=False):
        paint.stroke(mask, [start, end], paint.WHITE, 2 * radius)
    return mask


def _finger(root: Array, angle: float, length: float, bend: float) -> Array:
    joints = [root]
    for share in (0.45, 0.3, 0.25):
        joints.append(joints[-1] + length * share * np.array([math.sin(angle), -math.cos(angle)]))
        angle += bend
    return np.array(joints)


def _sleeve(rng: Rng) -> Array:
    cloth = paint.blank(WIDTH, HEIGHT, paint.pick(rng, (paint.any_colour(rng), paint.ink(rng))))
    if rng.random() < 0.2:
        stripes = np.arange(HEIGHT) % rng.integers(14, 50) < 7
        cloth[stripes] = paint.any_colour(rng)
    elif rng.random() < 0.1:
        cloth = motifs.ornament(rng, WIDTH, HEIGHT, paint.any_colour(rng), paint.any_colour(rng))
    folds = paint.noise(rng, WIDTH, HEIGHT, rng.uniform(3, 12), rng.uniform(10, 40))
    return paint.lit(cloth, 1 + folds * rng.uniform(0.02, 0.2))


def posed_arm(rng: Rng) -> Arm:
    skin = hands.skin_tone(rng)
    grey = paint.shade(paint.WHITE, sum(skin) / 765)
    skin = paint.mix(skin, grey, rng.uniform(0, 0.8) ** 2)  # a lamp or a webcam drains its colour
    model, middle = _Modeller(rng, skin), WIDTH / 2
    breadth = rng.uniform(0.65, 1.05)  # a hand on its side looks narrow
    spread, bend = rng.uniform(0, 0.26), -(rng.uniform(0, 0.95) ** 2)
    curl, thickness = rng.uniform(0.3, 1), rng.uniform(6, 8.5)
    for place in (3, 2, 1, 0):
        root = np.array([middle + (place - 1.5) * 17 * breadth, _KNUCKLES_Y + 3 * abs(place - 1)])
        length = (70, 78, 72, 56)[place] * (curl if place else rng.uniform(curl, 1))
        joints = _finger(root, (place - 1.5) * spread, length, bend + rng.normal(0, 0.08))
        model.add(_limb(joints, thickness + 1, thickness - 1), paint.vary(rng, skin, 3), thickness)
    half = 33 * breadth
    body = np.zeros((HEIGHT, WIDTH), np.uint8)
    palm = paint.box(middle - half, _KNUCKLES_Y - 8, middle + half, _WRIST_Y - 8, 18)
    paint.fill(body, palm, paint.WHITE)
    swing = rng.uniform(-70, 70)
    bone = [(middle, _WRIST_Y - 25), (middle, _WRIST_Y + 10), (middle + swing, HEIGHT + 40)]
    wrist, elbow = rng.uniform(20, 26), rng.uniform(36, 50)
    body |= _limb(np.array(bone), wrist, elbow)
    model.add(body, skin, 24, seam=False)
    root = np.array([middle - half + 12, _WRIST_Y - 30])
    joints = _finger(root, -rng.uniform(0.3, 1), rng.uniform(70, 100), rng.uniform(0.1, 0.5))
    thumb = _limb(joints, 15, thickness + 1)
    model.add(thumb, skin, 11, seam=bool(rng.random() < 0.3))
    nail = paint.mix(skin, paint.rgb(240, 205, 200), rng.uniform(0.1, 0.6))
    paint.stroke(model.picture, [joints[-1], 0.3 * joints[-2] + 0.7 * joints[-1]], nail, 10)
    if rng.random() < 0.5:
        cuff = _limb(np.array(bone), wrist + 7, elbow + 8)
        cuff[: int(rng.uniform(_WRIST_Y, 380))] = 0
        model.add(cuff, _sleeve(rng), 25)
    picture = paint.lit(model.picture, 1 + paint.clouds(rng, WIDTH, HEIGHT, 8, 0.7) * 0.035)
    grip = (joints[-1] - (WIDTH / 2, HEIGHT / 2)) / CARD_PX
    sprites = [np.dstack([picture, mask]) for mask in (model.alpha, thumb)]
    if rng.random() < 0.5:
        sprites, grip = [np.ascontiguousarray(s[:, ::-1]) for s in sprites], grip * (-1, 1)
    return Arm(sprites[0], sprites[1], grip)
