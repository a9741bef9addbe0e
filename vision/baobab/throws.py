"""Spots a card in flight, since a thrown one may never come to rest in the picture."""

import math

import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.scene.watcher import Watcher

AREAS = (0.4, 4.7)  # in cards; a flying card is blurred, near the camera and joined to its shadow
BEYOND = 1.0  # cards past the tin's middle, as seen from the thrower's seat
DISTINCT_COLOUR = 0.2  # the least difference at which colour tells a card from the table


class Throws:
    """The flights seen since the table was last at rest. Points are in the table's pixels."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._path: list[Array] = []
        self._nearest, self._beyond = math.inf, False

    def watch(self, frame: Frame, tin: Array) -> None:
        size, card_px = self._watcher.size_wh, self._watcher.card_px
        gate = self._watcher.gate
        for flight in self._watcher.flights:
            centre, area = np.multiply(flight.centre, size), flight.area * size.prod()
            x, y = np.multiply(flight.centre, gate.watched.shape[::-1]).astype(int)
            # Under a swaying camera, cards that lie still seem to stir.
            is_adrift = AREAS[0] < area / card_px**2 < AREAS[1] and not (
                gate.is_swaying and gate.watched[y, x]
            )
            if is_adrift and self._is_card(frame, centre, area):
                self._path.append(centre)
                if flight.origin:
                    onward = tin - np.multiply(flight.origin, size)
                    past = (centre - tin) @ onward / np.linalg.norm(onward) / card_px
                    # A card in a hand that matches the table looks loose too, but flies nowhere.
                    self._beyond |= bool(past > max(BEYOND, self._nearest + 1))
                    self._nearest = min(self._nearest, past)

    @property
    def flew_off(self) -> bool:
        """Whether something of the cards' colour flew on beyond the tin."""
        return self._beyond and len(self._path) > 1

    def landed_at(self, centre: Array) -> bool:
        return self.flew_off and math.dist(self._path[-1], centre) < self._watcher.card_px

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
