"""Reads a hand fanned so that only each card's left edge shows, from the whole card on top.

The strip down a card's edge is compared with the same strip of each species as it was seen during
play. The numeral network reads the value.
"""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from treeferee.game.arboretum.cards import VALUES
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid, Window
from treeferee.vision.found import Found
from treeferee.vision.naming import Odds
from treeferee.vision.numerals import read_corners, value_odds

CARD_WH = (64, 96)
STRIP = (0.03, 0.02, 0.25, 0.5)  # what a fan shows of a card, in card coordinates
SEARCHED = (-0.85, -0.22, 0.1, 0.8)  # where the next card's strip may lie, on the one above it
TURNS = np.radians(np.arange(-21, 7, 3))
MIN_MATCH = 0.6  # correlation with a known strip, below which the fan has ended
SPECIES_WEIGHT = 30  # log-odds for each unit of correlation


def _cut(pyramid: Pyramid, corners: Array, window: Window) -> Array:
    size = (
        round((window[2] - window[0]) * CARD_WH[0]),
        round((window[3] - window[1]) * CARD_WH[1]),
    )
    return cv2.GaussianBlur(pyramid.crop(corners, size, window).astype(np.float32), (0, 0), 0.8)


class Fans:
    def __init__(self, species: int, numeral: Window) -> None:
        self._strips: dict[int, dict[int, Array]] = {}  # by species, then by value
        self._species, self._numeral = species, numeral

    def learn(self, pyramid: Pyramid, odds: Odds) -> None:
        """Keep the strip of a card seen whole and clearly."""
        species, value = divmod(int(odds.labels.argmax()), len(VALUES))
        if (
            species < self._species
            and odds.labels.max() * odds.belongs > 0.9
            and odds.card.visible > 0.9
        ):
            self._strips.setdefault(species, {})[value] = _cut(pyramid, odds.card.corners, STRIP)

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
            matches[list(strips)] = scores[:, max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].max(
                (1, 2)
            )
            tries.append((crops.mapped(crops.UNIT + shift, crops.card_to_picture(turned)), matches))
        return max(tries, key=lambda attempt: attempt[1].max())

    def under(
        self, pyramid: Pyramid, top: Found, others: Sequence[Found], most: int
    ) -> Iterator[Odds]:
        """The cards fanned out to the left under `top`, stopping short of any of `others`."""
        strips = {
            species: np.mean(list(seen.values()), axis=0) for species, seen in self._strips.items()
        }
        corners = top.corners
        for _ in range(most if strips else 0):
            corners, matches = self._next(pyramid, corners, strips)
            card = Found(corners, visible=0.25)
            if matches.max() < MIN_MATCH or any(
                math.dist(card.centre, o.centre) < 0.15 * card.size_px for o in others
            ):
                return
            matches[matches == 0] = MIN_MATCH  # a species that nobody played
            values = value_odds(
                read_corners(
                    [crops.inkiness(pyramid.crop(corners, crops.NUMERAL_WH, self._numeral))]
                )
            )
            yield Odds(
                card, np.append(np.outer(runtime.softmax(SPECIES_WEIGHT * matches), values), 0), 1
            )
