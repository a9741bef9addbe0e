"""Finds every card in a still picture, whatever its size, each with one fitted confidence."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Pyramid
from treeferee.vision import geometry
from treeferee.vision.detect import candidates
from treeferee.vision.detect.passes import Pass
from treeferee.vision.detection import Detection

MIN_CONFIDENCE = 0.5  # likelier a card than not
SURELY_A_CARD = 0.8  # the confidence from which an unnamed card is not in doubt
NESTED = 0.7  # of an outline: with more within another, too little would show for it to be found
# The picture's long side in the finest pass: for cards that take a tenth of it, and a fortieth.
NEAR_SIDE_PX, FOLLOWED_SIDE_PX = 384, 1088


def once_each(cards: Iterable[Detection]) -> list[Detection]:
    """Of two outlines, one within the other, only the likelier is a card."""
    kept: list[Detection] = []
    for card in sorted(cards, key=lambda card: -card.confidence):
        if all(max(geometry.shared(card, o), geometry.shared(o, card)) < NESTED for o in kept):
            kept.append(card)
    return kept


def likely_cards(pyramid: Pyramid, passes: Iterable[Pass]) -> list[Detection]:
    """From top to bottom."""
    if not (found := candidates.candidates_in(pyramid, list(passes))):
        return []
    measured = candidates.measurements_of(found, pyramid.picture.shape[1::-1])
    confidences = runtime.sigmoid(runtime.networks().judge("card").log_odds(measured))
    cards = [
        replace(one.card, confidence=confidence)
        for one, confidence in zip(found, confidences.tolist(), strict=True)
        if confidence >= MIN_CONFIDENCE
    ]
    return sorted(once_each(cards), key=lambda card: card.centre[::-1].tolist())


def usual_size(pyramid: Pyramid) -> float | None:
    """Of the cards in a picture, as `Detection.size_px`. None if it seems to hold none."""
    cards = likely_cards(pyramid, candidates.passes_over(pyramid, FOLLOWED_SIDE_PX))
    sizes = [card.size_px for card in cards]
    return float(np.median(sizes)) if sizes else None


def find_cards(pyramid: Pyramid, *, thoroughly: bool = False) -> list[Detection]:
    """From top to bottom. `thoroughly` goes on looking for smaller cards than any yet found."""
    return likely_cards(pyramid, candidates.passes_over(pyramid, thoroughly=thoroughly))


def find_near_cards(pyramid: Pyramid) -> list[Detection]:
    """Those that take a tenth of the picture's length or more, which is far quicker."""
    return likely_cards(pyramid, candidates.passes_over(pyramid, NEAR_SIDE_PX))
