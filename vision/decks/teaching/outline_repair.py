"""Mends an outline that stops at a printed band, going by the size of the other cards."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision.detection import Detection

SHORT = 0.94  # of the usual length, below which a side may have been cut off
EDGE = 25  # levels of colour across a line, from which a card may end there


def _edge_strength(pyramid: Pyramid, corners: Array) -> float:
    """How sharply the colour changes across a card's top edge, along most of it."""
    strip = pyramid.crop(corners, (16, 8), (0.1, -0.028, 0.9, 0.028)).astype(np.float32)
    return float(np.quantile(np.linalg.norm(strip[:2].mean(0) - strip[-2:].mean(0), axis=1), 0.3))


def _stretched(corners: Array, share: float) -> Array:
    moved = crops.UNIT - np.array([(0, share), (0, share), (0, 0), (0, 0)])
    return crops.mapped(moved, crops.card_to_picture(corners))


def _mended(pyramid: Pyramid, card: Detection, usual: Array) -> Detection:
    options = []
    for turn in range(4):
        corners = np.roll(card.corners, turn, 0)
        width, height = crops.sides(corners)
        wanted = usual[::-1][int(np.argmin(np.abs(usual - width)))]
        if height < SHORT * wanted:
            for slack in (-0.015, 0, 0.015):
                longer = _stretched(corners, wanted / height - 1 + slack)
                options.append((_edge_strength(pyramid, longer), longer))
    strength, corners = max(options, key=lambda option: option[0], default=(0, card.corners))
    return replace(card, corners=crops.portrait(corners)) if strength > EDGE else card


def evened(pyramid: Pyramid, cards: Sequence[Detection]) -> list[Detection]:
    def usual(card: Detection) -> Array:
        near = sorted(cards, key=lambda other: math.dist(other.centre, card.centre))[1:7]
        return np.asarray(np.median([crops.sides(other.corners) for other in near], axis=0))

    return [c if c.round or len(cards) < 4 else _mended(pyramid, c, usual(c)) for c in cards]
