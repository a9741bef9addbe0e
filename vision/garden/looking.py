"""Finds and reads the cards in the part of a still view that has changed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.models.crops import Array, Pyramid
from treeferee.vision.finder import find_cards
from treeferee.vision.found import Found
from treeferee.vision.naming import Odds, Reader
from treeferee.vision.video import texture
from treeferee.vision.video.steady import CARD_AREA, CARD_PX, View

TOUCHED = 0.12  # of a card: with more of it changed, it may have moved or gone
SIZES = (0.8, 1.25)  # of the usual size; a card held up, or anything else, is outside this
WIDTH = 0.82  # a card's width, as a share of the side of a square of its area


@dataclass(frozen=True, eq=False)
class Look:
    view: View
    scale: float  # of the view's masks, against the picture

    def share(self, card: Found, mask: Array) -> float:
        """How much of a card lies within one of the view's masks."""
        steps = np.linspace(0.06, 0.94, 9)
        across, down = (axis.reshape(-1, 1) for axis in np.meshgrid(steps, steps))
        a, b, _, d = card.corners * self.scale
        x, y = (a + across * (b - a) + down * (d - a)).round().astype(int).T
        return float(mask[y.clip(0, mask.shape[0] - 1), x.clip(0, mask.shape[1] - 1)].mean())

    def hidden(self, card: Found | None) -> bool:
        return card is not None and self.share(card, self.view.arms) > 0.05

    def touched(self, card: Found | None) -> bool:
        return (
            card is not None
            and not self.hidden(card)
            and self.share(card, self.view.changed) > TOUCHED
        )

    def mask(self, cards: Sequence[Found]) -> Array:
        mask = np.zeros(self.view.changed.shape, np.uint8)
        for card in cards:
            cv2.fillConvexPoly(mask, (card.corners * self.scale).round().astype(np.int32), (1,))
        return mask > 0

    def also(self, cards: Sequence[Found]) -> "Look":
        """The same look, with these cards to be looked at again as if they had changed."""
        return replace(
            self,
            view=replace(
                self.view, changed=self.view.changed | (self.mask(cards) & ~self.view.arms)
            ),
        )

    def read(self, reader: Reader) -> list[Odds]:
        """The cards that lie at least partly in the change, clear of any arm."""
        around = texture.grown(self.view.changed, 2).astype(np.uint8)
        reach = round(2.2 * CARD_PX)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(
            cv2.dilate(around, np.ones((reach, reach), np.uint8))
        )
        cards: list[Found] = []
        for label, box in enumerate(stats[:, :4].tolist()):
            if label and (self.view.changed & (labels == label)).sum() > TOUCHED * CARD_AREA:
                cards += [
                    card
                    for card in self._find(*box)
                    if not any(math.dist(card.centre, c.centre) < 3 for c in cards)
                ]
        return reader.read(self.view.full, [card for card in cards if self.touched(card)])

    def _find(self, *box: int) -> list[Found]:
        left, top, width, height = (round(side / self.scale) for side in box)
        part = Pyramid(self.view.full.picture[top : top + height, left : left + width])
        size_px = CARD_PX / self.scale
        return [
            replace(card, corners=card.corners + np.array([left, top], np.float32))
            for card in find_cards(part, WIDTH * size_px)
            if SIZES[0] < card.size_px / size_px < SIZES[1]
        ]
