"""Where the free places round an arboretum lie in its photo."""

from collections import Counter

import numpy as np

from treeferee.game.arboretum.table import Cell, neighbours
from treeferee.scoring.kept_table import KeptTable, Spot
from treeferee.vision.arboretum.layout.holes import places_of
from treeferee.vision.detection import Detection


def gaps(table: KeptTable, player: int) -> dict[Cell, Spot]:
    planted = table.planted(player)
    spots = {cell: spot for cell, index in planted.items() if (spot := table.cards[index].spot)}
    if not spots:
        return {}
    ((photo, _),) = Counter(spot.photo for spot in spots.values()).most_common(1)
    seen = {
        cell: Detection(np.array(spot.corners, np.float32))
        for cell, spot in spots.items()
        if spot.photo == photo
    }
    free = sorted({cell for one in seen for cell in neighbours(one)} - planted.keys())
    return {
        cell: Spot(photo, tuple((round(x), round(y)) for x, y in place.corners.tolist()))
        for cell, place in zip(free, places_of(seen, free), strict=True)
    }
