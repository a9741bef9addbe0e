"""The cards that have been seen on the move near the tree since the last move was judged."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array
from treeferee.vision.baobab.news import SeenCard
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.decks.deck import BACK
from treeferee.vision.motion.reach import Point

MEMORY_S = 5.0  # a card may be held still, and so unseen, for this long
SEEN_COMING = 0.5  # as `Way.came_in`
AT_THE_TREE = 1.6  # cards from the tin
LOW = 1.3  # times the size of a card on the table
PLAINLY = 0.15  # as a weight: a sighting with less tells nothing of where a card went


@dataclass(frozen=True)
class Way:
    """What was seen of the cards with one label. Distances are in cards from the tin."""

    weight: float = 0  # the number of sightings, each by how sure it is
    weight_inward: float = 0  # of those until it came nearest
    held: float = 0  # the share of them in which it was
    first: float = 0
    nearest: float = 4
    last: float = 0
    size: float = 1  # at most, times that of a card on the table
    age_s: float = MEMORY_S
    origins: list[Point] = field(default_factory=list)
    was_gripped: bool = False  # fingers showed on it at the tree
    first_at: Array | None = None  # where it was furthest out on its way in
    arrived_s: float | None = None  # when it came nearest
    inward: Sequence[SeenCard] = ()  # the sightings until then

    @property
    def came_in(self) -> float:
        """How strongly it seems to have been brought to the tree."""
        return float(np.log1p(self.weight_inward)) * (0.3 + max(self.first - self.nearest, 0))

    @property
    def went_out(self) -> float:
        """How strongly it seems to have been carried away from there."""
        return float(np.log1p(self.weight - self.weight_inward)) * max(self.last - self.nearest, 0)

    @property
    def was_seen_coming(self) -> bool:
        return self.came_in > SEEN_COMING

    @property
    def has_reached_the_tree(self) -> bool:
        return self.was_seen_coming and self.nearest < AT_THE_TREE

    @property
    def flew_past(self) -> float:
        """How strongly it seems to have gone by the tree with no hand on it."""
        return self.was_seen_coming * (1 - self.held) * min(self.last - self.nearest, 2)

    @property
    def was_laid(self) -> bool:
        """Whether fingers plainly carried it all the way, and low."""
        return self.was_gripped and self.nearest < 1 and self.weight > 2 and self.size < LOW


class Carried:
    def __init__(self, setting: Setting, labels: Sequence[str]) -> None:
        """`labels` are those of the deck's pictures."""
        self._setting, self._labels = setting, np.array(labels)
        self._seen: dict[SeenCard, Array] = {}  # with the probability of each picture

    def note(self, now: float, seen: Sequence[SeenCard]) -> None:
        self._seen = {one: s for one, s in self._seen.items() if now - one.time_s < MEMORY_S}
        # The last vote is for a thing that is none of the deck's cards.
        self._seen |= {one: runtime.softmax(np.append(one.votes, 0))[:-1] for one in seen}

    def forget(self, until_s: float) -> None:
        self._seen = {one: shares for one, shares in self._seen.items() if one.time_s > until_s}

    def way_of(self, label: str, now: float, since_s: float = -math.inf) -> Way:
        is_its, seen = self._labels == label, [one for one in self._seen if one.time_s > since_s]
        weights = [float(self._seen[one][is_its].sum()) * one.card.confidence**0.5 for one in seen]
        plain = [(one, w) for one, w in zip(seen, weights, strict=True) if w > PLAINLY]
        if not plain:
            return Way(sum(weights))
        cards = [one.card for one, _ in plain]
        distances = [self._setting.distance(card) for card in cards]
        inward = plain[: int(np.argmin(distances)) + 1]
        return Way(
            sum(weights),
            sum(weight for _, weight in inward),
            float(np.mean([one.card.held for one, _ in inward])),
            max(distances[: len(inward)]),
            min(distances),
            distances[-1],
            max(card.size_px for card in cards) / self._setting.card_px,
            now - plain[-1][0].time_s,
            [one.origin for one, _ in inward if one.origin],
            any(c.held > 0.5 and at < AT_THE_TREE for c, at in zip(cards, distances, strict=True)),
            cards[int(np.argmax(distances[: len(inward)]))].centre,
            inward[-1][0].time_s,
            [one for one, _ in inward],
        )

    def ways(self, now: float, since_s: float = -math.inf) -> dict[str, Way]:
        labels = dict.fromkeys(self._labels.tolist())
        return {label: self.way_of(label, now, since_s) for label in labels}


def rival_of(label: str, ways: Mapping[str, Way]) -> float:
    """How strongly a card with another face seems to have been brought."""
    return max(way.came_in for other, way in ways.items() if other not in (label, BACK))


def likeliest_played(ways: Mapping[str, Way]) -> str:
    return max((label for label in ways if label != BACK), key=lambda label: ways[label].came_in)
