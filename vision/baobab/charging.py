"""Decides how many cards of a fall are charged, whose they are, and whether one was a miss."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Astray, Fell, Played, Reach
from treeferee.models.crops import Array
from treeferee.vision.baobab.carried import Way, likeliest_played, rival_of
from treeferee.vision.baobab.change import HEAP
from treeferee.vision.baobab.fall import Fall
from treeferee.vision.baobab.judges import CHARGED, POSSIBLE, Judges, Question, Subject
from treeferee.vision.baobab.news import Visit
from treeferee.vision.baobab.whose import Signs


class Count(NamedTuple):
    """How many cards have come down, the one that missed included."""

    sure: int = 0
    likeliest: int = 0
    most: int = 0
    any: float = 0  # the probability that there is one at all

    @classmethod
    def of(cls, at_least: Array) -> "Count":
        """From the probabilities of 1, 2... cards or more. The small doubts about the many cards
        of a heap add up, so no more are sure than leave less than half a card to be unjust."""
        is_sure = (at_least > CHARGED) & (np.cumsum(1 - at_least) < 0.5)
        sure, likeliest, most = map(int, np.sum([is_sure, at_least > 0.5, at_least > POSSIBLE], 1))
        return cls(sure, likeliest, most, float(at_least[0]))


def count_of(fall: Fall, judges: Judges, now: float) -> Count:
    if not fall.is_worth_judging:
        return Count()
    counts = range(
        1, min(fall.cards_before + 2, 5 + 4 * round(fall.gone + fall.missing + fall.vacated)) + 1
    )
    rows = list(fall.measurements(counts))
    said = judges.probabilities(Question.OWED, rows, Subject(fall.since_s, now, None, counts))
    # More cards are never likelier than fewer.
    at_least = (np.minimum.accumulate(said) + np.maximum.accumulate(said[::-1])[::-1]) / 2
    count = Count.of(at_least)
    most = count.most
    if (showing := fall.shown.surely) > HEAP:  # only a doubt, as a crown may have slid
        most = max(most, showing)
    if count.sure > HEAP:  # it may hide any card that cannot be found on the tree
        most = max(most, fall.lost)
    return count._replace(most=most)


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
    way, was_thrown = ways[label], bool(visits) and not visits[0].is_an_arm
    row = [
        *(fall.gone, fall.missing, fall.dropped - fall.gone, fall.dropped - fall.missing),
        *(was_thrown, not any(visit.is_an_arm for visit in visits)),
        *(way.held, way.came_in, way.weight_inward, way.first, rival_of(label, ways)),
        max(view.verdict.has_missed for view in fall.views),
        *(fall.views[-1].verdict.has_left, *teetering, fall.none_drawn, fall.may_be_paid_for),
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
    is_held: bool = False  # likewise, while a hand is at the tree and cards may still be falling
    count: Count = field(default_factory=Count)
    hidden: int = 0  # further cards that are sure, and wait for their heap to be spread
    labels: list[str] = field(default_factory=list)  # of the cards that are taken off the tree
    _told: Count = field(default_factory=Count)
    _gone: set[int] = field(default_factory=set)  # the keys of fallen cards, until they are told
    _has_fallen: bool = False

    @property
    def is_a_miss(self) -> bool:
        return self.miss > 0.5

    def may_include(self, owner: str | None, unpaid: float) -> bool:
        """Whether a card that has reached a pile may be of this fall. One that is `unpaid`, as a
        probability, may be its first sure sign, unless the pile's `owner` is another player."""
        is_anothers = owner is not None and self.reach.sure_player not in (None, owner)
        return self.count.sure > 0 or (unpaid > POSSIBLE and not is_anothers)

    def think_again(self, other: "Charge") -> None:
        """Take a later word on whose it is, and on whether a card has missed."""
        self.signs, self.reach, self.is_waiting = other.signs, other.reach, other.is_waiting
        self.miss, self.card = other.miss, other.card

    def raise_to(self, count: Count, gone: set[int]) -> None:
        """A card that has been charged stays so."""
        sure = max(count.sure, self._told.sure)
        self.count = count._replace(sure=sure, most=max(count.most, sure))
        self.hidden = 0
        self._gone |= gone

    def keep_to(self, showing: int) -> None:
        """What a heap hides is only reckoned, and spreading it may prove that wrong."""
        sure = min(self.count.sure, max(showing, self._told.sure, round(HEAP)))
        self.count, self.hidden = self.count._replace(sure=sure), self.count.sure - sure

    def add_the_hidden(self) -> None:
        self.count, self.hidden = self.count._replace(sure=self.count.sure + self.hidden), 0

    def told(self, after_s: float | None) -> Iterator[Played | Fell]:
        """Whatever the game has yet to hear."""
        earlier, (sure, _, most, _), self._told = self._told, self.count, self.count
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
