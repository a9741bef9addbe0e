"""Joins each frame's sightings to the trails so far, by one assignment."""

import math
from collections.abc import Sequence

import lap
import numpy as np

from treeferee.models.small_net import SmallNet
from treeferee.vision.detect.sightings import Sighting
from treeferee.vision.track.measurements import of_a_link
from treeferee.vision.track.trail import Trail

UNSEEN_S = 0.65  # after which a trail can no longer be continued
REACH_CARDS = 3.0  # further than this, no card goes from one frame to the next


def is_in_reach(earlier: Sighting, later: Sighting) -> bool:
    return math.dist(earlier.card.centre, later.card.centre) < REACH_CARDS * earlier.card.size_px


class Linker:
    def __init__(self, link: SmallNet) -> None:
        self._link = link
        self._trails: list[Trail] = []

    def _assigned(self, time_s: float, sightings: Sequence[Sighting]) -> list[int]:
        """For each sighting the index of its trail, or -1 if it is likelier of none."""
        pairs = {
            (row, column): of_a_link(trail.newest, sighting, time_s - trail.seen_s)
            for row, trail in enumerate(self._trails)
            for column, sighting in enumerate(sightings)
            if is_in_reach(trail.newest, sighting)
        }
        if not pairs:
            return [-1] * len(sightings)
        costs = np.ones((len(self._trails), len(sightings)))
        costs[tuple(zip(*pairs, strict=True))] = -self._link.log_odds(np.array([*pairs.values()]))
        rows: list[int] = lap.lapjv(costs, extend_cost=True, cost_limit=0)[2].tolist()
        return rows

    def feed(self, time_s: float, sightings: Sequence[Sighting]) -> list[Trail]:
        """Returns the trail of each sighting."""
        self._trails = [trail for trail in self._trails if time_s - trail.seen_s < UNSEEN_S]
        rows, seen = self._assigned(time_s, sightings), []
        for row, sighting in zip(rows, sightings, strict=True):
            if row >= 0:
                self._trails[row].recent.append((time_s, sighting))
            else:
                self._trails.append(Trail(time_s, sighting))
            seen.append(self._trails[row])  # the last, for -1
        return seen
