"""Decides how many cards of a fall are charged, whose they are, and whether one was a miss."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Fell, Played, Reach
from treeferee.vision.tree.carried import Way, likeliest_played, rival_of
from treeferee.vision.tree.fall import HEAP, Fall
from treeferee.vision.tree.judges import (
    POSSIBLE,
    SURE,
    SURE_OF_A_HEAP,
    Judges,
    Question,
    Subject,
    log_odds,
)
from treeferee.vision.tree.news import Visit
from treeferee.vision.tree.whose import Signs

APPROACHING = 1.8  # cards from the tin: what is seen coming from there is not falling


class Count(NamedTuple):
    """How many cards have come down, the one that missed included."""

    sure: int = 0
    likeliest: int = 0
    most: int = 0


def count_of(fall: Fall, judges: Judges, now: float) -> Count:
    if not fall.is_worth_judging:
        return Count()
    counts = range(
        1, min(fall.cards_before + 2, 5 + 4 * round(fall.gone + fall.missing + fall.vacated)) + 1
    )
    rows = list(fall.measurements(counts))
    said = judges.probabilities(Question.OWED, rows, Subject(fall.since_s, now, None, counts))
    at_least = np.minimum.accumulate(said)
    sure = np.where(np.greater(counts, HEAP + 1), SURE_OF_A_HEAP, SURE)
    return Count(*(int((at_least > least).sum()) for least in (sure, 0.5, 1 - sure)))


def chance_of_a_miss(
    fall: Fall,
    ways: Mapping[str, Way],
    visits: Sequence[Visit],
    teetering: Sequence[float],
    judges: Judges,
    now: float,
) -> float:
    """That one of the cards which came down had just been played, and has not been called.
    `teetering` are the signs that it is the last one, which seemed to have landed."""
    label = likeliest_played(ways)
    if fall.has_landed or not (visits or ways[label].was_seen_coming):
        return 0
    surplus = (fall.dropped - fall.gone) / np.sqrt(fall.gone + 1)
    was_thrown = bool(visits) and not visits[0].is_an_arm
    row = [
        min(fall.gone, 1),
        min(fall.missing, 1),
        np.clip(surplus, -1, 1),
        was_thrown,
        not any(visit.is_an_arm for visit in visits),
        ways[label].held,
        min(ways[label].came_in, 3),
    ]
    row += [
        min(ways[label].weight_inward, 3),
        ways[label].first > APPROACHING,
        min(rival_of(label, ways), 2),
        log_odds(max(view.verdict.has_missed for view in fall.views)),
        log_odds(fall.views[-1].verdict.has_left),
        *teetering,
    ]
    return judges.probability(Question.MISSED, row, Subject(fall.since_s, now))


@dataclass
class Charge:
    """What is owed for one fall, and how much of that the game has been told."""

    signs: Signs
    reach: Reach
    miss: float  # the probability that one of its cards had just been played
    card: CardType | None  # which that would be
    with_card: bool
    is_waiting: bool = False  # to see who gathers the cards, so that nothing is told yet
    count: Count = field(default_factory=Count)
    labels: list[str] = field(default_factory=list)  # of the cards that are taken off the tree
    _told: Count = field(default_factory=Count)
    _gone: set[int] = field(default_factory=set)  # the keys of fallen cards, until they are told
    _has_fallen: bool = False

    @property
    def is_a_miss(self) -> bool:
        return self.miss > 0.5

    def raise_to(self, count: Count, gone: set[int]) -> None:
        """A card that has been charged stays so."""
        sure = max(count.sure, self._told.sure)
        self.count = Count(sure, count.likeliest, max(count.most, sure))
        self._gone |= gone

    def told(self, after_s: float | None) -> Iterator[Played | Fell]:
        """Whatever the game has yet to hear."""
        earlier, (sure, _, most), self._told = self._told, self.count, self.count
        if (sure, most) == (earlier.sure, earlier.most):
            return
        more, perhaps = sure - earlier.sure, most - sure
        if self.is_a_miss and sure and not earlier.sure:
            yield Played(self.reach, self.card, Astray.MISSED, is_unsure=self.miss < 1 - POSSIBLE)
            more, self.with_card = more - 1, True
        elif self.is_a_miss and not sure:
            perhaps = max(perhaps - 1, 0)  # a miss changes no score
        if more or perhaps or self._has_fallen:
            gone = frozenset(self._gone if more else ())
            may_be_a_miss = POSSIBLE < self.miss <= 0.5 and not self._has_fallen
            facts = (self.with_card, self._has_fallen, after_s, perhaps, may_be_a_miss)
            yield Fell(self.reach, more, gone, None, *facts, is_theirs=not self.reach.is_unsure)
            self._gone, self._has_fallen = self._gone - gone, True
