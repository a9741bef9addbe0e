"""Finds where an Arboretum edition prints its values, and reads them there."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid, Window
from treeferee.vision.arboretum.reading.numerals import read_corners, value_odds
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import NumeralSpot, Reference

SEARCHED_CARDS = 6
LEGIBLE = 0.7  # the mean probability of the right value from which a spot is worth reading
SAME_VALUES = 0.6  # the share of labels' values that must turn up, in any order, at a spot
MISLABELLED = 55  # times likelier than its label; hard numerals are misread at up to 15
LIKENESS_WEIGHT = 7  # log-odds for each factor of e by which a numeral fits better
_PATCH_WH, _NUMERAL_PX, _SLACK_PX, _ASPECT = (20, 22), 17, 5, 1.5
_ACROSS, _DOWN = np.arange(0.07, 0.24, 0.04), np.arange(0.05, 0.18, 0.03)
_HEIGHTS = (0.06, 0.085, 0.12, 0.17)
_FINE_STEPS = (0.02, 0.015, 0.015)
_RETAIL_HEIGHT, _RETAIL_WINDOW = 0.11, (0.17, 0.12)  # the proportions that the network learned

Shows = Callable[[Window], bool]
Valued = tuple[Reference, int | None]


def windows(spot: NumeralSpot) -> Iterator[Window]:
    across, down = (half * spot.height / _RETAIL_HEIGHT for half in _RETAIL_WINDOW)
    left, top, right, bottom = spot.x - across, spot.y - down, spot.x + across, spot.y + down
    yield (left, top, right, bottom)
    yield (1 - left, 1 - top, 1 - right, 1 - bottom)


def _crops(
    pyramid: Pyramid, corners: Array, spot: NumeralSpot, shows: Shows = lambda _: True
) -> Iterator[Array]:
    for window in filter(shows, windows(spot)):
        crop = pyramid.crop(crops.portrait(corners), crops.NUMERAL_WH, window)
        yield crops.inkiness(cv2.bitwise_not(crop) if spot.light_ink else crop)


def read_value(
    pyramid: Pyramid, corners: Array, spots: Sequence[NumeralSpot], shows: Shows = lambda _: True
) -> Array:
    """The probability of each value from 1 to 8, from the numerals that show."""
    cut = (crop for spot in spots for crop in _crops(pyramid, corners, spot, shows))
    return value_odds(read_corners(cut))


def _legibility(cards: list[tuple[Pyramid, Array, int | None]], spot: NumeralSpot) -> float:
    scores = []
    for pyramid, corners, value in cards:
        shares = read_corners(_crops(pyramid, corners, spot))
        # With no value to go by, any edge reads as a 1, so that alone proves nothing.
        scores.append(shares[:, value].max() if value else shares[:, 2:].max())
        if len(scores) == 2 and sum(scores) < 0.2:
            break
    return float(np.mean(scores))


def _refined(cards: list[tuple[Pyramid, Array, int | None]], spot: NumeralSpot) -> NumeralSpot:
    """The mean of a finer grid round a spot, each point weighed by how well every card reads."""
    steps = np.array(list(itertools.product((-1, 0, 1), repeat=3))) * _FINE_STEPS
    points = steps + (spot.x, spot.y, spot.height)
    scores = [
        _legibility(cards, NumeralSpot(x, y, h, spot.light_ink)) for x, y, h in points.tolist()
    ]
    x, y, height = np.average(points, axis=0, weights=np.power(scores, 20)).round(3).tolist()
    return NumeralSpot(x, y, height, spot.light_ink)


def _sample(references: Sequence[Valued]) -> tuple[Valued, ...]:
    """A few cards, spread over species and values, with the ambiguous 1s last."""
    # The same cards must give the same spots, in whatever order they were laid or listed.
    by_label = sorted(references, key=lambda valued: valued[0].label)
    ranked = sorted(enumerate(by_label), key=lambda pair: (pair[1][1] == 1, pair[0] * 11 % 29))
    return tuple(valued for _, valued in ranked[:SEARCHED_CARDS])


@lru_cache(maxsize=4)  # it takes seconds, and is asked again after each correction of a draft
def _search(sample: tuple[Valued, ...]) -> tuple[NumeralSpot, ...]:
    """Search both top corners for a place where each reference shows its known value."""
    cards = [(*pictures.opened(reference), value) for reference, value in sample]
    spots = []
    for right in (False, True):
        tried = [
            NumeralSpot(float(1 - x if right else x), float(y), height, light_ink)
            for x, y, height, light_ink in itertools.product(
                _ACROSS, _DOWN, _HEIGHTS, (False, True)
            )
        ]
        scores = np.array([_legibility(cards, spot) for spot in tried])
        best = tried[int(scores.argmax())]
        if scores.max() >= LEGIBLE:
            # The middle of the good tries leaves the most room for an inexact outline.
            good = [
                (spot.x, spot.y, spot.height)
                for spot, score in zip(tried, scores, strict=True)
                if score > scores.max() - 0.1
                and spot.light_ink == best.light_ink
                and abs(spot.y - best.y) < 0.07
            ]
            x, y, height = np.mean(good, axis=0).round(3).tolist()
            middle = NumeralSpot(x, y, height, best.light_ink)
            spots.append(_refined(cards, middle if _legibility(cards, middle) >= LEGIBLE else best))
    return tuple(spots)


def spots_of_any_values(references: Sequence[Reference]) -> tuple[NumeralSpot, ...]:
    """Where the cards seem to show numerals. With no labels to confirm it, it may be their art."""
    return _search(_sample([(reference, None) for reference in references]))


def _in_any_order(references: Sequence[Valued]) -> tuple[NumeralSpot, ...]:
    """Where the cards show their labels' values, though not each card its own."""
    labelled = Counter(value for _, value in references if value)
    if len(labelled) < 2:
        return ()
    rough = spots_of_any_values([reference for reference, _ in references])
    if not rough:
        return ()
    odds = [(r, read_value(*pictures.opened(r), rough)) for r, value in references if value]
    odds.sort(key=lambda pair: -pair[1].max())
    read = [(reference, int(shares.argmax()) + 1) for reference, shares in odds]
    if (labelled & Counter(value for _, value in read)).total() < SAME_VALUES * len(read):
        return ()
    # The clearer readings stand in for the labels, since known values give a truer spot.
    return _search(_sample(read[: max(SEARCHED_CARDS, len(read) * 2 // 3)]))


def find_spots(references: Sequence[Valued]) -> tuple[NumeralSpot, ...]:
    """Where the values are printed, even if the labels were given in the wrong order."""
    return _search(_sample(references)) or _in_any_order(references)


def other_value(reference: Reference, value: int, spots: Sequence[NumeralSpot]) -> int | None:
    """The value that a card plainly shows, if that is not `value`."""
    pyramid, corners = pictures.opened(reference)
    across, down, _ = _FINE_STEPS
    # A spot is found from a few cards, and on another it may cut the numeral. So read round it too.
    readings = [
        read_value(pyramid, corners, [replace(s, x=s.x + x, y=s.y + y) for s in spots])
        for x, y in ((0, 0), (across, 0), (-across, 0), (0, down), (0, -down))
    ]
    odds = np.mean(readings, axis=0)
    return int(odds.argmax()) + 1 if odds.max() > MISLABELLED * odds[value - 1] else None


def _patches(
    pyramid: Pyramid, corners: Array, spots: Sequence[NumeralSpot], slack: int
) -> list[Array]:
    """Each numeral close up, with `slack` more pixels on every side."""
    patches = []
    for spot in spots:
        size = (_PATCH_WH[0] + 2 * slack, _PATCH_WH[1] + 2 * slack)
        down = spot.height * size[1] / _NUMERAL_PX / 2
        across = down * size[0] / size[1] * _ASPECT
        window = (spot.x - across, spot.y - down, spot.x + across, spot.y + down)
        for cut in (window, (1 - window[0], 1 - window[1], 1 - window[2], 1 - window[3])):
            patch = pyramid.crop(crops.portrait(corners), size, cut).astype(np.float32)
            patches.append(cv2.GaussianBlur(patch, (0, 0), 0.8))
    return patches


class Pictured:
    """The numerals of a deck's own references, for those too small or pale to read outright."""

    def __init__(self, references: Sequence[Reference], spots: Sequence[NumeralSpot]) -> None:
        self._spots, self._patches = spots, dict[str, list[list[Array]]]()
        for reference in references:
            self._patches.setdefault(reference.label, []).append(
                _patches(*pictures.opened(reference), spots, 0)
            )

    def scores(self, pyramid: Pyramid, corners: Array, labels: Sequence[str]) -> Array:
        """Log-odds for each label, by how little its numerals leave unexplained."""
        seen = _patches(pyramid, corners, self._spots, _SLACK_PX)

        def score(known: list[Array]) -> float:
            # Numerals come in pairs, half a turn apart, and either may be the other.
            likeness = [
                max(
                    cv2.matchTemplate(patch, known[other], cv2.TM_CCOEFF_NORMED).max()
                    for other in (index, index ^ 1)
                )
                for index, patch in enumerate(seen)
            ]
            return float(-np.log(1.03 - np.array(likeness)).mean())

        return np.array([LIKENESS_WEIGHT * max(map(score, self._patches[one])) for one in labels])
