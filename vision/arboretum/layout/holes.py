"""Notices the empty places of an arboretum in which a card may lie unseen, as under glare."""

from collections.abc import Mapping, Sequence

import numpy as np

from treeferee.game.arboretum.table import Cell, neighbours
from treeferee.models import runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.detection import Detection

FREE = 0.25  # of a place: with more under known cards, there is no room to hide one
WASHED_OUT = 0.8  # of the cards' own white, in the darkest colour of a place
BRIGHTER = 1.3  # times the darker places round the arboretum, since a table may be white
CARD_LIKE = 0.6  # the outliner's word
_MIDDLE = (0.2, 0.2, 0.8, 0.8)


def places_of(planted: Mapping[Cell, Detection], cells: Sequence[Cell]) -> list[Detection]:
    """Where cards would lie in some free cells, each of which is beside a planted one."""
    ways = {(0, 1): list[Array](), (1, 0): list[Array]()}
    for (row, column), card in planted.items():
        for (down, across), steps in ways.items():
            if other := planted.get((row + down, column + across)):
                steps.append((other.centre - card.centre) / card.size_px)
    a, b, _, d = np.mean([card.corners / card.size_px for card in planted.values()], 0)
    rightwards, downwards = (
        np.median(steps, axis=0) if steps else 1.1 * side
        for steps, side in zip(ways.values(), (b - a, d - a), strict=True)
    )
    places = []
    for cell in cells:
        row, column = beside = next(other for other in neighbours(cell) if other in planted)
        step = (cell[1] - column) * rightwards + (cell[0] - row) * downwards
        places.append(
            Detection((planted[beside].corners + step * planted[beside].size_px).astype(np.float32))
        )
    return places


def hidden_places(
    pyramid: Pyramid, planted: Mapping[Cell, Detection], others: Sequence[Detection]
) -> list[Cell]:
    """`others` are all the cards in the picture."""
    size = np.array(pyramid.picture.shape[1::-1])
    free = sorted({cell for one in planted for cell in neighbours(one)} - planted.keys())
    places = {
        cell: place
        for cell, place in zip(free, places_of(planted, free), strict=True)
        if (abs(place.centre / size - 0.5) < 0.5).all()
        and sum(geometry.shared(place, card) for card in others) < FREE
    }
    if not places:
        return []

    def lightness(
        card: Detection, share: float, window: tuple[float, float, float, float]
    ) -> float:
        return float(np.quantile(pyramid.crop(card.corners, (12, 16), window).min(2), share))

    white = np.median([lightness(card, 0.85, (0, 0, 1, 1)) for card in planted.values()])
    levels = {cell: lightness(place, 0.3, _MIDDLE) for cell, place in places.items()}
    least = max(WASHED_OUT * white, BRIGHTER * np.quantile(list(levels.values()), 0.2))
    return [
        cell
        for cell, place in places.items()
        if levels[cell] > least
        or runtime.networks().outline(pyramid, place.corners).card > CARD_LIKE
    ]
