"""The tracker's model of the tree: the lid, and the cards on it from the bottom up."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.baobab import search
from treeferee.vision.baobab.cards import Lying, filled
from treeferee.vision.baobab.search import Fit
from treeferee.vision.motion.steady import CARD_AREA, CARD_PX, View

TABLE, LID = 0, 1  # in an owner map; the cards follow from 2
TESTABLE = 0.035  # of a card: with less showing, its presence cannot be judged
BEE_SHOWS = 0.3  # of a bee: with this much uncovered, players would say it is visible
_CIRCLE = np.array([(math.cos(a), math.sin(a)) for a in np.arange(48) * math.tau / 48]) / 2 + 0.5


class Stack:
    def __init__(self, lid_matrix: Array, shape: tuple[int, ...]) -> None:
        self.lid_matrix = lid_matrix  # 2 by 3, from a unit square round the lid to working pixels
        self.shape = shape[:2]
        self.cards: list[Lying] = []
        self.lid_seen_bare = True

    @property
    def centre(self) -> Array:
        return np.asarray(self.lid_matrix @ (0.5, 0.5, 1))

    def owners(self, cards: Sequence[Lying] | None = None) -> Array:
        """What is on top at each pixel: TABLE, LID, or 2 plus a card's place in the list."""
        lid = _CIRCLE @ self.lid_matrix[:, :2].T + self.lid_matrix[:, 2]
        owners = filled(self.shape, lid, np.zeros(self.shape, np.uint8), LID)
        for place, card in enumerate(self.cards if cards is None else cards):
            filled(self.shape, card.outline, owners, min(place + 2, 255))
        return owners

    def move(self, homography: Array) -> None:
        self.cards = [card.moved(homography) for card in self.cards]
        corners = crops.UNIT @ self.lid_matrix[:, :2].T + self.lid_matrix[:, 2]
        square = np.column_stack([crops.UNIT, np.ones(4)])
        self.lid_matrix = np.linalg.lstsq(square, crops.mapped(corners, homography), rcond=None)[
            0
        ].T

    def with_moved(self, moved: Mapping[Lying, Lying]) -> "Stack":
        stack = Stack(self.lid_matrix, self.shape)
        stack.cards = [moved.get(card, card) for card in self.cards]
        return stack

    def same_as(self, seen: Fit, view: View) -> Lying | None:
        """The card of the stack that a sighting is of, now that more of it shows."""
        shown = seen.spread(seen.agrees, self.shape) & view.changed
        for card in reversed(self.cards):
            if math.dist(card.centre, seen.card.centre) < 0.06 * CARD_PX:
                own = search.fit(card, view, shown)
                if (own.agrees & shown[own.window]).sum() > 0.7 * texture.area(shown):
                    return card
        return None

    def missing(self, view: View, newly_covered: Array) -> list[tuple[Lying, float]]:
        """Peel off each card that should show and does not, with how much of it is missed."""
        standing, gone = list(self.cards), []
        evidence, cleared = view.changed & ~newly_covered, np.zeros(self.shape, bool)
        while True:
            owners = self.owners(standing)
            suspect = evidence | cleared
            areas = np.bincount(owners[suspect], minlength=len(standing) + 2)[2:]
            for place in np.flatnonzero(areas > TESTABLE * CARD_AREA)[::-1]:
                shows = (owners == place + 2) & ~newly_covered & ~view.arms
                if missed := self._missed(standing[place], view, shows, suspect):
                    gone.append((standing.pop(place), missed))
                    cleared |= shows
                    break
            else:
                return gone

    @staticmethod
    def _missed(card: Lying, view: View, shows: Array, suspect: Array) -> float:
        own = search.fit(card, view, shows)
        clear = texture.opened(shows[own.window] & own.inside, 5)
        against = clear & suspect[own.window] & ~texture.grown(own.agrees, 1)
        absent = against.sum() > max(TESTABLE * CARD_AREA, 0.55 * clear.sum())
        return float(against.sum() / CARD_AREA) if absent else 0

    def shows(self, card: Lying) -> float:
        return float((self.owners() == self.cards.index(card) + 2).sum() / CARD_AREA)

    def bees_showing(self) -> frozenset[int]:
        owners, showing = self.owners(), set()
        for place, card in enumerate(self.cards):
            for bee in card.art.reference.bees:
                spot = owners[filled(self.shape, card.placed(bee)) > 0]
                if spot.size and (spot == place + 2).mean() >= BEE_SHOWS:
                    showing.add(card.key)
        return frozenset(showing)
