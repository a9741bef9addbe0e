"""Holds the arboretums, as the moves built them, against one reading of the finished table."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.arboretum.table import Cell
from treeferee.vision import geometry
from treeferee.vision.arboretum import grids
from treeferee.vision.arboretum.layout import Layout, layout_in_play
from treeferee.vision.arboretum.pieces import WHOLE, Piece, Place
from treeferee.vision.identify.naming import Odds

IN_HAND = 0.3  # of a card, overlapping one of a hand
AGREED = 0.5  # of the cards that both know must lie alike, or the reading is of something else
CLEAR = 0.5  # a card that no move accounts for must read this surely


def _lined_up(table: Mapping[Cell, Piece], grid: Mapping[Cell, Piece]) -> dict[Cell, Piece]:
    """An arboretum as it lies, in the cells of the record. Empty if the two hardly agree."""
    recorded = {piece: cell for cell, piece in grid.items()}
    both = [(cell, recorded[piece]) for cell, piece in table.items() if piece in recorded]
    votes = Counter(
        (way_up, row - way_up * cell[0], column - way_up * cell[1])
        for cell, (row, column) in both
        for way_up in (1, -1)
    )
    for (way_up, down, across), count in votes.most_common(1):
        if count > max(1, AGREED * len(both)):
            return {(way_up * r + down, way_up * c + across): p for (r, c), p in table.items()}
    return {}


def _settled(place: Place, lying: Mapping[Cell, Piece], fixed: set[Piece]) -> dict[Cell, Piece]:
    """A card that cannot be seen now stays where it was planted, unless another lies there."""
    grid = {cell: piece for cell, piece in place.grid.items() if piece not in lying.values()}
    grid |= {cell: piece for cell, piece in lying.items() if piece not in fixed}
    return grid | {cell: piece for cell, piece in place.grid.items() if piece in fixed}


def _in_doubt(layout: Layout) -> set[int]:
    return {card for doubt in layout.doubts for card in (doubt.first, doubt.second)}


def reconcile(
    places: Sequence[Place], seen: Sequence[Odds], game: Snapshot, new: Callable[[Odds], Piece]
) -> None:
    """Make the grids what the table shows. A card that was moved by a foul counts as planted."""
    held = [piece.card for place in places for piece in place.hand if piece.card]
    faces = [
        odds
        for odds in seen
        if odds.is_face
        and not any(place.is_on_pile(odds.card) for place in places)
        and all(geometry.shared(odds.card, card) < IN_HAND for card in held)
    ]
    known = [piece for place in places for piece in (*place.grid.values(), *place.fouls)]
    pieces = {odds: piece for piece, odds in grids.match(known, faces).items()}
    for odds, piece in pieces.items():
        if odds.card.visible > WHOLE:
            piece.see(odds)
    faces = [odds for odds in faces if odds in pieces or odds.clarity > CLEAR]
    layout = layout_in_play([odds.card for odds in faces])
    doubtful = {pieces[faces[i]] for i in _in_doubt(layout) if faces[i] in pieces}
    fixed = doubtful | {piece for piece in known if piece.key in game.disturbed}
    for arboretum in layout.arboretums:
        table = {c: pieces.get(faces[i]) or new(faces[i]) for c, i in arboretum.cells.items()}
        owner = max(places, key=lambda place: len({*place.grid.values()} & {*table.values()}))
        others = {p for place in places if place is not owner for p in place.grid.values()}
        if len(others.intersection(table.values())) > 1:
            continue  # two arboretums have grown together, and only the moves tell them apart
        own = fixed.intersection(owner.grid.values()) | (fixed & others)
        owner.grid = _settled(owner, _lined_up(table, owner.grid), own)
        for place in places:
            place.fouls = [piece for piece in place.fouls if piece not in owner.grid.values()]
            if place is not owner:
                place.grid = {c: p for c, p in place.grid.items() if p not in owner.grid.values()}
