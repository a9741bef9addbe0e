"""Plays and films a whole game of Baobab, with mistakes, falls and the disturbances of a home."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from treeferee.datasets.art import baobab, paint, props
from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.crown import LID_WIDTH, RAISED, Crown, Placed
from treeferee.datasets.simulator.studio import NAMES, Arm, Item, Studio
from treeferee.game.baobab.cards import DECK, CardType
from treeferee.game.baobab.observations import Astray, BeesSeen, Landing, Move, TakenBack
from treeferee.game.baobab.placing import fears_bees, must_hang
from treeferee.game.baobab.rules import Baobab, Setup
from treeferee.game.calls import Call
from treeferee.hardware.frame import Frame

Frames = Iterator[Frame]

HALF_VIEW = (8.0, 4.5)
# Where each seat's arm enters the picture, and the way along its edge.
_SEATS = {
    "s": ((0, 1), (1, 0)),
    "w": ((-1, 0), (0, 1)),
    "n": ((0, -1), (-1, 0)),
    "e": ((1, 0), (0, -1)),
}
_SEATINGS = {2: ("sn", "we", "ss"), 3: ("swn", "ssn", "wne"), 4: ("swne", "ssnn")}
_THROWN = (CardType.TOUCAN, CardType.LEOPARD, CardType.BAT)


@dataclass
class _Seat:
    name: str
    arm: Arm
    idle_arm: Arm
    draw_at: Array
    penalties_at: Array
    resting_at: Array
    pile: Item | None = None


class SimulatedBaobab:
    """Iterate over `frames()`; `truth` fills with the time and the call of each event."""

    def __init__(
        self,
        seed: int,
        players: int = 2,
        *,
        dealt: int | None = None,
        rate: float = 10,
        square: bool = False,
        width_px: int = 1600,
        art: dict[str, baobab.CardArt] | None = None,
    ) -> None:
        rng = self._rng = np.random.default_rng([seed, 3])
        self.setup = Setup(NAMES[:players], dealt)
        self.sides = list(paint.pick(rng, _SEATINGS[players]))
        self.game, self.truth = Baobab(self.setup), list[tuple[float, Call]]()
        self.studio = Studio(rng, width_px, rate, HALF_VIEW)
        self.art = art or baobab.game_deck(rng, square=square)
        self._seats = [self._seat(index) for index in range(players)]
        self._crown, self.tin, self._lid = Crown(), rng.normal(0, (0.4, 0.12)), baobab.lid(rng)
        mug = props.mug(rng)
        self._mug = Item(mug.sprite, np.array([6.6, -3.1]), 1, 1.9, 0.3)
        self._table = [
            self._mug,
            *(Item(self.art["back"].sprite, seat.draw_at, 1, 1.04, 0.08) for seat in self._seats),
        ]
        self._cards = iter(
            rng.permutation([card for card, count in DECK.items() for _ in range(count)]).tolist()
            * 9
        )
        self._keys = iter(range(10_000))

    def _seat(self, index: int) -> _Seat:
        side = self.sides[index]
        outward, along = map(np.array, _SEATS[side])
        edge = outward * HALF_VIEW
        if self.sides.count(side) > 1:
            edge = edge + along * (-3.4 if side in self.sides[:index] else 3.4)
        arm = Arm.at(self._rng, edge + 1.6 * outward)
        idle = replace(arm, shoulder=arm.shoulder - 2.9 * along, fingers=arm.shoulder - 2.9 * along)
        self.studio.arms += [idle, arm]
        near = edge - 1.15 * outward
        return _Seat(
            NAMES[index], arm, idle, near + 1.3 * along, near - 1.3 * along, near - 2.9 * along
        )

    def teaching_photo(self) -> Array:
        """The nine types in rows, at any rotation, as an owner would show them."""
        rng = np.random.default_rng(0)
        self.studio.things = [
            Item(
                self.art[card].sprite,
                np.array([index % 3 - 1, index // 3 - 1]) * 1.7,
                rng.uniform(0, 7),
            )
            for index, card in enumerate(CardType)
        ]
        self.studio.rearranged()
        return self.studio.picture()

    def _rearrange(self) -> None:
        tree = [
            Item(c.art.sprite, self.tin + c.centre, c.angle, RAISED, 0.03)
            for c in self._crown.cards
        ]
        side = np.dstack([self._lid[..., :3] // 3, self._lid[..., 3]])
        tin = [
            Item(side, self.tin * 0.8, 0, LID_WIDTH / RAISED, 0.5),
            Item(self._lid, self.tin, 0, LID_WIDTH),
        ]
        self.studio.things = [*self._table, *tin, *tree]
        self.studio.rearranged()

    def _called(self, move: Move) -> None:
        self.truth += [(self.studio.time_s, call) for call in self.game.apply(move)]
        self._note_bees()

    def _note_bees(self) -> None:
        self.game.apply(
            BeesSeen(frozenset(k for k, share in self._crown.bees_showing().items() if share > 0.3))
        )

    def _withdraw(self, seat: _Seat) -> Frames:
        """Take the arm out of the picture, or leave the hand lying at its edge."""
        arm = seat.arm
        arm.holding = None
        rest = (seat.draw_at + seat.penalties_at) / 2 * 1.08
        return self.studio.reach(arm, rest if self._rng.random() < 0.2 else arm.shoulder, 0.5)

    def _to_pile(self, seat: _Seat, item: Item) -> Frames:
        seat.arm.holding = item
        yield from self.studio.reach(seat.arm, seat.penalties_at)
        item = Item(
            item.sprite, seat.penalties_at + self._rng.normal(0, 0.05, 2), self._rng.uniform(0, 7)
        )
        self._table = [*(thing for thing in self._table if thing is not seat.pile), item]
        seat.pile = item
        self._rearrange()
        yield from self._withdraw(seat)

    def _gather(self, seat: _Seat, loose: list[Item], face_up: Item) -> Frames:
        for item in reversed(loose):
            yield from self.studio.reach(seat.arm, item.centre, 0.5)
            self._table.remove(item)
            seat.arm.holding = item
            self._rearrange()
        yield from self._to_pile(seat, face_up)

    def _deliver(self, seat: _Seat, card: Placed, target: Array) -> Frames:
        """Carry, drop or throw a card to a place."""
        item = seat.arm.holding = Item(card.art.sprite, target, card.angle, 1.25, 0.3)
        if card.type == CardType.TOUCAN:
            yield from self.studio.reach(seat.arm, (seat.draw_at + seat.penalties_at) / 2, 0.4)
        else:
            yield from self.studio.reach(
                seat.arm, self.tin if card.type in _THROWN else target, 0.7
            )
            yield from self.studio.film(self._rng.uniform(0.1, 0.7))
        item.centre, seat.arm.holding = seat.arm.fingers.copy(), None
        if card.type in _THROWN:
            yield from self.studio.fly(
                {item: target}, 0.15 + 0.07 * float(np.linalg.norm(target - item.centre))
            )

    def _miss(self, seat: _Seat, card: Placed) -> Frames:
        gone = card.type == CardType.TOUCAN and self._rng.random() < 0.4
        onward = self.tin - seat.arm.shoulder
        spot = self.tin + self._crown.landing_spots(self._rng, [replace(card, centre=onward)])[0]
        yield from self._deliver(seat, card, self.tin + onward * 1.1 + (0.7, 0.7) if gone else spot)
        item = Item(card.art.sprite, spot, card.angle)
        self._table += [] if gone else [item]
        self._rearrange()
        yield from self._withdraw(seat)
        self._called(Move((seat.name,), card.type, Astray.MISSED))
        yield from self.studio.film(1.6)
        yield from self._gather(seat, [] if gone else [item], item)

    def _knock_off(self, newest: int) -> list[Placed]:
        showing = self._crown.showing()
        outer = sorted(self._crown.cards, key=lambda card: -float(np.linalg.norm(card.centre)))
        fallen = [card for card in outer if card.key != newest and showing[card.key] > 0.2]
        fallen = fallen[: paint.pick(self._rng, (1, 1, 2, 3, 4))]
        self._crown.cards = [card for card in self._crown.cards if card not in fallen]
        return fallen

    def _place(self, seat: _Seat, card: Placed, landing: Landing, *, legal: bool) -> Frames:
        rng, cards = self._rng, self._crown.cards
        yield from self._deliver(seat, card, self.tin + card.centre)
        cards.insert(
            next((i for i, c in enumerate(cards) if c.key == landing.under), len(cards)), card
        )
        fallen = (
            self._knock_off(card.key) if legal and len(cards) > 3 and rng.random() < 0.14 else []
        )
        loose = [
            Item(
                self.art["back"].sprite if rng.random() < 0.35 else c.art.sprite,
                self.tin + c.centre,
                rng.uniform(0, 7),
            )
            for c in fallen
        ]
        self._rearrange()
        if fallen:
            spots = self._crown.landing_spots(rng, fallen)
            yield from self.studio.fly(
                {item: self.tin + spot for item, spot in zip(loose, spots, strict=True)}, 0.3
            )
            self._table += loose
            self._rearrange()
        snatched = bool(fallen) and rng.random() < 0.2
        yield from (
            self._gather(seat, loose, Item(fallen[0].art.sprite, self.tin))
            if snatched
            else self._withdraw(seat)
        )
        self._called(
            Move((seat.name,), card.type, landing, len(fallen), frozenset(c.key for c in fallen))
        )
        if (fallen and not snatched) or not legal:
            yield from self.studio.film(1.6)
        if fallen and not snatched:
            yield from self._gather(seat, loose, Item(fallen[0].art.sprite, self.tin))
        if not legal:
            yield from self.studio.reach(seat.arm, self.tin + card.centre)
            self._crown.cards.remove(card)
            self.game.apply(TakenBack(card.key))
            self._note_bees()
            self._rearrange()
            yield from self._to_pile(seat, Item(card.art.sprite, self.tin))

    def _play(self, seat: _Seat) -> Frames:
        rng, situation, kind = self._rng, self.game.situation, CardType(next(self._cards))
        card = Placed(next(self._keys), kind, self.art[kind], np.zeros(2), rng.uniform(0, 7))
        if rng.random() < 0.12:  # held up, to think where it should go
            seat.arm.holding = Item(card.art.sprite, self.tin, card.angle, 1.25, 0.3)
            yield from self.studio.reach(seat.arm, (seat.draw_at + seat.penalties_at) * 0.42)
            yield from self.studio.film(1.5)
        if kind in _THROWN and rng.random() < 0.17:
            yield from self._miss(seat, card)
            return
        slid = situation.rule_for(kind) == CardType.SNAKE
        odds = {
            None: 1,
            "overhang": 0.08 * (must_hang(kind, situation) and not slid),
            "snake": 0.1 * slid,
            "bee": 0.3 * (bool(situation.active_bees) and fears_bees(kind, situation) and not slid),
        }
        fault = paint.pick(rng, list(odds), list(odds.values()))
        place = None if rng.random() < 0.03 else self._crown.find_place(rng, card, situation, fault)
        if place:
            yield from self._place(seat, *place, legal=fault is None)
        else:
            yield from self._to_pile(seat, Item(card.art.sprite, self.tin))
            self._called(Move((seat.name,), kind, Astray.DECLINED))

    def _disturb(self, seat: _Seat) -> Frames:
        """What happens at a table between turns."""
        rng, studio, chance = self._rng, self.studio, self._rng.random()
        if chance < 0.04:
            studio.bump()
        elif chance < 0.08:
            studio.change_light()
        elif chance < 0.12:
            yield from studio.reach(seat.arm, self.tin)
            self.tin = self.tin * 0.7 + rng.normal(0, 0.12, 2)
            self._rearrange()
            yield from self._withdraw(seat)
        elif chance < 0.16:
            yield from studio.reach(seat.arm, self._mug.centre)
            self._mug.centre = np.array([rng.uniform(6.4, 7.2), rng.uniform(-3.6, -2.9)])
            self._rearrange()
            yield from self._withdraw(seat)
        elif chance < 0.4:
            idle = seat.idle_arm
            yield from studio.reach(
                idle, seat.resting_at if np.allclose(idle.fingers, idle.shoulder) else idle.shoulder
            )
        yield from studio.film(0.8)

    def frames(self) -> Frames:
        rng, studio = self._rng, self.studio
        self._rearrange()
        yield from studio.film(1)
        for turn in range(10_000):
            seat = self._seats[turn % len(self._seats)]
            yield from studio.reach(seat.arm, seat.draw_at, 0.4)
            yield from studio.reach(seat.arm, seat.arm.shoulder, 0.4)
            for _ in range(min(int(rng.integers(1, 4)), self.game.draw[seat.name])):
                other = paint.pick(rng, [s for s in self._seats if s is not seat]).idle_arm
                fidget = rng.normal(0, 0.012, 2) * (rng.random() < 0.3)  # a second arm, on the move
                for frame in self._play(seat):
                    yield frame
                    if not np.allclose(other.fingers, other.shoulder):
                        other.fingers = (
                            other.fingers + fidget * np.sin(studio.time_s * 5) * 120 / studio.rate
                        )
                yield from studio.film(rng.uniform(0.9, 1.5))
            if self.game.finished:
                break
            yield from self._disturb(paint.pick(rng, self._seats))
        yield from studio.film(1)
