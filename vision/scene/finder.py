"""Finds the cards for Baobab and for its decks, with the network that the scene follows them by.

The YOLO looks at the picture at several scales to learn how large the cards on the table are, then
at the scales that suit them. The outliner fixes each box's corners and gives a second opinion.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from treeferee.models import crops, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.models.runtime import Box
from treeferee.vision import geometry
from treeferee.vision.detect.outlining import outline_card
from treeferee.vision.detection import Detection
from treeferee.vision.scene import vetting

SURVEY_SIDES_PX = (112, 160, 224, 448, 896, 1600)  # the picture's long side in each first look
SURVEY_BOXES = 8  # from each first look
ENOUGH = 6  # sure cards, after which the finer and slower first looks are saved
SURVEY_CARD_PX = (20, 120)  # the finder knows nothing of cards outside this range of widths
MAX_ENLARGEMENT = 2.0
MAX_SIDE_PX = 2400  # bounds the time taken when the cards are specks
LOOKS = ((44, False), (58, True), (33, True))  # a card's pixels, and whether transposed
LARGER = 1.5  # times the usual width
MIN_PROPOSAL = 0.12  # low, since the outliner has the last word
MIN_CONFIDENCE = 0.5
SURELY_A_CARD = 0.8  # the confidence from which an unnamed card is not in doubt
SAME_CARD = 0.68  # overlap above which two outlines are one card
NESTED = 0.9  # of the smaller outline, within the larger
ECHO = 0.72  # of a find: with more under cards that show whole, too little is left to be a card
OUTLINER_OPTIMISM = 2.0  # log-odds; most boxes that it was trained on were cards


def _is_the_picture(corners: Array, pyramid: Pyramid) -> bool:
    """A plain table with something on it looks like one great card, edged by the picture."""
    frame = (crops.UNIT * pyramid.picture.shape[1::-1]).astype(np.float32)
    return crops.overlap(corners, frame) > SAME_CARD


def look(pyramid: Pyramid, scale: float, *, transposed: bool = False) -> list[Box]:
    """One pass of the finder, with one box a card, in the picture's own pixels."""
    picture = pyramid.scaled(scale)
    back = np.divide(pyramid.picture.shape[1::-1], picture.shape[1::-1])
    boxes = []
    for box in runtime.networks().boxes(
        cv2.transpose(picture) if transposed else picture, MIN_PROPOSAL
    ):
        low, high = SURVEY_CARD_PX
        if (
            box.kind in (runtime.CARD, runtime.ROUND_CARD)
            and low < crops.sides(box.corners)[0] < high
        ):
            corners = box.corners[::-1, ::-1] if transposed else box.corners
            corners = ((corners + 0.5) * back - 0.5).astype(np.float32)
            if not _is_the_picture(corners, pyramid):
                boxes.append(Box(corners, box.kind, box.score))
    return crops.distinct(boxes, [box.corners for box in boxes], 0.6)


def _survey(pyramid: Pyramid, enough: float) -> list[Detection]:
    """Rough boxes of every size, the best first, but for pictures that are printed on cards."""
    longest, finds = max(pyramid.picture.shape[:2]), []
    for scale in sorted({min(side / longest, MAX_ENLARGEMENT) for side in SURVEY_SIDES_PX}):
        for box in look(pyramid, scale)[:SURVEY_BOXES]:
            seen = runtime.networks().outline(pyramid, box.corners)
            if not _is_the_picture(seen.corners, pyramid):
                finds.append(Detection(box.corners, seen.round, box.score * seen.card))
        if sum(find.confidence > SURELY_A_CARD for find in finds[-SURVEY_BOXES:]) >= enough:
            break
    return sorted(vetting.doubting_prints(finds), key=lambda find: -find.confidence)


def _usual_width(finds: list[Detection]) -> float | None:
    """The width in pixels that the most convincing finds share."""
    widths = [math.log(crops.sides(find.corners)[0]) for find in finds]
    weights = [find.confidence**3 for find in finds]
    if max(weights, default=0) < 0.001:
        return None
    closeness = np.exp(-np.square(np.subtract.outer(widths, widths) / 0.2))
    return math.exp(widths[int(np.argmax(closeness @ weights))])


def _at_width(pyramid: Pyramid, card_px: float) -> list[Detection]:
    """Rough boxes from the looks that suit one size. A box is backed by all that coincide."""
    limit = MAX_SIDE_PX / max(pyramid.picture.shape[:2])
    boxes = [
        box
        for width, transposed in LOOKS
        for box in look(pyramid, min(width / card_px, limit), transposed=transposed)
    ]
    boxes.sort(key=lambda box: -box.score)
    finds = []
    for group in crops.coinciding([box.corners for box in boxes], 0.6):
        scores = [boxes[index].score for index in group[: len(LOOKS)]]
        support = (scores[0] + sum(scores) / len(LOOKS)) / 2
        finds.append(Detection(boxes[group[0]].corners, confidence=support))
    return finds


def _candidates(pyramid: Pyramid, enough: float) -> Iterator[Detection]:
    surveyed = _survey(pyramid, enough)
    if (card_px := _usual_width(surveyed)) is None:
        return
    # A card that is held up, or near a slanted camera, is too large for the looks at that width.
    others = [
        find
        for find in surveyed
        if find.confidence > MIN_PROPOSAL and crops.sides(find.corners)[0] > LARGER * card_px
    ]
    firsts = crops.distinct(others, [find.corners for find in others], 0.6)
    yield from _outlined(pyramid, [*_at_width(pyramid, card_px), *firsts])


def _outlined(pyramid: Pyramid, boxes: list[Detection]) -> Iterator[Detection]:
    for rough in boxes:
        if card := outline_card(pyramid, rough.corners):
            yield replace(card, confidence=joint_confidence(rough.confidence, card.confidence))


def joint_confidence(support: float, second_opinion: float) -> float:
    """Add the two networks' log-odds."""
    finder, outliner = (
        math.log(p / (1 - p)) for p in np.clip((support, second_opinion), 0.001, 0.999)
    )
    return 1 / (1 + math.exp(-(finder + outliner - OUTLINER_OPTIMISM)))


def _are_one(first: Detection, second: Detection) -> bool:
    """Cards in one place are of one size, so an outline within another is of the same card."""
    is_nested = max(geometry.shared(first, second), geometry.shared(second, first)) > NESTED
    return is_nested or crops.overlap(first.outline, second.outline) > SAME_CARD


def without_echoes(cards: list[Detection]) -> list[Detection]:
    """Drop finds that claim to show what better ones already do."""
    kept: list[Detection] = []
    for card in sorted(cards, key=lambda card: -card.confidence * card.visible):
        near = [
            other for other in kept if math.dist(other.centre, card.centre) < 1.5 * card.size_px
        ]
        area = cv2.contourArea(card.outline)
        taken = sum(
            max(
                0,
                cv2.intersectConvexConvex(card.outline, other.outline)[0] / area
                - (1 - other.visible),
            )
            for other in near
        )
        if taken < ECHO and not any(_are_one(card, other) for other in near):
            kept.append(card)
    return kept


def _vetted(pyramid: Pyramid, candidates: Iterable[Detection]) -> list[Detection]:
    cards = vetting.with_support(pyramid, list(candidates))
    cards = [card for card in cards if card.confidence >= MIN_CONFIDENCE]
    cards = without_echoes(vetting.one_deck(pyramid, cards))
    return sorted(cards, key=lambda card: card.centre[::-1].tolist())


def find_cards(pyramid: Pyramid, *, thoroughly: bool = False) -> list[Detection]:
    """The cards in a picture, from top to bottom. `thoroughly` saves none of the first looks."""
    return _vetted(pyramid, _candidates(pyramid, math.inf if thoroughly else ENOUGH))
