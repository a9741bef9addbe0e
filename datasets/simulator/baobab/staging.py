"""Gives a take its timing: the hands that draw, carry, aim, throw and gather its cards."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from treeferee.datasets.art.paint import Array, Rng
from treeferee.datasets.simulator.baobab.take import RATE, SIDES, Act, Deed, Take, axes, pose_at
from treeferee.datasets.simulator.baobab.timeline import Cue, Hand

QUICK_S = 2.5  # a card: at a quicker pace than this, hands stay in the picture
SNATCHED_S = 2.5  # a fall that a hand covers at once is due to be called by then
HEAP = 4  # fallen cards, from which players can be asked to spread them
PILE_SHOWS = 4  # cards of a penalty pile are drawn
_TURNED_OVER = np.array([0, 1.0, 0, 0])
_NEW_CARD = (Deed.LAY, Deed.SLIDE, Deed.THROW, Deed.DROP, Deed.DECLINE)

TableAt = Callable[[Array], Array]
"""The place on the table that is seen at a point of the picture."""


@dataclass(frozen=True)
class Habits:
    """How often players do each of these, and from how far."""

    holds: float = 0  # keep the next card of their turn in the other hand
    thinks: float = 0  # lay a card face up beside them, and then play it after all
    sweeps: float = 0  # gather fallen cards in one go
    spreads: float = 0  # spread a heap out to be counted, as the referee asks
    palms: float = 0.12  # hold a card right under the hand
    throws_from: float | None = None  # cards from the tin's edge, if always the same
    drops_from: float | None = None  # cards above where it lands, likewise


@dataclass
class Seat:
    hand: Hand
    idle_hand: Hand
    draw_at: Array
    penalties_at: Array
    penalties: list[int] = field(default_factory=list)
    emptied_s: float = math.inf  # when the last card was drawn


def _seat(rng: Rng, sides: list[str], index: int, table_at: TableAt, *, quick: bool) -> Seat:
    x, y = SIDES[sides[index]]
    outward, along = np.array([x, y, 0]), np.array([y, -x, 0])
    aside = 0.0
    if sides.count(sides[index]) > 1:  # play goes clockwise
        aside = -0.4 if sides[index] in sides[:index] else 0.4
    edge = np.append(table_at((outward + aside * along)[:2] * 0.96), 0)

    def hand(aside: float, in_view: bool) -> Hand:
        shoulder = edge + aside * along + 2.2 * outward + (0, 0, 1.2)
        home = edge + aside * along - rng.uniform(0.6, 1.6) * outward + (0, 0, 0.2)
        size = rng.uniform(0, 0.3, 2) * (quick or rng.random() < 0.3)
        return Hand(shoulder, home if in_view else shoulder, np.array([size, rng.uniform(1, 4, 2)]))

    near, apart = edge - rng.uniform(0.95, 1.3) * outward, rng.uniform(1.3, 1.7) * along
    idle_hand = hand(-3 if sides.count(sides[index]) == 1 else 2.7, quick or rng.random() < 0.3)
    return Seat(hand(0, quick), idle_hand, near + apart, near - apart)


class Staging:
    def __init__(
        self,
        take: Take,
        rng: Rng,
        tin: Array,
        table_at: TableAt,
        pace_s: float,
        habits: Habits,
        dealt_at: Sequence[Seat] = (),
    ) -> None:
        """`tin` is where it stands at first, and `pace_s` about how long a card takes. The piles
        lie where they do in `dealt_at`, if that is given."""
        self._take, self._rng, self._pace_s, self._habits = take, rng, pace_s, habits
        self._origin = np.pad(tin, (0, 5))
        quick = pace_s < QUICK_S
        self.seats = [
            _seat(rng, take.sides, n, table_at, quick=quick) for n in range(len(take.sides))
        ]
        for seat, before in zip(self.seats, dealt_at, strict=False):
            seat.draw_at, seat.penalties_at = before.draw_at, before.penalties_at
        self.cards: dict[int, list[Cue]] = defaultdict(list)
        self.tin = [Cue(0, tin[None])]
        self.started_s: list[float] = []  # for each act, when its card was let go or taken up
        self.settled_s: list[float] = []  # for each act, when its hand has left and all is at rest
        self.thought_s: dict[int | None, float] = {}  # when a card was laid down to be thought over
        self.clear_s = 1.5  # from when the next hand may go to the tree
        self._reach_s = 0.3 + 0.08 * pace_s
        self._drawn = [0] * len(self.seats)
        plays = [act for act in take.acts if act.deed in _NEW_CARD]
        self._next_in_turn = {
            act.card: then.card for act, then in pairwise(plays) if act.player == then.player
        }
        for act in take.acts:
            self._stage(act, self.seats[act.player])

    def _lying(self, card: int) -> Array:
        return self.cards[card][-1].at(math.inf)

    def _grip(self, hand: Hand, centre: Array) -> Array:
        is_palmed = self._rng.random() < self._habits.palms
        return hand.grip_on(centre, 0.9 if is_palmed else self._rng.uniform(0.05, 0.35))

    def _hold(self, hand: Hand, card: int, pose: Array, fingers: Array) -> None:
        """From now the card is in the hand, such that it has `pose` when that is at `fingers`."""
        self.cards[card].append(Cue(hand.free_s, (pose - np.pad(fingers, (0, 4)))[None], hand))

    def _draw(self, act: Act, seat: Seat, card: int) -> None:
        """Take the top card, and carry it face down to the edge of the table."""
        hand, top = seat.hand, seat.draw_at + (0, 0, 0.2)
        hand.wait(self.clear_s - 1.6 * self._reach_s)
        if held := self.cards[card]:
            top = held[-1].at(hand.free_s)[:3]
        hand.move(self._grip(hand, top), 0.6 * self._reach_s)
        self._hold(hand, card, np.r_[top, _TURNED_OVER], hand.place)
        self._drawn[act.player] += 1
        if self._drawn[act.player] == self._take.dealt:
            seat.emptied_s = hand.free_s
        if (then := self._next_in_turn.get(card)) and self._has_habit(self._habits.holds):
            self._keep_in_hand(seat.idle_hand, then, hand.free_s)
        hand.move((seat.draw_at + seat.penalties_at) / 2 + (0, 0, 0.7), 0.5 * self._reach_s)

    def _keep_in_hand(self, hand: Hand, card: int, from_s: float) -> None:
        """At the fingertips, either way up, if the hand rests in the picture."""
        if hand.home is hand.shoulder:
            return
        offset = hand.home - hand.grip_on(hand.home, self._rng.uniform(0.05, 0.35))
        turn = _TURNED_OVER if self._rng.random() < 0.5 else pose_at(offset, 1)[3:]
        self.cards[card].append(Cue(from_s, np.r_[offset, turn][None], hand))

    def _has_habit(self, share: float) -> bool:
        return bool(share) and self._rng.random() < share

    def _think(self, seat: Seat, card: int) -> None:
        """Lay a card face up between the piles, let go of it for a while, and take it up again."""
        hand, place = seat.hand, (seat.draw_at + seat.penalties_at) / 2
        pose = pose_at(place + (*self._rng.normal(0, 0.1, 2), 0.01), self._rng.uniform(0, 7))
        self._hold(hand, card, pose, fingers := self._grip(hand, pose[:3]))
        self.cards[card].append(Cue(hand.move(fingers, self._reach_s), pose[None]))
        self.thought_s[card] = hand.free_s
        hand.move(hand.shoulder, self._reach_s)
        hand.wait(hand.free_s + self._rng.uniform(0.5, 3))
        self._pick_up(hand, card, self._reach_s)

    def _spread(self, hand: Hand, cards: list[int]) -> None:
        """Push the cards of a heap into rings round the tin, and wait for them to be counted."""
        tin, step = self.tin[-1].at(math.inf), self._rng.uniform(0.75, 1.1)
        heap = np.mean([self._lying(card)[:2] for card in cards], 0) - tin
        spots = [
            radius * np.array([math.cos(angle), math.sin(angle)])
            for radius in (2.2, 2.2 + step, 2.2 + 2 * step)
            for angle in np.arange(0, math.tau - step / radius, step / radius)
        ]
        nearest = sorted(spots, key=lambda spot: math.dist(spot, heap))[: len(cards)]
        hand.move(self._grip(hand, np.append(tin + heap, 0)), self._reach_s)
        for layer, (card, spot) in enumerate(zip(cards, nearest, strict=False)):
            lying, place = self._lying(card), np.append(tin + spot, 0.01 + 0.002 * layer)
            turn = pose_at(place, self._rng.uniform(0, 7))[3:]
            is_face_up = axes(lying)[2, 2] > 0
            pose = np.r_[place, turn if is_face_up else (0, turn[0], turn[3], 0)]
            self.cards[card].append(
                Cue(hand.free_s, np.linspace(np.r_[lying[:3], pose[3:]], pose, 5))
            )
            hand.move(self._grip(hand, place), 0.12)
        hand.move(hand.shoulder, self._reach_s)
        hand.wait(hand.free_s + self._rng.uniform(1.5, 3))

    def _gather(self, seat: Seat, fallen: list[int]) -> None:
        hand, cards = seat.hand, sorted(fallen, key=lambda card: -self._lying(card)[2])
        if len(cards) >= HEAP and self._has_habit(self._habits.spreads):
            self._spread(hand, cards)
        if len(cards) > 1 and self._has_habit(self._habits.sweeps):
            top = self._lying(cards[0])
            self._pick_up(hand, cards[0], self._reach_s)
            for card in cards[1:]:
                lying = self._lying(card)
                path = np.linspace(lying, np.r_[top[:3] - (0, 0, 0.005), lying[3:]], 12)
                self.cards[card].append(Cue(hand.free_s, path - np.pad(hand.place, (0, 4)), hand))
            hand.wait(hand.free_s + 0.4)
        else:
            for order, card in enumerate(cards):
                self._pick_up(hand, card, 0.25 if order else self._reach_s)
        self._put_on_pile(seat, fallen)

    def _carry(self, hand: Hand, card: int, pose: Array, fingers: Array) -> None:
        self._hold(hand, card, pose, fingers)
        if self._rng.random() < 0.1:  # held up, to think where it should go
            hand.move(hand.place + (fingers - hand.place) * 0.3, self._reach_s)
            hand.wait(hand.free_s + self._rng.uniform(0.5, 2))
        hand.wait(self.clear_s)
        hand.move(fingers, self._reach_s)
        hand.wait(hand.free_s + self._rng.uniform(0.03, 0.15) * self._pace_s)

    def _fly(self, act: Act, hand: Hand, card: int, landing: Array) -> float:
        """Let go of a card far from the tree, and return when it arrives."""
        back = (hand.shoulder - landing[:3]) * (1, 1, 0)
        back, is_thrown = back / np.linalg.norm(back), act.deed == Deed.THROW
        start = landing[:3] + (3.3 * back if is_thrown else (0, 0, self._rng.uniform(1, 3)))
        if is_thrown and (gap := self._habits.throws_from) is not None:
            tin = self.tin[-1].at(math.inf)
            start = np.append(tin, landing[2]) + (gap + self._take.tin_size[0] / 2) * back
        elif not is_thrown and (height := self._habits.drops_from) is not None:
            start = landing[:3] + (0, 0, height)
        self._carry(hand, card, pose_at(start, 0), self._grip(hand, start))
        shares = np.linspace(0, 1, round(RATE * (0.35 if is_thrown else 0.2)))[:, None]
        places = start + (landing[:3] - start) * shares ** (1 if is_thrown else 2)
        places[:, 2:] += is_thrown * 5 * shares * (1 - shares)
        path = np.array([pose_at(place, 0.4 * step) for step, place in enumerate(places)])
        self.cards[card].append(Cue(hand.free_s, path, is_flying=True))
        return hand.free_s + len(path) / RATE

    def _put_on_pile(self, seat: Seat, cards: list[int]) -> None:
        hand = seat.hand
        hand.move(self._grip(hand, seat.penalties_at + (0, 0, 0.1)), self._reach_s)
        for card in cards:
            place = seat.penalties_at + (*self._rng.normal(0, 0.08, 2), 0)
            place[2] = 0.005 * (len(seat.penalties) + 1)
            pose = pose_at(place, self._rng.uniform(0, 7))
            self.cards[card].append(Cue(hand.free_s, pose[None], is_paid=True))
            seat.penalties.append(card)
            if len(seat.penalties) > PILE_SHOWS:
                self.cards[seat.penalties[-PILE_SHOWS - 1]].append(Cue(hand.free_s, None))
        hand.move(hand.home, 0.7 * self._reach_s)

    def _pick_up(self, hand: Hand, card: int, seconds: float) -> None:
        pose = self._lying(card)
        hand.move(self._grip(hand, pose[:3]), seconds)
        self._hold(hand, card, pose, hand.place)

    def _approach(self, act: Act, seat: Seat) -> float:
        """Bring the hand or its card to where the physics begins, and return when that is."""
        hand, card, touch = seat.hand, act.card, act.touch.reshape(-1, 3) + self._origin[:3]
        if card is not None and act.deed in _NEW_CARD:
            self._draw(act, seat, card)
            if self._has_habit(self._habits.thinks):
                self._think(seat, card)
            first = act.paths[card][0] + self._origin
            if act.deed in (Deed.THROW, Deed.DROP):
                return self._fly(act, hand, card, first)
            self._carry(hand, card, first, touch[0] if len(touch) else self._grip(hand, first[:3]))
        else:
            hand.wait(self.clear_s + 0.5)  # it takes a moment to hear the call
            if card is not None and act.deed == Deed.TAKE_BACK:
                self._pick_up(hand, card, self._reach_s)
            else:
                hand.move(touch[0], self._reach_s)
        start_s = hand.free_s
        if len(touch):
            hand.move(touch[-1], len(touch) / RATE)
        return start_s

    def _decline(self, act: Act, seat: Seat, card: int) -> None:
        self._draw(act, seat, card)
        held = seat.hand.place * (0.7, 0.7, 1)
        self._carry(seat.hand, card, pose_at(held, 1), self._grip(seat.hand, held))
        self._put_on_pile(seat, [card])
        self.started_s.append(self.cards[card][-1].time_s)
        self.settled_s.append(seat.hand.free_s)
        self.clear_s = seat.hand.free_s + 0.2 * self._pace_s

    def _stage(self, act: Act, seat: Seat) -> None:
        hand, rng = seat.hand, self._rng
        if act.card is not None and act.deed == Deed.DECLINE:
            self._decline(act, seat, act.card)
            return
        self.started_s.append(start_s := self._approach(act, seat))
        for card, path in act.paths.items():
            self.cards[card].append(Cue(start_s, path + self._origin))
        if not np.allclose(act.tin[0], act.tin[-1], atol=1e-3):
            self.tin.append(Cue(start_s, act.tin + self._origin[:2]))
        rest_s, is_snatched = start_s + len(act.tin) / RATE, rng.random() < 0.2
        if act.card is not None and act.deed == Deed.TAKE_BACK:
            self._put_on_pile(seat, [act.card])
        elif not (act.fallen and is_snatched):
            hand.move(hand.home, 0.9 * self._reach_s)
        settled_s = max(rest_s, hand.free_s - 0.3 * self._reach_s)
        if act.fallen:
            hand.wait(rest_s if is_snatched else settled_s + rng.uniform(0.25, 0.45) * self._pace_s)
            self._gather(seat, act.fallen)
            if is_snatched:
                settled_s = min(hand.free_s - self._reach_s, rest_s + SNATCHED_S)
        self.settled_s.append(settled_s)
        self.clear_s = max(settled_s, hand.free_s - self._reach_s) + self._pause_s()

    def _pause_s(self) -> float:
        """Between one hand's leaving the tree and the next one's setting out for it."""
        return self._rng.uniform(0.7, 1.3) * (0.45 * self._pace_s - 0.45)
