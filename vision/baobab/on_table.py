"""Counts the cards that lie round the tree in one view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeferee.models.crops import Array
from treeferee.models.crown_maps import CELL_PX, Verdict
from treeferee.vision import masks
from treeferee.vision.baobab.change import (
    FURTHEST_CARDS,
    ONE_CARD,
    ONE_PILE,
    TIN,
    Change,
    cards_in,
    near,
)
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX

SIZES = (0.75, 1.25)  # of a card on the table, against the usual one
PLAIN_BOX = 0.7  # as the detector scores one
CLEAR_CELLS = 5  # from the crown, beyond which a card cannot be hanging on to it
FAINTEST = 0.01  # of a card, in one cell


def _boxed(boxes: Sequence[Detection], where: Array) -> tuple[float, float]:
    """How many cards some boxes make within a map's mask, and the mean share that shows of them."""
    cards = {
        box: min(box.confidence / PLAIN_BOX, 1) ** 2
        for box in boxes
        if SIZES[0] < box.size_px / CARD_PX < SIZES[1]
        and where[near(box.centre, ONE_CARD / 2)].any()
    }
    number = sum(cards.values())
    return number, sum(box.visible * share for box, share in cards.items()) / max(number, 1)


@dataclass(frozen=True)
class OnTable:
    """The cards round the tree in one view, by several measures."""

    verdict: Verdict
    number: float = 0
    dropped: float = 0  # of those, the ones that are new
    touched: float = 0  # further ones, which a hand may be holding
    far: float = 0  # further ones, which lie where piles may too
    boxed: float = 0  # by the detector, if it has been asked
    arm: float = 0  # the area of any that is by the crown, and may still hold its card
    apart: float = 0  # of the new ones, those that lie clear of the crown
    all_boxed: float = 0  # by the detector again, with those that lie where piles may too
    showing: float = 0  # the mean share of those: it counts well only what has been spread out

    @classmethod
    def in_view(cls, change: Change, piles: Sequence[Detection]) -> "OnTable":
        maps, off_piles = change.maps, np.ones_like(change.hidden)
        for pile in piles:
            off_piles &= ~near(pile.centre, ONE_PILE)
        is_near = off_piles & near(TIN, FURTHEST_CARDS)
        is_free = is_near & ~change.in_hand
        number, touched, far = (
            float(maps.on_table[where].sum())
            for where in (is_free, is_near & change.in_hand, off_piles & ~is_near & ~change.in_hand)
        )
        dropped = float(maps.dropped[is_free].sum())
        is_a_card = (maps.lying + maps.tree > 0.5) & (maps.on_table > FAINTEST)
        boxed, _ = _boxed(change.boxes, is_a_card & is_free)
        all_boxed, showing = _boxed(change.boxes, is_a_card & off_piles & ~change.in_hand)
        arm = cards_in(change.in_hand & masks.grown(change.crown, CARD_PX / CELL_PX))
        apart = float(maps.dropped[is_free & ~masks.grown(change.crown, CLEAR_CELLS)].sum())
        counts = (number, dropped, touched, far, boxed, arm, apart, all_boxed, showing)
        return cls(maps.verdict, *counts)
