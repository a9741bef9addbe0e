"""Finds and reads every card of an Arboretum table: whole, overlapped, fanned or washed out."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum import adjacency
from treeferee.vision.arboretum.adjacency import IN_LINE
from treeferee.vision.arboretum.cornered import Cornered, find_cornered, uncovered
from treeferee.vision.arboretum.parts import Part, PartReader
from treeferee.vision.detect.finder import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds, Reader

SAME_CARD = 0.13  # cards between two outlines; those of the tightest fan are further apart
ACCOUNTED_FOR = 0.55  # of a box: with more under cards that their corners place, it is none
LEGIBLE = 0.9  # a place that reads this surely as one card of the deck holds that card
NUMBERED = 0.5  # and a lone corner is a card's if it reads this surely


def _distinct(found: Sequence[Cornered], boxed: Sequence[Detection]) -> list[Cornered]:
    """Without repeats, and without the corners of things that bear no numeral."""
    kept: list[Cornered] = []
    for one in sorted(found, key=lambda one: -one.scores.sum()):
        is_card = one.is_numbered or any(geometry.apart(one.card, c) < SAME_CARD for c in boxed)
        if is_card and all(geometry.apart(one.card, other.card) > SAME_CARD for other in kept):
            kept.append(one)
    return kept


def _parts(
    pyramid: Pyramid, boxed: Sequence[Detection], near: Sequence[Detection]
) -> Iterator[Part]:
    """The finder outlines a whole card best, and the corners know better what lies on what."""
    found = _distinct(find_cornered(pyramid, boxed, near), boxed)
    everything = np.ones(crops.SPECIES_WH[::-1], bool)
    for one in found:
        part = Part(one.card, uncovered(one, found, crops.SPECIES_WH), one)
        same = (box for box in boxed if geometry.apart(one.card, box) < SAME_CARD)
        card = next(same, one.card) if part.is_whole else one.card
        yield replace(part, card=replace(card, visible=float(part.uncovered.mean())))
    for box in boxed:
        if sum(geometry.shared(box, one.card) for one in found) < ACCOUNTED_FOR:
            yield Part(box, everything, None)


def _places(cards: Sequence[Detection]) -> Iterator[Array]:
    """Corners for a card between two others in line, or beyond two neighbours."""
    for first, second in itertools.permutations(cards, 2):
        if math.dist(first.centre, second.centre) < adjacency.REACH * first.size_px:
            across, down, turn = geometry.offset(first, second)
            aside, along = sorted((abs(across), abs(down)))
            if aside < IN_LINE and abs(math.sin(turn)) < IN_LINE and 0.9 < along < 2.6:
                theirs = np.roll(second.corners, 2 * (math.cos(turn) < 0), 0)
                step = (second.centre - first.centre) * 1.5 * (along < 1.5)
                yield ((first.corners + theirs) / 2 + step).astype(np.float32)


def _with_gaps_filled(reader: Reader, pyramid: Pyramid, seen: list[Odds]) -> list[Odds]:
    """Look again at the free places of grids, where both networks may have passed over a card."""
    for corners in list(_places([odds.card for odds in seen])):
        card = Detection(corners)
        taken = any(math.dist(card.centre, o.card.centre) < 0.7 * card.size_px for o in seen)
        if not taken and runtime.networks().outline(pyramid, corners).card > 0.01:
            (odds,) = reader.read(pyramid, [card])
            if odds.labels[:-1].max() * odds.belongs > LEGIBLE:
                seen = [*seen, odds]
    return seen


def read_round(
    reader: Reader, pyramid: Pyramid, boxed: Sequence[Detection], near: Sequence[Detection] = ()
) -> list[Odds]:
    """The cards among and round those `boxed`, and `near` other places, from the top down."""
    if not ((boxed or near) and isinstance(reader, PartReader)):
        return reader.read(pyramid, boxed)
    parts = sorted(_parts(pyramid, boxed, near), key=lambda part: part.card.centre[::-1].tolist())
    return [
        replace(odds, middle=part.middle)
        for part, odds in zip(parts, reader.read_parts(pyramid, parts), strict=True)
        if part.cornered is None or len(part.cornered.parts) > 1 or odds.clarity > NUMBERED
    ]


def find_and_read(reader: Reader, pyramid: Pyramid) -> list[Odds]:
    """The cards in a picture. Only a deck with one of each is laid in grids, and so has gaps."""
    seen = read_round(reader, pyramid, find_cards(pyramid))
    return _with_gaps_filled(reader, pyramid, seen) if reader.one_of_each else seen
