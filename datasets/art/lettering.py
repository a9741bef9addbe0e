"""Numerals and nonsense words, from our own pen strokes and the fonts on this machine."""

import re
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from treeferee.datasets.art.paint import (
    WHITE,
    Array,
    Colour,
    Point,
    Rng,
    pick,
    smooth,
    stamp,
    stroke,
)

_FONT_FOLDERS = ("/usr/share/fonts", "/Library/Fonts", "/System/Library/Fonts", "C:/Windows/Fonts")
_UNUSUAL_FONTS = re.compile(
    r"emoji|symbol|ding|math|D05|Z003|initial|_I\.|_K\.|fallback|hairline|thin|ital|obli", re.I
)
_LETTERS = "AAABCDEEEFGHIIKLLMNNOOPRRSSTTUVWY"
_FONT_PX = 44

# Pen paths of narrow numerals in a unit box. A repeated point stays a sharp corner.
_PEN: dict[int, list[list[Point]]] = {
    1: [[(0.5, 0), (0.5, 1)]],
    2: [
        [(0.2, 0.32), (0, 0.15), (0.3, -0.03), (1, 0), (1, 0.38), (0.1, 0.68), (0.05, 1)],
        [(0.05, 1), (1, 1)],
    ],
    3: [
        [(0.08, 0.18), (0.2, -0.02), (0.9, -0.02), (0.95, 0.3), (0.4, 0.44)],
        [(0.4, 0.44), (1, 0.46), (1.05, 1), (0.2, 1.04), (0, 0.76)],
    ],
    4: [[(0.72, 0), (0.72, 1)], [(0.7, 0), (0.45, 0.35), (0, 0.7)], [(0, 0.7), (1, 0.7)]],
    5: [
        [(0.95, 0), (0.2, 0.02)],
        [(0.2, 0.02), (0.12, 0.45)],
        [(0.12, 0.45), (0.6, 0.3), (1.02, 0.45), (1, 1), (0.2, 1.04), (0, 0.76)],
    ],
    6: [
        [(0.9, 0.18), (0.8, -0.03), (0.05, 0), (0, 0.6), (0.05, 1.02), (0.97, 1.02), (1, 0.68)],
        [(1, 0.68), (0.98, 0.38), (0.4, 0.38), (0.03, 0.56)],
    ],
    7: [[(0, 0.02), (1, 0)], [(1, 0), (0.5, 0.45), (0.35, 1)]],
    8: [
        [(0.5, 0.45), (0.05, 0.35), (0.05, 0), (0.95, 0), (0.95, 0.35), (0.5, 0.45)],
        [(0.5, 0.45), (0, 0.55), (0, 1.02), (1, 1.02), (1, 0.55), (0.5, 0.45)],
    ],
}
_SERIFS: dict[int, list[list[Point]]] = {
    1: [[(0.15, 0.1), (0.5, 0)], [(0.2, 1), (0.8, 1)]],
    2: [[(1, 1), (1, 0.84)]],
    4: [[(0.48, 1), (0.96, 1)]],
    7: [[(0, 0.02), (0, 0.18)]],
}


@cache
def _font_files() -> list[Path]:
    files = (file for folder in _FONT_FOLDERS for file in Path(folder).rglob("*.[ot]tf"))
    return sorted(file for file in files if not _UNUSUAL_FONTS.search(file.name))


@cache
def _font(index: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype(_font_files()[index], _FONT_PX)
    except (IndexError, OSError):
        return ImageFont.load_default(_FONT_PX)


def any_font(rng: Rng) -> int:
    """Choose an installed font, or Pillow's own."""
    return int(rng.integers(len(_font_files()) + 1))


def _trimmed(mask: Array) -> Array:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width] if width else mask


@cache
def glyph(font: int, character: str) -> Array:
    """One character's mask, cropped to its ink."""
    page = Image.new("L", (2 * _FONT_PX, 2 * _FONT_PX))
    ImageDraw.Draw(page).text((_FONT_PX // 3, _FONT_PX // 4), character, 255, _font(font))
    return _trimmed(np.array(page))


def penned_numeral(rng: Rng, value: int) -> Array:
    """The mask of a narrow numeral from 1 to 8, written with a broad nib."""
    mask = np.zeros((80, 60), np.uint8)
    size = (rng.uniform(21, 30), 58)
    serifs = [path for path in _SERIFS.get(value, []) if rng.random() < 0.85]
    for path in _PEN[value] + serifs:
        points = np.array(path) + rng.normal(0, (0.03, 0.012), (len(path), 2))
        stroke(mask, smooth(points) * size + (15, 10), WHITE, 2)
    nib = np.ones((int(rng.integers(1, 5)), int(rng.integers(3, 8))), np.uint8)
    return _trimmed(cv2.dilate(mask, nib))


def sized(mask: Array, height: float, stretch: float = 1) -> Array:
    width = mask.shape[1] * height / mask.shape[0] * stretch
    size = (max(1, round(width)), max(1, round(height)))
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA)


def word(rng: Rng, font: int, length: int) -> Array:
    """The mask of a row of random capitals, 24 px high."""
    letters = [sized(glyph(font, pick(rng, _LETTERS)), 24) for _ in range(length)]
    gap = np.zeros((24, 3), np.uint8)
    return np.hstack([part for letter in letters for part in (letter, gap)])


def write(
    rng: Rng, picture: Array, centre: Point, width: float, height: float, colour: Colour
) -> None:
    """Print a random word that fills the given size."""
    mask = word(rng, any_font(rng), int(np.clip(width / height * 1.2, 1, 12)))
    size = (max(1, round(width)), max(1, round(height)))
    stamp(picture, cv2.resize(mask, size, interpolation=cv2.INTER_AREA), centre, colour)


def paragraph(rng: Rng, picture: Array, area: Array, line_px: float, colour: Colour) -> None:
    """Fill a `box` with what small print looks like from a distance."""
    (left, top), _, (right, bottom), _ = area
    width = int(right - left)
    for y in np.arange(top + line_px / 2, bottom - line_px / 3, line_px):
        length = max(2, int(width * min(1, rng.uniform(0.4, 2))))
        marks = rng.integers(0, 256, (max(1, int(line_px * 0.55)), length), np.uint8)
        marks[:, rng.random(length) < 0.15] = 0
        stamp(picture, marks, (left + length / 2, float(y)), colour)
