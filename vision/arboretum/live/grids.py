"""Keeps an arboretum's cells through sliding and tidying, and finds a new card's cell."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from treeferee.game.arboretum.table import Cell, neighbours
from treeferee.models.crops import Array
from treeferee.vision import geometry
from treeferee.vision.arboretum.layout import adjacency
from treeferee.vision.arboretum.layout.lattices import PLANTED_GAP
from treeferee.vision.arboretum.live.known_cards import SAME_SPOT, WHOLE, Piece
from treeferee.vision.detection import Detection
from treeferee.vision.identify.naming import Odds

SLID = 0.55  # card sizes from where its grid's slide should have put it, a card is still itself
TIDIED = 0.3  # card sizes by which the cards of one slide usually differ in how far they go
ASTRAY = 0.62  # cards from where a planted one would usually lie, it has been moved
OVERLAP = 0.55  # of a card, by which a neighbour may cover it
NEAR = 2.4  # cells from the grid; a card further off is not planted, and may be one of a hand


def _frame(grid: Mapping[Cell, Piece], piece: Piece) -> Detection | None:
    """A card's corners, numbered the way its whole grid runs: as the first card planted."""
    first = next((other.card for other in grid.values() if other.card), None)
    if piece.card is None or first is None:
        return None
    turn = geometry.offset(first, piece.card)[2]
    if abs(math.sin(turn)) > math.sin(adjacency.ASKEW):  # planted sideways
        return Detection(first.corners + piece.card.centre - first.centre)
    return Detection(np.roll(piece.card.corners, 2 * (math.cos(turn) < 0), 0))


def _pitch(grid: Mapping[Cell, Piece]) -> Array:
    """How far apart its columns and its rows are if they overlap, in cards, and otherwise 1."""
    steps: tuple[list[float], list[float]] = [], []
    for (row, column), piece in grid.items():
        for axis, cell in enumerate([(row, column + 1), (row + 1, column)]):
            if cell in grid and (other := grid[cell].card) and (frame := _frame(grid, piece)):
                steps[axis].append(abs(geometry.offset(frame, other)[axis]))
    return np.clip([np.median(some or [1]) for some in steps], 1 - OVERLAP, 1)


def _offset(frame: Detection, card: Detection) -> Array:
    """Where a card lies from a planted one. Either may be askew, so both have their say."""
    pair = adjacency.pair_of(frame, card)
    return np.array([pair.across, pair.down])


def cell_for(grid: Mapping[Cell, Piece], card: Detection) -> tuple[Cell, float] | None:
    """The free cell beside the grid that a card lies in, and how far it is from its middle."""
    options, pitch = [], _pitch(grid)
    for (row, column), piece in grid.items():
        if frame := _frame(grid, piece):
            across, down = _offset(frame, card) / pitch
            step = (0, int(np.sign(across))) if abs(across) > abs(down) else (int(np.sign(down)), 0)
            gap, aside = max(abs(across), abs(down)) - 1, min(abs(across), abs(down))
            cell = (row + step[0], column + step[1])
            if -OVERLAP < gap < PLANTED_GAP and aside < adjacency.MAX_ASIDE and cell not in grid:
                options.append((cell, float(max(gap, 0) + aside)))
    return min(options, key=lambda option: option[1], default=None)


def fill_in(grid: Mapping[Cell, Piece]) -> None:
    """Suppose each card that has not been seen to lie squarely beside one that has."""
    for (row, column), piece in grid.items():
        for other in neighbours((row, column)):
            if not piece.card and other in grid and (frame := _frame(grid, grid[other])):
                a, b, _, d = frame.corners
                shift = 1.12 * ((column - other[1]) * (b - a) + (row - other[0]) * (d - a))
                piece.card = Detection((frame.corners + shift).astype(np.float32))


def is_near(grid: Mapping[Cell, Piece], card: Detection) -> bool:
    offsets = (geometry.offset(piece.card, card)[:2] for piece in grid.values() if piece.card)
    return any(math.hypot(across, down) < NEAR for across, down in offsets)


def out_of_place(grid: Mapping[Cell, Piece], cell: Cell) -> bool:
    """Whether a card has left the side of every neighbour that it was planted by."""
    card, verdicts = grid[cell].card, []
    for other in neighbours(cell):
        if card and other in grid and (frame := _frame(grid, grid[other])):
            across, down = _offset(frame, card)
            rows, columns = np.subtract(cell, other)
            along, aside = down * rows + across * columns, down * columns + across * rows
            verdicts.append(not (1 - OVERLAP < along < 1.2 + ASTRAY and abs(aside) < ASTRAY))
    return bool(verdicts) and all(verdicts)


def _slide(alike: Mapping[tuple[Piece, Odds], tuple[float, float]]) -> Array:
    """The shift that brings most of the pieces on to cards that look like them."""
    pairs = [
        (piece.key, odds.card.centre - piece.card.centre, odds.card.size_px, species + label)
        for (piece, odds), (species, label) in alike.items()
        if piece.card and species > 0.3
    ]
    if len({pair[0] for pair in pairs}) < 2:
        return np.zeros(2)
    keys, shifts, sizes, weights = map(np.array, zip(*pairs, strict=True))
    trials = np.vstack([(0, 0), shifts])
    misses = np.linalg.norm(trials[:, None] - shifts, axis=2) / sizes
    fits = weights * np.exp(-np.square(misses / TIDIED))
    return np.asarray(trials[np.argmax(sum(fits[:, keys == key].max(1) for key in set(keys)))])


def match(pieces: Sequence[Piece], seen: Sequence[Odds]) -> dict[Piece, Odds]:
    """Which sighting is which of the pieces, all of which may have slid together."""
    alike = {(piece, odds): piece.likeness(odds) for piece in pieces for odds in seen}
    slide, costs = _slide(alike), []
    for (piece, odds), (species, label) in alike.items():
        distance = (
            math.dist(piece.card.centre + slide, odds.card.centre) / odds.card.size_px
            if piece.card
            else 9
        )
        reach = SAME_SPOT[0] if piece.is_plainly_not(odds) else SLID
        may_be_anywhere = not piece.card or (odds.card.visible > WHOLE and not piece.is_covered)
        if (distance < reach and (species > 0.05 or odds.belongs < 0.5)) or (
            may_be_anywhere and label > 0.9
        ):
            costs.append((min(distance, 1) - 0.3 * label, piece, odds))
    pairs: dict[Piece, Odds] = {}
    for _, piece, odds in sorted(costs, key=lambda cost: cost[0]):
        if piece not in pairs and odds not in pairs.values():
            pairs[piece] = odds
    return pairs
