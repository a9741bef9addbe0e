"""The printed parts of a score picture: lines of text, a path's key, and a grid of names.

Each is a BGR picture of the page's width, in type that is legible when that fills a phone.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from treeferee import drawing
from treeferee.drawing import Rgb
from treeferee.game.arboretum.table import Cell
from treeferee.models.crops import Array

WIDTH_PX, MARGIN_PX = 1200, 20
HEADING_PX, TEXT_PX = 52, 38
_KEY_PX, _BOX_WH = 250, (200, 128)


class Style(NamedTuple):
    """How a path is drawn. The letter and the dashes each tell it from the others."""

    letter: str
    colour: Rgb
    dashes: tuple[int, ...]


class Box(NamedTuple):
    number: str
    species: str
    value: str
    is_sure: bool


def _strip(height: float) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", (WIDTH_PX, round(height)), drawing.WHITE)
    return image, ImageDraw.Draw(image)


def _finished(image: Image.Image) -> Array:
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)


def _lines(words: str, size_px: int, width_px: int) -> Iterator[str]:
    line, *rest = words.split()
    for word in rest:
        if drawing.font(size_px).getlength(f"{line} {word}") > width_px:
            yield line
            line = word
        else:
            line += f" {word}"
    yield line


def _written(words: str, size_px: int, left: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    lines, above = list(_lines(words, size_px, WIDTH_PX - left - MARGIN_PX)), size_px - 30
    image, draw = _strip(above + (1.25 * len(lines) + 0.3) * size_px)
    for row, line in enumerate(lines):
        draw.text((left, above + 1.25 * size_px * row), line, drawing.BLACK, drawing.font(size_px))
    return image, draw


def text(words: str, size_px: int = TEXT_PX) -> Array:
    return _finished(_written(words, size_px, MARGIN_PX)[0])


def keyed(style: Style, words: str) -> Array:
    image, draw = _written(words, TEXT_PX, _KEY_PX)
    draw.text((MARGIN_PX, 32), style.letter, style.colour, drawing.font(TEXT_PX), "lm")
    sample = np.array([(MARGIN_PX + 45, 32), (_KEY_PX - MARGIN_PX, 32)])
    for dash in drawing.dashed(sample, np.multiply(style.dashes, 1.8)):
        draw.line(dash.ravel().tolist(), style.colour, 6)
    return _finished(image)


def boxes(cells: Mapping[Cell, Box]) -> Array:
    (top, bottom), (left, right) = ((min(axis), max(axis)) for axis in zip(*cells, strict=True))
    width, height = min(_BOX_WH[0], (WIDTH_PX - 2 * MARGIN_PX) / (right - left + 1)), _BOX_WH[1]
    image, draw = _strip((bottom - top + 1) * height + MARGIN_PX)
    for (row, column), box in cells.items():
        x, y = MARGIN_PX + (column - left) * width, MARGIN_PX / 2 + (row - top) * height
        ground = drawing.WHITE if box.is_sure else drawing.AMBER
        draw.rounded_rectangle(
            (x + 3, y + 3, x + width - 3, y + height - 3), 8, ground, drawing.GREY, 2
        )
        for words, size_px, down in zip(box[:3], (26, 34, 42), (0.17, 0.44, 0.77), strict=True):
            fitting = size_px * min(1, (width - 14) / drawing.font(size_px).getlength(words))
            face = drawing.font(max(int(fitting), 8))
            draw.text((x + width / 2, y + down * height), words, drawing.BLACK, face, "mm")
    return _finished(image)
