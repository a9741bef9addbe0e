"""Splits a table into arboretums, revealed hands, piles and strays.

A row of seven may be a hand or part of an arboretum, so each choice of hands is tried against what
must be true of a finished game. Cards are referred to by their position in the list that is passed
in, and costs are in log-odds.
"""

import functools
import itertools
import math
import statistics
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.game.arboretum.cards import MAX_PLAYERS
from treeferee.game.arboretum.table import Cell, most_planted
from treeferee.vision import geometry
from treeferee.vision.arboretum.layout import adjacency, hand_shapes
from treeferee.vision.arboretum.layout.hand_shapes import Shape
from treeferee.vision.arboretum.layout.lattices import Doubt, grids_of
from treeferee.vision.detection import Detection

FRAGMENT = 0.34  # players plant equally often, so a group under this share of the largest is none
TOO_MANY, UNEVEN, LEFT_OUT = 2.0, 1.5, 0.8  # for each card
NO_HAND, NONE_YET = 2.5, -0.5  # for a player; and if no hand has been laid down, which is common
BESIDE, FAR = 1.5, 0.3  # for a hand that is not behind its arboretum, and for each card further off
NEAR_CARDS = 5.0
CLEAR_LEAD = 3.0  # a choice of hands that leads by less is asked about


@dataclass
class Arboretum:
    cells: dict[Cell, int]  # as its owner sees it
    hand: list[int] | None = None


@dataclass
class Layout:
    arboretums: list[Arboretum] = field(default_factory=list)  # clockwise from the bottom
    piles: list[list[int]] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)
    left_out: list[list[int]] = field(default_factory=list)  # lie as if planted, or as a hand
    doubts: list[Doubt] = field(default_factory=list)
    doubtful_hands: list[list[int]] = field(default_factory=list)  # whether taken for hands or not
    cost: float = 0


def _middle(group: Iterable[int], cards: Sequence[Detection]) -> np.ndarray:
    return np.asarray(np.mean([cards[card].centre for card in group], axis=0))


def _hand_cost(hand: Iterable[int], arboretum: Arboretum, cards: Sequence[Detection]) -> float:
    """A hand lies near its arboretum, on its owner's side, and the same way up."""
    planted = [cards[index] for index in arboretum.cells.values()]
    offsets = np.array([geometry.offset(card, cards[i]) for i in hand for card in planted])
    way_up = np.sign(np.cos([geometry.offset(planted[0], card)[2] for card in planted]))
    way_up *= np.sign(way_up.sum() + 0.5)
    across, down = (offsets[:, :2].reshape(-1, len(planted), 2) * way_up[:, None]).mean((0, 1))
    alike = statistics.mean(np.cos(offsets[:, 2]).tolist())
    distance = math.hypot(across, 1.5 * down)
    return float(
        FAR * max(distance - NEAR_CARDS, 0) + BESIDE * (1.5 * down < abs(across)) + (1 - alike) / 2
    )


def _clockwise(arboretums: list[Arboretum], cards: Sequence[Detection]) -> list[Arboretum]:
    middles = np.array([_middle(arboretum.cells.values(), cards) for arboretum in arboretums])
    x, y = (middles - middles.mean(0)).T
    bearings = np.arctan2(-x, y)
    order = np.argsort((bearings - bearings[y.argmax()]) % math.tau)
    return [arboretums[index] for index in order]


class _Table:
    def __init__(
        self,
        cards: Sequence[Detection],
        faces: Collection[int],
        absent: Collection[int],
    ) -> None:
        self._cards, self._faces = cards, set(faces)
        self._present = set(range(len(cards))).difference(absent)
        self._near = adjacency.among(self._present, adjacency.pairs(cards))
        self._hand_cost = functools.cache(
            lambda hand, cells: _hand_cost(hand, Arboretum(dict(cells)), cards)
        )

    def hand_shapes(self, held: Collection[int]) -> list[Shape]:
        return hand_shapes.candidates(self._faces, self._near, held)

    def _deal(self, hands: Sequence[Shape], arboretums: Sequence[Arboretum]) -> float:
        """Give each hand to an arboretum, and return the cost."""

        def cost(owners: Sequence[Arboretum]) -> float:
            dealt = zip(hands, owners, strict=True)
            return sum(self._hand_cost(hand.cards, tuple(a.cells.items())) for hand, a in dealt)

        owners = min(itertools.permutations(arboretums, len(hands)), key=cost)
        for hand, owner in zip(hands, owners, strict=True):
            first = self._cards[min(hand.cards)]
            owner.hand = sorted(hand.cards, key=lambda i: geometry.offset(first, self._cards[i])[0])
        missing = NO_HAND * (len(arboretums) - len(hands))
        missing += missing if hands else NONE_YET
        return cost(owners) + missing + sum(hand.cost for hand in hands)

    def _sort_the_rest(self, layout: Layout, rest: set[int], planted: set[int]) -> None:
        """Cards that lie on one another are a pile, however neatly."""
        overlapping = (pair for pair in self._near if pair.shared > adjacency.CLIPPED)
        heaps = adjacency.groups(rest, adjacency.among(rest, overlapping))
        layout.piles = [heap for heap in heaps if len(heap) > 1]
        layout.strays = sorted(rest.difference(*layout.piles))
        loose = self._faces.intersection(layout.strays)
        grids, _ = grids_of(loose, adjacency.links(adjacency.among(loose, self._near)))
        in_a_place = {
            pair.first
            for pair in self._near
            if pair.second in planted
            and pair.gap < adjacency.IN_LINE
            and min(abs(pair.across), abs(pair.down)) < adjacency.IN_LINE
        }
        layout.left_out = [sorted(grid.values()) for grid in grids if len(grid) > 1]
        layout.left_out += [
            faces
            for heap in heaps
            if in_a_place.intersection(faces := sorted(self._faces.intersection(heap)))
        ]

    def with_hands(self, hands: frozenset[Shape]) -> Layout:
        """The table, if these are its hands."""
        rest = self._present.difference(*(hand.cards for hand in hands))
        near = adjacency.among(rest, self._near)
        flat = (rest & self._faces) - {pair.first for pair in near if pair.is_heaped}
        grids, doubts = grids_of(flat, adjacency.links(adjacency.among(flat, near)))
        smallest = max(2, FRAGMENT * len(grids[0])) if grids else 2
        owned = [grid for grid in grids if len(grid) >= smallest][:MAX_PLAYERS]
        planted = {card for grid in owned for card in grid.values()}
        layout = Layout(doubts=[d for d in doubts if planted & {d.first, d.second}])
        self._sort_the_rest(layout, rest - planted, planted)
        if len(hands) > len(owned):
            layout.cost = math.inf
        elif owned:
            layout.arboretums = _clockwise([Arboretum(grid) for grid in owned], self._cards)
            sizes = [len(grid) for grid in owned]
            layout.cost = (
                self._deal(sorted(hands, key=lambda hand: min(hand.cards)), layout.arboretums)
                + TOO_MANY * sum(max(size - most_planted(len(owned)), 0) for size in sizes)
                + UNEVEN * max(max(sizes) - min(sizes) - 1, 0)
                + LEFT_OUT * sum(map(len, layout.left_out))
            )
        return layout


def _toggled(hands: frozenset[Shape], shape: Shape) -> frozenset[Shape]:
    others = frozenset(hand for hand in hands if not hand.cards & shape.cards)
    return others if shape in hands else others | {shape}


def layout_in_play(cards: Sequence[Detection]) -> Layout:
    """Lay out face-up cards among which there is no hand."""
    return _Table(cards, range(len(cards)), ()).with_hands(frozenset())


def read_layout(
    cards: Sequence[Detection],
    faces: Collection[int],
    absent: Collection[int] = (),
    held: Collection[int] = (),
    planted: Collection[int] = (),
) -> Layout:
    """Lay out the cards in `faces`. Others, such as backs, only make piles, unless `absent`.

    The players have said that the cards in `held` are in their hands, and those in `planted` were
    seen to be planted.
    """
    table = _Table(cards, faces, absent)
    with_hands = functools.cache(table.with_hands)
    shapes = [s for s in table.hand_shapes(held) if len(s.cards.intersection(planted)) < 2]

    def improved(hands: frozenset[Shape]) -> frozenset[Shape]:
        options = [hands, *(_toggled(hands, shape) for shape in shapes)]
        best = min(options, key=lambda option: with_hands(option).cost)
        return hands if best is hands else improved(best)

    # One hand is seldom on the table without the others, so the search starts from each number.
    starts = [frozenset[Shape]()]
    for shape in shapes:
        if len(starts) <= MAX_PLAYERS and not any(shape.cards & hand.cards for hand in starts[-1]):
            starts.append(starts[-1] | {shape})
    hands = min(map(improved, starts), key=lambda option: with_hands(option).cost)
    layout = with_hands(hands)
    for shape in shapes:
        rivals = [_toggled(hands, shape), *[frozenset[Shape]()] * (shape in hands)]
        is_close = min(with_hands(rival).cost for rival in rivals) < layout.cost + CLEAR_LEAD
        is_asked = any(shape.cards & set(other) for other in layout.doubtful_hands)
        if is_close and not is_asked and not (shape in hands and shape.is_plain):
            layout.doubtful_hands.append(sorted(shape.cards))
    return layout
