"""Checks new references: are they sharp, free of glare, and unlike the other labels'?"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from treeferee.models.crops import Array
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Reference
from treeferee.vision.identify import appearance
from treeferee.vision.identify.matcher import Match, Matcher

BLURRED = 0.82  # a blur of a hundredth of the card keeps more of the edges' slope than this
NO_CONTRAST = 0.75  # the darkest print's share of the brightest, above which glare has won
PALER = 0.3  # or this much above the deck's usual share
ALIKE = 0.04  # the misfit below which two pictures may show one card
MARK = 2.0  # and do, unless one patch differs this many times more than their other edges
SAME_FACE = 0.3  # the misfit below which a card is one of the deck's faces, in any light
_INSIDE = (0.16, 0.16, 0.84, 0.84)  # on the face of a round card too


def _middle(reference: Reference) -> Array:
    return pictures.face(reference, 88, _INSIDE).astype(np.float32)


def softness(reference: Reference) -> float:
    """How much of its steepest edges' slope a picture keeps when blurred: all, if it already is."""
    picture = _middle(reference)
    sharp, soft = (
        np.percentile(np.hypot(cv2.Sobel(p, -1, 1, 0), cv2.Sobel(p, -1, 0, 1)).max(2), 99.5)
        for p in (picture, appearance.blurred(picture, 1.3))
    )
    return float(soft / sharp) if sharp > 12 else 0  # a blank face has no edge to judge by


def paleness(reference: Reference) -> float:
    picture = appearance.blurred(_middle(reference), 0.5)
    return float(np.percentile(picture.min(2), 0.3) / (np.percentile(picture.max(2), 98) + 1))


def blurred(references: Sequence[Reference]) -> list[Reference]:
    return [reference for reference in references if softness(reference) > BLURRED]


def washed_out(references: Sequence[Reference], deck: Deck) -> list[Reference]:
    usual = float(np.median([paleness(reference) for reference in deck.references]))
    return [r for r in references if paleness(r) > min(NO_CONTRAST, max(usual + PALER, 0.45))]


def _same_card(match: Match) -> bool:
    patches = appearance.blurred(match.error, 1.5)
    return match.misfit < ALIKE and patches.max() < MARK**2 * (np.quantile(patches, 0.95) + 2e-4)


def look_alikes(
    references: Sequence[Reference], deck: Deck
) -> Iterator[tuple[Reference, Reference]]:
    """Pairs with different labels whose pictures differ nowhere, each pair of labels once."""
    comparer, told = Matcher(deck.references, round_cards=deck.round), set()
    for index, reference in enumerate(deck.references):
        if reference not in references:
            continue
        for match in comparer.matches(*pictures.opened(reference), skip=index)[:4]:
            other = deck.references[match.reference]
            pair = frozenset((reference.label, other.label))
            if len(pair) == 2 and pair not in told and _same_card(match):
                told.add(pair)
                yield reference, other


def face_shown(reference: Reference, deck: Deck) -> str | None:
    """The label of the deck's face that a picture shows, if it shows one."""
    faces = [face for face in deck.references if face.label != BACK]
    if not faces:
        return None
    best = Matcher(faces, round_cards=deck.round).matches(*pictures.opened(reference))[0]
    return faces[best.reference].label if best.misfit < SAME_FACE else None
