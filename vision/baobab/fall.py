"""One fall, or one miss: the signs of how many cards came down, gathered over all views of it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.models.crops import Array
from treeferee.models.crown_maps import MOST_COUNTED
from treeferee.vision.baobab.carried import Way
from treeferee.vision.baobab.census import Absence
from treeferee.vision.baobab.change import WORTH_JUDGING, Change, cards_in
from treeferee.vision.baobab.judges import SURE, Judges
from treeferee.vision.baobab.on_table import OnTable
from treeferee.vision.baobab.plays import Play
from treeferee.vision.baobab.scenes import Scene
from treeferee.vision.baobab.strewn import Strewn, strewn_in

HIDING = 1.7  # times as many cards as show may lie in a heap
AGREEMENT = 0.25  # cards, by which even the best counts may differ


@dataclass(eq=False)
class Fall:
    before: Scene  # at the last clear view
    began_s: float  # the first one of it
    cards_before: int  # on the tree
    has_landed: bool  # it came with a card that has
    is_awaited: bool  # cards that are paid for had yet to reach a pile
    is_joined: bool  # the game was, so that the tree holds cards which cannot be looked for
    way: Way = field(default_factory=Way)  # of a card that was brought, and has not landed
    was_visited: bool = False  # something has moved over the tree
    none_drawn: float = 0  # how surely no card has left a draw pile since the last was played
    may_be_paid_for: bool = False  # the card that was seen on the move is like one of those
    may_be_slid: bool = False  # or is one that may be out of sight under the crown
    views: list[OnTable] = field(default_factory=list)
    shown: Strewn = field(default_factory=Strewn)  # its cards, in the view that shows most
    gone: float = 0  # by the crown network's map
    shares: Array = field(default_factory=lambda: np.ones(1))  # by its verdicts, of 0, 1... cards
    missing: float = 0  # of the tree's cards, as each was looked for
    plainly_missing: float = 0  # of those, the ones that surely are
    below: float = 0  # cards under the crown's edge that seemed to have landed, less the opposite
    lost: int = 0  # that are not at their places
    vacated: float = 0
    standing: float = 0  # the area of the tree that is left
    may_have_landed: float = 0  # the probability that what seems to have come down is on the tree
    read: float = 0  # how plainly the face of one that has come down by the crown was read
    gathered: float = 0  # how strongly a card seems to have been carried away since
    has_reached_a_pile: bool = False
    unpaid: float = 0  # the probability that nobody had been charged for the card that did
    faces: set[str] = field(default_factory=set)  # the labels seen coming, gathered or piled

    @property
    def since_s(self) -> float:
        return self.before.view.time_s

    @property
    def lay_before(self) -> OnTable:
        return self.before.on_table

    def note_table(self, scene: Scene, judges: Judges) -> None:
        """Take in any view of it, clear or not."""
        self.views.append(scene.on_table)
        strewn = strewn_in(scene, self.before, judges)
        self.shown = max(self.shown, strewn, key=lambda one: one.number)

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
        self.standing = cards_in(change.crown * maps.tree)

    def note_strays(self, strays: Sequence[Play]) -> None:
        """Take in the cards that were looked at as having landed, and probably have not."""
        for one in strays:
            self.may_have_landed = max(self.may_have_landed, one.probability)
            self.read = max(self.read, one.read * min(one.new + one.taken_for_dropped, 1))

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
            (view.number, view.number + view.touched, view.number + max(view.far - before.far, 0))
            for view in views
        ]
        nearby, touched, far = np.max(counts, 0) - self._cards_lying_before + min(self.below, 0)
        boxed = self.shown.number
        gone, missing, plainly = np.add([self.gone, self.missing, self.plainly_missing], missed)
        each = [self.dropped + self.below, touched, far, boxed, gone, missing, plainly]
        on_the_table, off_the_tree = max(far, touched, boxed), (2 * missing + gone) / 3
        both = [min(on_the_table, off_the_tree), min(HIDING * far + 0.5, missing), np.median(each)]
        apart = max(view.apart for view in views)
        off_it = [gone, gone] if self.is_joined else [plainly, self.lost + missed]
        independent = [self.dropped + self.below, far, boxed, *off_it]
        gathered = max(view.number for view in views) - views[-1].number
        fullest = max(view.dropped + view.touched for view in views) - before.touched
        others = [
            nearby,
            apart,
            gathered,
            len(self.faces),
            fullest,
            views[0].dropped,
            self.lost + missed,
            self.gone,
        ]
        return [*others, *each, *both], independent

    def _verdicts(self, count: int) -> list[float]:
        """That so many came down, by all clear views together and by any single view."""
        if count > MOST_COUNTED:
            return [-1, -1]
        at_most = max(view.verdict.at_least[count - 1] for view in self.views)
        return [self.shares[count:].sum(), at_most]

    def measurements(self, counts: Iterable[int]) -> Iterator[list[float]]:
        """For whether at least each of these numbers of cards came down."""
        estimates, independent = (np.clip(some, 0, None) for some in self._estimates())
        least, usual, most = np.sort(independent)[1:-1]  # any one of them may be far out
        spread, way = most - least + AGREEMENT, self.way
        of_the_card = (way.came_in, way.flew_past, way.held, self.may_be_paid_for, self.may_be_slid)
        facts = [
            *(self.has_landed, self.may_have_landed, self.read, self.was_visited),
            *(*of_the_card, self.gathered, self.has_reached_a_pile, self.views[-1].arm),
            *(self.is_awaited, self._cards_lying_before, self.lay_before.touched),
            *(self.is_joined, self.vacated, self.standing, spread, self.shown.showing),
        ]
        for count in counts:
            yield [
                *(estimates - count + 0.5) / math.sqrt(count),
                *(np.array([least, usual, most]) - count + 0.5) / spread,
                *(*self._verdicts(count), *facts, count, self.cards_before - count),
                *(self.unpaid * (count == 1), way.flew_past * (count == 1)),
                self.shown.at_least(count),
            ]
