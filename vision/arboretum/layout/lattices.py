"""Joins neighbouring cards into grids of cells."""

import statistics
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from treeferee.game.arboretum.table import Cell
from treeferee.vision.arboretum.layout.adjacency import Link

PLANTED_GAP = 0.62  # players leave up to half a card between neighbours
ODD_GAP = 0.24  # this much wider than the table's usual gap, a gap may be a border
SIDEWAYS = 0.25  # the further room that a card lying crosswise takes in a row
ODD_ASIDE = 0.38  # this far out of line, a card may belong to the next row or column


@dataclass(frozen=True)
class Doubt:
    """Two cards that may or may not be neighbours, and what was assumed."""

    first: int
    second: int
    joined: bool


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
        (row, column), up = self.cell[link.first], self.up[link.first]
        row += up * link.step[0] - turn * self.cell[link.second][0]
        column += up * link.step[1] - turn * self.cell[link.second][1]
        cells = {
            card: (row + turn * self.cell[card][0], column + turn * self.cell[card][1])
            for card in moved
        }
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


def usual_gap(links: Iterable[Link]) -> float | None:
    gaps = [max(link.gap, 0) for link in links if link.facing and link.gap < PLANTED_GAP]
    return statistics.median_low(gaps) if gaps else None


def _grow(members: Collection[int], links: list[Link], doubts: list[Doubt]) -> _Lattices:
    """Join neighbours into grids, the clearest first."""
    links = [link for link in links if link.first in members and link.second in members]
    lattices, refused = _Lattices(members), []
    usual = {way: usual_gap(k for k in links if k.along_row == way) or 0 for way in (True, False)}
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


def grids_of(
    members: Collection[int], links: list[Link]
) -> tuple[list[dict[Cell, int]], list[Doubt]]:
    """Every group of planted-looking cards, the largest first, each as its owner sees it."""
    lattices = _grow(members, links, doubts := list[Doubt]())
    borders = [_split_face_to_face(group, lattices, links) for group in lattices.groups()]
    if any(borders):
        doubts = [Doubt(cut[0].first, cut[0].second, joined=False) for cut in borders if cut]
        lattices = _grow(
            members, [k for k in links if not any(k in cut for cut in borders)], doubts
        )
    return sorted(map(lattices.upright, lattices.groups()), key=len, reverse=True), doubts
