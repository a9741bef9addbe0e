"""Counts the cards that lie round the tree in one view, by the crown network's maps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeferee.models.crown_maps import CELL_PX, Verdict
from treeferee.vision import masks
from treeferee.vision.baobab.change import FURTHEST_CARDS, ONE_PILE, TIN, Change, cards_in, near
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX

CLEAR_CELLS = 5  # from the crown, beyond which a card cannot be hanging on to it


@dataclass(frozen=True)
class OnTable:
    """The cards round the tree in one view, by several measures."""

    verdict: Verdict
    number: float = 0
    dropped: float = 0  # of those, the ones that are new
    touched: float = 0  # further ones, which a hand may be holding
    far: float = 0  # further ones, which lie where piles may too
    arm: float = 0  # the area of any that is by the crown, and may still hold its card
    apart: float = 0  # of the new ones, those that lie clear of the crown

    @property
    def has_a_card(self) -> bool:
        return self.number + self.touched > 0.5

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
        arm = cards_in(change.in_hand & masks.grown(change.crown, CARD_PX / CELL_PX))
        apart = float(maps.dropped[is_free & ~masks.grown(change.crown, CLEAR_CELLS)].sum())
        return cls(maps.verdict, number, dropped, touched, far, arm, apart)
