"""Looks at the table away from the tree, wherever something has come to rest."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import geometry, masks
from treeferee.vision.baobab.tin import Setting
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.passes import Pass
from treeferee.vision.detect.photos import once_each
from treeferee.vision.detect.sightings import COVERED, pass_round
from treeferee.vision.detection import Detection
from treeferee.vision.motion.footage import Footage

THINNEST_CARDS = 0.4  # a narrower change is a finger or a shadow
ARM_CARDS = 0.7  # and one that is joined to an arm is only more of that
PATCHY_CARDS = 0.3  # a card as bright as the table shows as specks, this far apart
COARSER = 1.2  # than the usual scale
SIZES = (0.7, 1.45)  # times the usual card there, as slant and the height of a pile explain
MIN_SCORE = 0.25
UNCHANGED = 0.25  # in log brightness, between two looks at one card
TRIED = 4  # boxes on one pile
HELD = 0.8
BUSY = 0.3  # of a card may be beside something that moves
ARMS_EVERY_S = 1.0  # what is joined to an arm is looked at no oftener
PILES_EVERY_S = 0.29  # each of them, so that hands which fidget at one hold up no other
IN_FULL_VIEW = 0.04  # with less of it and its surroundings under an arm
SAME_PILE = 0.3  # of a card, overlapping another
SAME_TOP = 0.7  # likewise: two places that are watched have turned out to be one


@dataclass(frozen=True, eq=False)
class _Top:
    """The card that is uppermost at a place."""

    card: Detection
    look: Look
    looked_s: float = -math.inf
    is_plain: bool = True  # no hand was near it
    earlier: "_Top | None" = None  # otherwise, the last one there that was
    is_a_pile: bool = False  # more than one card has lain there
    is_gone: bool = False  # but its place is still watched


class Laid(NamedTuple):
    card: Detection
    change: float  # from the card that last lay there in full view
    beside_an_arm: float


class PileWatcher:
    def __init__(
        self, footage: Footage, setting: Setting, plainness: Callable[[Detection], float]
    ) -> None:
        """`plainness` tells the top card of an untidy pile from the boxes round the others."""
        self._footage, self._setting, self._plainness = footage, setting, plainness
        cards = setting.piles
        self._tops = [_Top(card, Look.in_picture(footage.picture, card.corners)) for card in cards]
        self._stirred = np.zeros_like(footage.gate.pending)
        self._unsettled = np.zeros_like(self._stirred)  # cards that were found still moving
        self._on_cards, self._touched = footage.small_mask(cards), set[_Top]()
        self._beside_a_hand = set[_Top]()  # to be looked at once more, when that has left
        self._checked_s: dict[_Top, float] = {}  # when each was last compared with its look
        self._arms_s = -math.inf

    @property
    def lying(self) -> list[Detection]:
        return [top.card for top in self._tops if not top.is_gone]

    def _is_still(self, card: Detection) -> bool:
        return masks.share(self._footage.activity.busy, self._footage.small_mask([card])) < BUSY

    def _free_cards(self, corners: Array, margin_cards: float) -> tuple[list[Detection], Pass]:
        """Those round some points, the uppermost first."""
        card_px = self._setting.card_px_at(corners.mean(0))
        seen = pass_round(self._footage.picture, corners, COARSER * card_px, margin_cards)
        cards = (
            card
            for card in seen.cards
            if card.confidence > MIN_SCORE
            and SIZES[0] < card.size_px / card_px < SIZES[1]
            and seen.under_arm(card) < COVERED
        )
        return sorted(cards, key=lambda card: -card.confidence * card.visible), seen

    def all_cards(self) -> list[Detection]:
        """Those that lie in the whole picture, looked for afresh."""
        whole, card_px = crops.UNIT * self._footage.size_wh, self._setting.card_px
        boxes = pass_round(self._footage.picture, whole, card_px, 0).cards
        return once_each(box for box in boxes if box.confidence > 0.5 and box.held < 0.5)

    def _look_at(self, card: Detection) -> Look:
        return Look.in_picture(self._footage.picture, card.corners)

    def _ring_round(self, card: Detection) -> Detection:
        """Fingertips may hold a card by its very edge."""
        return replace(card, corners=2 * card.corners - card.centre)

    def _joined_to_an_arm(self, card: Detection) -> float:
        footage = self._footage
        own, wide = footage.small_mask([card]), footage.small_mask([self._ring_round(card)])
        return masks.share(footage.activity.reaching, wide & ~masks.grown(own, 3))

    def _put(self, card: Detection, seen: Pass, plain: _Top | None, *, is_a_pile: bool) -> Laid:
        """`plain` is the last top that was seen there with no hand near."""
        joined = self._joined_to_an_arm(card)
        arm = max(seen.under_arm(self._ring_round(card)), joined)
        is_plain = arm < IN_FULL_VIEW and card.held < 0.5
        facts = (is_plain, None if is_plain else plain, is_a_pile)
        self._tops = [top for top in self._tops if geometry.shared(card, top.card) < SAME_TOP]
        self._tops.append(_Top(card, self._look_at(card), self._footage.activity.time_s, *facts))
        self._beside_a_hand.intersection_update(self._tops)
        if joined >= IN_FULL_VIEW:
            self._beside_a_hand.add(self._tops[-1])
        return Laid(card, math.inf, arm)

    def _is_as_it_was(self, top: _Top) -> bool:
        """In grey, a leafy card is much like the next, or like the table where it lay."""
        return self._look_at(top.card).change_from(top.look, in_colour=True) < UNCHANGED

    def _look_again(self, top: _Top, *, is_let_go: bool) -> Iterator[Laid]:
        plain = top if top.is_plain else top.earlier
        if plain and self._is_as_it_was(plain):
            self._tops[self._tops.index(top)] = plain  # a hand has come and gone
            return
        is_soon = self._footage.activity.time_s < top.looked_s + ARMS_EVERY_S
        if is_soon and not is_let_go and self._is_as_it_was(top):
            return
        cards, seen = self._free_cards(top.card.corners, 0.5)
        there = (card for card in cards if geometry.shared(card, top.card) > SAME_PILE)
        card = max([*there][:TRIED], key=self._plainness, default=None)
        if seen.under_arm(top.card) > COVERED or (card and card.held > HELD):
            return
        self._tops.remove(top)
        if card:
            earlier = plain or top
            change = self._look_at(earlier.card).change_from(earlier.look)
            yield self._put(card, seen, plain, is_a_pile=True)._replace(change=change)
        elif top.is_a_pile:
            self._tops.append(replace(top, look=self._look_at(top.card), is_gone=True))

    def _new_places(self, where: Array) -> Iterator[Array]:
        """Two corners of each part with no pile in it that has changed, and is still again."""
        footage, activity = self._footage, self._footage.activity
        changed = (self._stirred & activity.foreground) | self._unsettled
        at_rest = changed & where & ~activity.busy & ~self._on_cards
        if activity.time_s < self._arms_s + ARMS_EVERY_S:
            at_rest &= ~activity.reaching
        card_px = footage.gate.card_px
        changes = masks.closed(at_rest, PATCHY_CARDS * card_px)
        due = masks.opened(changes & ~activity.reaching, THINNEST_CARDS * card_px)
        due |= masks.opened(changes, ARM_CARDS * card_px)
        if not due.any():
            return
        still_to_see = activity.busy | ~masks.grown(due, card_px / 4)
        self._stirred &= still_to_see
        self._unsettled &= still_to_see
        self._arms_s = activity.time_s if (due & activity.reaching).any() else self._arms_s
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(due.view(np.uint8))[2][1:]:
            yield crops.mapped([(x, y), (x + width, y + height)], np.linalg.inv(footage.to_small))

    def _look_in(self, part: Array, where: Array) -> Iterator[Laid]:
        cards, seen = self._free_cards(part, 0.5)
        for card in cards:
            is_apart = all(geometry.shared(card, top.card) < SAME_PILE for top in self._tops)
            own = self._footage.small_mask([card])
            if not (is_apart and masks.share(where, own) > 0.5 and card.held < 0.5):
                continue
            if self._is_still(card):
                yield self._put(card, seen, None, is_a_pile=False)
            else:
                self._unsettled |= own

    def _look_at_piles(self) -> list[Laid] | None:
        """Those over which something has moved, and those that a hand has left."""
        now = self._footage.activity.time_s
        self._checked_s = {top: self._checked_s.get(top, top.looked_s) for top in self._tops}
        ready = [top for top in self._tops if now > self._checked_s[top] + PILES_EVERY_S]
        waiting = (top for top in ready if top in self._beside_a_hand)
        let_go = {top for top in waiting if self._joined_to_an_arm(top.card) < IN_FULL_VIEW}
        stirred = self._touched | let_go
        if not (due := [top for top in ready if top in stirred and self._is_still(top.card)]):
            return None
        self._checked_s |= dict.fromkeys(due, now)
        self._touched.difference_update(due)
        self._beside_a_hand -= let_go.intersection(due)
        return [
            found
            for top in due
            if top in self._tops
            for found in self._look_again(top, is_let_go=top in let_go)
        ]

    def look(self, where: Array) -> list[Laid] | None:
        """The cards that are new within a mask. None if nothing was looked at."""
        footage, moving = self._footage, self._footage.activity.moving
        if moving is not None:
            self._stirred |= moving
            if (moving & self._on_cards).any():
                self._touched |= {
                    top for top in self._tops if moving[footage.small_mask([top.card])].any()
                }
        on_piles, parts = self._look_at_piles(), list(self._new_places(where))
        if on_piles is None and not parts:
            return None
        new = [*(on_piles or ()), *(laid for part in parts for laid in self._look_in(part, where))]
        self._on_cards = footage.small_mask(top.card for top in self._tops)
        return new
