"""Splits a table into arboretums, revealed hands, piles and strays.

Cards are referred to by their position in the list that is passed in.
"""

import itertools
import math
import statistics
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from treeferee.game.arboretum.cards import HAND_SIZE, MAX_PLAYERS
from treeferee.game.arboretum.table import Cell
from treeferee.vision import geometry
from treeferee.vision.arboretum import adjacency
from treeferee.vision.arboretum.adjacency import Link
from treeferee.vision.detection import Detection

PLANTED_GAP = 0.62  # players leave up to half a card between neighbours
ODD_GAP = 0.24  # this much wider than the table's usual gap, a gap may be a border
SIDEWAYS = 0.25  # the further room that a card lying crosswise takes in a row
ODD_ASIDE = 0.38  # this far out of line, a card may belong to the next row or column
HAND_SIZES = range(HAND_SIZE - 1, HAND_SIZE + 2)  # allows for one card missed or invented
FRAGMENT = 0.34  # players plant equally often, so a group under this share of the largest is none


@dataclass
class Arboretum:
    cells: dict[Cell, int]  # as its owner sees it
    hand: list[int] | None = None


@dataclass(frozen=True)
class Doubt:
    """Two cards that may or may not be neighbours, and what was assumed."""

    first: int
    second: int
    joined: bool


@dataclass
class Layout:
    arboretums: list[Arboretum] = field(default_factory=list)  # clockwise from the bottom
    piles: list[list[int]] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)
    left_out: list[list[int]] = field(
        default_factory=list
    )  # strays that lie as a grid or a hand would
    doubts: list[Doubt] = field(default_factory=list)


class _Lattices:
    """Groups of cards, each card with its cell and which way up it is in its group."""

    def __init__(self, members: Iterable[int]) -> None:
        self.group = {card: [card] for card in members}
        self.cell = dict.fromkeys(self.group, (0, 0))
        self.up = dict.fromkeys(self.group, 1)

    def groups(self) -> list[list[int]]:
        return [group for card, group in self.group.items() if group[0] == card]

    def facing(self, card: int) -> int:
        """1 if the card is the same way up as most of its group, otherwise -1."""
        return 1 if self.up[card] * sum(self.up[other] for other in self.group[card]) >= 0 else -1

    def join(self, link: Link) -> bool:
        """Move `second`'s group into `first`'s, unless two cards would share a cell."""
        kept, moved = self.group[link.first], self.group[link.second]
        turn = self.up[link.first] * (link.facing or 1) * self.up[link.second]
        place = np.add(self.cell[link.first], np.multiply(link.step, self.up[link.first]))
        shifted = {
            card: place + turn * np.subtract(self.cell[card], self.cell[link.second])
            for card in moved
        }
        cells = {card: (int(row), int(column)) for card, (row, column) in shifted.items()}
        if not {self.cell[card] for card in kept}.isdisjoint(cells.values()):
            return False
        self.cell |= cells
        for card in moved:
            self.up[card] *= turn if link.facing else 0
            self.group[card] = kept
        kept += moved
        return True

    def upright(self, group: list[int]) -> dict[Cell, int]:
        turn = 1 if sum(self.up[card] for card in group) >= 0 else -1
        return {(turn * self.cell[card][0], turn * self.cell[card][1]): card for card in group}


def _usual_gap(links: Iterable[Link]) -> float | None:
    gaps = [max(link.gap, 0) for link in links if link.facing and link.gap < PLANTED_GAP]
    return statistics.median_low(gaps) if gaps else None


def _is_fan(heap: list[int], cards: Sequence[Detection]) -> bool:
    """Whether a heap is a hand spread sideways, and not a pile."""
    middle = min(heap, key=lambda i: sum(math.dist(cards[i].centre, cards[j].centre) for j in heap))
    across, down, _ = np.array([geometry.offset(cards[middle], cards[i]) for i in heap]).T
    return bool(np.diff(np.sort(across)).min() > 0.15 and np.ptp(down) < 0.25 * np.ptp(across))


def _rows_apart(
    members: Collection[int], links: list[Link], fans: list[list[int]]
) -> list[list[int]]:
    """Rows of about seven cards with nothing planted against them."""
    lattices = _Lattices(members)
    for link in links:
        apart = lattices.group[link.first] is not lattices.group[link.second]
        if apart and link.along_row and link.facing and link.gap < PLANTED_GAP:
            lattices.join(link)
    rows = []
    for row in lattices.groups():
        touching = [k for k in links if k.facing and (k.first in row) != (k.second in row)]
        elsewhere = [k for k in links if k not in touching]
        usual = _usual_gap(k for k in elsewhere if not k.along_row) or _usual_gap(elsewhere) or 0
        if len(row) in HAND_SIZES and all(
            k.gap > min(usual + ODD_GAP, PLANTED_GAP) for k in touching
        ):
            rows.append(row)
    return rows + fans


def _grow(members: Collection[int], links: list[Link], doubts: list[Doubt]) -> _Lattices:
    """Join neighbours into grids, the clearest first."""
    links = [link for link in links if link.first in members and link.second in members]
    lattices, refused = _Lattices(members), []
    usual = {way: _usual_gap(k for k in links if k.along_row == way) or 0 for way in (True, False)}
    for link in sorted(links, key=lambda link: not link.facing):
        first, second = lattices.group[link.first], lattices.group[link.second]
        if first is second or not (
            link.facing or (len(second) == 1 < len(first) and lattices.up[link.first])
        ):
            continue
        wide = link.gap > usual[link.along_row] + ODD_GAP
        if (
            not link.facing
            and link.gap > usual[link.along_row] + ODD_GAP + SIDEWAYS * link.along_row
        ):
            continue
        opposed = link.facing * lattices.facing(link.first) * lattices.facing(link.second) < 0
        two_players = opposed and min(len(first), len(second)) >= 3
        if link.gap > PLANTED_GAP or (wide and two_players) or not lattices.join(link):
            if not two_players:
                refused.append(link)
        elif wide or two_players or link.aside > ODD_ASIDE or not link.facing:
            doubts.append(Doubt(link.first, link.second, joined=True))
    asked = set()
    for link in refused:
        pair = frozenset(lattices.group[card][0] for card in (link.first, link.second))
        if len(pair) == 2 and pair not in asked:
            asked.add(pair)
            doubts.append(Doubt(link.first, link.second, joined=False))
    return lattices


def _split_face_to_face(group: list[int], lattices: _Lattices, links: list[Link]) -> list[Link]:
    """The links between two halves of a group that face opposite ways, if it is made so."""
    halves = [[card for card in group if lattices.up[card] == up] for up in (1, -1)]
    if min(map(len, halves)) < max(4, 0.4 * len(group)):
        return []
    rows = sorted(sorted(lattices.cell[card][0] for card in half) for half in halves)
    between = [k for k in links if k.first in group and k.second in group and k.facing < 0]
    return between if rows[0][-1] < rows[1][0] else []


def _middle(group: Iterable[int], cards: Sequence[Detection]) -> np.ndarray:
    return np.asarray(np.mean([cards[card].centre for card in group], axis=0))


def _deal(hands: list[list[int]], arboretums: list[Arboretum], cards: Sequence[Detection]) -> None:
    """Give each hand to an arboretum, so that they lie as near and as alike as can be."""

    def cost(hand: list[int], arboretum: Arboretum) -> float:
        planted = list(arboretum.cells.values())
        distance = math.dist(_middle(hand, cards), _middle(planted, cards))
        alike = statistics.mean(
            math.cos(geometry.offset(cards[i], cards[j])[2]) for i in hand for j in planted
        )
        return distance * (1.3 - 0.3 * alike)

    costs = {
        (h, a): cost(hand, arboretum)
        for h, hand in enumerate(hands)
        for a, arboretum in enumerate(arboretums)
    }
    ways = itertools.permutations(range(len(arboretums)), len(hands))
    owners = min(ways, key=lambda way: sum(costs[pair] for pair in enumerate(way)))
    for hand, owner in zip(hands, owners, strict=True):
        arboretums[owner].hand = sorted(
            hand, key=lambda card: geometry.offset(cards[hand[0]], cards[card])[0]
        )


def _clockwise(arboretums: list[Arboretum], cards: Sequence[Detection]) -> list[Arboretum]:
    middles = np.array([_middle(arboretum.cells.values(), cards) for arboretum in arboretums])
    x, y = (middles - middles.mean(0)).T
    bearings = np.arctan2(-x, y)
    order = np.argsort((bearings - bearings[y.argmax()]) % math.tau)
    return [arboretums[index] for index in order]


def _grids(members: set[int], links: list[Link], layout: Layout) -> list[dict[Cell, int]]:
    """Every group of planted-looking cards, the largest first."""
    trial = _grow(members, links, [])
    borders = [_split_face_to_face(group, trial, links) for group in trial.groups()]
    layout.doubts += [Doubt(cut[0].first, cut[0].second, joined=False) for cut in borders if cut]
    lattices = _grow(
        members, [k for k in links if not any(k in cut for cut in borders)], layout.doubts
    )
    return sorted(map(lattices.upright, lattices.groups()), key=len, reverse=True)


def read_layout(
    cards: Sequence[Detection], faces: Collection[int], absent: Collection[int] = ()
) -> Layout:
    """Lay out the cards in `faces`. Others, such as backs, only make piles, unless `absent`."""
    layout, fans = Layout(), list[list[int]]()
    for heap in adjacency.heaps(cards, absent):
        is_hand = len(heap) in HAND_SIZES and set(heap) <= set(faces) and _is_fan(heap, cards)
        (fans if is_hand else layout.piles).append(heap)
    flat = set(faces).difference(*layout.piles, *fans)
    links = [link for link in adjacency.links(cards) if {link.first, link.second} <= flat]
    hands = sorted(_rows_apart(flat, links, fans), key=lambda row: abs(len(row) - HAND_SIZE))
    grids = _grids(flat.difference(*hands), links, layout)
    smallest = max(2, FRAGMENT * len(grids[0])) if grids else 2
    owned = [grid for grid in grids if len(grid) >= smallest][:MAX_PLAYERS]
    spare = [list(grid.values()) for grid in grids[len(owned) :]]
    while len(hands) > len(owned):  # a row with no owner is an arboretum planted in a line
        row = hands.pop()
        if row in fans or len(owned) == MAX_PLAYERS:
            spare.append(row)
        else:
            owned += _grids(set(row), links, layout)[:1]
    if owned:
        layout.arboretums = _clockwise([Arboretum(grid) for grid in owned], cards)
        _deal(hands, layout.arboretums, cards)
    planted = {card for grid in owned for card in grid.values()}
    layout.doubts = [d for d in layout.doubts if d.first in planted or d.second in planted]
    layout.left_out = [group for group in spare if len(group) > 1]
    layout.strays = sorted(
        set(range(len(cards))).difference(absent, planted, *hands, *layout.piles)
    )
    return layout
