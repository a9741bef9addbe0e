"""Remembers the bare table, to tell a card that has gone from one that something covers."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.detection import Detection
from treeferee.vision.tones import tones

CELLS_A_CARD, CELL_PX = 10, 4
PEEPING = 0.3  # of a card's place must be free of other cards, to tell whether it is bare
FLAT = 0.03  # in log brightness: less detail is noise
# By how much a cell may differ, in logs: in brightness, in two colours and in detail.
ALIKE = (0.4, 0.15, 0.15, 0.7)


class BareTable:
    def __init__(self, picture: Array, cards: Sequence[Detection], card_px: float) -> None:
        """What lies under the `cards` is supposed to be like the table round them."""
        self._scale = CELLS_A_CARD / card_px
        first = self._cells_of(picture)
        self._shape = first.shape[:2]
        shows = ~self._mask(cards, margin_cells=2)[..., None]
        weights = np.broadcast_to(shows + 1e-6, first.shape).astype(np.float32)
        around, shares = (
            cv2.GaussianBlur(one, (0, 0), CELLS_A_CARD / 2) for one in (first * weights, weights)
        )
        self._first = np.where(shows, first, around / shares)

    def _cells_of(self, picture: Array) -> Array:
        """They are too coarse for a swaying camera to matter."""
        fine = tones(Pyramid(picture).scaled(CELL_PX * self._scale, roughly=True))
        detail = np.abs(fine[..., 0] - cv2.blur(fine[..., 0], (CELL_PX + 1,) * 2))
        both, shrink = np.dstack([fine, detail]), 1 / CELL_PX
        cells = cv2.resize(both, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        cells[..., -1] = np.log(cells[..., -1] + FLAT)
        return cells

    def _mask(self, cards: Iterable[Detection], margin_cells: int = 0) -> Array:
        mask = np.zeros(self._shape, np.uint8)
        for card in cards:
            masks.filled(
                self._shape, crops.mapped(card.outline, geometry.scaling(self._scale)), mask
            )
        return masks.grown(mask, margin_cells)

    def shows(self, picture: Array, place: Detection, others: Sequence[Detection]) -> bool:
        """In a place, apart from where some other cards lie."""
        whole = self._mask([place])
        free = whole & ~self._mask(others)
        if masks.share(free, whole) <= PEEPING:
            return False
        change = self._cells_of(picture) - self._first
        light = np.median(change[::3, ::3], axis=(0, 1))
        return masks.share((np.abs(change - light) < ALIKE).all(2), free) > 0.5
