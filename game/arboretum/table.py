"""What lies on the table when the game is scored."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from treeferee.game.arboretum.cards import HAND_SIZE, VALUES, Card

Cell = tuple[int, int]
"""A row and a column."""

Grid = Mapping[Cell, Card]


@dataclass(frozen=True)
class Player:
    """A player's arboretum, and their hand once it is known."""

    name: str
    grid: Grid
    hand: tuple[Card, ...] | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        return (*self.grid.values(), *(self.hand or ()))

    @property
    def species_planted(self) -> int:
        return len({card.species for card in self.grid.values()})


def species_in_play(players: int) -> int:
    return 2 + 2 * players


def most_planted(players: int) -> int:
    """The size of an arboretum if every card that was not dealt has been planted."""
    players = max(players, 2)
    return math.ceil(species_in_play(players) * len(VALUES) / players) - HAND_SIZE


def neighbours(cell: Cell) -> Iterator[Cell]:
    """The four cells that share a side with this one."""
    row, column = cell
    yield from ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))


def is_connected(grid: Grid) -> bool:
    """Whether the grid could have been planted, each card beside an earlier one."""
    unreached = set(grid)
    frontier = [unreached.pop()] if unreached else []
    while frontier:
        beside = unreached.intersection(neighbours(frontier.pop()))
        unreached -= beside
        frontier += beside
    return not unreached


def grid_from_rows(rows: Iterable[Iterable[Card | None]]) -> Grid:
    return {(r, c): card for r, row in enumerate(rows) for c, card in enumerate(row) if card}


def grid_rows(grid: Grid) -> list[list[Card | None]]:
    """The smallest rectangle of cells that holds the grid."""
    if not grid:
        return []
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*grid, strict=True))
    return [[grid.get((row, column)) for column in columns] for row in rows]
