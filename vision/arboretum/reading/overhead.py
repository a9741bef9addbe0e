"""Redraws a slanted photo as if it were taken from above, by the shapes of the cards in it.

Seen from a chair, far cards are small, squashed and skewed, which the networks read worst.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.detection import Detection

PROPORTIONS = 1.5  # a card's height over its width
ENOUGH = 6  # cards, for their outlines' errors to even out
SLANTED = 1.2  # the factor by which some cards must be squashed for redrawing to be worth its time
CARD_PX = 130  # the side of a square of a card's area, once redrawn
AROUND = 3  # card sizes beyond the known cards, where others may be fanned out
WIDEST = 45  # card sizes: no table is wider, so the outlines have misled


@dataclass(frozen=True)
class Overhead:
    pyramid: Pyramid
    cards: list[Detection]  # in its pixels
    to_photo: Array  # the homography back


def _without_perspective(cards: Sequence[Detection]) -> Array:
    """The homography that gives all cards one area.

    A card's size to the power of 2/3 goes with its distance from the horizon, so it is a plane
    across the picture. Outlines that do not agree with the rest lose their weight.
    """
    centres = np.array([card.centre for card in cards], float)
    sizes = np.array([card.size_px for card in cards])
    middle, usual = centres.mean(0), np.median(sizes)
    terms = np.c_[(centres - middle) / usual, np.ones(len(cards))]
    nearness, weights = (sizes / usual) ** (2 / 3), np.ones(len(cards))
    for _ in range(5):
        weighted = terms.T * weights
        plane = np.linalg.solve(weighted @ terms + np.diag([1, 1, 0]), weighted @ nearness)
        weights = 1 / (1 + np.square((terms @ plane - nearness) / 0.02))
    centring = np.array([(1, 0, -middle[0]), (0, 1, -middle[1]), (0, 0, usual)]) / usual
    return np.asarray(np.array([(1, 0, 0), (0, 1, 0), plane]) @ centring)


def _frame(card: Detection) -> Array:
    """The linear map that turns a true card of unit area into this one."""
    return np.asarray(np.transpose(card.axes) * np.sqrt([PROPORTIONS, 1 / PROPORTIONS]))


def _without_squash(cards: Sequence[Detection]) -> Array:
    """The stretch that gives cards of one area their true shape, however each is turned."""
    shapes = np.array([frame @ frame.T for frame in map(_frame, cards)])
    oddness = np.abs(shapes - np.median(shapes, axis=0)).sum((1, 2))
    squares, ways = np.linalg.eigh(shapes[oddness <= np.median(oddness)].mean(0))
    stretch = np.eye(3)
    stretch[:2, :2] = ways / np.sqrt(squares) @ ways.T
    return stretch


def _squash(place: Array, to_photo: Array) -> float:
    """By what factor the photo shortens the table one way more than another, at a place on it."""
    square = crops.mapped(place + crops.UNIT - 0.5, to_photo)
    return float(np.linalg.cond(Detection(square).axes))


def from_above(pyramid: Pyramid, cards: Sequence[Detection]) -> Overhead | None:
    """The table round some cards. None if the photo is about level, or they are not on a table."""
    if len(cards) < ENOUGH or any(card.held > 0.5 for card in cards):
        return None
    level = _without_perspective(cards)
    # A far card may look wider than it is high, so the near ones tell the shape.
    nearest = sorted(cards, key=lambda card: -card.size_px)[: max(ENOUGH, len(cards) // 3)]
    level = _without_squash([card.carried(level) for card in nearest]) @ level
    centres, back = crops.mapped([card.centre for card in cards], level), np.linalg.inv(level)
    if max(_squash(centre, back) for centre in centres) < SLANTED:
        return None
    start, end = centres.min(0) - AROUND, centres.max(0) + AROUND
    if (end - start).max() > WIDEST:
        return None
    to_overhead = geometry.scaling(CARD_PX, CARD_PX * start) @ level
    # The photo is reduced only as far as leaves its smallest cards all their detail.
    photo = pyramid.scaled(min(1, CARD_PX / min(card.size_px for card in cards)), roughly=True)
    to_reduced = geometry.scaling(np.divide(photo.shape[1::-1], pyramid.picture.shape[1::-1]))
    picture = cv2.warpPerspective(
        photo,
        to_overhead @ np.linalg.inv(to_reduced),
        np.ceil(CARD_PX * (end - start)).astype(int).tolist(),
        borderValue=crops.OUTSIDE,
    )
    carried = (card.carried(to_overhead) for card in cards)
    upright = [replace(card, corners=crops.portrait(card.corners)) for card in carried]
    return Overhead(Pyramid(picture), upright, np.linalg.inv(to_overhead))
