"""Paths through an arboretum, and what they are worth."""

from collections.abc import Iterator
from dataclasses import dataclass

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Cell, Grid, neighbours
from treeferee.game.phrases import phrase, plural

PURE_LENGTH = 4
"""A path of one species counts double from this many cards."""


@dataclass(frozen=True)
class Path:
    """Two or more adjacent cards of rising value, with the same species at both ends."""

    cells: tuple[Cell, ...]
    cards: tuple[Card, ...]

    @property
    def species(self) -> str:
        return self.cards[0].species

    @property
    def reasons(self) -> tuple[tuple[int, str], ...]:
        """Each part of the score, with what earns it."""
        length = len(self.cards)
        pure = length >= PURE_LENGTH and all(card.species == self.species for card in self.cards)
        parts = (
            (length, plural("{count} card", "{count} cards", length)),
            (length * pure, phrase("all one species")),
            (1 * (self.cards[0].value == 1), phrase("starts with a 1")),
            (2 * (self.cards[-1].value == 8), phrase("ends with an 8")),
        )
        return tuple(part for part in parts if part[0])

    @property
    def points(self) -> int:
        return sum(points for points, _ in self.reasons)


def _climbs(grid: Grid, cells: tuple[Cell, ...]) -> Iterator[tuple[Cell, ...]]:
    """Every way to lengthen a walk by cards of rising value. None is longer than eight."""
    for cell in neighbours(cells[-1]):
        if cell in grid and grid[cell].value > grid[cells[-1]].value:
            yield (*cells, cell)
            yield from _climbs(grid, (*cells, cell))


def best_paths(grid: Grid) -> dict[str, Path]:
    """The best path of each species that has one.

    Among equals it takes the first by its cards, so that turning the grid changes nothing.
    """
    paths = (
        Path(cells, tuple(grid[cell] for cell in cells))
        for start in grid
        for cells in _climbs(grid, (start,))
        if grid[cells[-1]].species == grid[start].species
    )
    best: dict[str, Path] = {}
    for path in sorted(paths, key=lambda path: (-path.points, path.cards)):
        best.setdefault(path.species, path)
    return best
