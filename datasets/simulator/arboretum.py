"""Plays and films a whole game of Arboretum, with fouls, tidying and every way of revealing."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from treeferee.datasets import tables
from treeferee.datasets.art import arboretum, paint, props
from treeferee.datasets.art.paint import Array
from treeferee.datasets.simulator.studio import NAMES, Arm, Item, Studio
from treeferee.game.arboretum import observations as seen
from treeferee.game.arboretum.cards import HAND_SIZE, RETAIL_SPECIES, VALUES, Card
from treeferee.game.arboretum.play import Arboretum, Setup
from treeferee.game.arboretum.table import Cell, neighbours, species_in_play
from treeferee.game.arboretum.turns import DRAWS
from treeferee.game.calls import Call, CallType
from treeferee.hardware.frame import Frame

Frames = Iterator[Frame]

REVEALS = ("row", "fan", "species", "overlapped")
_HALF_VIEW = (14.9, 8.4)
_PITCH = np.array([1.14, 1.64])
_MUG_SPOT = (12.9, 6.7)
_ROWS, _COLUMNS = range(3), range(-2, 4)
# Each seat's side, and how far along it from the middle, as its player sees it.
_SEATINGS = {
    2: (("s", 6.5), ("n", 6.5)),
    3: (("s", 6.5), ("s", -7.5), ("n", 6.5)),
    4: (("s", 6.5), ("s", -7.5), ("n", 6.5), ("n", -7.5)),
}


@dataclass
class _Seat:
    name: str
    facing: float
    along: float
    arm: Arm
    hand: list[Card]
    grid: dict[Cell, Item] = field(default_factory=dict)
    planted: dict[Cell, Card] = field(default_factory=dict)
    pile: list[tuple[Card, Item]] = field(default_factory=list)
    pitch: Array = field(default_factory=_PITCH.copy)
    slide: Array = field(default_factory=lambda: np.zeros(2))

    def spot(self, x: float, y: float) -> Array:
        return np.asarray(paint.turned([(self.along + x, y)], self.facing)[0])

    def cell_spot(self, cell: Cell) -> Array:
        return self.spot(*(self.pitch * cell[::-1] + (0, 1.3) + self.slide))


class SimulatedArboretum:
    """Iterate over `frames()`; `truth` fills with the time and the call of each event."""

    def __init__(
        self,
        seed: int,
        players: int = 2,
        *,
        reveal: str = "row",
        turns: int | None = None,
        width_px: int = 2304,
        art: Callable[[Card], Array] | None = None,
        pace: float = 1,
        untidy: bool = False,
        hidden_turn: int | None = None,
    ) -> None:
        """With `turns`, the draw pile holds only enough cards for about that many.

        `pace` divides the pauses. `untidy` players lay cards askew, and some overlap them. The
        planting of `hidden_turn` lies under a mug until the next turn is over.
        """
        self._pace, self._untidy, self._hidden_turn = pace, untidy, hidden_turn
        rng = self._rng = np.random.default_rng([seed, 4])
        self.setup, self.sides = Setup(NAMES[:players]), [side for side, _ in _SEATINGS[players]]
        self.game, self.truth = Arboretum(self.setup), list[tuple[float, Call]]()
        self.studio, self._reveal = Studio(rng, width_px, 10, _HALF_VIEW), reveal
        species = rng.permutation(RETAIL_SPECIES)[: species_in_play(players)].tolist()
        cards = [Card(name, value) for name in species for value in VALUES]
        paint_card = art or tables.retail_like(rng)
        self._sprites = {card: paint_card(card) for card in cards}
        self._keys = {card: key for key, card in enumerate(cards)}
        self._deck = [cards[index] for index in rng.permutation(len(cards))]
        self._seats = [
            self._seat(name, *seat) for name, seat in zip(NAMES, _SEATINGS[players], strict=False)
        ]
        del self._deck[DRAWS * turns if turns else len(cards) :]
        self._draw_pile = Item(arboretum.sprite(arboretum.back(rng)), np.zeros(2), 1.4, 1.03, 0.08)
        mug = props.mug(rng)
        self._mug = Item(mug.sprite, np.array(_MUG_SPOT), 1, 1.9, 0.3)
        self.studio.things = [self._mug, self._draw_pile]
        self.game.apply(seen.DrawPile(left=True))

    def _seat(self, name: str, side: str, along: float) -> _Seat:
        facing = math.pi * (side == "n")
        arm = Arm.at(self._rng, paint.turned([(along, _HALF_VIEW[1] + 1.6)], facing)[0])
        self.studio.arms.append(arm)
        seat = _Seat(name, facing, along, arm, [self._deck.pop() for _ in range(HAND_SIZE)])
        if self._untidy and (axis := int(self._rng.integers(3))) < 2:
            seat.pitch[axis] = (1, tables.CARD_HEIGHT)[axis] * self._rng.uniform(0.68, 0.9)
        return seat

    def _pause(self, seconds: float) -> Frames:
        return self.studio.film(seconds / self._pace)

    def _called(self, observation: seen.Observation) -> None:
        self.truth += [(self.studio.time_s, call) for call in self.game.apply(observation)]

    def _touch(
        self,
        seat: _Seat,
        spot: Array,
        *,
        put: Item | None = None,
        take: Item | None = None,
        cover: Item | None = None,
    ) -> Frames:
        """Reach to a spot, put a card down or pick one up, and withdraw."""
        studio, arm = self.studio, seat.arm
        arm.holding = put and Item(put.sprite, spot, put.angle, 1.12, 0.3)
        yield from studio.reach(arm, spot, 0.5)
        if cover:
            cover.centre = spot
        kept = (thing for thing in studio.things if thing not in (take, cover))
        studio.things = [*kept, *filter(None, (put, cover))]
        studio.rearranged()
        arm.holding = None
        yield from self._pause(self._rng.uniform(0.1, 0.5))
        yield from studio.reach(arm, arm.shoulder, 0.5)

    def _item(self, seat: _Seat, card: Card, spot: Array, mess: float) -> Item:
        return Item(
            self._sprites[card],
            spot + self._rng.normal(0, mess, 2),
            seat.facing + self._rng.normal(0, mess * 1.3),
        )

    def _draw(self, seat: _Seat) -> Frames:
        piles = [other.pile for other in self._seats if other.pile]
        crowded = max(len(other.grid) for other in self._seats) > 8
        if piles and (not self._deck or (self._rng.random() < 0.2 and not crowded)):
            card, item = paint.pick(self._rng, piles).pop()
            yield from self._touch(seat, item.centre, take=item)
            self._called(seen.Drawn(self._keys[card], by=seat.name))
        else:
            card = self._deck.pop()
            yield from self._touch(
                seat, self._draw_pile.centre, take=None if self._deck else self._draw_pile
            )
            if not self._deck:
                self._called(seen.DrawPile(left=False))
        seat.hand.append(card)

    def _choose(self, seat: _Seat) -> tuple[Card, Cell]:
        free = {cell for planted in seat.grid for cell in neighbours(planted)} - set(seat.grid)
        room = sorted(cell for cell in free if cell[0] in _ROWS and cell[1] in _COLUMNS) or [(1, 0)]
        # The highest card of each species is kept back, for the right to score it.
        kept = {card.species: card for card in sorted(seat.hand)}.values()
        spare = [card for card in seat.hand if card not in kept] or seat.hand
        options = [(card, cell) for card in spare for cell in room]
        return options[
            int(
                np.argmax(
                    [tables.appeal(self._rng, seat.planted, cell, card) for card, cell in options]
                )
            )
        ]

    def _misplant(self, seat: _Seat, card: Card) -> Frames:
        corners = [
            (row + down, column + across)
            for row, column in seat.grid
            for down in (-1, 1)
            for across in (-1, 1)
        ]
        wrong = [
            c
            for c in corners
            if c[0] in _ROWS and c[1] in _COLUMNS and not seat.grid.keys() & {c, *neighbours(c)}
        ]
        if wrong:
            item = self._item(seat, card, seat.cell_spot(paint.pick(self._rng, wrong)), 0.03)
            yield from self._touch(seat, item.centre, put=item)
            self._called(seen.Planted(seat.name, self._keys[card], card, None))
            yield from self.studio.film(1.5)
            yield from self._touch(seat, item.centre, take=item)

    def _plant(self, seat: _Seat, cover: Item | None) -> Frames:
        card, cell = self._choose(seat)
        if seat.pile and self._rng.random() < 0.07:
            yield from self._misplant(seat, card)
        seat.hand.remove(card)
        seat.planted[cell], seat.grid[cell] = (
            card,
            self._item(seat, card, seat.cell_spot(cell), 0.05 if self._untidy else 0.025),
        )
        yield from self._touch(seat, seat.grid[cell].centre, put=seat.grid[cell], cover=cover)
        self._called(seen.Planted(seat.name, self._keys[card], card, cell))

    def _discard(self, seat: _Seat) -> Frames:
        grown = [planted.species for planted in seat.planted.values()]
        card = min(seat.hand, key=lambda c: grown.count(c.species) * c.value + self._rng.random())
        seat.hand.remove(card)
        item = self._item(seat, card, seat.spot(-4.4, 4.2), 0.12)
        seat.pile.append((card, item))
        yield from self._touch(seat, item.centre, put=item)
        self._called(seen.Discarded(seat.name, self._keys[card], card))

    def _disturb(self, seat: _Seat) -> Frames:
        rng, studio, chance = self._rng, self.studio, self._rng.random()
        if chance < 0.15:  # the arboretum is slid and tidied
            seat.slide = rng.normal(0, (0.25, 0.08))
            yield from studio.reach(seat.arm, seat.cell_spot((1, 0)))
            for cell, item in seat.grid.items():
                item.centre = seat.cell_spot(cell) + rng.normal(0, 0.02, 2)
            yield from self._touch(seat, seat.arm.fingers)
        elif chance < 0.25:  # a card of the hand is held flat under the camera
            seat.arm.holding = Item(self._sprites[seat.hand[0]], np.zeros(2), seat.facing, 1.1, 0.3)
            yield from studio.reach(seat.arm, seat.spot(0, 6.6))
            yield from studio.film(1.5)
            yield from studio.reach(seat.arm, seat.arm.shoulder)
        elif chance < 0.29:
            studio.bump()
        elif chance < 0.33:
            studio.change_light()

    def _show(self, seat: _Seat, cards: list[Card]) -> Frames:
        yield from self.studio.reach(seat.arm, seat.spot(0, 6.8), 0.4)
        for card in cards:
            place = sorted(seat.hand).index(card) - 3
            item = self._item(seat, card, seat.spot(place * 1.12, 6.8), 0.02)
            if self._reveal == "overlapped":
                item.centre = seat.spot(place * 0.55, 6.8) + self._rng.normal(0, 0.02, 2)
            if self._reveal == "fan":
                item.centre, item.angle = (
                    seat.spot(place * 0.4, 6.7 + 0.015 * place**2),
                    seat.facing + place * 0.07,
                )
            self.studio.things.append(item)
        yield from self._touch(seat, seat.arm.fingers)
        yield from self.studio.film(0.8)

    def _reveal_hands(self) -> Frames:
        for species in RETAIL_SPECIES if self._reveal == "species" else [None]:
            for seat in self._seats:
                if cards := [card for card in sorted(seat.hand) if species in (None, card.species)]:
                    yield from self._show(seat, cards)
        for seat in self._seats:
            self._called(seen.Revealed(seat.name, tuple(sorted(seat.hand))))

    def _turn(self, seat: _Seat, cover: Item | None) -> Frames:
        rng, plant = self._rng, partial(self._plant, cover=cover)
        for _ in range(DRAWS):
            yield from self._draw(seat)
            yield from self._pause(0.6)
        discards_first = len(seat.grid) > 1 and rng.random() < 0.15
        first, second = (self._discard, plant) if discards_first else (plant, self._discard)
        yield from first(seat)
        is_hasty = seat.pile and rng.random() < 0.15  # so that there is no still view between
        yield from self._pause(0.1 if is_hasty else 1)
        yield from second(seat)
        yield from self._pause(1)

    def _uncover(self, seat: _Seat) -> Frames:
        """The hidden planting cannot be called before now."""
        yield from self._touch(seat, self._mug.centre, take=self._mug)
        planted = (one for one in self.truth if one[1].type == CallType.PLANTED)
        hidden = [one for one in planted if one[1].player == seat.name][-1]
        self.truth.remove(hidden)
        self.truth.append((self.studio.time_s, hidden[1]))
        yield from self._pause(1)

    def frames(self) -> Frames:
        yield from self.studio.film(1)
        seats, hider = itertools.cycle(self._seats), None
        for turn in itertools.takewhile(lambda _: not self.game.turns.over, itertools.count()):
            seat, hides = next(seats), turn == self._hidden_turn
            yield from self._turn(seat, self._mug if hides else None)
            yield from self._uncover(hider) if hider else ()
            hider = seat if hides else None
            yield from () if hides else self._disturb(seat)
            yield from self._pause(0.7)
        yield from self._reveal_hands()
        yield from self.studio.film(2)
