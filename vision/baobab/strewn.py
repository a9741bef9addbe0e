"""Counts the cards of a fall that show on the table, by judging each of the detector's boxes.

It never counts what a heap hides, so it is what can be charged while the heap may still be spread.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision import geometry
from treeferee.vision.baobab.change import FURTHEST_CARDS, ONE_CARD, TIN, Change, near
from treeferee.vision.baobab.judges import CHARGED, Judges, Question, Subject
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.detect.looks import Look
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX


@dataclass(frozen=True, eq=False)
class Scene:
    """The table at one time. Its cards are in the arena's pixels."""

    view: Change
    lying: Sequence[Detection]  # all that the pile watcher knows of, within the arena or beyond


@dataclass(frozen=True, eq=False)
class Strewn:
    chances: Array = field(default_factory=lambda: np.zeros(0))  # that each box is a fallen card
    showing: float = 0  # the mean share that shows of those, which is high once they are spread

    @property
    def number(self) -> float:
        return float(self.chances.sum())

    @cached_property
    def _shares(self) -> Array:
        """The probabilities that just 0, 1... cards show."""
        shares = np.ones(1)
        for chance in self.chances:
            shares = np.convolve(shares, (1 - chance, chance))
        return shares

    def at_least(self, count: int) -> float:
        """The probability that so many show."""
        return float(self._shares[count:].sum())

    @property
    def surely(self) -> int:
        return sum(self.at_least(count + 1) > CHARGED for count in range(len(self.chances)))


def _is_in_the_arena(card: Detection) -> bool:
    return bool(np.abs(card.centre - TIN).max() < TIN[0])


def _on_the_maps(card: Detection, view: Change) -> list[float]:
    maps, place = view.maps, near(card.centre, ONE_CARD)
    shares = (one[place].sum() / max(place.sum(), 1) for one in (maps.lying, maps.tree, maps.arm))
    return [*shares, maps.on_table[place].sum()]


def _measurements(
    card: Detection, better: Sequence[Detection], now: Change, before: Scene, setting: Setting
) -> list[float]:
    """Of a box, for whether it is a fallen card that none of the `better` boxes stands for."""
    on_the_table = card.carried(setting.from_arena)
    old = min(before.lying, key=lambda one: math.dist(one.centre, card.centre), default=None)
    looks = [Look.in_picture(view.after, card.corners) for view in (now, before.view)]
    overlaps = [geometry.shared(card, other) * other.confidence for other in better]
    return [
        *(card.confidence, card.visible, card.held, max(overlaps, default=0), sum(overlaps)),
        on_the_table.size_px / setting.card_px_at(on_the_table.centre),
        *(_is_in_the_arena(card), setting.distance(on_the_table)),
        *(*_on_the_maps(card, now), *_on_the_maps(card, before.view)),
        now.maps.dropped[near(card.centre, ONE_CARD)].sum(),
        looks[0].change_from(looks[1]),
        min(math.dist(old.centre, card.centre) / CARD_PX, 1) if old else 1,
        card.likeness(old) if old else 0,
        # Where a heap is being spread, a card may lie as far out as the piles.
        *(view.maps.on_table[near(TIN, FURTHEST_CARDS)].sum() for view in (now, before.view)),
        now.maps.dropped.sum(),
    ]


def strewn_in(now: Scene, before: Scene, setting: Setting, judges: Judges) -> Strewn:
    """The cards that show `now` and have come down since `before`."""
    beyond = (card for card in now.lying if not _is_in_the_arena(card))
    cards = [*filter(_is_in_the_arena, now.view.boxes), *beyond] if now.view.boxes else []
    if not cards:
        return Strewn()
    cards.sort(key=lambda card: -card.confidence)
    rows = [
        _measurements(card, cards[:index], now.view, before, setting)
        for index, card in enumerate(cards)
    ]
    places = [card.carried(setting.from_arena) for card in cards]
    subject = Subject(before.view.time_s, now.view.time_s, options=places)
    chances = judges.probabilities(Question.STREWN, rows, subject)
    showing = chances @ [card.visible for card in cards] / (chances.sum() + 1e-6)
    return Strewn(chances, float(showing))
