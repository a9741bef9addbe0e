"""Follows a game of Baobab from frames, and reports what it sees to the rules."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Move, Observation, Pose
from treeferee.game.baobab.rules import Baobab
from treeferee.game.calls import Query, Topic
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.vision import texture
from treeferee.vision.baobab import change as changes
from treeferee.vision.baobab import landing, moves, search, start, table_cards
from treeferee.vision.baobab.change import Change
from treeferee.vision.baobab.search import Sighting
from treeferee.vision.baobab.stack import TABLE
from treeferee.vision.baobab.throws import Throws
from treeferee.vision.decks.deck import RECTANGLE, Deck
from treeferee.vision.identify.tuned import Tuned
from treeferee.vision.motion import steady
from treeferee.vision.motion.gate import Gate
from treeferee.vision.motion.reach import Point, Reaches
from treeferee.vision.motion.steady import CARD_AREA, CARD_PX, View
from treeferee.vision.seats import Seats, bearing_of
from treeferee.vision.texture import area

NOTICEABLE = 0.05  # of a card: a smaller change is left to add up
UNEXPLAINED = 0.25  # of a card: more than this on the tree, and something was not understood
PATIENCE_S = 1.2  # an unexplained change may be a hand that is about to leave
MEMORY_S = 15  # what an arm still hides may have been put there this long ago
NUDGED = 0.45  # with more of the crown changed than this, the tin may have moved
BEYOND_EDGE = 0.35  # how much further than its arm shows, a player sits
DECISIVE = 3.5  # log-odds from a deck's own model
PILE_DISTANCE = 2.6  # cards from the tin's middle, within which nobody starts a pile


class BaobabTracker:
    def __init__(self, deck: Deck, seats: Seats, frame: Frame, scene: start.Scene) -> None:
        self._deck, self._seats = deck, seats
        self._arts, self.table, self.stack, self._around = (
            scene.arts,
            scene.table,
            scene.stack,
            scene.around,
        )
        self._gate, self._reaches = Gate(frame), Reaches(frame.small.shape)
        self._throws, self._tuned = Throws(), Tuned.of(deck)
        self._recorded = {card.key for card in self.stack.cards}  # the keys that the game has
        self._next_key = scene.next_key
        self._bees = self.stack.bees_showing()
        self._since_s = frame.time_s  # when the last change was settled
        self._puzzled_s: float | None = None
        self._announced = False

    def feed(self, frame: Frame, game: Baobab) -> Iterator[Observation]:
        """`game` must take in each observation before the next is asked for."""
        if not self._announced:
            self._announced = True
            yield self._tree_seen()
        activity = self._gate.feed(frame)
        if activity.moving is not None and activity.foreground is not None:
            flights = self._reaches.feed(frame.time_s, activity.moving, activity.foreground)
            self._throws.watch(frame, flights, self._arts, self.stack)
        if activity.look:
            yield from self._look(frame, activity.busy, game)

    def finish(self, game: Baobab) -> Iterator[Observation]:
        if self._puzzled_s is not None:
            yield seen.Unexplained("The last change on the tree could not be made out.")

    def adopt(self, game: Baobab) -> None:
        """Forget the cards that the players say are not on the tree, if the game had them there."""
        self._seats.learn(game.bearings)
        withdrawn = self._recorded - {card.key for card in game.stack}
        # After a fall the rules guess which hidden cards went, and what still shows did not.
        newest = max(self._recorded, default=-1)
        self.stack.cards = [
            c for c in self.stack.cards if not (c.key == newest and c.key in withdrawn)
        ]
        self._recorded = {card.key for card in game.stack}

    def _pose(self, matrix: Array, reference: int = -1) -> Pose:
        known = reference if reference < len(self._deck.references) else -1
        return Pose(known, tuple((matrix / self.table.scale).round(2).ravel().tolist()))

    def _tree_seen(self) -> Observation:
        poses = tuple(
            (card.key, self._pose(card.matrix, card.art.index)) for card in self.stack.cards
        )
        return seen.TreeSeen(self._pose(self.stack.lid_matrix), poses)

    def _look(self, frame: Frame, busy: Array, game: Baobab) -> Iterator[Observation]:
        view = self.table.look(frame.time_s, frame.picture(), busy)
        if view.bump is not None:
            self.stack.move(view.bump)
            self._around.move(view.bump)
            self._throws = Throws()
            yield self._tree_seen()
        crown = self.stack.owners() != TABLE
        if area(view.arms & crown) > 0.02 * CARD_AREA:
            return
        if steadied := self._after_nudge(view, crown):
            view = steadied
            yield self._tree_seen()
        view, change = table_cards.freed_from_arms(view, self._arts), Change()
        if area(view.changed) > NOTICEABLE * CARD_AREA:
            change = changes.explain(view, self._arts, self.stack, self._around, self.table.first)
        if change.unexplained > UNEXPLAINED:
            self._puzzled_s = self._puzzled_s or view.time_s
            if view.time_s - self._puzzled_s < PATIENCE_S:
                return
            yield seen.Unexplained(
                "Something changed on the tree that could not be made out. Was a card played?"
            )
            if not change.arrivals:  # what cannot be seen may only be under the stranger
                change.gone = []
        yield from self._settle(change, view, game)
        self._puzzled_s = None
        self._since_s = max(self._since_s, view.time_s - MEMORY_S * bool(view.arms.any()))
        self.table.accept(view, texture.grown(crown, 4) | self._around.mask(crown.shape))
        self._gate.accept(frame, cv2.resize((~view.arms).astype(np.uint8), frame.small.shape[::-1]))

    def _after_nudge(self, view: View, crown: Array) -> View | None:
        """If the whole tree has moved, follow it, and return what has changed besides."""
        if area(view.changed & crown) < NUDGED * area(crown):
            return None
        near = texture.window_round(crown, CARD_PX)
        matrix = steady.movement(self.table.clear[near], view.picture[near], crown[near])
        if matrix is None or np.abs(matrix[:2, :2] - np.eye(2)).max() > 0.6:
            return None
        shift = np.array([[1, 0, near[1].start], [0, 1, near[0].start], [0, 0, 1]])
        matrix = shift @ matrix @ np.linalg.inv(shift)
        there = cv2.warpPerspective(crown.astype(np.uint8), matrix, crown.shape[::-1]) > 0
        clear = self.table.clear.copy()
        stirred = texture.grown(crown | there, 0.3 * CARD_PX) & ~there & view.changed
        stirred &= ~texture.grown(texture.opened(view.changed & ~crown & ~there, 0.45 * CARD_PX), 6)
        clear[stirred] = view.picture[stirred]  # the table and the tin's side, newly in view
        clear[there] = steady.warped(self.table.clear, matrix, view.picture)[there]
        changed = steady.changes(clear, view.picture) & ~view.arms
        if (changed & there).sum() > 0.6 * (view.changed & crown).sum():
            return None
        self.stack.move(matrix)
        first = self.table.first
        self.table.clear, self.table.first = (
            clear,
            np.where(there[..., None], steady.warped(first, matrix, first), first),
        )
        return replace(view, changed=changed)

    def _share(self, point: Array) -> Point:
        x, y = point / self.stack.shape[::-1]
        return float(x), float(y)

    def _from(self, move: Move, point: Array, cards: float = 0.5) -> Move:
        """A move, with whose arm or throw was last near a point."""
        radius = cards * CARD_PX / self.stack.shape[1]
        origin = self._reaches.origin(self._share(point), radius, self._since_s)
        if origin:  # an arm that reaches across enters the picture nearer the middle than its seat
            x, y = origin + BEYOND_EDGE * np.subtract(origin, self._share(point))
            origin = float(x), float(y)
        bearing = None if origin is None else round(bearing_of(origin), 3)
        return replace(move, by=self._seats.players_at(origin), bearing=bearing)

    def _was_set_down(self, centre: Array) -> bool:
        """Whether a card was brought by hand to its player's own part of the table."""
        place, radius = self._share(centre), 0.5 * CARD_PX / self.stack.shape[1]
        origin = self._reaches.origin(place, radius, self._since_s)
        if origin is None or not self._reaches.handled(place, radius, self._since_s):
            return False
        seat = np.multiply(origin, self.stack.shape[::-1])
        from_tin = math.dist(centre, self.stack.centre)
        near_seat = math.dist(centre, seat) < from_tin
        return (
            near_seat and from_tin > PILE_DISTANCE * CARD_PX and not self._throws.landed_at(centre)
        )

    def _clues(self, change: Change) -> moves.Clues:
        set_down = {arrival for arrival in change.arrivals if self._was_set_down(arrival.centre)}
        return moves.Clues(set_down, self._throws.passed_the_tin)

    def _settle(self, change: Change, view: View, game: Baobab) -> Iterator[Observation]:
        illegal = {card.key for card in game.stack if card.illegal}
        reading = moves.read(change, self._around, illegal, self._clues(change))
        yield from (seen.TakenBack(card.key) for card in reading.taken_back)
        yield from self._shifts(change, view, illegal)
        fall = Move(
            fallen=reading.fallen,
            gone=frozenset(card.key for card in reading.fell),
            doubts=tuple(reading.doubts),
        )
        if change.added:
            yield from self._placements(change, view, fall, game)
        elif reading.astray:
            how, arrival = reading.astray
            move = replace(fall, card=arrival.type if arrival else None, outcome=how)
            yield (
                self._from(move, arrival.centre)
                if arrival
                else self._from(move, self.stack.centre, 3)
            )
        elif reading.fallen:
            yield self._from(fall, self.stack.centre, 1.5)
        self.stack.cards = [card for card in self.stack.cards if card not in change.gone]
        self._recorded = {card.key for card in game.stack}
        if change.on_tree and (bees := self._bees_showing(game)) != self._bees:
            self._bees = bees
            yield seen.BeesSeen(bees)
        self._throws = Throws()

    def _bees_showing(self, game: Baobab) -> frozenset[int]:
        """A card that only the players know for bees is active while much of it shows."""
        told = {card.key for card in game.stack if card.card == CardType.BEES}
        misread = [c for c in self.stack.cards if c.key in told and not c.art.reference.bees]
        return self.stack.bees_showing() | {c.key for c in misread if self.stack.shows(c) > 0.4}

    def _shifts(self, change: Change, view: View, illegal: set[int]) -> Iterator[Observation]:
        for old, new in change.shifted:
            place = self.stack.cards.index(old)
            del self.stack.cards[place]
            measured = landing.measure(
                search.fit(new, view, view.changed),
                self.stack,
                view.changed & ~old.mask(self.stack.shape),
            )
            self.stack.cards.insert(measured.depth if old.key in illegal else place, new)
            yield seen.Adjusted(measured.landing(old.key, self._pose(new.matrix, new.art.index)))

    def _named(self, sighting: Sighting, view: View) -> Sighting:
        """Between two types that fit alike, the deck's own model decides, if it has one."""
        card, rival = sighting.fit.card, sighting.rival
        if not (self._tuned and rival):
            return sighting
        votes = self._tuned.log_odds(view.full, card.placed(RECTANGLE) / self.table.scale)
        lead = votes.get(card.art.reference.label, 0) - votes.get(rival.card.art.reference.label, 0)
        return (
            sighting
            if abs(lead) < DECISIVE
            else Sighting(sighting.fit if lead > 0 else rival, sighting.score, None)
        )

    def _placements(
        self, change: Change, view: View, fall: Move, game: Baobab
    ) -> Iterator[Observation]:
        # Of two cards added between views, the one that shows less came first.
        added = sorted(change.added, key=lambda entry: entry[0].score)
        for first_guess, as_seen in added:
            sighting = self._named(first_guess, view)
            kind = sighting.fit.card.art.type
            slid_in = kind and game.situation.rule_for(kind) == CardType.SNAKE
            measured = as_seen.before_fall(fall.gone) if slid_in else as_seen
            card = replace(sighting.fit.card, key=self._next_key)
            self._next_key += 1
            doubts = (
                measured.doubts(card.art.type, game.situation)
                if card.art.type
                else [Query(Topic.CARD, "A card landed face down. Is it a toucan?")]
            )
            if sighting.rival and card.art.type:
                doubts.append(
                    Query(
                        Topic.CARD,
                        f"Is that card the {card.art.type}? "
                        f"It could be the {sighting.rival.card.art.type or 'back'}.",
                    )
                )
            keys = [other.key for other in self.stack.cards]
            self.stack.cards.insert(
                keys.index(measured.under) if measured.under in keys else len(keys), card
            )
            outcome = measured.landing(card.key, self._pose(card.matrix, card.art.index))
            rest = fall if first_guess is added[-1][0] else Move()
            move = replace(
                rest, card=card.art.type, outcome=outcome, doubts=(*doubts, *rest.doubts)
            )
            yield self._from(move, card.centre)
