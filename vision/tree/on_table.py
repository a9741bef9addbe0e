"""Counts the cards that lie round the tree in one view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeferee.models.crown_maps import CELL_PX, Verdict
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX
from treeferee.vision.tree.change import (
    FURTHEST_CARDS,
    ONE_CARD,
    ONE_PILE,
    TIN,
    Change,
    cards_in,
    near,
)

SIZES = (0.75, 1.25)  # of a card on the table, against the usual one
PLAIN_BOX = 0.7  # as the detector scores one
CLEAR_CELLS = 5  # from the crown, beyond which a card cannot be hanging on to it
FAINTEST = 0.01  # of a card, in one cell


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
        is_off_the_tree = is_free & (maps.lying + maps.tree > 0.5) & (maps.on_table > FAINTEST)
        boxed = sum(
            min(box.confidence / PLAIN_BOX, 1) ** 2
            for box in change.boxes
            if SIZES[0] < box.size_px / CARD_PX < SIZES[1]
            and is_off_the_tree[near(box.centre, ONE_CARD / 2)].any()
        )
        arm = cards_in(change.in_hand & masks.grown(change.crown, CARD_PX / CELL_PX))
        apart = float(maps.dropped[is_free & ~masks.grown(change.crown, CLEAR_CELLS)].sum())
        return cls(maps.verdict, number, dropped, touched, far, boxed, arm, apart)
