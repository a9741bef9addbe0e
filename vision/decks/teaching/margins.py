"""Gives a card back a plain band along one edge, such as its ground, that was taken for table."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detection import Detection

BAND = (0.05, 0.4)  # of what was found of a card: the least and the most that it may lack
WHOLE = 0.75  # the quantile of the sizes that is a whole card's: four of the nine types have a band
UNLIKE = 12  # between two colours, in Lab: more than the light changes across one card


def _colour_above(pyramid: Pyramid, corners: Array, start: float, end: float) -> Array:
    """Of a strip beyond a frame's top side, from and to some shares of its height."""
    strip = pyramid.crop(corners, crops.EMBEDDER_WH, (0.2, -end, 0.8, -start))
    return np.asarray(np.median(cv2.cvtColor(strip / np.float32(255), cv2.COLOR_BGR2Lab), (0, 1)))


def _with_its_band(pyramid: Pyramid, card: Detection, lacking: float) -> Detection:
    """The band is on the side where what is lacking has not the table's colour, and then ends."""
    frames = [np.roll(card.corners, turn, 0) for turn in range(4)]
    beyond = [_colour_above(pyramid, frame, lacking, 2 * lacking) for frame in frames]
    table = np.median(beyond, 0)
    for frame, outside in zip(frames, beyond, strict=True):
        band = _colour_above(pyramid, frame, 0, lacking)
        if np.linalg.norm(band - table) > UNLIKE > np.linalg.norm(outside - table):
            whole = crops.UNIT * (1, 1 + lacking) - (0, lacking)
            corners = crops.mapped(whole, crops.card_to_picture(frame))
            return replace(card, corners=crops.portrait(corners))
    return card


def made_whole(pyramid: Pyramid, cards: Sequence[Detection]) -> list[Detection]:
    """The cards of a photo are of one deck, so one that is smaller than most may lack a band."""
    if not cards:
        return []
    sizes = np.array([card.size_px for card in cards])
    lacking = ((np.quantile(sizes, WHOLE) / sizes) ** 2 - 1).tolist()
    return [
        _with_its_band(pyramid, card, share)
        if BAND[0] < share < BAND[1] and not card.round
        else card
        for card, share in zip(cards, lacking, strict=True)
    ]
