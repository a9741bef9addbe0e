"""The cards of one picture, as `detect` prints and draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from treeferee import drawing
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.arboretum.reading.whole_table import read_unmirrored
from treeferee.vision.detect.photos import SURELY_A_CARD, find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.mirroring import mirrored_card
from treeferee.vision.identify.naming import Reader, name_cards


@dataclass(frozen=True)
class DetectedCard:
    card: Detection
    label: str | None
    sure: bool

    @property
    def angle(self) -> float:
        """Degrees clockwise from the top of the picture to the top of the card."""
        x, y = self.card.corners[:2].sum(0) - self.card.corners[2:].sum(0)
        return round(math.degrees(math.atan2(x, -y)), 1) % 360

    def enlarged(self, factor: int) -> "DetectedCard":
        """The same card in a picture that is `factor` times as wide."""
        corners = self.card.corners * factor + (factor - 1) / 2
        return replace(self, card=replace(self.card, corners=corners))

    def as_json(self) -> dict[str, Any]:
        return {
            "center": self.card.centre.astype(float).round(1).tolist(),
            "outline": self.card.outline.astype(float).round(1).tolist(),
            "label": self.label,
            "sure": self.sure,
            "angle": None if self.label is None else round(self.angle, 1),
        }

    def __str__(self) -> str:
        x, y = self.card.centre
        name = self.label or ("round card" if self.card.round else "card")
        return f"{name} at {x:.0f}, {y:.0f}{'' if self.sure else ' (not sure)'}"


def detect(picture: Array, reader: Reader | None) -> list[DetectedCard]:
    pyramid = Pyramid(picture)
    if reader is None:
        cards = find_cards(pyramid)
        return [DetectedCard(card, None, card.confidence >= SURELY_A_CARD) for card in cards]
    read, seen = read_unmirrored(reader, pyramid)
    named = name_cards(reader, seen)
    if read is not pyramid:  # pixels are those of the picture as it was given
        named = [replace(one, card=mirrored_card(one.card, picture.shape[1])) for one in named]
    return [DetectedCard(card.card, card.label, card.sure) for card in named]


def draw(picture: Array, cards: Sequence[DetectedCard]) -> Array:
    canvas = drawing.Canvas(picture, [card.card for card in cards])
    for card in cards:
        canvas.outline(card.card.outline, drawing.GREEN if card.sure else drawing.AMBER)
    for number, card in enumerate(cards, 1):
        text = f"#{number}{'' if card.sure else ' ?'}\n{card.label or ''}".strip()
        canvas.label(card.card.centre, text, drawing.BLACK if card.sure else drawing.AMBER)
    return canvas.finished()
