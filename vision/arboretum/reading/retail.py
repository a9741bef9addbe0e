"""Reads the Renegade edition of Arboretum, with nothing taught."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from treeferee.game.arboretum.cards import RETAIL_SPECIES, VALUES, Card
from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.models.runtime import BACK_CLASS, OTHER_CLASS, SPECIES_COUNT
from treeferee.vision.arboretum.reading.numerals import read_corners, value_odds
from treeferee.vision.arboretum.reading.parts import Part
from treeferee.vision.decks.deck import BACK
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

CLEAR = 0.98  # a species read this surely is a model for the others on the table
SIBLING_MATCH = 0.7  # the correlation from which two cards are taken to share a painting
SIBLING_WEIGHT = 20  # log-odds for each unit of correlation beyond that
IN_PLAY = 1.4  # log-odds for a species that is plainly on the table, since some stay in the box
LEGIBLE = 3.2  # corners' worth of agreement on a value, below which the outline may be off
CLEARER = 0.6  # corners' worth by which another outline must be better
TRIMS = (0.06, 0.12, 0.18)  # how far each edge is tried further in, as a share of the card
_TURNED = [*range(SPECIES_COUNT, 2 * SPECIES_COUNT), *range(SPECIES_COUNT), BACK_CLASS, OTHER_CLASS]


def _classes(crop: Array) -> Array:
    """The species network's probabilities, from the crop both ways up."""
    species = runtime.networks().species
    return runtime.softmax((species(crop) + species(cv2.flip(crop, -1))[_TURNED]) / 2)


class Fit(NamedTuple):
    """An outline, and what the numerals in its corners read as."""

    corners: Array
    numerals: Array

    @property
    def legibility(self) -> float:
        return float(self.numerals[:, 1:].sum(axis=0).max())


def _fit(pyramid: Pyramid, corners: Array) -> Fit:
    windows = (pyramid.crop(corners, crops.NUMERAL_WH, window) for window in crops.NUMERAL_WINDOWS)
    return Fit(corners, read_corners(crops.inkiness(window) for window in windows))


def _clearest(pyramid: Pyramid, so_far: Fit, trials: Iterable[Array]) -> Fit:
    """The trial outline that shows the numerals best, if that is clearly better than so far."""
    fits = (_fit(pyramid, corners) for corners in trials)
    best = max(fits, key=lambda fit: fit.legibility, default=so_far)
    return best if best.legibility > so_far.legibility + CLEARER else so_far


def _shaped_like(model: Array, corners: Array) -> list[Array]:
    """A model's outline, set on the middle of another outline and against each of its edges."""
    turns = (np.roll(model, turn, 0) - model.mean(0) for turn in range(4))
    shape = min(turns, key=lambda turned: np.square(turned - corners + corners.mean(0)).sum())
    anchors = [[0, 1, 2, 3], [0, 1], [1, 2], [2, 3], [3, 0]]
    return [crops.portrait(shape + (corners - shape)[anchor].mean(0)) for anchor in anchors]


def _trimmed(corners: Array, edge: int) -> list[Array]:
    ends, opposite = [edge, (edge + 1) % 4], [(edge + 3) % 4, (edge + 2) % 4]
    trials = [corners.copy() for _ in TRIMS]
    for trial, trim in zip(trials, TRIMS, strict=True):
        trial[ends] += trim * (corners[opposite] - corners[ends])
    return trials


def _mended(pyramid: Pyramid, fit: Fit, models: Sequence[Array]) -> Fit:
    """Illegible numerals often mean a poor outline, so others are tried.

    The nearest legible card has the same shape. And white on white, an outline may take in some
    of the pile or page beneath the card.
    """
    if fit.legibility < LEGIBLE and models:
        nearest = min(models, key=lambda model: math.dist(model.mean(0), fit.corners.mean(0)))
        fit = _clearest(pyramid, fit, _shaped_like(nearest, fit.corners))
    for edge in (0, 2, 1, 3):
        if fit.legibility < LEGIBLE:
            fit = _clearest(pyramid, fit, _trimmed(fit.corners, edge))
    return fit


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
        helped[index, species[clear].argmax(1)] += IN_PLAY
    return runtime.softmax(helped)


class _Reading(NamedTuple):
    card: Detection  # upright
    kinds: Array  # the probability of each species, a back, and another deck's card
    values: Array
    painting: Array

    def odds(self) -> Odds:
        *trees, back, other = self.kinds
        labels = np.append(np.outer(trees, self.values), back) + 1e-30
        return Odds(self.card, labels / labels.sum(), 0 if self.card.round else 1 - float(other))


def _reading(card: Detection, crop: Array, numerals: Array) -> _Reading:
    classes = _classes(crop)
    up, down = classes[:SPECIES_COUNT], classes[SPECIES_COUNT:BACK_CLASS]
    turn = bool(down.sum() > up.sum())
    return _Reading(
        replace(card, corners=np.roll(card.corners, 2 * turn, 0)),
        np.r_[up + down, classes[BACK_CLASS:]],
        value_odds(numerals),
        _painting(cv2.flip(crop, -1) if turn else crop),
    )


def _read_whole(pyramid: Pyramid, cards: Sequence[Detection]) -> list[_Reading]:
    fits = [_fit(pyramid, card.corners) for card in cards]
    models = [fit.corners for fit in fits if fit.legibility >= LEGIBLE]
    readings = []
    for card, fit in zip(cards, fits, strict=True):
        corners, numerals = _mended(pyramid, fit, models)
        crop = pyramid.crop(corners, crops.SPECIES_WH)
        readings.append(_reading(replace(card, corners=corners), crop, numerals))
    kinds, paintings = np.array([r.kinds for r in readings]), [r.painting for r in readings]
    helped = _with_siblings(kinds, paintings) if cards else ()
    return [one._replace(kinds=kinds) for one, kinds in zip(readings, helped, strict=True)]


def _read_hidden(pyramid: Pyramid, part: Part) -> _Reading:
    cut = map(crops.inkiness, part.cornered.numeral_crops(pyramid) if part.cornered else ())
    crop = pyramid.crop(part.card.corners, crops.SPECIES_WH) * part.uncovered[..., None]
    return _reading(part.card, crop, read_corners(cut))


def _in_play(hidden: _Reading, whole: Sequence[_Reading]) -> _Reading:
    """A card of which little shows is likelier to be of a species that is plainly on the table."""
    trees = hidden.kinds[:SPECIES_COUNT].copy()
    is_plain = np.reshape([one.kinds[:SPECIES_COUNT] >= CLEAR for one in whole], (-1, len(trees)))
    helped = trees * np.exp(IN_PLAY * is_plain.any(0))
    trees = helped * trees.sum() / (helped.sum() + 1e-30)
    return hidden._replace(kinds=np.r_[trees, hidden.kinds[SPECIES_COUNT:]])


class RetailReader:
    """The species comes from the painting, and the value from the four corner numerals."""

    labels = (*(str(Card(species, value)) for species in RETAIL_SPECIES for value in VALUES), BACK)
    one_of_each = True

    def read(self, pyramid: Pyramid, cards: Sequence[Detection]) -> list[Odds]:
        return [reading.odds() for reading in _read_whole(pyramid, cards)]

    def fit(self, pyramid: Pyramid, card: Detection) -> float:
        return _fit(pyramid, card.corners).legibility

    def read_parts(self, pyramid: Pyramid, parts: Sequence[Part]) -> list[Odds]:
        whole = _read_whole(pyramid, [part.card for part in parts if part.is_whole])
        each = iter(whole)
        return [
            (next(each) if part.is_whole else _in_play(_read_hidden(pyramid, part), whole)).odds()
            for part in parts
        ]
