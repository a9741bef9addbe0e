"""Finds and reads the cards in the part of a still view that has changed."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from treeferee.models import crops
from treeferee.models.crops import Array, Pyramid
from treeferee.vision import texture
from treeferee.vision.arboretum.pieces import shared
from treeferee.vision.detect.finder import LOOKS, Looks, find_cards, outline_card
from treeferee.vision.detect.vetting import CONVINCING
from treeferee.vision.detection import Detection
from treeferee.vision.motion import steady
from treeferee.vision.motion.steady import CARD_AREA, CARD_PX, View

TOUCHED = 0.12  # of a card: with more of it changed, it may have moved or gone
SIZES = (0.8, 1.25)  # of the usual size; a card held up, or anything else, is outside this
WIDTH = 0.82  # a card's width, as a share of the side of a square of its area
UNCOVERED = 0.95  # of a card must show, or fingers may still hold it
FLAT = 1.07  # a card whose size differs from its neighbours' by this factor is held or hidden
LARGE = 2.2  # cards: more than the half-hidden ones of a pile come to
QUICK = LOOKS[:1]  # the cards' size is known, so one look often accounts for all of a change
_SAMPLES = np.mgrid[0.06:0.94:9j, 0.06:0.94:9j].reshape(2, -1, 1)
_STEP = 4  # changed areas are grouped at this much less than the working scale


@dataclass(frozen=True, eq=False)
class Look:
    view: View
    scale: float  # of the view's masks, against the picture
    known: Sequence[Detection]  # the cards that are planted or discarded
    first: Array  # the table as it first was, at the working scale

    def share(self, card: Detection, mask: Array) -> float:
        """How much of a card lies within one of the view's masks."""
        across, down = _SAMPLES
        a, b, _, d = card.corners * self.scale
        x, y = (a + across * (b - a) + down * (d - a)).round().astype(int).T
        return float(mask[y.clip(0, mask.shape[0] - 1), x.clip(0, mask.shape[1] - 1)].mean())

    def hidden(self, card: Detection | None) -> bool:
        return card is not None and self.share(card, self.view.arms) > 0.05

    def touched(self, card: Detection | None) -> bool:
        return (
            card is not None
            and not self.hidden(card)
            and self.share(card, self.view.changed) > TOUCHED
        )

    def unlike_first(self, card: Detection) -> float:
        """How much of a card's place differs from how it first was."""
        return self.share(card, steady.changes(self.first, self.view.picture, self.mask([card])))

    def mask(self, cards: Sequence[Detection]) -> Array:
        mask = np.zeros(self.view.changed.shape, np.uint8)
        for card in cards:
            cv2.fillConvexPoly(mask, (card.corners * self.scale).round().astype(np.int32), (1,))
        return mask > 0

    def also(self, cards: Sequence[Detection]) -> "Look":
        """The same look, with these cards to be looked at again as if they had changed."""
        if not cards:
            return self
        return replace(
            self,
            view=replace(
                self.view, changed=self.view.changed | (self.mask(cards) & ~self.view.arms)
            ),
        )

    def with_freed(self, awaited: Callable[[Detection], bool] | None) -> "Look":
        """Give back to the table the cards that lie flat beside a hand or at the picture's edge.

        During play only an `awaited` card will do: any other may be one of a hand.
        """
        view, where = self.view, self.view.beside_arms
        if awaited and where.any():
            where = where & texture.grown(self.mask(self.known), 1.2 * CARD_PX)
        if texture.area(where) < (0.8 if awaited else TOUCHED) * CARD_AREA:
            return self
        flat = [
            card
            for card in self._cards_in(where, QUICK)
            if self.share(card, view.beside_arms | view.changed) > (0.8 if awaited else TOUCHED)
            and (
                not awaited or (card.visible > UNCOVERED and awaited(card) and self._is_flat(card))
            )
        ]
        free = texture.grown(self.mask(flat), 8)
        if not awaited:  # fanned cards are not found singly, but no hand rests on them for long
            free = texture.grown(free, 2.5 * CARD_PX) if flat else free
        changed = view.changed | (view.beside_arms & free)
        return replace(self, view=replace(view, changed=changed, arms=view.arms & ~free))

    def _is_flat(self, card: Detection) -> bool:
        nearest = sorted(self.known, key=lambda other: math.dist(other.centre, card.centre))[:3]
        usual = np.median([other.size_px for other in nearest] or CARD_PX / self.scale)
        return bool(1 / FLAT < card.size_px / usual < FLAT)

    def without_covered(self, cards: Sequence[Detection], draw_pile: Detection | None) -> "Look":
        """Count among the arms any card that fingers may hide, and any large thing but cards.

        A sleeve can match the table so well that its arm seems not to reach the edge.
        """
        view = self.view
        near_arm = texture.grown(view.arms, 0.2 * CARD_PX)
        held = [
            card
            for card in cards
            if self.share(card, near_arm) > 0.03
            and not (card.visible > UNCOVERED and self._is_flat(card))
        ]
        covered = texture.grown(self.mask(held), 0.3 * CARD_PX)
        strange = view.changed & ~texture.grown(self.mask(cards), 0.25 * CARD_PX)
        if texture.area(strange) > LARGE * CARD_AREA:
            ours = texture.grown(
                self.mask([*self.known, *filter(None, [draw_pile])]), 0.25 * CARD_PX
            )
            strange &= steady.changes(self.first, view.picture, strange) & ~ours
            _, labels, stats, _ = cv2.connectedComponentsWithStats(
                texture.grown(view.changed, 3).view(np.uint8)
            )
            large = np.bincount(labels[strange], minlength=len(stats)) > LARGE * CARD_AREA
            covered |= large[np.asarray(labels, int)]
        beside = view.beside_arms | (view.changed & covered)
        arms, changed = view.arms | covered, view.changed & ~covered
        return replace(self, view=replace(view, arms=arms, changed=changed, beside_arms=beside))

    def _cards_in(self, where: Array, looks: Looks) -> list[Detection]:
        coarse = cv2.resize(
            where.view(np.uint8), None, fx=1 / _STEP, fy=1 / _STEP, interpolation=cv2.INTER_NEAREST
        )
        reach = round(2.2 * CARD_PX / _STEP)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(
            cv2.dilate(coarse, np.ones((reach, reach), np.uint8))
        )
        cards: list[Detection] = []
        for label, box in enumerate((stats[:, :4] * _STEP).tolist()):
            if label and coarse[labels == label].sum() * _STEP**2 > TOUCHED * CARD_AREA:
                cards += [
                    card
                    for card in self._find(box, looks)
                    if not any(math.dist(card.centre, c.centre) < 3 for c in cards)
                ]
        return cards

    def _usual_sides(self, centre: Array) -> Array:
        nearest = sorted(self.known, key=lambda other: math.dist(other.centre, centre))[:5]
        return np.asarray(np.median([crops.sides(card.corners) for card in nearest], axis=0))

    def _from_shapes(self) -> Iterator[Detection]:
        """A new card changes a patch of its own shape, even white on white on a pile."""
        solid = texture.closed(self.view.changed, 0.3 * CARD_PX).view(np.uint8)
        for patch in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            middle, (width, height), angle = cv2.minAreaRect(patch)
            if self.known and 0.5 < width * height / CARD_PX**2 < 1.9:
                centre = (np.array(middle) + 0.5) / self.scale
                sides = self._usual_sides(centre)[:: 1 if width < height else -1]
                box = crops.portrait(cv2.boxPoints((centre.tolist(), sides.tolist(), angle)))
                card = outline_card(self.view.full, box)
                if card and self._is_plain(card):
                    yield card

    def _is_plain(self, card: Detection) -> bool:
        return card.confidence >= CONVINCING and card.visible > 0.9 and self._is_flat(card)

    def _account_for_change(self, cards: Sequence[Detection]) -> bool:
        left = texture.opened(self.view.changed & ~texture.grown(self.mask(cards), 6), 5)
        return texture.area(left) < (TOUCHED + 0.2 * bool(cards)) * CARD_AREA

    def cards(self) -> list[Detection]:
        """The cards that lie at least partly in the change, clear of any arm. Cheap ways first."""
        shaped = [card for card in self._from_shapes() if self.touched(card)]
        cards = shaped
        for looks in (QUICK, LOOKS):
            if all(map(self._is_plain, cards)) and self._account_for_change(cards):
                break
            found = filter(self.touched, self._cards_in(self.view.changed, looks))
            cards = shaped + [c for c in found if all(shared(c, s) < 0.7 for s in shaped)]
            # What lies half under a whole card is not worth reading.
            whole = [card for card in cards if self._is_plain(card)]
            cards = [c for c in cards if c in whole or all(shared(c, top) < 0.4 for top in whole)]
        return cards

    def _find(self, box: list[int], looks: Looks) -> list[Detection]:
        left, top, width, height = (round(side / self.scale) for side in box)
        part = Pyramid(self.view.full.picture[top : top + height, left : left + width])
        size_px = CARD_PX / self.scale
        corner = np.array([left, top], np.float32)
        found = (
            replace(c, corners=c.corners + corner) for c in find_cards(part, WIDTH * size_px, looks)
        )
        return [
            self._uncropped(card) for card in found if SIZES[0] < card.size_px / size_px < SIZES[1]
        ]

    def _uncropped(self, card: Detection) -> Detection:
        """What is merely out of the picture lies under nothing."""
        frame = Detection((crops.UNIT * self.view.full.picture.shape[1::-1]).astype(np.float32))
        return replace(card, visible=min(1, card.visible / max(shared(card, frame), 0.6)))
