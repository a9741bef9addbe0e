"""One quick pass of the YOLO over part of a video's frame, where the cards' size is known."""

import math
import os
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detection import Detection
from treeferee.vision.scene import finder

SCALES = (0.8, 1.0)  # of the working scale, for the first glance and for a closer one
SIZES = (0.62, 1.7)  # of the usual card: slant and a card's height above the table explain these


def proposing() -> bool:
    """The YOLO's proposals can be switched off, to measure what they contribute."""
    return not os.environ.get("TREEFEREE_NO_PROPOSALS")


class Glance:
    """Boxes are cheap and outlines are not, so only the boxes that are asked for get one."""

    def __init__(self, picture: Array, card_px: float, scale: float = SCALES[0]) -> None:
        self._pyramid, self._card_px = Pyramid(picture), card_px
        resized = cv2.resize(picture, None, fx=scale, fy=scale)
        boxes, arms = runtime.networks().boxes_and_arms(resized, finder.MIN_PROPOSAL)
        self._arms, self._scale = arms, scale
        boxes = [box for box in boxes if box.kind != runtime.TIN and proposing()]
        sized = [
            b for b in boxes if self._is_card_sized(math.prod(crops.sides(b.corners)) / scale**2)
        ]
        firsts = crops.distinct(sized, [box.corners for box in sized], 0.6)
        back = geometry.scaling(1 / scale)
        self.boxes = [
            Detection(b.corners, b.kind == runtime.ROUND_CARD, b.score).carried(back)
            for b in firsts
        ]

    def arms(self) -> Array:
        """Where the YOLO sees an arm, as a mask of the picture's size."""
        shape = self._pyramid.picture.shape[:2]
        if self._arms.max() < 0.5:
            return np.zeros(shape, bool)
        zoom = runtime.FINDER_STRIDE / self._scale
        return np.asarray(
            cv2.resize(self._arms, None, fx=zoom, fy=zoom)[: shape[0], : shape[1]] > 0.5
        )

    def _is_card_sized(self, area: float) -> bool:
        return SIZES[0] < math.sqrt(area) / self._card_px < SIZES[1]

    def cards_in(self, boxes: Iterable[Detection]) -> list[Detection]:
        """The cards in some rough boxes, doubtful ones included, the surest first."""
        cards = []
        for box in boxes:
            card = outline_card(self._pyramid, crops.portrait(box.corners), quickly=True)
            if card and self._is_card_sized(card.size_px**2):
                confidence = finder.joint_confidence(box.confidence, card.confidence)
                cards.append(replace(card, confidence=confidence))
        cards.sort(key=lambda card: -card.confidence)
        return crops.distinct(cards, [card.corners for card in cards], 0.92)
