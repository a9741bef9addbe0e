"""Tells arms, and the cards that they hold, from what has been left lying on the table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeferee.models.crops import Array
from treeferee.vision import masks
from treeferee.vision.detection import Detection
from treeferee.vision.masks import CARD_PX

REACH_PX = CARD_PX // 8  # round a card, within which a hand may be touching it
FINGERTIP = 0.03  # of a card
RESTING_S = 3  # a hand that is still for less may be aiming a card
MOVED_ON_S = 0.15  # a hand that moves for this long after a card has stopped is not holding it
GRIPPED = 0.75  # the outliner's `held`, from which the fingers need not show beside the card
LET_GO = (0.88, 0.5)  # beside a hand, this much of a card must show, and `held` be below this


@dataclass(frozen=True, eq=False)
class Signs:
    """Maps of one view that bear on where the arms are."""

    changed: Array
    bare: Array  # where the table itself shows, whatever shadow is on it
    seen: Array  # where the YOLO sees an arm
    from_outside: Array  # where a change goes on beyond the view, or is joined to such a one
    still_s: Array  # for each pixel, the seconds since it last moved; infinite out of the picture


def _within(card: Detection, shape: tuple[int, ...], margin_px: int) -> Array:
    return masks.grown(masks.filled(shape, card.outline), margin_px)


def _stopped_s(signs: Signs, where: Array) -> tuple[float, float]:
    """How long ago the last fifth of a part of the view stopped moving, and how long ago half."""
    known = signs.still_s[where & np.isfinite(signs.still_s)]
    last, half = np.quantile(known, (0.2, 0.5)) if known.size else (0, 0)
    return last, half


def _is_let_go(card: Detection, signs: Signs, hand: Array) -> bool:
    """A card that shows whole may still be held by its edge, but then it stops with the hand.

    A hand that was resting there before the card came did not bring it.
    """
    if not (card.visible > LET_GO[0] and card.held < LET_GO[1]):
        return False
    card_s, _ = _stopped_s(signs, _within(card, hand.shape, 1))
    hand_s, rested_s = _stopped_s(signs, hand & _within(card, hand.shape, CARD_PX))
    return max(card_s, rested_s) > RESTING_S or card_s > hand_s + MOVED_ON_S


def find_arms(signs: Signs, cards: Sequence[Detection]) -> tuple[Array, list[Detection]]:
    """The mask of arms and of all that they may be hiding, and those of the cards that lie free.

    A difference alone cannot tell a hand from a card beside it, so detections outrank it.
    """
    foreign = (signs.changed | signs.seen) & ~signs.bare
    seeds = (signs.seen & masks.grown(signs.changed, REACH_PX)) | signs.from_outside
    joined = masks.connected_to(masks.closed(foreign, REACH_PX), masks.grown(seeds, 2))
    if not joined.any():
        return joined, list(cards)
    shape = joined.shape
    on_cards = np.zeros(shape, bool)
    for card in cards:
        on_cards |= _within(card, shape, REACH_PX - 2)
    in_picture = joined & np.isfinite(signs.still_s)
    beside = masks.opened(in_picture & ~on_cards, 5) | (in_picture & signs.seen)
    free, held = [], np.zeros(shape, bool)
    for card in cards:
        near = _within(card, shape, REACH_PX + 3)
        is_gripped = card.held >= GRIPPED and (near & joined).any()
        touched = is_gripped or masks.cards_of(near & beside) > FINGERTIP
        if not touched or _is_let_go(card, signs, beside):
            free.append(card)
        else:
            held |= near & joined
    for card in free:
        joined &= ~_within(card, shape, REACH_PX - 2)
    return masks.opened(joined, 5) | held, free
