"""Finds the card in pictures of one card each, which may be cropped to its very edge."""

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detect.photos import SURELY_A_CARD, find_near_cards
from treeferee.vision.detection import Detection

FILLS = 0.7  # of the picture: a card this large is the card, whatever else is printed on it
CARD_ASPECTS = (1.36, 1.68)  # cameras take 4:3 and 16:9 pictures; most cards lie between


def _frame(pyramid: Pyramid) -> Array:
    return (crops.UNIT * pyramid.picture.shape[1::-1] - 0.5).astype(np.float32)


def is_printed_panel(card: Detection, pyramid: Pyramid) -> bool:
    """Whether a find lies as squarely in the picture as only print on a cropped card does."""
    frame = _frame(pyramid)
    width, height = frame[2] - frame[0]
    across, down = np.abs(card.corners[1] - card.corners[0])
    square_on = card.round or min(across, down) < 0.04 * max(across, down)
    centred = (np.abs(card.centre - frame.mean(0)) / (width, height)).min() < 0.04
    return bool(
        square_on
        and centred
        and CARD_ASPECTS[0] < max(width, height) / min(width, height) < CARD_ASPECTS[1]
    )


def card_in(pyramid: Pyramid) -> Detection | None:
    """The card that lies in a picture, or None if the picture may itself be the card."""
    frame = _frame(pyramid)
    whole = outline_card(pyramid, crops.portrait(frame))
    if whole and whole.round and whole.size_px**2 > FILLS * cv2.contourArea(frame):
        return whole
    found = (card for card in find_near_cards(pyramid) if card.confidence > SURELY_A_CARD)
    card = max(found, key=lambda card: card.size_px, default=None)
    if card is None:
        return None
    share = card.size_px**2 / cv2.contourArea(frame)
    return None if share > 0.93 or (share < FILLS and is_printed_panel(card, pyramid)) else card


def whole_picture(pyramid: Pyramid) -> tuple[Pyramid, Detection]:
    """A picture cropped to its card, given a margin of its own edge pixels."""
    margin = max(pyramid.picture.shape[:2]) // 6
    padded = cv2.copyMakeBorder(
        pyramid.picture, margin, margin, margin, margin, cv2.BORDER_REPLICATE
    )
    return Pyramid(padded), Detection(_frame(pyramid) + margin)
