"""Adds what one more photo shows to a table."""

from contextlib import suppress
from dataclasses import dataclass, replace

import cv2

from treeferee.errors import InputError
from treeferee.game.arboretum.table import Cell
from treeferee.games.arboretum.photos.edits import with_a_player, without
from treeferee.games.arboretum.photos.seating import Seating, labels_of, owner_of, seated, shifted
from treeferee.hardware.photos import as_jpeg
from treeferee.scoring import doubts, photos
from treeferee.scoring.from_photo import PhotoTable, table_in
from treeferee.scoring.kept_table import Doubt, KeptCard, KeptTable, Matter, Spot
from treeferee.scoring.photos import Photo
from treeferee.vision import geometry
from treeferee.vision.decks.deck import BACK
from treeferee.vision.identify.naming import Named, Reader

KEPT_PX = 2400  # along a photo's longer side, which leaves a whole table's numerals legible


@dataclass(frozen=True)
class Added:
    table: KeptTable
    owners: list[int]  # whose cards the photo showed
    jpeg: bytes


def _whose_hand(table: KeptTable, labels: set[str]) -> int | None:
    """None unless it is known already, or just one arboretum lacks a hand."""
    if (owner := owner_of(table, labels, held=True)) is not None:
        return owner
    lacking = [p for p in range(len(table.names)) if table.planted(p) and not table.held(p)]
    return lacking[0] if len(lacking) == 1 else None


def _hand_behind(table: KeptTable, read: PhotoTable, owner: int) -> list[int] | None:
    for seat in read.seats:
        if owner_of(table, labels_of(read, seat.cells.values())) == owner:
            return seat.hand
    return None


def _renumbered(doubt: Doubt, keys: dict[int, int], seating: Seating) -> Doubt | None:
    if doubt.player is None:
        kept = tuple(keys[index] for index in doubt.cards if index in keys)
        is_kept = kept if doubt.matter == Matter.DECK else len(kept) == len(doubt.cards)
        return replace(doubt, cards=kept) if is_kept else None
    if doubt.player not in seating.views:
        return None
    owner, shift = seating.views[doubt.player]
    return replace(doubt, player=owner, cells=tuple(shifted(cell, shift) for cell in doubt.cells))


def _named(seating: Seating, photo: Photo, reader: Reader) -> dict[int, Named]:
    """The photo's cards that are new to the table. Those that it has rule their names out."""
    table, places = seating.table, seating.places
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


def _as_a_hand(table: KeptTable, photo: Photo, reader: Reader, owner: int) -> Seating:
    """In a view of the whole table, theirs is the one behind their arboretum."""
    cards = photos.named(reader, photo.seen, {})
    hand, is_alone = photos.hand_in(cards)
    if not is_alone:
        with suppress(InputError):  # a fan that is held up may hide every arboretum
            hand = _hand_behind(table, table_in(photo, reader), owner) or hand
    labels = {cards[index].label for index in hand}
    if owner_of(table, labels) is not None or owner_of(table, labels, held=True) not in (
        None,
        owner,
    ):
        raise InputError(
            "those cards are in the game already", "take a photo of just that player's hand"
        )
    return Seating(without(table, table.held(owner)), dict.fromkeys(hand, (owner, None)))


def _seating(
    table: KeptTable, photo: Photo, reader: Reader, hand_of: int | None, arboretum_of: int | None
) -> tuple[Seating, list[Doubt | None]]:
    """Where the photo's cards go, and what it leaves in doubt."""
    cards = photos.named(reader, photo.seen, {})
    row, is_just_a_row = photos.hand_in(cards)
    labels = {cards[index].label for index in row}
    if hand_of is None and is_just_a_row and owner_of(table, labels) is None:
        hand_of = _whose_hand(table, labels) if arboretum_of is None else None
        if hand_of is None:
            first = cards[row[0]].card
            row.sort(key=lambda index: geometry.offset(first, cards[index].card)[0])
            seating = Seating(table, dict.fromkeys(row, (None, None)))
            return seating, [Doubt(Matter.LONE_ROW, tuple(row))]
    if hand_of is not None:
        return _as_a_hand(table, photo, reader, hand_of), []
    read = table_in(photo, reader)
    return seated(table, read, arboretum_of), [
        doubts.about_the_deck(read),
        *doubts.about_places(read),
    ]


def with_photo(
    table: KeptTable,
    photo: Photo,
    reader: Reader,
    position: int,
    *,
    hand_of: int | None = None,
    arboretum_of: int | None = None,
) -> Added:
    """`position` is that of the entry under which the picture will be kept.

    The players may have said whose hand or whose arboretum it is a photo of.
    """
    seating, found = _seating(table, photo, reader, hand_of, arboretum_of)
    table, places = seating.table, seating.places
    if not places:
        raise InputError(
            "that photo shows nothing that the game lacks, or it would undo corrections",
            "to change a card tap it, and to add one tap a +",
        )
    while len(table.names) < 2:  # so that a lone arboretum waits for its opponent, and wins nothing
        table = with_a_player(table)
    scale = min(1, KEPT_PX / max(photo.picture.shape[:2]))
    picture = cv2.resize(photo.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    named = _named(seating, photo, reader)
    keys = {index: len(table.cards) + at for at, index in enumerate(named)}
    cards = (
        _kept(card, places.get(index, (None, None)), len(table.photos), scale)
        for index, card in named.items()
    )
    raised = (_renumbered(doubt, keys, seating) for doubt in found if doubt)
    seen_anew = {owner for owner, _ in seating.views.values()}
    height, width = picture.shape[:2]
    table = replace(
        table,
        cards=(*table.cards, *cards),
        photos=(*table.photos, (position, width, height)),
        doubts=(*(d for d in table.doubts if d.player not in seen_anew), *filter(None, raised)),
    )
    owners = {owner for owner, _ in places.values() if owner is not None}
    return Added(table, sorted(owners), as_jpeg(picture, 85))
