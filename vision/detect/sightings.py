"""Everything that the detector proposes in a part of a video's frame. Even weak boxes are kept."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.models import crops, detecting, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.models.detecting import CARD_PX
from treeferee.vision import geometry, masks
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.passes import MAX_ENLARGEMENT, Pass, pass_over
from treeferee.vision.detection import Detection

SCALE_STEP = 1.2  # so that the scale does not change with every card that is laid
NARROWEST_PX = 24  # in the frame: the limit below which no card is followed
MARGIN_CARDS = 0.6  # round what has moved, so that a card of which a part did is whole
COVERED = 0.15  # of a card, by an arm


@dataclass(frozen=True, eq=False)
class Sighting:
    """One box in one frame."""

    card: Detection  # with the detector's score as its confidence
    look: Look
    under_arm: float = 0  # the share of it that the detector takes for an arm
    outscored: float = 0  # how much of it lies within a better box, times that box's score
    stirred: float = 0  # how much its pixels have changed since the picture before


def pass_round(
    picture: Array, part: Array, card_px: float, margin_cards: float = MARGIN_CARDS
) -> Pass:
    """The window keeps to the detector's cells, so that a still card gets the same box again."""
    scale = min(SCALE_STEP ** round(math.log(CARD_PX / card_px, SCALE_STEP)), MAX_ENLARGEMENT)
    step_px, margin_px = 2 * detecting.STRIDE / scale, margin_cards * card_px
    first = np.floor((part.min(0) - margin_px) / step_px)
    last = np.ceil((part.max(0) + margin_px) / step_px)
    (left, top), (right, bottom) = (np.array([first, last]) * step_px).clip(0).round().astype(int)
    window = np.s_[top:bottom, left:right]
    seen = pass_over(Pyramid(picture[window]), scale, roughly=True)
    return seen.carried(geometry.scaling(1, -masks.corner_of(window)))


def _outlined(picture: Array, box: Detection) -> Detection:
    """With the outliner's corners, whatever it thinks of the card."""
    window = masks.window_over(box.corners, picture.shape, round(box.size_px / 2))
    pyramid, corners = Pyramid(picture[window]), box.corners - masks.corner_of(window)
    moved = runtime.networks().outline(pyramid, corners).corners
    corners = crops.portrait((moved + masks.corner_of(window)).astype(np.float32))
    return replace(box, corners=corners) if cv2.isContourConvex(corners) else box


def _distinct(cards: list[Detection]) -> list[Detection]:
    return crops.distinct(cards, [card.corners for card in cards], detecting.SAME_BOX)


def is_under_an_arm(picture: Array, place: Detection) -> bool:
    return pass_round(picture, place.corners, place.size_px).under_arm(place) > COVERED


def sightings_of(
    passes: Sequence[Pass], picture: Array, before: Array, has_changed: Callable[[Detection], bool]
) -> list[Sighting]:
    """The boxes that have changed. The first of the passes is at the likeliest size of card."""
    boxes = [
        box for one in passes for box in one.cards if min(crops.sides(box.corners)) > NARROWEST_PX
    ]
    boxes.sort(key=lambda box: -box.confidence)
    cards = _distinct(
        [_outlined(picture, box) if has_changed(box) else box for box in _distinct(boxes)]
    )

    def sighting(card: Detection) -> Sighting:
        look = Look.in_picture(picture, card.corners)
        within = (geometry.shared(card, o) * o.confidence for o in cards[: cards.index(card)])
        stirred = look.change_from(Look.in_picture(before, card.corners))
        return Sighting(card, look, passes[0].under_arm(card), max(within, default=0), stirred)

    return [sighting(card) for card in cards if has_changed(card)]
