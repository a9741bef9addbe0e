"""Reads a hand fanned so that only one edge of each card shows, from the whole card on top.

The strip down a card's edge is compared with the same strip of each species as it was seen during
play. The numeral network reads the value. A fan to the right is read as a mirrored one to the left.
"""

import itertools
import math
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid, Window
from treeferee.vision.found import Found
from treeferee.vision.naming import Odds
from treeferee.vision.numerals import read_corners, value_odds

CARD_WH = (64, 96)
STRIP = (0.03, 0.02, 0.25, 0.5)  # what a fan shows of a card, in card coordinates
BESIDE = (-0.2, 0.1, -0.06, 0.5)  # where any card fanned under another shows, on that other
SEARCHED = (-0.85, -0.22, 0.1, 0.8)  # where the next card's strip may lie, on the one above it
TURNS = np.radians(np.arange(-21, 7, 3))
MIN_MATCH = 0.6  # correlation with a known strip, below which the fan has ended
SPECIES_WEIGHT = 30  # log-odds for each unit of correlation
_SIDES = ([0, 1, 2, 3], [1, 0, 3, 2])  # corners as they are, and mirrored


def _cut(pyramid: Pyramid, corners: Array, window: Window) -> Array:
    width, height = np.subtract(window[2:], window[:2]) * CARD_WH
    crop = pyramid.crop(corners, (round(width), round(height)), window)
    return cv2.GaussianBlur(crop.astype(np.float32), (0, 0), 0.8)


def _part(corners: Array, window: Window) -> Found:
    inside = crops.UNIT * np.subtract(window[2:], window[:2]) + window[:2]
    return Found(crops.mapped(inside, crops.card_to_picture(corners)))


class Fans:
    def __init__(self, species: int, numeral: Window) -> None:
        self._strips: dict[int, dict[int, list[Array]]] = {}  # by species, value and side
        self._species = species
        left, top, right, bottom = numeral
        self._numerals = (numeral, (1 - right, top, 1 - left, bottom))

    def learn(self, pyramid: Pyramid, odds: Odds) -> None:
        """Keep the strips of a card seen whole and clearly."""
        species, value = divmod(int(odds.labels.argmax()), len(VALUES))
        clear = odds.labels.max() * odds.belongs > 0.9 and odds.card.visible > 0.9
        if species < self._species and clear and value not in self._strips.get(species, ()):
            strips = [_cut(pyramid, odds.card.corners[side], STRIP) for side in _SIDES]
            self._strips.setdefault(species, {})[value] = strips

    def _next(
        self, pyramid: Pyramid, above: Array, strips: dict[int, Array]
    ) -> tuple[Array, Array]:
        """The corners of the card under another, and how well its strip matches each species."""
        size, tries = np.array(CARD_WH), []
        for turn in TURNS:
            cos, sin = math.cos(turn), math.sin(turn)
            turned = crops.mapped(
                crops.UNIT * size @ np.array([[cos, sin], [-sin, cos]]) / size,
                crops.card_to_picture(above),
            )
            area = _cut(pyramid, turned, SEARCHED)
            scores = np.array(
                [cv2.matchTemplate(area, strip, cv2.TM_CCOEFF_NORMED) for strip in strips.values()]
            )
            _, y, x = np.unravel_index(scores.argmax(), scores.shape)
            shift = np.array([x, y]) / size + SEARCHED[:2] - STRIP[:2]
            matches = np.zeros(self._species)
            around = scores[:, max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
            matches[list(strips)] = around.max((1, 2))
            tries.append((crops.mapped(crops.UNIT + shift, crops.card_to_picture(turned)), matches))
        return max(tries, key=lambda attempt: attempt[1].max())

    def _one_way(
        self, pyramid: Pyramid, top: Found, side: int, unexplained: Callable[[Found], bool]
    ) -> Iterator[Odds]:
        strips = {
            species: np.mean([both[side] for both in seen.values()], axis=0)
            for species, seen in self._strips.items()
        }
        corners = top.corners[_SIDES[side]]
        while strips and unexplained(_part(corners, BESIDE)):
            corners, matches = self._next(pyramid, corners, strips)
            if matches.max() < MIN_MATCH or not unexplained(_part(corners, STRIP)):
                return
            matches[matches == 0] = MIN_MATCH  # a species that nobody played
            card = Found(corners[_SIDES[side]], visible=0.25)
            numeral = pyramid.crop(card.corners, crops.NUMERAL_WH, self._numerals[side])
            values = value_odds(read_corners([crops.inkiness(numeral)]))
            labels = np.outer(runtime.softmax(SPECIES_WEIGHT * matches), values)
            yield Odds(card, np.append(labels, 0), 1)

    def under(
        self, pyramid: Pyramid, top: Found, unexplained: Callable[[Found], bool]
    ) -> list[Odds]:
        """The cards fanned out under `top`, for as far as there is something new and unnamed."""
        ways = (self._one_way(pyramid, top, side, unexplained) for side in range(len(_SIDES)))
        return max((list(itertools.islice(way, HAND_SIZE - 1)) for way in ways), key=len)
