"""Adds what one more photo shows to a table."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import MAX_PLAYERS
from treeferee.game.arboretum.table import Cell
from treeferee.games.arboretum.photos.edits import with_a_player, without
from treeferee.hardware.photos import as_jpeg
from treeferee.scoring import doubts, photos
from treeferee.scoring.from_photo import SAME_ARBORETUM, PhotoTable, table_in
from treeferee.scoring.kept_table import Doubt, KeptCard, KeptTable, Spot
from treeferee.scoring.photos import Photo
from treeferee.vision.decks.deck import BACK
from treeferee.vision.identify.naming import Named, Reader

KEPT_PX = 2400  # along a photo's longer side, which leaves a whole table's numerals legible

Places = dict[int, tuple[int, Cell | None]]
"""The owner and the cell of some of a photo's cards."""


@dataclass(frozen=True)
class Added:
    table: KeptTable
    owners: list[int]  # whose cards the photo showed
    jpeg: bytes


def _owner_of(table: KeptTable, labels: set[str], *, held: bool = False) -> int | None:
    """The player whose arboretum, or else whose hand, this is another view of."""
    for player in range(len(table.names)):
        keys = table.held(player) if held else table.planted(player).values()
        own = {table.cards[index].label for index in keys}
        if len(own & labels) > SAME_ARBORETUM * min(len(own), len(labels)):
            return player
    return None


def _photos_of(table: KeptTable, player: int) -> set[int]:
    spots = (table.cards[index].spot for index in table.planted(player).values())
    return {spot.photo for spot in spots if spot}


def _newcomer(table: KeptTable, taken: Iterable[int | None]) -> tuple[KeptTable, int]:
    free = [p for p in range(len(table.names)) if not table.planted(p) and p not in taken]
    if not free and len(table.names) == MAX_PLAYERS:
        raise InputError(
            "that photo shows a fifth arboretum, and a game has 4 at most",
            "remove a player first, or score it as another game",
        )
    return (table, free[0]) if free else (with_a_player(table), len(table.names))


def _seated(table: KeptTable, read: PhotoTable) -> tuple[KeptTable, Places, dict[int, int]]:
    """Also gives the owner of each arboretum that is taken from this photo.

    One that is known already gives way only to a fuller view, and never once it is corrected.
    """
    views = [{read.cards[index].label for index in seat.cells.values()} for seat in read.seats]
    known = [_owner_of(table, labels) for labels in views]
    places, owners = Places(), dict[int, int]()
    for number, seat in enumerate(read.seats):
        if (owner := known[number]) is None or owner in owners.values():
            table, owner = _newcomer(table, owners.values())
        is_corrected = not _photos_of(table, owner).isdisjoint(table.corrected)
        if len(seat.cells) > len(table.planted(owner)) and not is_corrected:
            table, owners[number] = without(table, table.planted(owner).values()), owner
            places |= {index: (owner, cell) for cell, index in seat.cells.items()}
        if not table.held(owner):
            places |= dict.fromkeys(seat.hand or (), (owner, None))
    return table, places, owners


def _whose_hand(table: KeptTable, labels: set[str]) -> int | None:
    """None if nobody lacks one, since a row of seven may also be an arboretum."""
    if (owner := _owner_of(table, labels, held=True)) is not None:
        return owner
    lacking = [p for p in range(len(table.names)) if table.planted(p) and not table.held(p)]
    if len(lacking) > 1:
        raise InputError(
            "that photo shows a hand, but not whose it is",
            "add it with the button under its player's name",
        )
    return lacking[0] if lacking else None


def _hand_behind(table: KeptTable, read: PhotoTable, owner: int) -> list[int] | None:
    for seat in read.seats:
        if _owner_of(table, {read.cards[index].label for index in seat.cells.values()}) == owner:
            return seat.hand
    return None


def _renumbered(doubt: Doubt, keys: dict[int, int], owners: dict[int, int]) -> Doubt | None:
    if doubt.player is not None:
        return replace(doubt, player=owners[doubt.player]) if doubt.player in owners else None
    is_kept = all(index in keys for index in doubt.cards)
    return replace(doubt, cards=tuple(keys[i] for i in doubt.cards)) if is_kept else None


def _named(table: KeptTable, photo: Photo, reader: Reader, places: Places) -> dict[int, Named]:
    """The photo's cards that are new to the table. Those that it has rule their names out."""
    known = [card.label for card in table.cards if card.owner is not None]
    alone = photos.named(reader, photo.seen, {})
    new = [i for i, card in enumerate(alone) if i in places or card.label not in known]
    laid_out = [at for at, index in enumerate(new) if index in places]
    named = photos.named_beside(reader, [photo.seen[i] for i in new], known, {}, laid_out)
    return {index: card for index, card in zip(new, named, strict=True) if card.label != BACK}


def _kept(card: Named, place: tuple[int | None, Cell | None], photo: int, scale: float) -> KeptCard:
    corners = tuple((round(x), round(y)) for x, y in (card.card.corners * scale).tolist())
    rival = card.runner_up if card.belongs > 0.5 and card.runner_up != BACK else None
    return KeptCard(card.label, *place, Spot(photo, corners), card.sure, rival)


def _as_a_hand(
    table: KeptTable, photo: Photo, reader: Reader, owner: int
) -> tuple[KeptTable, Places]:
    """In a view of the whole table, theirs is the one behind their arboretum."""
    cards = photos.named(reader, photo.seen, {})
    hand, is_alone = photos.hand_in(cards)
    if not is_alone:
        with suppress(InputError):  # a fan that is held up may hide every arboretum
            hand = _hand_behind(table, table_in(photo, reader), owner) or hand
    labels = {cards[index].label for index in hand}
    if _owner_of(table, labels) is not None or _owner_of(table, labels, held=True) not in (
        None,
        owner,
    ):
        raise InputError(
            "those cards are in the game already", "take a photo of just that player's hand"
        )
    return without(table, table.held(owner)), dict.fromkeys(hand, (owner, None))


def with_photo(
    table: KeptTable, photo: Photo, reader: Reader, position: int, hand_of: int | None = None
) -> Added:
    """`position` is that of the entry under which the picture will be kept."""
    alone = photos.named(reader, photo.seen, {})
    hand, is_just_a_hand = photos.hand_in(alone)
    if hand_of is None and is_just_a_hand:
        hand_of = _whose_hand(table, {alone[index].label for index in hand})
    found, owners = list[Doubt | None](), dict[int, int]()
    if hand_of is not None:
        table, places = _as_a_hand(table, photo, reader, hand_of)
    else:
        read = table_in(photo, reader)
        table, places, owners = _seated(table, read)
        found = [doubts.about_the_deck(read), *doubts.about_places(read)]
    if not places:
        raise InputError(
            "that photo shows nothing that the game lacks, or it would undo corrections",
            "to change a card tap it, and to add one tap a +",
        )
    while len(table.names) < 2:  # so that a lone arboretum waits for its opponent, and wins nothing
        table = with_a_player(table)
    scale = min(1, KEPT_PX / max(photo.picture.shape[:2]))
    picture = cv2.resize(photo.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    named = _named(table, photo, reader, places)
    keys = {index: len(table.cards) + at for at, index in enumerate(named)}
    cards = (
        _kept(card, places.get(index, (None, None)), len(table.photos), scale)
        for index, card in named.items()
    )
    raised = (_renumbered(doubt, keys, owners) for doubt in found if doubt)
    height, width = picture.shape[:2]
    table = replace(
        table,
        cards=(*table.cards, *cards),
        photos=(*table.photos, (position, width, height)),
        doubts=(
            *(d for d in table.doubts if d.player not in owners.values()),
            *filter(None, raised),
        ),
    )
    return Added(table, sorted({owner for owner, _ in places.values()}), as_jpeg(picture, 85))
