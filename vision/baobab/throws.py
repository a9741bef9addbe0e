"""Spots a card in flight, since a thrown one may never come to rest in the picture."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.scene.watcher import Watcher

AREAS = (0.4, 4.7)  # in cards; a flying card is blurred, near the camera and joined to its shadow
BEYOND = 1.0  # cards past the tin's middle
FLIGHT_S, FLIGHT_CARDS = 0.45, 2.0  # a thrown card goes at least this far in this time
WAVER = 0.12  # of the way that it has flown
DISTINCT_COLOUR = 0.2  # the least difference at which colour tells a card from the table


class Sighting(NamedTuple):
    time_s: float
    centre: Array  # in the table's pixels


class Throws:
    """The flights seen since the table was last at rest."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._recent: list[Sighting] = []
        self._last_seen: Array | None = None  # of what flew on beyond the tin

    def watch(self, frame: Frame, tin: Array) -> None:
        size, card_px = self._watcher.size_wh, self._watcher.card_px
        self._recent = [old for old in self._recent if frame.time_s - old.time_s < FLIGHT_S]
        for flight in self._watcher.flights:
            centre, area = np.multiply(flight.centre, size), flight.area * size.prod()
            if AREAS[0] < area / card_px**2 < AREAS[1] and self._is_card(frame, centre, area):
                self._recent.append(now := Sighting(frame.time_s, centre))
                if self._has_flown_past(now, tin):
                    self._last_seen = centre

    def _lingers(self, one: Sighting) -> bool:
        """What is seen at one spot again and again lies there, and only seems to move."""
        return any(
            abs(other.time_s - one.time_s) > FLIGHT_S / 5
            and math.dist(other.centre, one.centre) < WAVER * self._watcher.card_px
            for other in self._recent
        )

    def _has_flown_past(self, now: Sighting, tin: Array) -> bool:
        """Cards seem to stir under a swaying camera, and so does one in a hand that matches the
        table. Only a thrown one is seen three times on a straight line, at a steady speed."""
        card_px = self._watcher.card_px
        if self._lingers(now):
            return False
        passing = [one for one in self._recent[:-1] if not self._lingers(one)]
        for first, middle in itertools.combinations(passing, 2):
            way = now.centre - first.centre
            length = float(np.linalg.norm(way))
            if first.time_s < middle.time_s < now.time_s and length > FLIGHT_CARDS * card_px:
                share = (middle.time_s - first.time_s) / (now.time_s - first.time_s)
                is_steady = math.dist(middle.centre, first.centre + share * way) < WAVER * length
                start, end = ((one.centre - tin) @ way / length for one in (first, now))
                if is_steady and start < BEYOND * card_px < end:
                    return True
        return False

    @property
    def flew_off(self) -> bool:
        """Whether something of the cards' colour flew on beyond the tin."""
        return self._last_seen is not None

    def landed_at(self, centre: Array) -> bool:
        last = self._last_seen
        return last is not None and math.dist(last, centre) < self._watcher.card_px

    def _is_card(self, frame: Frame, centre: Array, area: float) -> bool:
        """A shadow or a stray piece of an arm moves too, but keeps the table's colour."""
        picture = frame.picture()
        x, y = crops.mapped([centre], self._watcher.to_frame)[0].astype(int).clip(0)
        reach = max(8, int(math.sqrt(area) / 2))
        step = max(1, reach // 10)
        patch = picture[max(0, y - reach) : y + reach : step, max(0, x - reach) : x + reach : step]
        if not patch.size:
            return False
        table = np.median(texture.colours(picture[::32, ::32]).reshape(-1, 2), axis=0)
        towards = self._watcher.scene.catalogue.colour - table
        likeness = (texture.colours(patch) - table) @ towards
        return bool((likeness > 0.4 * max(towards @ towards, DISTINCT_COLOUR**2)).mean() > 0.15)
