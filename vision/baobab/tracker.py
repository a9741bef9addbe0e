"""Follows a game of Baobab in the scene, and reports what it measures to the rules."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from treeferee.game.baobab import observations as seen
from treeferee.game.baobab.cards import CardType
from treeferee.game.baobab.observations import Move, Observation, Pose
from treeferee.game.baobab.snapshot import Snapshot
from treeferee.game.calls import Query, Topic
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Pyramid
from treeferee.vision import masks
from treeferee.vision.baobab import change, landing
from treeferee.vision.baobab.change import Outcome
from treeferee.vision.baobab.crown import Crown, pose_of, type_of
from treeferee.vision.baobab.hands import Hands
from treeferee.vision.baobab.landing import Measured
from treeferee.vision.baobab.moves import Clues, Moves, Reading
from treeferee.vision.baobab.throws import Throws
from treeferee.vision.decks.deck import Deck
from treeferee.vision.identify.tuned import Tuned
from treeferee.vision.scene.sight import OUT_OF_SIGHT
from treeferee.vision.scene.tracks import Kind, Report, Track
from treeferee.vision.scene.watcher import Watcher
from treeferee.vision.seats import Seats
from treeferee.vision.steps import Steps

DROP_CARDS = 1.5  # from the crown, within which a fallen card comes to lie
LANDING_S = 0.6  # with the crown in plain view, how long to wait for the table round it
OVERDUE_S = 3  # how long to wait for the last corner of the crown
DECISIVE = 3.5  # log-odds from a deck's own model


class BaobabTracker:
    def __init__(self, watcher: Watcher, keys: dict[int, int], deck: Deck, seats: Seats) -> None:
        """`keys` has the game's key for each track on the tree, by the track's id."""
        self.watcher, self._scene, self._keys = watcher, watcher.scene, keys
        self._catalogue, self._taught = watcher.scene.catalogue, len(deck.references)
        self._seats, self._hands, self._tuned = seats, Hands(watcher, seats), Tuned.of(deck)
        self._moves, self._throws = Moves(self._catalogue), Throws(watcher)
        self._lid_id = next(track.id for track in self._scene.tracks if track.fixed)
        self._next_key, self._newest_key = 0, max(keys.values(), default=-1)
        self._rivals: dict[int, Track] = {}
        self._changed_s: float | None = None  # when the scene first differed from `_before`
        self._clear_s = 0.0  # since when the whole crown has been in view
        self._is_obscured = self._has_asked = False
        self._remember_scene()
        self._bees = self.crown.bees_showing(self._catalogue, keys)
        self.steps = Steps[Snapshot, Observation](self._tree_seen)

    def _remember_scene(self) -> None:
        """Take the scene as it is now as what the rules know."""
        self._before = {track.id: track for track in self._scene.tracks}
        cards = [track for track in self._scene.tracks if track.id in self._keys]
        self.crown = Crown(self._before[self._lid_id], cards, self.watcher.card_px)
        self.watcher.focus_on(track.card for track in (self.crown.lid, *cards))

    def adopt(self, game: Snapshot) -> None:
        """Forget the newest card, if the players say that it is not on the tree."""
        self._seats.learn(game.bearings)
        # After a fall the rules guess which hidden cards went, so older ones are left alone.
        if all(card.key != self._newest_key for card in game.stack):
            self._keys = {i: key for i, key in self._keys.items() if key != self._newest_key}
            self.crown = self.crown.with_cards([t for t in self.crown.cards if t.id in self._keys])

    def feed(self, frame: Frame, report: Report) -> None:
        self._throws.watch(frame, self.crown.lid.card.centre)
        for one in report.changes:
            # A card that has just left the tree has fallen, wherever an audit comes upon it.
            is_falling = self._changed_s is not None and one.kind == Kind.MOVED and one.travel > 1
            if (one.audited and not is_falling) or one.kind == Kind.FOUND:
                self._repair(one.track, one.kind)
            elif one.rival:
                self._choose(one.track, one.rival, frame)
        self._is_obscured |= any(t.fixed or t.id in self._keys for t in report.obscured)
        if self._changed_s is None and (
            report.changes or self._is_obscured or self._throws.flew_off
        ):
            self._changed_s = self._clear_s = frame.time_s
        if self._changed_s is not None and self._has_come_to_rest(self._changed_s, frame.time_s):
            self._changed_s = None
            self.steps.add(self._conclude)

    def finish(self) -> None:
        if self._changed_s is not None and self._scene.tracks != list(self._before.values()):
            self.steps.add(partial(_ask, "The last change on the table could not be made out."))

    def _has_come_to_rest(self, changed_s: float, now: float) -> bool:
        gate, crown = self.watcher.gate, self.watcher.focus
        if not gate.is_clear(crown, now):
            self._clear_s = now
            return (
                now - changed_s > OVERDUE_S and self.watcher.out_of_sight(crown) < OUT_OF_SIGHT / 3
            )
        around = masks.grown(crown, DROP_CARDS * gate.card_px)
        return now - self._clear_s >= LANDING_S or gate.is_clear(around, now)

    def _repair(self, track: Track, kind: Kind) -> None:
        """What nobody was seen to do is put right in the belief, and costs nobody anything."""
        was_on_tree = track.id in self._keys
        if kind == Kind.REMOVED:
            self._before.pop(track.id, None)
            self._keys.pop(track.id, None)
        else:
            self._before[track.id] = track
        cards = [self._before[t.id] for t in self.crown.cards if t.id in self._keys]
        self.crown = self.crown.with_cards(cards)
        appeared = kind == Kind.LAID and change.is_on_tree(
            track, self.crown, self._scene.tracks, dropped=True
        )
        if (appeared or (was_on_tree and kind == Kind.REMOVED)) and not self._has_asked:
            self._has_asked = True
            self.steps.add(partial(_ask, "The tree is not as it was. Was a card played, or lost?"))

    def _choose(self, track: Track, rival: Track, frame: Frame) -> None:
        """Between two types that fit alike, the deck's own model decides, if it has one."""
        lead = 0.0
        if self._tuned:
            corners = track.card.carried(self.watcher.to_frame).corners
            votes = self._tuned.log_odds(Pyramid(frame.picture()), corners)
            ours, theirs = (
                self._catalogue.references[t.template.reference] for t in (track, rival)
            )
            lead = votes.get(ours.label, 0) - votes.get(theirs.label, 0)
        if lead < -DECISIVE:
            self._scene.exchange(track, rival)
        elif lead < DECISIVE:
            self._rivals[track.id] = rival

    def _pose(self, track: Track) -> Pose:
        reference = track.template.reference
        return pose_of(track.card, reference if reference < self._taught else -1)

    def _tree_seen(self, _: Snapshot) -> Iterator[Observation]:
        poses = tuple((self._keys[track.id], self._pose(track)) for track in self.crown.cards)
        yield seen.TreeSeen(self._pose(self.crown.lid), poses)

    def _follow_tin(self, game: Snapshot) -> Iterator[Observation]:
        """If the tin has moved, suppose that the whole crown went with it."""
        lid = self._scene.track(self._lid_id)
        if lid and lid.card is not self.crown.lid.card:
            carried = change.carried_along(self.crown, lid, self._scene.tracks)
            self._before |= {track.id: track for track in (lid, *carried)}
            self.crown = Crown(lid, carried, self.watcher.card_px)
            yield from self._tree_seen(game)

    def _conclude(self, game: Snapshot) -> Iterator[Observation]:
        yield from self._follow_tin(game)
        wrong = {card.key for card in game.stack if card.illegal}
        illegal = {identity for identity, key in self._keys.items() if key in wrong}
        outcome = change.compare(
            self._before, self._scene.tracks, self.crown, illegal, thrown=self._throws.flew_off
        )
        if self._is_obscured and not outcome.added:
            self._has_asked = True
            yield seen.Unexplained(
                "Something changed on the tree that could not be made out. Was a card played?"
            )
        on_table = [t for t in self._before.values() if t.id not in self._keys and not t.fixed]
        set_down = [t for t in (*outcome.arrivals, *outcome.pushed) if self._was_set_down(t)]
        clues = Clues(set_down, self._throws.flew_off)
        reading = self._moves.read(outcome, on_table, illegal, clues)
        yield from (seen.TakenBack(self._keys[track.id]) for track in reading.taken_back)
        yield from self._shifts(outcome)
        self._plan_moves(outcome, reading)

    def _was_set_down(self, track: Track) -> bool:
        centre = track.card.centre
        by_hand = self._hands.set_down(centre, self.crown.lid.card.centre)
        return by_hand and not self._throws.landed_at(centre)

    def _measure(self, track: Track, crown: Crown) -> Measured:
        tracks, reference = self._scene.tracks, self._catalogue.reference_of(track.template)
        higher = {other.id for other in tracks[tracks.index(track) + 1 :]}
        above = [other for other in crown.cards if other.id in higher]
        ground = reference.ground if reference else None
        return landing.measure(track, ground, crown, above, self._keys)

    def _shifts(self, outcome: Outcome) -> Iterator[Observation]:
        shifted = {track.id: track for track in outcome.shifted}
        self.crown = self.crown.with_cards([shifted.get(t.id, t) for t in self.crown.cards])
        for track in outcome.shifted:
            others = self.crown.with_cards([t for t in self.crown.cards if t is not track])
            measured = self._measure(track, others)
            yield seen.Adjusted(measured.landing(self._keys[track.id], self._pose(track)))

    def _plan_moves(self, outcome: Outcome, reading: Reading) -> None:
        """Each card played is a step of its own, since it changes what the next must do."""
        gone = frozenset(self._keys[track.id] for track in reading.fell)
        fall = Move(fallen=reading.fallen, gone=gone, doubts=tuple(reading.doubts))
        tin = self.crown.lid.card.centre
        for track in outcome.added:
            rest = fall if track is outcome.added[-1] else Move()
            self.steps.add(partial(self._placement, track, rest, gone))
        move = None
        if reading.astray:
            how, stray = reading.astray
            card = type_of(stray, self._catalogue) if stray else None
            move = replace(fall, card=card, outcome=how)
            if stray is None:
                move = self._hands.made(move, tin, 3)
            elif how == seen.Astray.MISSED:  # it may lie by another's hand, so go by its whole way
                way = math.dist(tin, stray.card.centre) / self.watcher.card_px
                move = self._hands.made(move, (tin + stray.card.centre) / 2, way / 2)
            else:
                move = self._hands.made(move, stray.card.centre, 0.5)
        elif reading.fallen and not outcome.added:
            move = self._hands.made(fall, tin, 1.5)
        self.steps.add(lambda _: [move] if move else [])
        self.steps.add(partial(self._wind_up, outcome))

    def _doubts(self, track: Track, measured: Measured, game: Snapshot) -> list[Query]:
        card = type_of(track, self._catalogue)
        if card is None:
            return [Query(Topic.CARD, "A card landed face down. Is it a toucan?")]
        doubts, rival = measured.doubts(card, game), self._rivals.get(track.id)
        if rival and (other := type_of(rival, self._catalogue)) != card:
            text = f"Is that card the {card}? It could be the {other or 'back'}."
            doubts.append(Query(Topic.CARD, text))
        return doubts

    def _placement(
        self, track: Track, rest: Move, fallen: frozenset[int], game: Snapshot
    ) -> Iterator[Observation]:
        card, measured = type_of(track, self._catalogue), self._measure(track, self.crown)
        if card and game.demands[card].must_slide_in:
            measured = measured.before_fall(fallen)
        key = self._newest_key = max(self._next_key, game.next_key)
        self._next_key = key + 1
        doubts = (*self._doubts(track, measured, game), *rest.doubts)
        move = replace(
            rest, card=card, outcome=measured.landing(key, self._pose(track)), doubts=doubts
        )
        self._keys[track.id], self._has_asked = key, False
        self.crown = self.crown.with_cards([*self.crown.cards, track])
        yield self._hands.made(move, track.card.centre, 0.5)

    def _wind_up(self, outcome: Outcome, game: Snapshot) -> Iterator[Observation]:
        for track in outcome.gone:
            if all(track.id != added.id for added in outcome.added):
                del self._keys[track.id]
        self._remember_scene()
        self._rivals, self._is_obscured, self._throws = {}, False, Throws(self.watcher)
        self._hands.forget()
        if outcome.on_tree and (bees := self._bees_showing(game)) != self._bees:
            self._bees = bees
            yield seen.BeesSeen(bees)

    def _bees_showing(self, game: Snapshot) -> frozenset[int]:
        """A card that only the players know for bees is active while much of it shows."""
        told = {card.key for card in game.stack if card.card == CardType.BEES}
        misread = {
            self._keys[track.id]
            for track in self.crown.cards
            if self._keys[track.id] in told
            and type_of(track, self._catalogue) != CardType.BEES
            and self.crown.showing(track) > 0.4
        }
        return self.crown.bees_showing(self._catalogue, self._keys) | misread


def _ask(text: str, _: Snapshot) -> list[Observation]:
    return [seen.Unexplained(text)]
