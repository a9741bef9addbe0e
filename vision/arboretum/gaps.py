"""Looks again at the free places of a grid, where the finder may have passed over a card."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum import adjacency
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader

LEGIBLE = 0.9  # a place that reads this surely as one card of the deck holds that card
IN_LINE = 0.2  # cards


def _places(cards: Sequence[Detection]) -> Iterator[Array]:
    """Corners for a card between two others in line, or beyond two neighbours."""
    for first, second in itertools.permutations(cards, 2):
        if math.dist(first.centre, second.centre) < adjacency.REACH * first.size_px:
            across, down, turn = geometry.offset(first, second)
            aside, along = sorted((abs(across), abs(down)))
            if aside < IN_LINE and abs(math.sin(turn)) < IN_LINE and 0.9 < along < 2.6:
                theirs = np.roll(second.corners, 2 * (math.cos(turn) < 0), 0)
                step = (second.centre - first.centre) * 1.5 * (along < 1.5)
                yield ((first.corners + theirs) / 2 + step).astype(np.float32)


def find_and_read(reader: Reader, pyramid: Pyramid) -> list[Odds]:
    """The cards in a picture. Only a deck with one of each is laid in grids, and so has gaps."""
    cards = find_cards(pyramid)
    seen = reader.read(pyramid, cards)
    for corners in list(_places(cards)) if reader.one_of_each else ():
        card = Detection(corners)
        taken = any(math.dist(card.centre, o.card.centre) < 0.7 * card.size_px for o in seen)
        if not taken and runtime.networks().outline(pyramid, corners).card > 0.01:
            (odds,) = reader.read(pyramid, [card])
            if odds.labels[:-1].max() * odds.belongs > LEGIBLE:
                seen.append(odds)
    return seen
