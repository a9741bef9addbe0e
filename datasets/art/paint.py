"""Colours, noise and brush strokes. Pictures are BGR or BGRA uint8 arrays."""

import colorsys
import math
from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rng = np.random.Generator
Colour = tuple[float, float, float]
Point = tuple[float, float]
T = TypeVar("T")

WHITE: Colour = (255, 255, 255)
_SHIFT = 4  # OpenCV draws at a sixteenth of a pixel when given shifted integers


def pick(rng: Rng, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
    if weights is None:
        return options[int(rng.integers(len(options)))]
    return options[int(rng.choice(len(options), p=np.divide(weights, sum(weights))))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def rgb(red: float, green: float, blue: float) -> Colour:
    return (blue, green, red)


def hsv(hue: float, saturation: float, value: float) -> Colour:
    return rgb(*(255 * part for part in colorsys.hsv_to_rgb(hue % 1, saturation, value)))


def any_colour(rng: Rng) -> Colour:
    return hsv(rng.random(), rng.random(), rng.uniform(0.08, 1))


def vivid(rng: Rng) -> Colour:
    return hsv(rng.random(), rng.uniform(0.55, 1), rng.uniform(0.45, 1))


def paper(rng: Rng) -> Colour:
    return hsv(rng.uniform(0.05, 0.2), rng.uniform(0, 0.3) ** 2, rng.uniform(0.88, 1))


def ink(rng: Rng) -> Colour:
    return hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.03, 0.25))


def mix(first: Colour, second: Colour, share: float) -> Colour:
    blue, green, red = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return (blue, green, red)


def shade(colour: Colour, gain: float) -> Colour:
    blue, green, red = (min(255.0, part * gain) for part in colour)
    return (blue, green, red)


def vary(rng: Rng, colour: Colour, spread: float) -> Colour:
    blue, green, red = np.clip(colour + rng.normal(0, spread, 3), 0, 255).tolist()
    return (blue, green, red)


def to_bytes(picture: Array) -> Array:
    clipped: Array = np.clip(picture, 0, 255)
    return clipped.astype(np.uint8)


def blank(width: int, height: int, colour: Colour) -> Array:
    picture = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), colour, -1)
    return picture


def noise(rng: Rng, width: int, height: int, cells_x: float, cells_y: float | None = None) -> Array:
    """Smooth noise of about unit spread, (height, width) float32."""
    cells = (int(cells_y or cells_x) + 2, int(cells_x) + 2)
    coarse = rng.standard_normal(cells, np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def clouds(rng: Rng, width: int, height: int, cells: float = 3, roughness: float = 0.55) -> Array:
    """Noise with detail at four scales."""
    layers = [noise(rng, width, height, cells * 2.5**i) * roughness**i for i in range(4)]
    return layers[0] + layers[1] + layers[2] + layers[3]


def lit(picture: Array, gain: Array) -> Array:
    """Multiply a BGR picture by a (height, width) gain."""
    plane = gain.astype(np.float32, copy=False)
    return cv2.multiply(picture, cv2.merge([plane] * 3), dtype=cv2.CV_8U)


def blend(picture: Array, over: Array | Colour, alpha: Array) -> None:
    """Lay a picture or a colour over `picture` in place; `alpha` runs from 0 to 1."""
    top = blank(picture.shape[1], picture.shape[0], over) if isinstance(over, tuple) else over
    weight = np.clip(alpha, 0, 1).astype(np.float32, copy=False)
    picture[:] = cv2.blendLinear(top, picture, weight, 1 - weight)


def _fixed(points: ArrayLike) -> Array:
    return (np.asarray(points, np.float32) * (1 << _SHIFT)).astype(np.int32)


def fill(picture: Array, points: ArrayLike, colour: Colour) -> None:
    cv2.fillPoly(picture, [_fixed(points)], colour, cv2.LINE_AA, _SHIFT)


def stroke(
    picture: Array, points: ArrayLike, colour: Colour, width: float, *, closed: bool = False
) -> None:
    thickness = max(1, round(width))
    cv2.polylines(picture, [_fixed(points)], closed, colour, thickness, cv2.LINE_AA, _SHIFT)


def dot(picture: Array, centre: Point, radius: float, colour: Colour) -> None:
    x, y, size = (int(part * (1 << _SHIFT)) for part in (*centre, radius))
    cv2.circle(picture, (x, y), size, colour, -1, cv2.LINE_AA, _SHIFT)


def turned(points: ArrayLike, angle: float) -> Array:
    """Turn (n, 2) points about the origin, clockwise as displayed, by radians."""
    cos, sin = math.cos(angle), math.sin(angle)
    result: Array = np.asarray(points) @ np.array([[cos, sin], [-sin, cos]])
    return result


def polar(radii: Array) -> Array:
    """The closed outline with these radii at even angles."""
    angles = np.linspace(0, math.tau, len(radii), endpoint=False)
    return np.stack([np.cos(angles) * radii, np.sin(angles) * radii], axis=1)


def oval(centre: Point, radius_x: float, radius_y: float) -> Array:
    points: Array = polar(np.ones(40)) * (radius_x, radius_y) + centre
    return points


def box(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Array:
    """The outline of a rectangle, with rounded corners if given a radius."""
    if not radius:
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    arc = polar(np.full(20, radius))[:6]
    centres = box(left + radius, top + radius, right - radius, bottom - radius)
    return np.concatenate([turned(arc, (i + 2) * math.pi / 2) + centres[i] for i in range(4)])


def smooth(points: ArrayLike) -> Array:
    """Round an open path's corners by cutting them three times (Chaikin's method)."""
    path = np.asarray(points, float)
    for _ in range(3):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], 1)
        path = np.concatenate([path[:1], cuts.reshape(-1, 2), path[-1:]])
    return path


def stamp(picture: Array, mask: Array, centre: Point, colour: Colour | Array) -> None:
    """Print a uint8 mask on a picture, in a colour or from a picture of the mask's size."""
    height, width = mask.shape
    left, top = round(centre[0] - width / 2), round(centre[1] - height / 2)
    region = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if region.size:
        x, y = max(-left, 0), max(-top, 0)
        part = np.s_[y : y + region.shape[0], x : x + region.shape[1]]
        over = colour if isinstance(colour, tuple) else colour[part]
        blend(region, over, mask[part] * np.float32(1 / 255))


def cut_out(picture: Array, *outlines: ArrayLike) -> Array:
    """Make a BGRA sprite of what lies inside the outlines."""
    alpha = np.zeros(picture.shape[:2], np.uint8)
    for outline in outlines:
        fill(alpha, outline, WHITE)
    return np.dstack([picture, alpha])
