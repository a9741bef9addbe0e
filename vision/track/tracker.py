"""Keeps the cards that lie on the table, and says which are laid, moved and removed.

Sightings are linked into trails. A trail that comes to rest is a known card if it looks like one,
a part of the table if its place looked so before, and otherwise a card that has been laid.
"""

import itertools
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from treeferee.vision import geometry
from treeferee.vision.detect.looks import Look
from treeferee.vision.detect.sightings import Sighting
from treeferee.vision.detection import Detection
from treeferee.vision.track.judges import Judges
from treeferee.vision.track.linking import Linker
from treeferee.vision.track.tracked_card import Event, Kind, TrackedCard
from treeferee.vision.track.trail import Trail

SURE = 2.5  # log-odds, added up over frames, from which a judgement is acted on
LIKELY = 1.8  # the same when a rest ends, since no more will be seen of that card
PATIENCE = 10.0  # the same for rest, after which the likelier card is taken however narrowly
HANDLED = 1.5  # log-odds against a card that fingers have let go being one that was known
NUDGE_CARDS = 0.15  # an outline that goes less far may only have been found more exactly
SAME_PLACE = 0.5  # of a card, overlapping another
TURNED = 0.65  # the same, for one that may be that card turned over
SQUARELY = 0.8  # the same, for one that may not have moved at all
DEEPEST = 2  # cards of a pile, from the top, that may be showing
CARRIED_S = 1.5  # a card that is missed may turn up elsewhere for this long before it is removed
FIRST_S = 0.3  # a card that is at rest this soon has lain there from the start
SAME_DESIGN = 0.8  # as a likeness by the detector
STIRRED = 0.3  # in log brightness: a smaller change is not worth comparing two faces for
ALIKE = 0.2  # in log size, for two cards of one deck
SIZES_KEPT = 5  # of the latest cards laid, so that no false one fixes the size of the others


class View(Protocol):
    """What the pictures can add to the sightings."""

    def earlier_looks(self, place: Detection, since_s: float) -> Iterator[Look]:
        """How a place looked before anything now on it can have come."""

    def look_at(self, place: Detection) -> Look: ...

    def has_settled(self, place: Detection, since_s: float) -> bool:
        """Whether it has been disturbed since a time, and is again still and free."""


class Tracker:
    def __init__(self, judges: Judges) -> None:
        self._judges, self._linker, self._ids = judges, Linker(judges.link), itertools.count(1)
        self.cards: list[TrackedCard] = []  # from the bottom up
        self.laid_px: list[float] = []
        self.at_rest: dict[int, Detection] = {}  # by id: those seen to lie in the newest frame
        self.is_deciding = False  # whether anything in that frame may yet prove to be at rest
        self._changes: list[tuple[float, Detection]] = []  # when and where cards came or went
        self._in_hands: list[tuple[float, Detection]] = []  # of late
        self._held_px: float | None = None
        self._began_s = math.inf

    @property
    def usual_px(self) -> float | None:
        """The size of a card, once two that agree have been seen to arrive."""
        alike = (
            [other for other in self.laid_px if abs(math.log(other / size)) < ALIKE]
            for size in reversed(self.laid_px)
        )
        most = max(alike, key=len, default=[])
        return statistics.median(most) if len(most) > 1 else None

    def lay_out(self, cards: Sequence[Detection], time_s: float, view: View) -> None:
        """Start from cards that are known to lie there, from the bottom up."""
        self.cards = [TrackedCard(next(self._ids), one, view.look_at(one), time_s) for one in cards]
        self.at_rest, self._began_s = {one.id: one.card for one in self.cards}, time_s

    def forget_table(self) -> None:
        """Ids go on counting."""
        self.cards, self._changes, self._linker = [], [], Linker(self._judges.link)
        self._began_s = math.inf

    def _at(self, place: Detection) -> list[TrackedCard]:
        """From the top down."""
        return [one for one in self.cards[::-1] if geometry.shared(place, one.card) > SAME_PLACE]

    def is_on_top(self, tracked: TrackedCard) -> bool:
        above = self.cards[self.cards.index(tracked) + 1 :]
        return sum(geometry.shared(tracked.card, other.card) for other in above) < 1 - SQUARELY

    def has_a_card_in_place(self, view: View) -> bool:
        """Whether any known card is plainly still where it lay."""
        looks = ((one.look, view.look_at(one.card)) for one in self.cards if self.is_on_top(one))
        return any(self._judges.look_alike(*pair) > SURE for pair in looks)

    def _is_turned_over(self, trail: Trail, under: TrackedCard) -> bool:
        """Whether a trail lies just where a card did, and was not brought there."""
        card = trail.newest.card
        # Its trail may have been joined to that of the card under it, so its design tells too.
        alike = (held for _, held in self._in_hands if held.likeness(card) > SAME_DESIGN)
        was_brought = any(geometry.apart(at, card) > SAME_PLACE for at in (trail.began_at, *alike))
        return not was_brought and geometry.shared(card, under.card) > TURNED

    def _likeness(self, tracked: TrackedCard, sighting: Sighting, view: View) -> float:
        """Outlines are noisy, so a card that may not have moved is also seen by its old one."""
        looks = [sighting.look]
        if geometry.shared(tracked.card, sighting.card) > SQUARELY:
            looks.append(view.look_at(tracked.card))
        return statistics.mean(self._judges.look_alike(tracked.look, look) for look in looks)

    def _compare(self, trail: Trail, view: View) -> None:
        """With the cards that lay just there, the trail's own, and those that are missed."""
        own = [one for one in self.cards if one.id == trail.card_id]
        here = self._at(trail.newest.card)[:DEEPEST]
        has_stayed = here and self._is_turned_over(trail, here[0])
        missed = [one for one in self.cards if one.missed_s is not None and not has_stayed]
        against = HANDLED * trail.was_held
        trail.alike = {
            one.id: trail.alike.get(one.id, 0) + self._likeness(one, trail.newest, view) - against
            for one in dict.fromkeys([*here, *own, *missed])
        }

    def _has_been_there(self, sighting: Sighting, view: View) -> bool:
        near = (at_s for at_s, card in self._changes if geometry.shared(sighting.card, card) > 0.1)
        looks = view.earlier_looks(sighting.card, max(near, default=-math.inf))
        return any(self._judges.look_alike(sighting.look, look) > 0 for look in looks)

    def _note(self, kind: Kind, tracked: TrackedCard, now: float) -> Event:
        self._changes = [*self._changes[-200:], (now, tracked.card)]
        return Event(kind, tracked.id, tracked.card)

    def _see_again(self, tracked: TrackedCard, card: Detection, now: float) -> Iterator[Event]:
        tracked.seen_s, tracked.missed_s = now, None
        if geometry.apart(tracked.card, card) > NUDGE_CARDS:
            self._note(Kind.MOVED, tracked, now)
            tracked.card = card
            self.cards.sort(key=lambda one: one is tracked)
            yield self._note(Kind.MOVED, tracked, now)
        here = self._at(card)
        for lifted in here[: here.index(tracked)] if tracked in here else ():
            lifted.missed_s = now if lifted.missed_s is None else lifted.missed_s

    def _lay(self, trail: Trail, tracked: TrackedCard, now: float) -> Iterator[Event]:
        for under in self._at(tracked.card)[:1]:
            if self._is_turned_over(trail, under):
                self.cards.remove(under)  # or else it is covered, and cannot show any more
        for under in self._at(tracked.card):
            under.missed_s = None  # it was out of sight under this one
        self.cards.append(tracked)
        self.laid_px = [*self.laid_px, tracked.card.size_px][-SIZES_KEPT:]
        yield self._note(Kind.LAID, tracked, now)

    def _settle(self, trail: Trail, sighting: Sighting, view: View) -> Iterator[Event]:
        now, by_id = trail.seen_s, {one.id: one for one in self.cards}
        card = replace(sighting.card, confidence=1 / (1 + math.exp(-trail.at_rest)))
        known = (by_id[key] for key, odds in trail.alike.items() if odds > 0 and key in by_id)
        if tracked := next(known, None):
            yield from self._see_again(tracked, card, now)
        else:
            tracked = TrackedCard(next(self._ids), card, sighting.look, now)
            if now < self._began_s + FIRST_S or self._has_been_there(sighting, view):
                self.cards.insert(0, tracked)
            else:
                yield from self._lay(trail, tracked, now)
        trail.card_id, trail.began_at, trail.is_settled = tracked.id, card, True
        trail.was_held = False

    def _has_another_face(self, trail: Trail) -> bool:
        """A card may be turned over, or covered exactly, between one picture and the next."""
        (_, before), (_, now) = trail.recent[-2], trail.recent[-1]
        may_have = now.stirred > STIRRED or now.card.likeness(before.card) < SAME_DESIGN
        return trail.is_settled and may_have and self._judges.look_alike(before.look, now.look) < 0

    def _follow(self, trail: Trail, view: View) -> Iterator[Event]:
        log_odds = self._judges.is_at_rest(trail, self.usual_px or self._held_px)
        newest, before = trail.newest.card, trail.recent[-2][1].card
        trail.was_held |= before.held > 0.5
        # Fingers that show on the same card again so soon have never let go of it.
        is_kept = newest.held > 0.5 and newest.likeness(before) > SAME_DESIGN
        is_ending = log_odds <= 0 and not (trail.is_settled or is_kept)
        if is_ending and (trail.at_rest > SURE or min(trail.at_rest, trail.plainness) > LIKELY):
            yield from self._settle(trail, trail.recent[-2][1], view)
        trail.note_rest(0 if self._has_another_face(trail) else log_odds)
        if trail.at_rest and not trail.is_settled:
            self._compare(trail, view)
            if trail.at_rest > SURE and (trail.plainness > SURE or trail.at_rest > PATIENCE):
                yield from self._settle(trail, trail.newest, view)
        for tracked in (one for one in self.cards if trail.is_settled and one.id == trail.card_id):
            tracked.seen_s, self.at_rest[tracked.id] = trail.seen_s, trail.newest.card
            if log_odds > tracked.clearness:  # the first look may have had a finger's shadow on it
                tracked.look, tracked.clearness = view.look_at(tracked.card), log_odds

    def _search(self, tracked: TrackedCard, now: float, view: View) -> None:
        if not view.has_settled(tracked.card, tracked.seen_s):
            return
        if self._judges.look_alike(tracked.look, view.look_at(tracked.card)) < -SURE:
            tracked.missed_s = now
        else:
            tracked.seen_s = now

    def _miss(self, now: float, view: View) -> Iterator[Event]:
        for tracked in list(self.cards):
            if tracked.missed_s is None and tracked.seen_s < now and self.is_on_top(tracked):
                self._search(tracked, now, view)
            if tracked.missed_s is not None and now - tracked.missed_s > CARRIED_S:
                self.cards.remove(tracked)
                yield self._note(Kind.REMOVED, tracked, now)

    def feed(self, time_s: float, sightings: Sequence[Sighting], view: View) -> list[Event]:
        self._began_s = min(self._began_s, time_s)
        self._in_hands = [
            (at_s, card) for at_s, card in self._in_hands if time_s - at_s < CARRIED_S
        ]
        self._in_hands += [(time_s, one.card) for one in sightings if one.card.held > 0.5]
        # Until cards have been laid, those that hands bring tell a card from small print.
        if brought := [card.size_px for _, card in self._in_hands if card.confidence > 0.5]:
            self._held_px = statistics.median(brought)
        self.at_rest, trails = {}, self._linker.feed(time_s, sightings)
        events = [event for one in trails if not one.is_new for event in self._follow(one, view)]
        self.is_deciding = any(one.is_new or (one.at_rest and not one.is_settled) for one in trails)
        return [*events, *self._miss(time_s, view)]
