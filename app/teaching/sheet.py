"""A deck's contact sheet: every reference, with what was learned drawn on it."""

import math

import cv2
import numpy as np
from PIL import Image, ImageDraw

from treeferee.drawing import BLACK, WHITE, Rgb, font
from treeferee.models.crops import Array
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import MARGIN, Deck, Polygon, Reference

EDGE, GROUND, BEES = (0, 200, 255), (255, 40, 40), (255, 0, 255)
_CAPTION_PX, _GAP_PX = 26, 12


def _tile(reference: Reference, side_px: int, *, ruled: bool) -> Image.Image:
    picture = pictures.face(reference, side_px, pictures.WITH_MARGIN)
    tile = Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
    tile.thumbnail((side_px, side_px))
    draw = ImageDraw.Draw(tile, "RGBA")

    def placed(polygon: Polygon) -> list[tuple[float, float]]:
        return [
            (x, y)
            for x, y in ((np.array(polygon) + MARGIN) / (1 + 2 * MARGIN) * tile.size).tolist()
        ]

    def trace(polygon: Polygon, colour: Rgb, width: int) -> None:
        draw.line(placed((*polygon, polygon[0])), colour, width, "curve")

    for percent in range(0, 101, 25) if ruled else ():
        at = percent / 100
        for start, end in (((at, -0.06), (at, 1)), ((-0.06, at), (1, at))):
            draw.line(placed((start, end)), (*WHITE, 70))
            draw.text(
                placed((start,))[0],
                str(percent),
                WHITE,
                font(12),
                "mm",
                stroke_width=2,
                stroke_fill=BLACK,
            )
    trace(reference.outline, EDGE, 2 if ruled else 1)
    if reference.ground:
        trace(reference.ground, GROUND, 3)
    for bee in reference.bees:
        trace(bee, BEES, 3)
    return tile


def contact_sheet(deck: Deck) -> Array:
    ruled = deck.game == "baobab"
    side = 360 if ruled else 210
    labels = [reference.label for reference in deck.references]
    order = sorted(range(len(labels)), key=lambda index: labels.index(labels[index]))
    tiles = [_tile(deck.references[index], side, ruled=ruled) for index in order]
    columns = 8 if deck.game == "arboretum" else max(3, math.ceil(math.sqrt(len(tiles))))
    width = max(160, *(tile.width for tile in tiles)) + _GAP_PX
    height = max(tile.height for tile in tiles) + _CAPTION_PX + _GAP_PX
    rows = math.ceil(len(tiles) / columns)
    sheet = Image.new(
        "RGB", (columns * width + _GAP_PX, rows * height + _GAP_PX + _CAPTION_PX * ruled), WHITE
    )
    draw = ImageDraw.Draw(sheet)
    for place, (index, tile) in enumerate(zip(order, tiles, strict=True)):
        left, top = place % columns * width + _GAP_PX, place // columns * height + _GAP_PX
        sheet.paste(tile, (left, top))
        label = labels[index]
        if labels.count(label) > 1:
            label += f" ({labels[: index + 1].count(label)})"
        size = min(16, int(16 * (width - _GAP_PX) / max(font(16).getlength(label), 1)))
        draw.text((left, top + tile.height + 3), label, BLACK, font(max(size, 6)))
    if ruled:
        key = (
            "Blue: the card's edge.   Red: the part that must hang off the tree.   Pink: bees. "
            "  Numbers: for `treeferee deck mark`."
        )
        draw.text((_GAP_PX, sheet.height - _CAPTION_PX), key, BLACK, font(16))
    return cv2.cvtColor(np.asarray(sheet), cv2.COLOR_RGB2BGR)
