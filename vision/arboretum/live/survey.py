"""Holds the arboretums, as the moves built them, against one reading of the finished table."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.snapshot import Snapshot
from treeferee.game.arboretum.table import Cell
from treeferee.vision import geometry
from treeferee.vision.arboretum.layout.table_layout import read_layout
from treeferee.vision.arboretum.live import grids
from treeferee.vision.arboretum.live.known_cards import COVERS, WHOLE, Piece, Place
from treeferee.vision.arboretum.reading.whole_table import ONE_PLACE
from treeferee.vision.detection import Detection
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


def _owner(places: Sequence[Place], table: Mapping[Cell, Piece]) -> Place | None:
    """Nobody, if two arboretums have grown together and only the moves tell them apart."""

    def known_of(place: Place) -> int:
        return len({*place.grid.values()} & {*table.values()})

    owner, *others = sorted(places, key=known_of, reverse=True)
    is_shared = any(known_of(place) > AGREED * len(place.grid) for place in others)
    return owner if known_of(owner) and not is_shared else None


def _take_hands(places: Sequence[Place], hands: Mapping[str, list[Piece]]) -> None:
    """A hand is that of the arboretum that it lies behind. A card that was picked up stays."""
    lying = [piece.card for hand in hands.values() for piece in hand if piece.card]
    for place in places:
        gone = [
            piece
            for piece in place.hand
            if not any(piece.card and geometry.shared(piece.card, card) > COVERS for card in lying)
        ]
        place.hand = [*hands.get(place.name, ()), *gone][:HAND_SIZE]


def _take_grid(
    places: Sequence[Place], owner: Place, table: Mapping[Cell, Piece], fixed: set[Piece]
) -> None:
    own = fixed.intersection(owner.grid.values())
    owner.grid = _settled(owner, _lined_up(table, owner.grid), own)
    planted = set(owner.grid.values())
    for place in places:
        place.fouls = [piece for piece in place.fouls if piece not in planted]
        if place is not owner:
            place.grid = {cell: piece for cell, piece in place.grid.items() if piece not in planted}


def _peeps_out(piece: Piece, seen: Iterable[Odds]) -> bool:
    """Whether a card that was not seen may be partly under its neighbours. If whole cards lie
    all over its place, it is not there."""
    if not (piece.is_covered and piece.card):
        return False
    whole = (odds.card for odds in seen if odds.card.visible > WHOLE)
    return sum(geometry.shared(piece.card, card) for card in whole) < ONE_PLACE


def _lying(
    places: Sequence[Place], seen: Sequence[Odds], new: Callable[[Odds], Piece]
) -> dict[Piece, Detection]:
    """The cards on the table. One that others lie on is known better from when it was planted."""
    faces = [o for o in seen if o.is_face and not any(at.is_on_pile(o.card) for at in places)]
    pieces = [p for place in places for p in (*place.grid.values(), *place.fouls, *place.hand)]
    found = grids.match(pieces, faces)
    for piece, odds in found.items():
        piece.move_to(odds.card)
        if odds.card.visible > WHOLE or piece.glimpsed:
            piece.see(odds)
    covered = [piece.card for piece in pieces if piece.is_covered and piece.card]
    others = [
        new(odds)
        for odds in faces
        if odds not in found.values()
        and odds.clarity > CLEAR
        and all(geometry.shared(odds.card, card) < COVERS for card in covered)
    ]
    known = [piece for piece in pieces if piece in found or _peeps_out(piece, found.values())]
    return {piece: piece.card for piece in (*known, *others) if piece.card}


def reconcile(
    places: Sequence[Place], seen: Sequence[Odds], game: Snapshot, new: Callable[[Odds], Piece]
) -> None:
    """Make grids and hands what the table shows. A card that a foul moved counts as planted."""
    lying = _lying(places, seen, new)
    pieces, held = list(lying), [piece for place in places for piece in place.hand]
    in_hand = {index for index, piece in enumerate(pieces) if piece in held}
    planted = {pieces.index(p) for place in places for p in place.grid.values() if p in lying}
    layout = read_layout(list(lying.values()), range(len(pieces)), (), in_hand, planted)
    fixed = {pieces[index] for doubt in layout.doubts for index in (doubt.first, doubt.second)}
    fixed |= {p for place in places for p in place.grid.values() if p.key in game.disturbed}
    tables = [{cell: pieces[i] for cell, i in one.cells.items()} for one in layout.arboretums]
    owners = [_owner(places, table) for table in tables]
    hands = {
        owner.name: [pieces[index] for index in one.hand]
        for owner, one in zip(owners, layout.arboretums, strict=True)
        if owner and one.hand and len(one.hand) <= HAND_SIZE
    }
    _take_hands(places, hands)
    held = [piece for place in places for piece in place.hand]
    for owner, table in zip(owners, tables, strict=True):
        if owner:
            _take_grid(places, owner, {c: p for c, p in table.items() if p not in held}, fixed)
