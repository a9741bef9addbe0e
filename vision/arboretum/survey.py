"""Holds the arboretums, as the moves built them, against one reading of the finished table."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.arboretum.table import Cell
from treeferee.vision.arboretum import grids
from treeferee.vision.arboretum.layout import read_layout
from treeferee.vision.arboretum.pieces import WHOLE, Piece, Place
from treeferee.vision.identify.naming import Odds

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


def _take_hand(places: Sequence[Place], hand: list[Piece]) -> None:
    """Seven cards that lie as a hand are the hand of whoever laid most of them down."""
    holder = max(places, key=lambda place: len({*place.hand} & {*hand}))
    if len(hand) == HAND_SIZE and len({*holder.hand} & {*hand}) > AGREED * HAND_SIZE:
        for place in places:
            place.hand = hand if place is holder else [p for p in place.hand if p not in hand]


def _take_grid(places: Sequence[Place], table: Mapping[Cell, Piece], fixed: set[Piece]) -> None:
    def known_of(place: Place) -> int:
        return len({*place.grid.values()} & {*table.values()})

    owner, *others = sorted(places, key=known_of, reverse=True)
    if any(known_of(place) > AGREED * len(place.grid) for place in others):
        return  # two arboretums have grown together, and only the moves tell them apart
    own = fixed.intersection(owner.grid.values())
    owner.grid = _settled(owner, _lined_up(table, owner.grid), own)
    planted = set(owner.grid.values())
    for place in places:
        place.fouls = [piece for piece in place.fouls if piece not in planted]
    for place in others:
        place.grid = {cell: piece for cell, piece in place.grid.items() if piece not in planted}


def reconcile(
    places: Sequence[Place], seen: Sequence[Odds], game: Snapshot, new: Callable[[Odds], Piece]
) -> None:
    """Make grids and hands what the table shows. A card that a foul moved counts as planted."""
    faces = [o for o in seen if o.is_face and not any(at.is_on_pile(o.card) for at in places)]
    held = [piece for place in places for piece in place.hand]
    played = [piece for place in places for piece in (*place.grid.values(), *place.fouls)]
    known = {odds: piece for piece, odds in grids.match([*played, *held], faces).items()}
    for odds, piece in known.items():
        if odds.card.visible > WHOLE or piece.glimpsed:
            piece.see(odds)
    faces = [odds for odds in faces if odds in known or odds.clarity > CLEAR]
    pieces = [known.get(odds) or new(odds) for odds in faces]
    in_hand = {index for index, piece in enumerate(pieces) if piece in held}
    layout = read_layout([odds.card for odds in faces], range(len(faces)), held=in_hand)
    fixed = {pieces[index] for doubt in layout.doubts for index in (doubt.first, doubt.second)}
    fixed |= {piece for piece in played if piece.key in game.disturbed}
    for arboretum in layout.arboretums:
        _take_hand(places, [pieces[index] for index in arboretum.hand or ()])
    held = [piece for place in places for piece in place.hand]
    for arboretum in layout.arboretums:
        table = {cell: pieces[i] for cell, i in arboretum.cells.items() if pieces[i] not in held}
        _take_grid(places, table, fixed)
