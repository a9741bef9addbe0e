"""Spots a card in flight, since a thrown one may never come to rest in the picture."""

import math
from collections.abc import Sequence

import numpy as np

from treeferee.frame import Frame
from treeferee.models.crops import Array
from treeferee.vision.tree.around import DISTINCT_GREEN
from treeferee.vision.tree.cards import Art
from treeferee.vision.tree.stack import Stack
from treeferee.vision.video import texture
from treeferee.vision.video.reach import Flight
from treeferee.vision.video.steady import CARD_AREA, CARD_PX

AREAS = (0.5, 6)  # in cards; a flying card is blurred, near the camera and joined to its shadow
PASSING = 3.0  # cards from the tin's middle
MIN_PATH = 2.0  # cards


class Throws:
    """The flights seen since the table was last at rest. Points are in working pixels."""

    def __init__(self) -> None:
        self._path: list[Array] = []
        self._tin = np.zeros(2)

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
                self._tin = stack.centre

    @property
    def passed_the_tin(self) -> bool:
        """Whether something green came near the tin, and went on beyond it."""
        if len(self._path) < 2:
            return False
        path = (np.array(self._path) - self._tin) / CARD_PX
        onward = path[-1] - path[0]
        near = np.linalg.norm(path, axis=1).min() < PASSING
        return bool(
            near and np.linalg.norm(onward) > MIN_PATH and onward @ path[0] < 0 < onward @ path[-1]
        )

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
