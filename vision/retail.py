"""Reads the Renegade edition of Arboretum, with nothing taught."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from treeferee.game.arboretum.cards import RETAIL_SPECIES, VALUES, Card
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.models.runtime import BACK_CLASS, OTHER_CLASS, SPECIES_COUNT
from treeferee.vision.decks.deck import BACK
from treeferee.vision.found import Found
from treeferee.vision.naming import Odds
from treeferee.vision.numerals import value_odds

CLEAR = 0.98  # a species read this surely is a model for the others on the table
SIBLING_MATCH = 0.7  # the correlation from which two cards are taken to share a painting
SIBLING_WEIGHT = 20  # log-odds for each unit of correlation beyond that
_TURNED = [*range(SPECIES_COUNT, 2 * SPECIES_COUNT), *range(SPECIES_COUNT), BACK_CLASS, OTHER_CLASS]


def _classes(crop: Array) -> Array:
    """The species network's probabilities, from the crop both ways up."""
    species = runtime.networks().species
    return runtime.softmax((species(crop) + species(cv2.flip(crop, -1))[_TURNED]) / 2)


def _painting(crop: Array) -> Array:
    """The tree alone, with slow changes of light such as glare taken out."""
    picture = crop.astype(np.float32)
    detail = cv2.GaussianBlur(picture, (0, 0), 0.7) - cv2.GaussianBlur(picture, (0, 0), 4)
    return detail[8:-10, 4:-4]


def _with_siblings(species: Array, paintings: list[Array]) -> Array:
    """Let cards seen clearly vouch for washed-out ones: a species has a single painting."""
    clear = [i for i in range(len(species)) if species[i, :SPECIES_COUNT].max() >= CLEAR]
    helped = np.log(species + 1e-9)
    for index in np.flatnonzero(species.max(axis=1) < CLEAR):
        matches = np.full(species.shape[1], SIBLING_MATCH)
        for other in clear:
            match = cv2.matchTemplate(
                paintings[other], paintings[index][2:-2, 2:-2], cv2.TM_CCOEFF_NORMED
            )
            kind = species[other].argmax()
            matches[kind] = max(matches[kind], match.max())
        helped[index] += SIBLING_WEIGHT * (matches - SIBLING_MATCH)
    return runtime.softmax(helped)


class RetailReader:
    """The species comes from the painting, and the value from the four corner numerals."""

    labels = (*(str(Card(species, value)) for species in RETAIL_SPECIES for value in VALUES), BACK)
    one_of_each = True

    def read(self, pyramid: Pyramid, cards: Sequence[Found]) -> list[Odds]:
        upright, species, paintings = [], [], []
        for card in cards:
            crop = pyramid.crop(card.corners, crops.SPECIES_WH)
            classes = _classes(crop)
            up, down = classes[:SPECIES_COUNT], classes[SPECIES_COUNT:BACK_CLASS]
            turn = bool(down.sum() > up.sum())
            upright.append(replace(card, corners=np.roll(card.corners, 2 * turn, 0)))
            species.append(np.r_[up + down, classes[BACK_CLASS:]])
            paintings.append(_painting(cv2.flip(crop, -1) if turn else crop))
        odds = []
        for card, shares in zip(
            upright, _with_siblings(np.array(species), paintings) if cards else (), strict=True
        ):
            *trees, back, other = shares
            corners = (
                pyramid.crop(card.corners, crops.NUMERAL_WH, w) for w in crops.NUMERAL_WINDOWS
            )
            labels = np.append(np.outer(trees, value_odds(map(crops.inkiness, corners))), back)
            odds.append(Odds(card, labels / labels.sum(), 0 if card.round else 1 - float(other)))
        return odds
