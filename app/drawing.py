"""A canvas for marking up photos, with labels that stay readable on any table."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detection import Detection

Rgb = tuple[int, int, int]

BLACK, WHITE, GREY = (20, 20, 20), (255, 255, 255), (170, 170, 170)
GREEN, AMBER, RED = (40, 205, 110), (255, 190, 0), (255, 40, 40)
CARD_PX = 150  # a card's size on the canvas, at which a label fits across it
SIDE_PX = (900, 2800)
TAG_PX = 17  # the letters of a tag, which can still be read when a phone shows the picture


@cache
def font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in (
        "DejaVuSans.ttf",
        "Arial.ttf",
        "arial.ttf",
    ):  # these have more letters than Pillow's own
        try:
            return ImageFont.truetype(name, size_px)
        except OSError:
            continue
    return ImageFont.load_default(size_px)


def tag(picture: Array, outline: Array, text: str, colour: Rgb) -> None:
    """Write a word under an outline, in place, and within the picture."""
    face = font(TAG_PX)
    label = Image.new("RGB", (round(face.getlength(text)) + 8, TAG_PX + 6), BLACK)
    ImageDraw.Draw(label).text((4, 1), text, colour, face)
    height, width = picture.shape[:2]
    left = max(min(int(outline[:, 0].mean()) - label.width // 2, width - label.width), 0)
    top = max(min(int(outline[:, 1].max()) + 3, height - label.height), 0)
    under = picture[top : top + label.height, left : left + label.width]
    under[:] = np.asarray(label)[: under.shape[0], : under.shape[1], ::-1]


def dashed(points: Array, lengths: Array) -> Iterator[Array]:
    """The pieces of a line that are inked. `lengths` are of a dash, a gap, and so on, repeated."""
    along = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    if not lengths[1::2].any():
        yield points
        return
    marks = itertools.accumulate(itertools.cycle(lengths), initial=0)
    while (start := next(marks)) < along[-1]:
        end = min(next(marks), along[-1])
        stops = [start, *along[(along > start) & (along < end)], end]
        yield np.column_stack([np.interp(stops, along, axis) for axis in points.T])


class Canvas:
    """A picture resized to suit its cards. Methods take points in the original's pixels."""

    def __init__(self, picture: Array, cards: Sequence[Detection], scale: float = 0) -> None:
        card_px = float(np.median([card.size_px for card in cards])) if cards else CARD_PX
        longest = max(picture.shape[:2])
        self._scale = scale or float(np.clip(CARD_PX / card_px * longest, *SIDE_PX)) / longest
        self.unit = min(card_px * self._scale, 2 * CARD_PX) / 100  # a hundredth of a card
        self._image = Image.fromarray(
            cv2.cvtColor(Pyramid(picture).scaled(self._scale), cv2.COLOR_BGR2RGB)
        )
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def _points(self, points: ArrayLike) -> list[tuple[float, float]]:
        return [(x, y) for x, y in ((np.asarray(points) + 0.5) * self._scale).tolist()]

    def line(self, points: ArrayLike, colour: Rgb, width: float, rim: Rgb = BLACK) -> None:
        """Draw a line, `width` hundredths of a card wide, with a contrasting rim."""
        for ink, extra in ((rim, 1.6), (colour, 0)):
            self._draw.line(
                self._points(points), ink, max(1, round((width + extra) * self.unit)), "curve"
            )

    def outline(self, points: Array, colour: Rgb, width: float = 1.8) -> None:
        self.line([*points, *points[:2]], colour, width)

    def arrowhead(self, start: Array, end: Array, colour: Rgb, size: float) -> None:
        along = (end - start) / np.linalg.norm(end - start) * size * self.unit / self._scale
        across = along[::-1] * (0.55, -0.55)
        head = self._points(
            [end + along * 0.6, end - along * 0.5 + across, end - along * 0.5 - across]
        )
        self._draw.polygon(head, colour, WHITE, max(1, round(self.unit)))

    def label(self, point: ArrayLike, text: str, ground: Rgb = BLACK, size: float = 10.5) -> None:
        """Write text centred on a point, or as near to it as the picture's edge allows."""
        face, pad = font(max(10, round(size * self.unit))), 2 * self.unit
        left, top, right, bottom = self._draw.multiline_textbbox(
            (0, 0), text, face, "mm", 2, "center"
        )
        ((x, y),) = self._points(np.reshape(point, (1, 2)))
        x = min(max(x, pad - left), self._image.width - right - pad)
        y = min(max(y, pad - top), self._image.height - bottom - pad)
        self._draw.rounded_rectangle(
            (x + left - pad, y + top - pad, x + right + pad, y + bottom + pad), pad, (*ground, 225)
        )
        self._draw.multiline_text(
            (x, y), text, BLACK if sum(ground) > 400 else WHITE, face, "mm", 2, "center"
        )

    def finished(self) -> Array:
        """The picture in BGR."""
        return cv2.cvtColor(np.asarray(self._image.convert("RGB")), cv2.COLOR_RGB2BGR)
