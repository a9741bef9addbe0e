"""A card of which only a part may show, and the readers that can name one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid, Window
from treeferee.vision.arboretum.reading.corner_detector import Cornered
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader

ALL_BUT_WHOLE = 0.86  # of a card: with this much uncovered, it is read as if it lay alone


@dataclass(frozen=True, eq=False)
class Part:
    card: Detection
    uncovered: Array  # a mask over the card
    cornered: Cornered | None  # what its corners say, if any were found

    @property
    def corners_seen(self) -> int:
        return len(self.cornered.parts) if self.cornered else 0

    @property
    def is_whole(self) -> bool:
        return bool(self.uncovered.mean() > ALL_BUT_WHOLE)

    @property
    def middle(self) -> Array | None:
        """Where in the picture the middle of what shows is, if much is hidden."""
        if self.is_whole or not self.uncovered.any():
            return None
        place = (np.argwhere(self.uncovered).mean(0) / self.uncovered.shape)[::-1]
        return np.asarray(crops.mapped([place], crops.card_to_picture(self.card.corners))[0])

    def shows(self, window: Window) -> bool:
        """Whether the middle of a window on the card is uncovered."""
        middle = np.reshape(window, (2, 2)).mean(0) * self.uncovered.shape[::-1]
        return bool(self.uncovered[int(middle[1]), int(middle[0])])


@runtime_checkable
class PartReader(Reader, Protocol):
    def read_parts(self, pyramid: Pyramid, parts: Sequence[Part]) -> list[Odds]: ...
