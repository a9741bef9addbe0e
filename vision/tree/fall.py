"""One fall, or one miss: the signs of how many cards came down, gathered over all views of it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.models.crops import Array
from treeferee.models.crown_maps import CELL_PX, MOST_COUNTED, Verdict
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX
from treeferee.vision.tree.carried import Way
from treeferee.vision.tree.census import Absence
from treeferee.vision.tree.change import (
    FURTHEST_CARDS,
    ONE_CARD,
    ONE_PILE,
    TIN,
    WORTH_JUDGING,
    Change,
    cards_in,
    near,
)
from treeferee.vision.tree.judges import SURE, log_odds

HEAP = 3.5  # cards, from which they hide each other
SIZES = (0.75, 1.25)  # of a card on the table, against the usual one
PLAIN_BOX = 0.7  # as the detector scores one
HIDING = 1.7  # times as many cards as show may lie in a heap
CLEAR_CELLS = 5  # from the crown, beyond which a card cannot be hanging on to it
AGREEMENT = 0.25  # cards, by which even the best counts may differ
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


@dataclass(eq=False)
class Fall:
    since_s: float  # the last clear view before it
    began_s: float  # the first one of it
    cards_before: int  # on the tree
    lay_before: OnTable
    has_landed: bool  # it came with a card that has
    way: Way  # of a card that seems to have been brought, and has not
    was_visited: bool  # something has moved over the tree
    is_awaited: bool  # cards that are paid for had yet to reach a pile
    views: list[OnTable] = field(default_factory=list)
    gone: float = 0  # by the crown network's map
    shares: Array = field(default_factory=lambda: np.ones(1))  # by its verdicts, of 0, 1... cards
    missing: float = 0  # of the tree's cards, as each was looked for
    plainly_missing: float = 0  # of those, the ones that surely are
    below: float = 0  # cards under the crown's edge that seemed to have landed, less the opposite
    lost: int = 0  # that are not at their places
    vacated: float = 0
    may_have_landed: float = 0  # the probability that what seems to have come down is on the tree
    gathered: float = 0  # how strongly a card seems to have been carried away since
    has_reached_a_pile: bool = False

    def note(self, change: Change, gone: float, below: float, absences: Sequence[Absence]) -> None:
        """Take in a clear view, with what the crown network and the tree say has left in it."""
        maps = change.maps
        shares = -np.diff([1, *maps.verdict.at_least, 0])
        # One may be a card that was taken back, or one that has landed.
        explained = min(max(maps.gone.sum() - gone, -below, 0), 1)
        shares += explained * (np.r_[shares[0] + shares[1], shares[2:], 0] - shares)
        self.shares = np.convolve(self.shares, shares)
        self.gone += gone
        self.below += below
        self.missing += sum(one.probability for one in absences)
        self.plainly_missing += sum(one.probability > SURE for one in absences)
        self.lost += sum(one.is_lost for one in absences)
        self.vacated += cards_in(change.vacated)

    @property
    def dropped(self) -> float:
        return max(view.dropped for view in self.views)

    @property
    def _cards_lying_before(self) -> float:
        """One in a hand was being brought, unless fallen ones were still to be gathered."""
        return self.lay_before.number + self.lay_before.touched * self.is_awaited

    @property
    def is_worth_judging(self) -> bool:
        touched = max(view.touched for view in self.views) - self.lay_before.touched
        return (
            max(
                self.dropped + self.below,
                touched * self.was_visited,
                self.gone,
                1 - self.shares[0],
                self.missing / 2,
                self.vacated / 2,
                self.way.came_in / 8,
            )
            > 2 * WORTH_JUDGING
        )

    def _estimates(self) -> tuple[list[float], list[float]]:
        """Of how many cards came down: by the table, by the tree, and by both. Then those few
        again that owe nothing to each other, so that it means much if they agree."""
        before, views = self.lay_before, self.views
        in_hand = before.touched * (not self.is_awaited and not self.has_landed)
        glimpsed = max(view.verdict.has_landed for view in views) * (not self.has_landed)
        missed = min(max(self.way.came_in, in_hand, glimpsed * views[-1].verdict.has_missed), 1)
        counts = [
            (
                view.number,
                view.number + view.touched,
                view.boxed,
                view.number + max(view.far - before.far, 0),
            )
            for view in views
        ]
        nearby, touched, boxed, far = (
            np.max(counts, 0) - self._cards_lying_before + min(self.below, 0)
        )
        gone, missing, plainly = np.add([self.gone, self.missing, self.plainly_missing], missed)
        each = [self.dropped + self.below, touched, far, boxed, gone, missing, plainly]
        on_the_table, off_the_tree = max(far, touched, boxed), (2 * missing + gone) / 3
        both = [min(on_the_table, off_the_tree), min(HIDING * far + 0.5, missing), np.median(each)]
        apart = max(view.apart for view in views)
        independent = [self.dropped + self.below, far, boxed, plainly, self.lost + missed]
        return [nearby, apart, self.lost + missed, *each, *both], independent

    def _verdicts(self, count: int) -> list[float]:
        """That so many came down, by all clear views together and by any single view."""
        if count > MOST_COUNTED:
            return [0, 0]
        at_most = max(view.verdict.at_least[count - 1] for view in self.views)
        return [log_odds(min(self.shares[count:].sum(), 1)), log_odds(at_most)]

    def measurements(self, counts: Iterable[int]) -> Iterator[list[float]]:
        """For whether at least each of these numbers of cards came down."""
        estimates, independent = (np.clip(some, 0, None) for some in self._estimates())
        least, usual, most = np.sort(independent)[1:-1]  # any one of them may be far out
        spread, way = most - least + AGREEMENT, self.way
        facts = [
            *(self.has_landed, self.may_have_landed, self.was_visited, self.has_reached_a_pile),
            min(self.gathered, 2),
            *(min(way.came_in, 1), min(way.came_in, 4), way.flew_past, way.held),
            min(self.views[-1].arm, 1),
        ]
        for count in counts:
            yield [
                *np.tanh((estimates - count + 0.5) / math.sqrt(count) / 0.75),
                *np.tanh((np.array([least, usual, most]) - count + 0.5) / spread / 2),
                *self._verdicts(count),
                *np.divide(facts, count),
                *(math.log(count), count == 1, count == 2),
                math.log1p(self._cards_lying_before),
            ]
