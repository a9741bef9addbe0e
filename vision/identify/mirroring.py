"""Tells whether a picture is mirrored, as a front camera or a webcam may send it.

Each card is compared with its deck as it appears, and again from a mirrored copy of the picture.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from treeferee.models.crops import Pyramid
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Reader

MOST_CARDS = 24  # bounds the time spent on a picture that stays in doubt
MOST_GAINS = 12  # the largest are tested, since the test's time doubles with each one
SIGNIFICANCE = 0.05  # the customary level of a statistical test; it takes five cards to reach


def mirrored_picture(pyramid: Pyramid) -> Pyramid:
    return Pyramid(cv2.flip(pyramid.picture, 1))


def mirrored_card(card: Detection, width_px: int) -> Detection:
    """The same card in the mirrored picture. Its corners stay clockwise, with its top first."""
    corners = card.corners[[1, 0, 3, 2]]
    corners[:, 0] = width_px - 1 - corners[:, 0]
    return replace(card, corners=corners)


def mirror_gains(reader: Reader, pyramid: Pyramid, cards: Sequence[Detection]) -> Iterator[float]:
    """How much better each card fits once mirrored. A symmetric design gives about 0."""
    mirrored, width_px = mirrored_picture(pyramid), pyramid.picture.shape[1]
    for card in cards:
        yield reader.fit(mirrored, mirrored_card(card, width_px)) - reader.fit(pyramid, card)


def verdict(gains: Sequence[float]) -> bool | None:
    """Whether the gains of different cards show a mirror. None if they may be chance.

    This is a paired permutation test. If a mirror made no difference, each gain would be as likely
    negative as positive, so their sum is ranked among the sums for every choice of signs.
    """
    strongest = sorted(gains, key=abs)[-MOST_GAINS:]
    sums = np.array(list(itertools.product((1, -1), repeat=len(strongest)))) @ strongest
    if np.mean(sums >= sums[0]) <= SIGNIFICANCE:
        return True
    return False if np.mean(sums <= sums[0]) <= SIGNIFICANCE else None


def is_mirrored(reader: Reader, pyramid: Pyramid, cards: Sequence[Detection]) -> bool:
    """Judged by the least covered cards. A picture that leaves it open is taken as it is."""
    clearest = sorted(cards, key=lambda card: -card.visible * card.confidence)[:MOST_CARDS]
    gains = []
    for gain in mirror_gains(reader, pyramid, clearest):
        gains.append(gain)
        if verdict(gains) is False:  # most pictures are cleared by their first five cards
            return False
    return verdict(gains) is True
