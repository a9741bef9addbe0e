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
from treeferee.vision.masks import CARD_PX, Window
from treeferee.vision.motion.background import Background, View
from treeferee.vision.track.table_watcher import TableWatcher
from treeferee.vision.track.tracked_card import Kind
from treeferee.vision.track.tracker import Tracker

NOTICEABLE = 0.06  # of a card: a smaller change is not worth a look
TOUCHED = 0.1  # of a card, within a change
MOSTLY = 0.5  # of a card
PEEPING = 0.3  # of a card's place must be free of other cards, to tell whether it is bare
MARGIN_CARDS = 1.0  # round a change, which may be just a corner of a card
JOINED_CARDS = 0.3  # changes that come this near each other are one
SHADOW_CARDS = 0.25  # beside an arm, the table is not remembered
LINGER_S = 10  # what reaches in from the edge is an arm for this long, even if no arm is detected
DECIDING_S = 0.45  # at most, for the tracker to say which cards are at rest
SIZES_TRIED = (1, 0.5, 2)  # times the size that is supposed, until cards have been seen to arrive
RESCALE = 1.25  # the factor by which cards may differ from the size that was supposed


def lies_on(card: Detection, places: Sequence[Detection], share: float = TOUCHED) -> bool:
    return geometry.shared_with_all(card, places) > share


def _places_in(changed: Array, view: View) -> Iterator[Detection]:
    """A rectangle round each patch of a mask, in the table's pixels."""
    joined = masks.closed(changed, JOINED_CARDS * CARD_PX).view(np.uint8)
    for line in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.contourArea(line) > NOTICEABLE / 2 * masks.CARD_AREA:
            place = Detection(cv2.boxPoints(cv2.minAreaRect(line)))
            yield place.carried(np.linalg.inv(view.from_table))


class RestWatcher(TableWatcher):
    def __init__(self, first: Frame, tracker: Tracker, cards: Sequence[Detection]) -> None:
        """`cards` lie there from the start, and there is at least one."""
        super().__init__(first)
        self.tracker, self.card_px = tracker, statistics.median(card.size_px for card in cards)
        self.background = Background(self.picture, self.card_px)
        self.background.guess_table(masks.grown(self.background.mask(cards), 5))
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
        background = self.background
        corners = crops.mapped(place.corners, geometry.scaling(background.scale))
        view = self._view(masks.window_over(corners, background.settled.shape, CARD_PX // 4))
        free = whole = view.mask(place.outline)
        for other in (other for other in others if geometry.shared(place, other)):
            free = free & ~masks.grown(view.mask(other.outline), 4)
        is_free = masks.share(free, whole) > PEEPING
        return is_free and masks.share(background.shows_table(view), free) > MOSTLY

    def out_of_sight(self) -> tuple[float, float]:
        cards, busy = self._on_cards, self.activity.busy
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
        cards = self.small_mask([*self._lying.values(), *self._covered])
        self.gate.watch(cards)
        self._on_cards = cards if cards.any() else ~cards

    def _view(self, window: Window, calm: Array | None = None) -> View:
        picture, swayed = self._frame.picture(), self.gate.camera.has_moved
        return self.background.view(picture, self.to_frame, window, calm, swayed=swayed)

    def _passes_over(self, view: View, changed: Array) -> list[Pass]:
        left, top, width, height = cv2.boundingRect(changed.view(np.uint8))
        part = crops.mapped(
            [(left, top), (left + width, top + height)], np.linalg.inv(view.from_table)
        )
        tried = (1,) if self.tracker.usual_px else SIZES_TRIED
        sizes_px = (self.card_px * times for times in tried)
        return [sightings.pass_round(self.picture, part, size, MARGIN_CARDS) for size in sizes_px]

    def _arms(self, view: View, passed: Pass, seen: Sequence[Sighting]) -> Array:
        """An arm takes in its sleeve, its shadow and whatever it holds."""
        activity, cut = self.activity, self.background.cut
        lingering = activity.reaching & (self.gate.still_for(activity.time_s) < LINGER_S)
        detected = passed.arm_mask(np.linalg.inv(view.from_table), view.shape) & view.changed
        strange = view.changed.copy()
        for card in (one.card for one in seen if one.card.confidence > 0.5 > one.card.held):
            strange &= ~masks.grown(view.mask(card.outline), 6)
        seeds = detected | cut(activity.busy | lingering, view.window)
        arms = masks.connected_to(masks.opened(strange, CARD_PX / 8) | detected, seeds)
        return masks.grown(arms, SHADOW_CARDS * CARD_PX)

    def _look_in(self, window: Window, ready: Array) -> list[Sighting]:
        activity, background = self.activity, self.background
        view = self._view(window, background.cut(~(activity.foreground | activity.busy), window))
        hidden, seen = background.cut(activity.busy, window), []
        if masks.cards_of(changed := view.changed & ~hidden) > NOTICEABLE:
            passes, places = self._passes_over(view, changed), list(_places_in(changed, view))
            seen = sightings.sightings_of(
                passes, self.picture, self._looked_at, lambda box: lies_on(box, places)
            )
            hidden = hidden | self._arms(view, passes[0], seen)
            places = list(_places_in(changed & ~hidden, view))
            self._note_changed(view, changed & ~hidden, places)
            seen = [one for one in seen if lies_on(one.card, places)]
        background.settle(view, ~hidden)
        self.gate.accept(background.in_small(~hidden, view, ready.shape))
        self.gate.put_off(background.in_small(hidden, view, ready.shape) & ready, activity.time_s)
        return seen

    def _note_changed(self, view: View, changed: Array, places: Sequence[Detection]) -> None:
        shares = {
            card: masks.share(changed, view.mask(card.outline))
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

    def _new_sightings(self, frame: Frame, ready: Array) -> list[Sighting]:
        stirred = self.activity.foreground | self.activity.busy
        self.background.level_light(frame.picture(), self.to_frame, stirred)
        windows = self.background.windows_round(ready, self.gate.card_px, self.gate.watched)
        return [sighting for window in windows for sighting in self._look_in(window, ready)]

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
            self.background.rescale(usual_px)
        self._tell_gate()

    def feed(self, frame: Frame) -> None:
        self.changes = []
        super().feed(frame)

    def _follow(self, frame: Frame) -> None:
        now, earlier = frame.time_s, self._undecided.copy()
        ready = self.gate.take_ready(now, self.activity.busy)
        if ready is None and not earlier:
            return
        self.has_looked = True
        new = [] if ready is None else self._new_sightings(frame, ready)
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
