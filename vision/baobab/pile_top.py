"""Reads the top card of an untidy pile, on which the detector's box is only rough."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry, masks
from treeferee.vision.baobab import faces
from treeferee.vision.baobab.faces import Fit
from treeferee.vision.detection import Detection
from treeferee.vision.identify.catalogue import Catalogue
from treeferee.vision.motion import camera

SIDE_PX = 2 * masks.CARD_PX


@dataclass(frozen=True, eq=False)
class CloseUp:
    """The square round a card, at the scale at which pictures are lined up."""

    picture: Array
    from_table: Array  # the homography

    @classmethod
    def of(cls, card: Detection, picture: Array, card_px: float) -> "CloseUp":
        scale = masks.CARD_PX / card_px
        from_table = geometry.scaling(scale, card.centre * scale - SIDE_PX / 2)
        corners = crops.mapped(crops.UNIT * SIDE_PX - 0.5, np.linalg.inv(from_table))
        window = masks.window_over(corners, picture.shape, 4)
        square = Pyramid(picture[window]).crop(corners - masks.corner_of(window), (SIDE_PX,) * 2)
        return cls(square, from_table)

    @cached_property
    def _contrast(self) -> Array:
        return camera.grey_contrast(self.picture)

    def top(self, box: Detection, catalogue: Catalogue) -> Fit:
        """The picture that agrees best near a box. Its card is in the table's pixels."""
        rough = box.carried(self.from_table)
        shrunk = rough.centre + (rough.corners - rough.centre) * masks.CARD_PX / rough.size_px
        everywhere = np.ones(self.picture.shape[:2], np.float32)
        fits = (
            fit
            for card in (rough, replace(rough, corners=shrunk))
            for fit in faces.fits_of(card, catalogue, self.picture, self._contrast, everywhere)
        )
        best = max(fits, key=lambda fit: (fit.pattern + fit.colour, fit.vote))
        return replace(best, card=best.card.carried(np.linalg.inv(self.from_table)))

    def agreement(self, earlier: Fit, catalogue: Catalogue) -> float:
        """How plainly a card that was read earlier still lies uncovered, as a correlation."""
        template, card = (
            catalogue.templates[earlier.reference],
            earlier.card.carried(self.from_table),
        )
        everywhere = np.ones(self.picture.shape[:2], bool)
        fit = replace(earlier, card=card)
        return faces.lined_up(template, fit, self.picture, self._contrast, everywhere).pattern
