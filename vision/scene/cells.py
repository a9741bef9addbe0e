"""Cuts the area of a group of cards into cells, each of which is under the same cards all over.

Whatever the order of the cards, one of them is on top in the whole of a cell. So a search for
the best order adds up a few hundred cells, where it would add up thousands of pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.scene.layers import PIXEL_LOG_ODDS, TABLE, Evidence, Layer, Surface


@dataclass(frozen=True, eq=False)
class Tops:
    """For each cell, the number of the layer on top, and the log-odds against its being there."""

    owners: Array
    costs: Array


class Cells:
    def __init__(self, group: Sequence[Layer], start: Surface, evidence: Evidence) -> None:
        """Only the layers of the `group` may come and go. The others stay as at the `start`."""
        self._evidence, area = evidence, np.zeros(evidence.view.shape, bool)
        for layer in group:
            area[layer.window] |= layer.mask
        window = masks.window_round(area, 0)
        near = [
            layer
            for layer in dict.fromkeys([*start.layers, *group])
            if layer in group or masks.windows_meet(layer.window, window)
        ]
        # Each layer adds a random key to its pixels, so pixels with equal sums are in one cell.
        sums = np.zeros(area.shape, np.int64)
        keys = np.random.default_rng(0).integers(2**52, size=len(near))
        for layer, key in zip(near, keys, strict=True):
            np.add(sums[layer.window], key, out=sums[layer.window], where=layer.mask)
        distinct, cells = np.unique(sums[area], return_inverse=True)
        self._count = len(distinct) + 1  # the last is all that is outside the area
        self._cell_at = np.full(area.shape, self._count - 1)
        self._cell_at[area] = cells
        self._under = np.zeros(
            (max(layer.number for layer in (*start.layers, *group)) + 1, self._count), bool
        )
        for layer in near:
            self._under[layer.number, self._cell_at[layer.window][layer.mask]] = True
        self._under[TABLE], self._under[:, -1] = True, False
        self._layers = {layer.number: layer for layer in near}
        self._costs = {TABLE: self._added_up(cells, evidence.table_prices[area])}
        self._denials: dict[Layer, Array] = {}
        owners = np.full(self._count, TABLE)
        owners[cells] = start.owners[area]
        self.start = Tops(owners, self._added_up(cells, start.prices[area]))

    def _added_up(self, cells: Array, prices: Array) -> Array:
        return np.bincount(cells, prices, self._count) * PIXEL_LOG_ODDS

    def _of_layer(self, layer: Layer, prices: Array) -> Array:
        return self._added_up(self._cell_at[layer.window][layer.mask], prices[layer.mask])

    def under(self, number: int) -> Array:
        """Which cells a layer covers."""
        return np.asarray(self._under[number])

    def costs(self, number: int) -> Array:
        """For each cell, were this layer on top there."""
        if number not in self._costs:
            layer = self._layers[number]
            self._costs[number] = self._of_layer(layer, layer.prices(self._evidence))
        return self._costs[number]

    def denial(self, layer: Layer, where: Array) -> float:
        """The log-odds of the pixels, within some cells, that cannot be this layer's."""
        if layer not in self._denials:
            self._denials[layer] = self._of_layer(layer, layer.prices(self._evidence) == 1)
        return float(self._denials[layer] @ where)

    def without(self, tops: Tops, layer: Layer, lower: Sequence[Layer]) -> Tops:
        """With a layer taken out, and the highest of those `lower` than it showing."""
        owners, costs = tops.owners.copy(), tops.costs.copy()
        freed = np.flatnonzero(owners == layer.number)
        downwards = np.array([*(one.number for one in reversed(lower)), TABLE])
        owners[freed] = showing = downwards[self._under[:, freed][downwards].argmax(0)]
        for number in np.flatnonzero(np.bincount(showing)).tolist():
            shows = freed[showing == number]
            costs[shows] = self.costs(number)[shows]
        return Tops(owners, costs)
