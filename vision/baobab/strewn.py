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
from treeferee.vision.baobab.change import ONE_CARD, TIN, Change, near
from treeferee.vision.baobab.judges import CHARGED, Judges, Question, Subject
from treeferee.vision.baobab.scenes import Scene
from treeferee.vision.detect.looks import Look
from treeferee.vision.detection import Detection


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
    card: Detection, better: Sequence[Detection], now: Scene, before: Scene
) -> list[float]:
    """Of a box, for whether it is a fallen card that none of the `better` boxes stands for."""
    setting, maps = now.setting, now.view.maps
    old = min(before.lying, key=lambda one: math.dist(one.centre, card.centre), default=None)
    new, earlier = (card.carried(one.setting.to_arena) for one in (now, before))
    look = Look.in_picture(now.view.after, new.corners)
    overlaps = [geometry.shared(card, other) * other.confidence for other in better]
    return [
        *(card.confidence, card.visible, card.held, max(overlaps, default=0), sum(overlaps)),
        card.size_px / setting.card_px_at(card.centre),
        *(_is_in_the_arena(new), setting.distance(card)),
        *(*_on_the_maps(new, now.view), *_on_the_maps(earlier, before.view)),
        maps.dropped[near(new.centre, ONE_CARD)].sum(),
        look.change_from(Look.in_picture(before.view.after, earlier.corners)),
        min(math.dist(old.centre, card.centre) / setting.card_px, 1) if old else 1,
        card.likeness(old) if old else 0,
        *(now.cards_nearby, before.cards_nearby, maps.dropped.sum()),
    ]


def strewn_in(now: Scene, before: Scene, judges: Judges) -> Strewn:
    """The cards that show `now` and have come down since `before`."""
    setting, boxes = now.setting, now.view.boxes
    within = (box.carried(setting.from_arena) for box in boxes if _is_in_the_arena(box))
    beyond = (card for card in now.lying if not _is_in_the_arena(card.carried(setting.to_arena)))
    cards = sorted([*within, *beyond] if boxes else [], key=lambda card: -card.confidence)
    if not cards:
        return Strewn()
    rows = [_measurements(card, cards[:index], now, before) for index, card in enumerate(cards)]
    subject = Subject(before.view.time_s, now.view.time_s, options=cards)
    chances = judges.probabilities(Question.STREWN, rows, subject)
    showing = chances @ [card.visible for card in cards] / (chances.sum() + 1e-6)
    return Strewn(chances, float(showing))
