"""Joins sightings into the ways that cards have gone, and says what each way was."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.baobab.crown import Crown
from treeferee.vision.baobab.spotter import Sighting
from treeferee.vision.detection import Detection
from treeferee.vision.motion.reach import Point, usual

# Log-odds from the embedder. Over the crown the YOLO finds much under a hand that is no card.
NAMED, UNNAMED, UNLIKE = 1.5, -2.5, 3.0
HELD = 0.5
GAP_S = 0.75  # a moving card may go unseen for this long
HOVER_S = 4.0  # and one that is held still for this long, since only movement is looked at
STEP_CARDS, SPEED = 0.6, 16.0  # how far a card goes between sightings, and further each second
BROUGHT_CARDS = 0.7  # towards the tin
CROWN_CARDS = 2.5  # from the tin, within which a card that falls is first seen
TURNED_BACK_CARDS = 1.0
REST_CARDS = 0.15  # a card that is seen twice within this has come to rest
LAID_RAISE = 1.08  # a card that is held no larger than it lies is touching the tree


@dataclass(eq=False)
class Trail:
    """One card's way through the picture, with one side up."""

    sightings: list[Sighting]
    is_fresh: bool  # it did not set out from a card that lay there
    origins: list[Point] = field(default_factory=list)  # of its arm, at the first sightings

    @property
    def origin(self) -> Point | None:
        return usual(self.origins) if self.origins else None

    @property
    def last(self) -> Sighting:
        return self.sightings[-1]

    @property
    def votes(self) -> Array:
        """The log-odds for each type, less those of the likeliest. Glimpses err alike."""
        votes = np.sum([one.votes for one in self.sightings], 0) / math.sqrt(len(self.sightings))
        return np.asarray(votes - votes.max())

    @property
    def reference(self) -> int:
        return int(self.votes.argmax())

    @property
    def weight(self) -> float:
        """The log-odds that it is a card at all."""
        return float(sum(max(one.votes.max(), 0) / 2 + 0.5 for one in self.sightings))

    def _distances(self, crown: Crown) -> Array:
        centres = np.array([one.card.centre for one in self.sightings])
        return np.asarray(np.linalg.norm(centres - crown.lid.card.centre, axis=1) / crown.card_px)

    def nearest(self, crown: Crown) -> Sighting:
        return self.sightings[int(self._distances(crown).argmin())]

    def came_nearer(self, crown: Crown) -> bool:
        distances = self._distances(crown)
        return bool(distances[0] - distances.min() > BROUGHT_CARDS)

    def set_out_from(self, crown: Crown) -> bool:
        """Whether it moved away from the tin before it ever came nearer, as one that falls does."""
        distances = self._distances(crown)
        left = np.flatnonzero(distances > distances[0] + BROUGHT_CARDS / 2)
        is_placed = self.sightings[0].card.held > HELD and crown.support(self.last.card) > 0.1
        if not left.size or is_placed or distances[0] > CROWN_CARDS:
            return False
        return bool(distances[: left[0]].min() > distances[0] - BROUGHT_CARDS / 2)

    def _after_nearest(self, crown: Crown) -> list[Sighting]:
        return self.sightings[int(self._distances(crown).argmin()) :]

    def was_let_go(self) -> bool:
        """Whether it was last seen in the air, or sliding, with no hand on it."""
        cards = [one.card for one in self.sightings[-2:]]
        return len(cards) == 2 and cards[1].held < HELD and _gap(*cards) > 2 * REST_CARDS

    def was_withdrawn(self, crown: Crown) -> bool:
        """Whether a hand took it away from the tree again."""
        distances, later = self._distances(crown), self._after_nearest(crown)
        is_held = np.median([one.card.held for one in later]) > HELD
        return bool(distances[-1] - distances.min() > TURNED_BACK_CARDS and is_held)

    def rest(self) -> list[Detection]:
        """The sightings of it lying by itself, at the last place where it did."""
        free = [one.card for one in self.sightings if one.card.held < HELD]
        pairs = reversed(list(itertools.pairwise(free)))
        place = next((b for a, b in pairs if _gap(a, b) < REST_CARDS), None)
        return [card for card in free if place and _gap(card, place) < REST_CARDS]

    def was_laid(self, lying: Detection) -> bool:
        """Whether fingers were plainly on it, down on the tree where it now lies."""
        cards = [one.card for one in self.sightings]
        low = [card for card in cards if card.size_px < LAID_RAISE * lying.size_px]
        # Fingers show best as the card comes in over its place, before the crown is behind them.
        is_gripped = any(card.held > HELD and _gap(card, lying) < 1 for card in low)
        return is_gripped and len(low) > len(cards) / 2


def _gap(first: Detection, second: Detection) -> float:
    return math.dist(first.centre, second.centre) / second.size_px


def _may_follow(trail: Trail, sighting: Sighting, crown: Crown) -> bool:
    waited_s, gap = sighting.time_s - trail.last.time_s, _gap(trail.last.card, sighting.card)
    if (trail.votes + sighting.votes).max() < sighting.votes.max() - UNLIKE:
        return False
    is_aimed = trail.last.card.held > HELD and crown.support(trail.last.card) > 0.1
    is_under_way = waited_s < GAP_S or (is_aimed and waited_s < 2 * GAP_S)
    reach = STEP_CARDS + SPEED * min(waited_s, 0.2) if is_under_way else 2 * STEP_CARDS
    return waited_s < HOVER_S and gap < reach


def _is_of_a_moving_card(sighting: Sighting, crown: Crown) -> bool:
    if crown.support(sighting.card) <= 0.3:
        return bool(sighting.votes.max() >= UNNAMED)
    alike = (t.card for t in crown.cards if t.template.reference == sighting.votes.argmax())
    is_in_place = any(_gap(sighting.card, card) < REST_CARDS for card in alike)
    return bool(sighting.votes.max() >= NAMED) and not is_in_place


def extend(trails: Sequence[Trail], sightings: Sequence[Sighting], crown: Crown) -> list[Sighting]:
    """Add sightings to the trails that they continue, and return the others that are of cards."""
    spare = [one for one in sightings if _is_of_a_moving_card(one, crown)]

    def strain(pair: tuple[Trail, Sighting]) -> float:
        last, new = pair[0].last, pair[1]
        return _gap(last.card, new.card) + SPEED / 4 * (new.time_s - last.time_s)

    for trail, one in sorted(itertools.product(trails, spare), key=strain):
        if one in spare and _may_follow(trail, one, crown):
            trail.sightings += [one] * (one.time_s > trail.last.time_s)  # else it is seen double
            spare.remove(one)
    return spare
