"""A YOLO that a deck's owner has trained elsewhere. Its boxes join ours, and its classes vote."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from treeferee.models import crops, detecting, runtime
from treeferee.models.crops import Array, Pyramid
from treeferee.models.exported import ExportedModel, UnfitModelError
from treeferee.vision.decks import pictures
from treeferee.vision.decks.deck import BACK, Deck, Reference

OTHER_CLASSES = (BACK, "tin", "hand")  # which a model may have, whatever the deck has
SIZES_PX = (28, 40, 56, 80, 112, 160)  # of a card, at which a model is tried
HEARD = 0.25  # the score from which a box counts, as in Ultralytics
LEAST_SHARE = 0.002  # of a vote, so that no class is ruled out by the model alone

_IN_USE: ContextVar["OwnModel | None"] = ContextVar("own model", default=None)


def mismatch(model: ExportedModel, deck: Deck) -> str:
    """Why a model's classes are not a deck's types. Empty if they are."""
    ours, theirs = (
        [n for n in names if n not in OTHER_CLASSES] for names in (deck.types, model.names)
    )
    lacking, strange = [n for n in ours if n not in theirs], [n for n in theirs if n not in ours]
    faults = [
        lacking and f"it lacks {', '.join(lacking[:12])}",
        strange and f"the deck has no {', '.join(strange[:12])}",
    ]
    return ", and ".join(fault for fault in faults if fault)


class OwnModel:
    def __init__(self, model: ExportedModel, deck: Deck) -> None:
        """Nothing says at what size a model has learned its cards, so it is shown the deck's own
        pictures at several. Raises UnfitModelError if it knows too few of them."""
        if fault := mismatch(model, deck):
            raise UnfitModelError(f"its classes are not the deck's types: {fault}")
        self._model, self._is_round = model, deck.round
        self._classes = {
            label: model.names.index(deck.type_of(label))
            for label in deck.labels
            if deck.type_of(label) in model.names
        }
        shown = {self._classes[r.label]: r for r in deck.references if r.label in self._classes}
        tried = {size_px: self._shown(shown, size_px) for size_px in SIZES_PX}
        self._card_px = max(tried, key=lambda size_px: sum(tried[size_px]))
        if 2 * (known := sum(map(bool, tried[self._card_px]))) <= len(shown):
            raise UnfitModelError(f"it names only {known} of the deck's {len(shown)} types rightly")

    def _scores_of(self, pyramid: Pyramid, corners: Array, card_px: float) -> Array | None:
        """For each class, of the box that it finds round one card."""
        side_px, size_px = round(2.5 * card_px), math.prod(crops.sides(corners)) ** 0.5
        square = (corners.mean(0) + (crops.UNIT - 0.5) * 2.5 * size_px).astype(np.float32)
        place = (corners - square[0]) * card_px / size_px
        boxes = self._model.boxes(pyramid.crop(square, (side_px, side_px)), HEARD)
        best = max(boxes, key=lambda box: crops.overlap(box.corners, place), default=None)
        return best.scores if best and crops.overlap(best.corners, place) > 0.5 else None

    def _shown(self, cards: dict[int, Reference], size_px: int) -> list[float]:
        """For each of a sheet of pictures, by class, its score if it is named rightly, or 0."""
        across, step = math.ceil(len(cards) ** 0.5), 2 * size_px
        sheet, middles = np.full((across * step, across * step, 3), crops.OUTSIDE, np.uint8), {}
        for place, (number, card) in enumerate(cards.items()):
            pyramid, corners = pictures.opened(card)
            small = pyramid.scaled(size_px / math.prod(crops.sides(corners)) ** 0.5)[:step, :step]
            top, left = (step * line for line in divmod(place, across))
            sheet[top : top + len(small), left : left + small.shape[1]] = small
            middles[number] = (left + small.shape[1] / 2, top + len(small) / 2)
        scores = dict.fromkeys(cards, 0.0)
        for box in reversed(self._model.boxes(sheet, HEARD)):
            middle = middles.get(number := int(box.scores.argmax()))
            if middle and math.dist(middle, box.corners.mean(0)) < size_px / 3:
                scores[number] = box.score
        return list(scores.values())

    def finds(self, picture: Array) -> list[detecting.OtherBox]:
        """The cards in a picture that has been scaled for our own detector."""
        zoom, kind = self._card_px / detecting.CARD_PX, (runtime.CARD, runtime.ROUND_CARD)
        boxes = self._model.boxes(Pyramid(picture).scaled(zoom, roughly=True), HEARD)
        return [
            ((box.corners + 0.5) / zoom - 0.5, kind[self._is_round], box.score)
            for box in boxes
            if self._model.names[int(box.scores.argmax())] not in OTHER_CLASSES[1:]
        ]

    def log_odds(self, pyramid: Pyramid, corners: Array) -> dict[str, float]:
        """For each label, against the likeliest. It has no say on a card that it does not find."""
        if (scores := self._scores_of(pyramid, corners, self._card_px)) is None:
            return {}
        shares = (scores / scores.max()).clip(LEAST_SHARE)
        return {label: math.log(shares[number]) for label, number in self._classes.items()}


def in_use() -> OwnModel | None:
    return _IN_USE.get()


@contextmanager
def using(model: OwnModel | None) -> Iterator[None]:
    """For this thread alone, so that a photo which is read meanwhile does without."""
    before = _IN_USE.set(model)
    try:
        yield
    finally:
        _IN_USE.reset(before)
