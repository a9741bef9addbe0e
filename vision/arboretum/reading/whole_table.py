"""Finds and reads every card of an Arboretum table: whole, overlapped, fanned or washed out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from treeferee.game.arboretum.cards import VALUES
from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import geometry
from treeferee.vision.arboretum.reading import overhead
from treeferee.vision.arboretum.reading.corner_detector import (
    Cornered,
    find_cornered,
    numeral_places,
    uncovered,
)
from treeferee.vision.arboretum.reading.parts import Part, PartReader
from treeferee.vision.detect.photos import find_cards
from treeferee.vision.detection import Detection
from treeferee.vision.identify import mirroring
from treeferee.vision.identify.naming import Odds, Reader

SAME_CARD = 0.13  # cards between two outlines; those of the tightest fan are further apart
ACCOUNTED_FOR = 0.55  # of a box: with more under cards that their corners place, it is none
ONE_PLACE = 0.75  # of a card, shared by two outlines that read alike
SAME_NUMERAL = 0.17  # cards between a numeral and the place where another card has its own
ON_A_SPOT = 0.3  # of a card
AGREEING = 0.8  # how surely two numerals must give one value
CREDIBLE = 0.4  # how surely a card with one corner must read; with two, the square of that


def _distinct(found: Sequence[Cornered], boxed: Sequence[Detection]) -> list[Cornered]:
    """Without repeats, and without the corners of things that bear no numeral."""
    kept: list[Cornered] = []
    for one in sorted(found, key=lambda one: -one.scores.sum()):
        is_card = one.is_numbered or any(geometry.apart(one.card, c) < SAME_CARD for c in boxed)
        if is_card and all(geometry.apart(one.card, other.card) > SAME_CARD for other in kept):
            kept.append(one)
    return kept


def _part(one: Cornered, found: Sequence[Cornered], boxed: Sequence[Detection]) -> Part:
    """The detector outlines a whole card best, and the corners know better what lies on what."""
    part = Part(one.card, uncovered(one, found, crops.SPECIES_WH), one)
    same = (box for box in boxed if geometry.apart(one.card, box) < SAME_CARD)
    card = geometry.numbered_like(next(same, one.card), one.card) if part.is_whole else one.card
    return replace(part, card=replace(card, visible=float(part.uncovered.mean())))


def _is_credible(one: Cornered, odds: Odds) -> bool:
    """The strip that shows in a tight fan may hold no tree, but only two numerals that agree."""
    value = odds.labels[:-1].reshape(-1, len(VALUES)).sum(0).max()
    if len(one.parts) == 2 and value > AGREEING:
        return True
    return odds.is_face and odds.clarity >= CREDIBLE ** len(one.parts)


def _credible(reader: PartReader, pyramid: Pyramid, found: Sequence[Cornered]) -> list[Cornered]:
    """A corner or two are a card's only if what they outline can be read as one."""
    slight = [one for one in found if len(one.parts) < 3]
    read = reader.read_parts(pyramid, [_part(one, found, ()) for one in slight])
    ghosts = [one for one, odds in zip(slight, read, strict=True) if not _is_credible(one, odds)]
    return [one for one in found if one not in ghosts]


def _parts(found: Sequence[Cornered], boxed: Sequence[Detection]) -> Iterator[Part]:
    yield from (_part(one, found, boxed) for one in found)
    for box in boxed:
        if sum(geometry.shared(box, one.card) for one in found) < ACCOUNTED_FOR:
            yield Part(box, np.ones(crops.SPECIES_WH[::-1], bool), None)


def _repeats(odds: Odds, other: Odds) -> bool:
    """Whether one is a poorer outline of the same card."""
    return (
        odds.labels.argmax() == other.labels.argmax()
        and (odds.card.visible, odds.clarity) < (other.card.visible, other.clarity)
        and geometry.shared(odds.card, other.card) > ONE_PLACE
    )


def _may_be_borrowed(part: Part, odds: Odds, seen: Sequence[Odds]) -> bool:
    """Whether each numeral that a card shows lies where another card of that value has one."""
    value = odds.labels.argmax() % len(VALUES)
    rivals = [
        numeral_places(other.card)
        for other in seen
        if other is not odds
        and other.is_face
        and other.labels.argmax() % len(VALUES) == value
        and geometry.shared(odds.card, other.card) > 0
    ]
    if not (rivals and part.cornered and odds.is_face):
        return False
    shown = np.array([placed.corner.numeral for placed in part.cornered.parts])
    gaps = np.linalg.norm(shown[:, None] - np.concatenate(rivals), axis=2)
    return bool((gaps.min(1) < SAME_NUMERAL * odds.card.size_px).all())


def _unsure_of_value(odds: Odds) -> Odds:
    faces = odds.labels[:-1].reshape(-1, len(VALUES))
    faces = (faces + faces.mean(1, keepdims=True)) / 2
    return replace(odds, labels=np.append(faces, odds.labels[-1]))


def read_round(
    reader: Reader,
    pyramid: Pyramid,
    boxed: Sequence[Detection],
    only: Sequence[Detection] = (),
    but_for: Sequence[Detection] = (),
) -> list[Odds]:
    """The cards among and round those `boxed`, or `only` on some card-sized spots, top down."""

    def is_wanted(card: Detection) -> bool:
        is_on_a_spot = not only or geometry.shared_with_all(card, only) > ON_A_SPOT
        return is_on_a_spot and geometry.shared_with_all(card, but_for) < ONE_PLACE

    if not ((boxed or only) and isinstance(reader, PartReader)):
        return reader.read(pyramid, boxed)
    found = _distinct(find_cornered(pyramid, boxed, only), boxed)
    wanted = [one.card for one in found if is_wanted(one.card)]
    found = [one for one in found if geometry.shared_with_all(one.card, wanted)]
    parts = [one for one in _parts(_credible(reader, pyramid, found), boxed) if is_wanted(one.card)]
    parts.sort(key=lambda part: part.card.centre[::-1].tolist())
    read = zip(parts, reader.read_parts(pyramid, parts), strict=True)
    seen = [
        replace(odds, middle=part.middle, corners_seen=part.corners_seen) for part, odds in read
    ]
    kept = [odds for odds in seen if not any(_repeats(odds, other) for other in seen)]
    return [
        _unsure_of_value(odds) if _may_be_borrowed(part, odds, kept) else odds
        for part, odds in zip(parts, seen, strict=True)
        if odds in kept
    ]


def _carried(odds: Odds, homography: Array) -> Odds:
    middle = None if odds.middle is None else crops.mapped([odds.middle], homography)[0]
    return replace(odds, card=odds.card.carried(homography), middle=middle)


def _read_from_above(reader: Reader, pyramid: Pyramid, boxed: Sequence[Detection]) -> list[Odds]:
    view = overhead.from_above(pyramid, boxed) if isinstance(reader, PartReader) else None
    if view is None:
        return read_round(reader, pyramid, boxed)
    seen = (_carried(odds, view.to_photo) for odds in read_round(reader, view.pyramid, view.cards))
    return sorted(seen, key=lambda odds: odds.card.centre[::-1].tolist())


def find_and_read(reader: Reader, pyramid: Pyramid) -> list[Odds]:
    """The cards in a picture, from the top down. A slanted one is read as if from above."""
    return _read_from_above(reader, pyramid, find_cards(pyramid))


def read_unmirrored(reader: Reader, photo: Pyramid) -> tuple[Pyramid, list[Odds]]:
    """The photo, or its mirror image if the cards read better there, and the cards in that."""
    boxed = find_cards(photo)
    seen = _read_from_above(reader, photo, boxed)
    # A reader moves outlines to suit the photo as it is, so the detector's are the fairer test.
    covered = [
        odds.card
        for odds in seen
        if all(geometry.shared(odds.card, box) < ONE_PLACE for box in boxed)
    ]
    if not mirroring.is_mirrored(reader, photo, [*boxed, *covered]):
        return photo, seen
    restored = mirroring.mirrored_picture(photo)
    return restored, find_and_read(reader, restored)
