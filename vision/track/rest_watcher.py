"""Runs the detector and the tracker only where the table has changed and is still again.

That is enough for a game in which it does not matter how a card came to its place, and it takes a
small part of the time that following every frame does.
"""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from treeferee.hardware.frame import Frame
from treeferee.models import crops
from treeferee.models.crops import Array
from treeferee.vision import geometry, masks
from treeferee.vision.detect import sightings
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.passes import Pass
from treeferee.vision.detect.sightings import Sighting
from treeferee.vision.detection import Detection
from treeferee.vision.motion.bare_table import BareTable
from treeferee.vision.track.table_watcher import TableWatcher
from treeferee.vision.track.tracked_card import Kind
from treeferee.vision.track.tracker import Tracker

NOTICEABLE = 0.06  # of a card: a smaller change is not worth a look
TOUCHED = 0.1  # of a card, within a change
MOSTLY = 0.5  # of a card
MARGIN_CARDS = 1.0  # round a change, which may be just a corner of a card
JOINED_CARDS = 0.3  # changes that come this near each other are one
RIM_CARDS = 0.1  # round a card, its own shadow may lie
SHADOW_CARDS = 0.25  # beside an arm, the table is not remembered
LINGER_S = 10  # what reaches in from the edge is an arm for this long, even if no arm is detected
DECIDING_S = 0.45  # at most, for the tracker to say which cards are at rest
SIZES_TRIED = (1, 0.5, 2)  # times the size that is supposed, until cards have been seen to arrive
RESCALE = 1.25  # the factor by which cards may differ from the size that was supposed


def lies_on(card: Detection, places: Sequence[Detection], share: float = TOUCHED) -> bool:
    return geometry.shared_with_all(card, places) > share


class RestWatcher(TableWatcher):
    def __init__(self, first: Frame, tracker: Tracker, cards: Sequence[Detection]) -> None:
        """`cards` lie there from the start, and there is at least one."""
        super().__init__(first)
        self.tracker, self.card_px = tracker, statistics.median(card.size_px for card in cards)
        self._bare_table = BareTable(self.picture, cards, self.card_px)
        tracker.lay_out(cards, first.time_s, self)
        self.changes: list[Detection] = []  # the places that are news in the newest frame
        self.sightings: list[Sighting] = []  # of the latest look
        self._lying = dict(tracker.at_rest)
        self._covered: list[Detection] = []  # cards on which something lies that is no card
        self._undecided: list[Detection] = []  # changed places, until the tracker has decided
        self._displaced: list[Detection] = []  # the cards that lay in those
        self._looked_s, self._looked_at = first.time_s, self.picture
        self._tell_gate()

    @property
    def lying(self) -> list[Detection]:
        """The cards that have been seen at rest since their places last changed, bottom up."""
        return [self._lying[one.id] for one in self.tracker.cards if one.id in self._lying]

    def is_in_view(self, places: Sequence[Detection]) -> bool:
        """Whether nothing there moves, is under an arm or has yet to be looked at."""
        return self.gate.is_clear(self.small_mask(places), self.activity.time_s) and not any(
            lies_on(place, self._undecided, 0) for place in places
        )

    def is_bare(self, place: Detection, others: Sequence[Detection] = ()) -> bool:
        """Whether the table itself shows in a place, apart from where some other cards lie."""
        return self._bare_table.shows(self.picture, place, others)

    def out_of_sight(self) -> tuple[float, float]:
        cards, busy = self._cards if self._cards.any() else ~self._cards, self.activity.busy
        hidden = busy | self.gate.pending | self.small_mask(self._covered)
        return masks.share(hidden, cards), masks.share(busy, cards)

    def earlier_looks(self, place: Detection, since_s: float) -> Iterator[Look]:
        """None, since only what has changed is ever shown to the tracker."""
        return iter(())

    def look_at(self, place: Detection) -> Look:
        return Look.in_picture(self.picture, place.corners)

    def has_settled(self, place: Detection, since_s: float) -> bool:
        is_due = since_s < self._looked_s < self.activity.time_s
        return is_due and lies_on(place, self._undecided)

    def _tell_gate(self) -> None:
        self.gate.card_px = self.card_px * self.to_small[0, 0]
        self._cards = self.small_mask([*self._lying.values(), *self._covered])
        self.gate.watch(self._cards)

    def _corners_round(self, mask: Array) -> Array:
        """Two of them, in the table's pixels."""
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        corners = np.array([(left, top), (left + width, top + height)]) - 0.5
        return crops.mapped(corners, np.linalg.inv(self.to_small))

    def _places_in(self, changed: Array) -> Iterator[Detection]:
        """A rectangle round each patch of a mask, in the table's pixels."""
        card_px = self.gate.card_px
        for patch in masks.patches(masks.closed(changed, JOINED_CARDS * card_px)):
            if np.count_nonzero(patch) > NOTICEABLE / 2 * card_px**2:
                middle, sides, angle = cv2.minAreaRect(cv2.findNonZero(patch.view(np.uint8)))
                place = Detection(cv2.boxPoints((middle, np.add(sides, 1).tolist(), angle)))
                yield place.carried(np.linalg.inv(self.to_small))

    def _passes_over(self, changed: Array) -> list[Pass]:
        part, tried = self._corners_round(changed), (1,) if self.tracker.usual_px else SIZES_TRIED
        sizes_px = (self.card_px * times for times in tried)
        return [sightings.pass_round(self.picture, part, size, MARGIN_CARDS) for size in sizes_px]

    def _arms(self, changed: Array, passed: Pass, seen: Sequence[Sighting]) -> Array:
        """An arm takes in its sleeve, its shadow and whatever it holds."""
        activity, card_px = self.activity, self.gate.card_px
        # A camera that has crept leaves thin streaks along the grain, which reach the edge too.
        thick = masks.opened(activity.reaching & activity.foreground, MOSTLY * card_px)
        lingering = thick & (self.gate.still_for(activity.time_s) < LINGER_S)
        detected = passed.arm_mask(np.linalg.inv(self.to_small), changed.shape) & changed
        cards = (one.card for one in seen if one.card.confidence > 0.5 > one.card.held)
        strange = changed & ~masks.grown(self.small_mask(cards), RIM_CARDS * card_px)
        joined = masks.opened(strange, RIM_CARDS * card_px) | detected
        arms = masks.connected_to(joined, detected | activity.busy | lingering)
        return masks.grown(arms, SHADOW_CARDS * card_px)

    def _look_in(self, patch: Array, ready: Array) -> list[Sighting]:
        """On cards a change may be too faint to see, so whatever has passed over them counts."""
        activity, gate, seen = self.activity, self.gate, []
        changed, hidden = patch & (activity.foreground | gate.pending & self._cards), activity.busy
        if np.count_nonzero(changed & ~hidden) > NOTICEABLE * gate.card_px**2:
            passes = self._passes_over(changed & ~hidden)
            places = list(self._places_in(changed & ~hidden))
            seen = sightings.sightings_of(
                passes, self.picture, self._looked_at, lambda box: lies_on(box, places)
            )
            hidden = hidden | self._arms(changed, passes[0], seen)
            places = list(self._places_in(changed & ~hidden))
            self._note_changed(changed & ~hidden, places)
            seen = [one for one in seen if lies_on(one.card, places)]
        if (patch & ~hidden).any():
            self.gate.accept(patch & ~hidden)
        gate.put_off(patch & hidden & ready, activity.time_s)
        return seen

    def _note_changed(self, changed: Array, places: Sequence[Detection]) -> None:
        shares = {
            card: masks.share(changed, self.small_mask([card]))
            for card in (*self._lying.values(), *self._covered)
            if lies_on(card, places)
        }
        touched = [card for card, share in shares.items() if share > TOUCHED]
        self._lying = {key: card for key, card in self._lying.items() if card not in touched}
        self._covered = [card for card in self._covered if card not in touched]
        self._displaced += [card for card in touched if shares[card] > MOSTLY]
        self._undecided += places
        if places:
            self._looked_s = self.activity.time_s

    def _new_sightings(self, ready: Array) -> list[Sighting]:
        """Patches with cards in them come first, so that a card is missed before it turns up."""
        patches = masks.patches(masks.grown(ready, self.gate.card_px))
        patches.sort(key=lambda patch: -masks.share(self.gate.watched, patch))
        return [sighting for patch in patches for sighting in self._look_in(patch, ready)]

    def _seen_again(self, sighting: Sighting) -> Sighting:
        """Where nothing has moved, the detector would only repeat itself."""
        look = self.look_at(sighting.card)
        return replace(sighting, look=look, stirred=look.change_from(sighting.look))

    def _conclude(self) -> None:
        lying = self.lying
        self._covered += [
            card
            for card in self._displaced
            if not (lies_on(card, lying, MOSTLY) or self.is_bare(card, lying))
        ]
        self.changes, self._undecided, self._displaced = self._undecided, [], []
        self.has_news, usual_px = True, self.tracker.usual_px or self.card_px
        if not 1 / RESCALE < usual_px / self.card_px < RESCALE:
            self.card_px = usual_px
        self._tell_gate()

    def feed(self, frame: Frame) -> None:
        self.changes = []
        if not self._find_movement(frame):
            return
        now, earlier = frame.time_s, self._undecided.copy()
        ready = self.gate.take_ready(now, self.activity.busy)
        if ready is None and not earlier:
            return
        self.has_looked = True
        new = [] if ready is None else self._new_sightings(ready)
        if not self._undecided:
            return
        since = self._undecided[len(earlier) :]
        again = [
            self._seen_again(one)
            for one in (self.sightings if earlier else ())
            if not lies_on(one.card, since)
            and masks.share(self.activity.busy, self.small_mask([one.card])) < TOUCHED
        ]
        self.sightings, self._looked_at = [*again, *new], self.picture
        events = self.tracker.feed(now, self.sightings, self)
        self.laid = [event.card for event in events if event.kind == Kind.LAID]
        self._lying |= self.tracker.at_rest
        is_decided = now > self._looked_s and not self.tracker.is_deciding
        if is_decided or now > self._looked_s + DECIDING_S:
            self._conclude()
