"""Spots a card in flight, since a thrown one may never come to rest in the picture."""

import math
from collections.abc import Sequence

import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.baobab.cards import Art
from treeferee.vision.baobab.stack import Stack
from treeferee.vision.baobab.table_cards import DISTINCT_GREEN
from treeferee.vision.motion.reach import Flight
from treeferee.vision.motion.steady import CARD_AREA, CARD_PX

AREAS = (0.5, 6)  # in cards; a flying card is blurred, near the camera and joined to its shadow
BEYOND = 1.0  # cards past the tin's middle, as seen from the thrower's seat


class Throws:
    """The flights seen since the table was last at rest. Points are in working pixels."""

    def __init__(self) -> None:
        self._path: list[Array] = []
        self._nearest, self._beyond = math.inf, False

    def watch(
        self, frame: Frame, flights: Sequence[Flight], arts: Sequence[Art], stack: Stack
    ) -> None:
        height, width = stack.shape
        for flight in flights:
            centre = np.multiply(flight.centre, (width, height))
            if AREAS[0] < flight.area * width * height / CARD_AREA < AREAS[1] and _is_green(
                frame.picture(), flight, arts
            ):
                self._path.append(centre)
                if flight.origin:
                    onward = stack.centre - np.multiply(flight.origin, (width, height))
                    past = (centre - stack.centre) @ onward / np.linalg.norm(onward)
                    # A card in a hand that matches the table looks loose too, but flies nowhere.
                    self._beyond |= bool(past > max(BEYOND * CARD_PX, self._nearest + CARD_PX))
                    self._nearest = min(self._nearest, past)

    @property
    def passed_the_tin(self) -> bool:
        """Whether something green flew on beyond the tin."""
        return self._beyond and len(self._path) > 1

    def landed_at(self, centre: Array) -> bool:
        return self.passed_the_tin and math.dist(self._path[-1], centre) < CARD_PX


def _is_green(picture: Array, flight: Flight, arts: Sequence[Art]) -> bool:
    """A shadow or a stray piece of an arm moves too, but keeps the table's colour."""
    height, width = picture.shape[:2]
    x, y = (int(part) for part in np.multiply(flight.centre, (width, height)))
    reach = max(8, int(math.sqrt(flight.area * width * height) / 2))
    step = max(1, reach // 10)
    patch = picture[max(0, y - reach) : y + reach : step, max(0, x - reach) : x + reach : step]
    table = np.median(texture.texture(picture[::32, ::32]).colour.reshape(-1, 2), axis=0)
    towards = np.median([art.colour for art in arts], axis=0) - table
    greenness = (
        (texture.texture(patch).colour - table)
        @ towards
        / max(towards @ towards, DISTINCT_GREEN**2)
    )
    return bool((greenness > 0.4).mean() > 0.15)
