"""Says whose each arboretum and hand of one more photo is, and which of its cards are news."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.table import Cell
from treeferee.scoring.kept_table import SAME_ARBORETUM, Doubt, KeptTable, Matter
from treeferee.scoring.one_photo import PhotoTable
from treeferee.scoring.table_changes import with_room, without
from treeferee.vision.arboretum.layout.table_layout import Arboretum
from treeferee.vision.detection import Detection

NEARER = 1.15  # times as large: a second photo of the same cards is then the better one


@dataclass(frozen=True)
class Whose:
    """What the players have said of a photo."""

    hand_of: int | None = None
    arboretum_of: int | None = None
    is_planted: bool = False  # even if it shows only a row of cards
    not_of: frozenset[int] = frozenset()  # players who are to be given no arboretum


def owner_of(table: KeptTable, labels: set[str], *, held: bool = False) -> int | None:
    """The player whose arboretum, or else whose hand, this is another view of."""
    for player in range(len(table.names)):
        keys = table.held(player) if held else table.planted(player).values()
        own = {table.cards[index].label for index in keys}
        if len(own & labels) > SAME_ARBORETUM * min(len(own), len(labels)):
            return player
    return None


def labels_of(read: PhotoTable, indices: Iterable[int]) -> set[str]:
    return {read.cards[index].label for index in indices}


def shifted(cell: Cell, by: Cell) -> Cell:
    return cell[0] + by[0], cell[1] + by[1]


@dataclass
class Seating:
    """A table that has made room for a photo's cards, which are known by their places in it."""

    table: KeptTable
    places: dict[int, tuple[int | None, Cell | None]] = field(default_factory=dict)
    # For each arboretum that gives cards: its owner, and the shift from its cells to the table's.
    views: dict[int, tuple[int, Cell]] = field(default_factory=dict)


def _known_owner(table: KeptTable, read: PhotoTable, seat: Arboretum) -> int | None:
    """An arboretum is known by its own cards, or by the hand behind it if that came first."""
    if (owner := owner_of(table, labels_of(read, seat.cells.values()))) is not None:
        return owner
    owner = owner_of(table, labels_of(read, seat.hand or ()), held=True)
    return None if owner is None or table.planted(owner) else owner


def _with_hand_in_doubt(table: KeptTable, player: int) -> KeptTable:
    """A hand that was photographed before any arboretum is not given to one by a guess."""
    keys = table.held(player)
    if not (keys and all(table.cards[key].spot for key in keys)):
        return table
    table = without(table, keys)
    return replace(
        table,
        doubts=(*table.doubts, Doubt(Matter.LONE_ROW, tuple(keys))),
        corrected_places=tuple(p for p in table.corrected_places if p != (player, None)),
    )


def _owners(table: KeptTable, read: PhotoTable, whose: Whose) -> tuple[KeptTable, list[int]]:
    known = [_known_owner(table, read, seat) for seat in read.layout.arboretums]
    owners: list[int] = []
    for seat, owner in zip(read.layout.arboretums, known, strict=True):
        if owner is not None and owner not in owners:
            owners.append(owner)
            continue
        table, free = with_room(table, {*known, *owners, *whose.not_of})
        if whose.arboretum_of in free and known.count(None) == 1:
            free = [whose.arboretum_of]
        handless = [player for player in free if not table.held(player)]
        owners.append(handless[0] if seat.hand and handless else free[0])
        if seat.hand or len(free) > 1 or known.count(None) > 1:
            table = _with_hand_in_doubt(table, owners[-1])
    return table, owners


def _lacking(
    table: KeptTable, read: PhotoTable, seat: Arboretum, owner: int
) -> tuple[dict[Cell, int], Cell]:
    """The cards that a corrected arboretum lacks, and the shift that lines this view up with it."""
    planted = table.planted(owner)
    cells = {table.cards[key].label: cell for cell, key in planted.items()}
    shifts = Counter(
        (old[0] - row, old[1] - column)
        for (row, column), index in seat.cells.items()
        if (old := cells.get(read.cards[index].label))
    )
    ((shift, agreeing),) = shifts.most_common(1)
    if 2 * agreeing <= shifts.total():  # the two views do not show one grid
        return {}, shift
    owned = {card.label for card in table.cards if card.owner is not None}
    return {
        place: index
        for cell, index in seat.cells.items()
        if (place := shifted(cell, shift)) not in planted
        and (owner, place) not in table.corrected_places
        and read.cards[index].label not in owned
    }, shift


def _is_better_seen(table: KeptTable, owner: int, read: PhotoTable, seat: Arboretum) -> bool:
    """The fullest view counts, and then the nearest."""
    spots = [table.cards[key].spot for key in table.planted(owner).values()]
    if len(seat.cells) != len(spots):
        return len(seat.cells) > len(spots)
    before = sum(
        Detection(np.array(spot.corners, np.float32)).size_px / max(table.photos[spot.photo][1:])
        for spot in filter(None, spots)
    )
    now = sum(read.cards[index].card.size_px for index in seat.cells.values())
    return bool(now / max(read.photo.picture.shape) > NEARER * before)


def _take_arboretum(seating: Seating, read: PhotoTable, number: int, owner: int) -> None:
    """A better view replaces an arboretum, but only adds to one that the players have corrected."""
    table, seat = seating.table, read.layout.arboretums[number]
    planted, cells, shift = table.planted(owner), seat.cells, (0, 0)
    if planted and any(player == owner and cell for player, cell in table.corrected_places):
        cells, shift = _lacking(table, read, seat, owner)
    elif _is_better_seen(table, owner, read, seat):
        places = (p for p in table.corrected_places if p[0] != owner or p[1] is None)
        seating.table = replace(without(table, planted.values()), corrected_places=tuple(places))
    else:
        return
    if cells:
        seating.views[number] = owner, shift
        seating.places |= {index: (owner, cell) for cell, index in cells.items()}


def _take_hand(seating: Seating, hand: list[int], owner: int) -> None:
    """One that is nearer to a full hand replaces what was read, but not what was corrected."""
    held = seating.table.held(owner)
    is_fuller = abs(len(hand) - HAND_SIZE) < abs(len(held) - HAND_SIZE)
    if not held or (is_fuller and (owner, None) not in seating.table.corrected_places):
        seating.table = without(seating.table, held)
        seating.places |= dict.fromkeys(hand, (owner, None))


def seated(table: KeptTable, read: PhotoTable, whose: Whose) -> Seating:
    table, owners = _owners(table, read, whose)
    seating = Seating(table)
    for number, (seat, owner) in enumerate(zip(read.layout.arboretums, owners, strict=True)):
        _take_arboretum(seating, read, number, owner)
        if seat.hand:
            _take_hand(seating, seat.hand, owner)
    return seating
