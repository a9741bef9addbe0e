"""Tells the tree from the table by how large a card looks, wherever the camera is.

A card's longest diameter in the picture depends on its distance alone: neither the camera's slant
nor the card's own tilt shortens it. Its logarithm is fitted as a plane over the table, with one
step up for the tree, from every card whose place has been settled.
"""

import math
from collections.abc import Iterable

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.detection import Detection

# What is expected, give or take, of: the size on the table, its slopes for each card's length,
# the step up to the tree, and the excess of a back, whose picture may be of a whole draw pile.
EXPECTED = np.array([0, 0, 0, 0.12, 0.02])
SPREADS = np.array([0.05, 0.03, 0.03, 0.035, 0.03])
LINED_UP, OUTLINED = 0.02, 0.035  # the error in the size of a card at rest, and of one glimpsed
MEMORY = 0.98  # for each card, since the crown grows and collapses
MOST_LOG_ODDS = 5.0


def _diameter(card: Detection) -> float:
    a, b, c, d = card.corners
    return float(np.linalg.svd(np.array([b - a + c - d, d - a + c - b]) / 2, compute_uv=False)[0])


class Heights:
    def __init__(self, tin: Array, card_px: float, piles: Iterable[Detection]) -> None:
        self._tin, self._card_px = tin, card_px
        self._squares, self._products = np.zeros((5, 5)), np.zeros(5)
        for pile in piles:
            self.learn(pile, on_tree=False, error=OUTLINED)
        self._fit()

    def _terms(self, card: Detection, on_tree: bool, is_back: bool) -> Array:
        return np.array([1, *(card.centre - self._tin) / self._card_px, on_tree, is_back])

    def _log_size(self, card: Detection) -> float:
        return math.log(_diameter(card) / self._card_px)

    def _fit(self) -> None:
        self._doubt = np.linalg.inv(self._squares + np.diag(SPREADS**-2))
        self._fitted = self._doubt @ (self._products + EXPECTED / SPREADS**2)

    def learn(
        self, card: Detection, *, on_tree: bool, is_back: bool = False, error: float = LINED_UP
    ) -> None:
        terms = self._terms(card, on_tree, is_back) / error
        self._squares = MEMORY * self._squares + np.outer(terms, terms)
        self._products = MEMORY * self._products + terms * self._log_size(card) / error
        self._fit()

    def tree_odds(
        self, card: Detection, *, is_back: bool = False, error: float = LINED_UP
    ) -> float:
        """The log-odds that a card is as high as the tree, and not on the table.

        A size that fits neither, as of two cards taken for one, says nothing.
        """

        def misfit(on_tree: bool) -> float:
            terms = self._terms(card, on_tree, is_back)
            variance = error**2 + terms @ self._doubt @ terms
            gap = self._log_size(card) - terms @ self._fitted
            return min(float(gap**2 / variance) / 2, MOST_LOG_ODDS + 1) + math.log(variance) / 2

        return min(max(misfit(False) - misfit(True), -MOST_LOG_ODDS), MOST_LOG_ODDS)
