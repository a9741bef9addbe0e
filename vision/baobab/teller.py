"""Finds the likeliest story of a change.

Every card that has come to a place must have come from somewhere: from a hand, or from the tree.
Each choice of cards played is tried, and the cards left over are matched with the old ones.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treeferee.vision import geometry
from treeferee.vision.baobab import costs
from treeferee.vision.baobab.change import GLIMPSED, UNMOVED, Arrival, Change, Old
from treeferee.vision.baobab.story import Context, Fate, Offer, Play, Story

UPSET = 3  # with this many cards missed from the tree, old ones are bound to come to light
UNCOVERED = 0.2  # of a card: with this much of it laid bare, it comes to light
MOST_OFFERS, MOST_PLAYS, MOST_FATES = 4, 3, 4  # that are tried


class _Match(NamedTuple):
    """An old card as the source of one that has come to a place."""

    old: Old
    new: Arrival
    on_tree: bool
    cost: float
    gain: float  # over leaving both unexplained


class _Orphan(NamedTuple):
    """What a card is, if it came from no known one."""

    cost: float
    on_tree: bool | None  # None if it is no card, or is paid for already


class Teller:
    def __init__(self, change: Change, offers: Sequence[Offer], context: Context) -> None:
        self._change, self._context = change, context
        best = sorted(offers, key=lambda offer: -offer.credit)[:MOST_OFFERS]
        self._offers = [offer for offer in offers if offer in best]
        self._on_table = sum(one.tree_odds < 0 and one.credit > 0 for one in change.arrivals)
        self._is_upset = sum(old.exposed > 0.2 for old in change.olds) >= UPSET
        self._wrong = [old for old in change.olds if old.is_illegal]
        self._orphans = {one: self._orphan(one) for one in change.arrivals}
        has_fall = self._on_table > 0 and not change.was_shoved
        self._staying = {old: costs.of_staying(old, has_fall=has_fall) for old in change.olds}
        self._unmatched = {old: min(cost, self._unseen_fall) for old, cost in self._staying.items()}
        self._matches = sorted(self._worthwhile_matches(), key=lambda one: one.cost - one.gain / 4)

    @property
    def _unseen_fall(self) -> float:
        if self._context.follows_a_fall and not self._on_table:
            return math.inf  # it fell with the others, and is missed only now
        return costs.FELL_UNSEEN[min(self._on_table, 3)] + costs.SHOVED * self._change.was_shoved

    def _orphan(self, arrival: Arrival) -> _Orphan:
        up, down = (costs.of_height(arrival, on_tree=on_tree) for on_tree in (True, False))
        was_covered = any(
            old.is_missed and geometry.shared(arrival.track.card, old.track.card) > UNCOVERED
            for old in self._wrong
        )
        unknown = costs.UNKNOWN_CARD[self._context.holds_strangers or self._is_upset or was_covered]
        options = [_Orphan(arrival.credit, None)]
        if arrival.label:
            options += [_Orphan(unknown + up, True), _Orphan(unknown + costs.FALL + down, False)]
        if self._context.is_aftermath:
            options.append(_Orphan(costs.AFTERMATH + down, None))
        return min(options, key=lambda option: option.cost)

    def _worthwhile_matches(self) -> Iterator[_Match]:
        for old, new in itertools.product(self._change.olds, self._change.arrivals):
            for on_tree in (False,) if new.track.id == GLIMPSED else (True, False):
                cost = costs.of_moving(old, new, on_tree=on_tree, is_upset=self._is_upset)
                if (gain := self._orphans[new].cost + self._unmatched[old] - cost) > 0:
                    yield _Match(old, new, on_tree, cost, gain)

    def _fates(self, offer: Offer | None) -> Iterator[Play]:
        if offer:
            yield from (Play(offer, fate, None) for fate in Fate)
        for arrival in self._change.arrivals:
            if arrival.tree_odds > -UNMOVED and arrival.track.id != GLIMPSED:
                yield Play(offer, Fate.LANDED, arrival)
            if arrival.tree_odds < UNMOVED:
                yield Play(offer, Fate.MISSED, arrival)

    def _cost_of(self, plays: Sequence[Play]) -> float:
        """When cards tumble, many look as if they were brought, so a play needs more evidence."""
        played, has_fall = {play.offer for play in plays}, self._on_table > 0
        cost = sum(costs.of_play(play, self._context, has_fall=has_fall) for play in plays)
        cost += sum(offer.credit for offer in self._offers if offer not in played)
        cost += costs.SECOND_PLAY * len(plays[1:]) * (4 if self._is_upset else 1)
        return cost + sum(map(costs.of_doubt, plays)) * ((len(plays) > 1) + 2 * self._is_upset)

    def _told(self, plays: tuple[Play, ...]) -> Story:
        story = Story(plays, self._cost_of(plays), self._is_upset or self._context.is_disturbed)
        played, olds = {play.arrival for play in plays}, dict(self._unmatched)
        orphans = {new: orphan for new, orphan in self._orphans.items() if new not in played}
        story.cost += sum(orphan.cost for orphan in orphans.values()) + sum(olds.values())
        for match in self._matches:
            if match.old in olds and match.new in orphans:
                del olds[match.old], orphans[match.new]
                story.cost -= match.gain
                (story.shifted if match.on_tree else story.fell).append((match.old, match.new))
        story.uncovered = [new for new, orphan in orphans.items() if orphan.on_tree]
        story.fell += [(None, new) for new, orphan in orphans.items() if orphan.on_tree is False]
        story.fell += [(old, None) for old, cost in olds.items() if cost < self._staying[old]]
        # A card that shows again from under a wrong one tells that this has been lifted off.
        lifted = {card for old, new in story.shifted for card in old.under_wrong & new.hides}
        wrong = (old for old in olds if old.is_illegal)
        story.taken_back = [old for old in wrong if old.is_missed or old.track.card in lifted]
        gone = {old for old, _ in story.fell} | set(story.taken_back)
        story.mislaid = [old for old in olds if old.exposed > UNCOVERED and old not in gone]
        if self._is_conceded(story):
            story.fell, story.taken_back = [], [*story.taken_back, *filter(None, story.fell[0][:1])]
        carried_off = {old.label for old in story.taken_back}
        for play in plays:
            is_carried_off = play.offer is not None and play.offer.label in carried_off
            is_glimpsed = bool(self._wrong) and not play.was_followed
            story.cost += costs.OTHER_ERRAND * (is_carried_off or is_glimpsed)
        return story

    def _is_conceded(self, story: Story) -> bool:
        """Whether a hand has come for nothing but the last card, which was called legal."""
        if story.plays or len(story.fell) != 1 or not self._context.was_reached:
            return False
        old, new = story.fell[0]
        return bool(old and old.is_newest and (new is None or new.credit == 0))

    def stories(self) -> list[Story]:
        """The likeliest first."""
        choices = [
            sorted(self._fates(offer), key=lambda play: self._told((play,)).cost)[:MOST_FATES]
            for offer in (*self._offers, None)
        ]
        stories = []
        for count in range(MOST_PLAYS + 1):
            for chosen in itertools.combinations(choices, count):
                for plays in itertools.product(*chosen):
                    places = [play.arrival for play in plays if play.arrival]
                    if len(set(places)) == len(places):
                        stories.append(self._told(plays))
        return sorted(stories, key=lambda story: story.cost)
