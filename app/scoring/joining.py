"""Adds what one more photo shows to a table, for the page and the terminal alike."""

from contextlib import suppress
from dataclasses import dataclass, replace

import cv2

from treeferee.errors import InputError
from treeferee.game.arboretum.table import Cell
from treeferee.hardware.photos import as_jpeg
from treeferee.scoring import doubts, photos
from treeferee.scoring.kept_table import Doubt, KeptCard, KeptTable, Matter, Spot
from treeferee.scoring.one_photo import PhotoTable, table_in
from treeferee.scoring.photos import Photo
from treeferee.scoring.request import NOT_A_CARD
from treeferee.scoring.seating import Seating, Whose, labels_of, owner_of, seated, shifted
from treeferee.scoring.table_changes import with_a_player, with_card, without
from treeferee.vision import geometry
from treeferee.vision.decks.deck import BACK
from treeferee.vision.identify.naming import Named, Reader

KEPT_PX = 2400  # along a photo's longer side, which leaves a whole table's numerals legible


class NothingNewError(InputError):
    """A photo adds no card to the table."""


@dataclass(frozen=True)
class Added:
    table: KeptTable
    owners: list[int]  # whose cards the photo showed
    arboretums: dict[int, int]  # the owners of those that were taken, by their places in the photo
    cards: dict[int, tuple[int, Named]]  # by their positions in the photo: those in the table too


def _whose_hand(table: KeptTable, labels: set[str]) -> int | None:
    """None unless it is known already, or just one arboretum lacks a hand."""
    if (owner := owner_of(table, labels, held=True)) is not None:
        return owner
    lacking = [p for p in range(len(table.names)) if table.planted(p) and not table.held(p)]
    return lacking[0] if len(lacking) == 1 else None


def _hand_behind(table: KeptTable, read: PhotoTable, owner: int) -> list[int] | None:
    for seat in read.layout.arboretums:
        if owner_of(table, labels_of(read, seat.cells.values())) == owner:
            return seat.hand
    return None


def _renumbered(doubt: Doubt, keys: dict[int, int], seating: Seating) -> Doubt | None:
    if doubt.player is None:
        kept = tuple(keys[index] for index in doubt.cards if index in keys)
        is_kept = (
            kept
            if doubt.matter in (Matter.DECK, Matter.LEFT_OUT)
            else len(kept) == len(doubt.cards)
        )
        return replace(doubt, cards=kept) if is_kept else None
    if doubt.player not in seating.views:
        return None
    owner, shift = seating.views[doubt.player]
    return replace(doubt, player=owner, cells=tuple(shifted(cell, shift) for cell in doubt.cells))


def _named(seating: Seating, photo: Photo, reader: Reader) -> dict[int, Named]:
    """The photo's cards that are new to the table, whose own sure cards rule their names out."""
    table, places, alone = seating.table, seating.places, photo.named(reader)
    owned = [card for card in table.cards if card.owner is not None]
    labels = {card.label for card in owned}
    new = [i for i, card in enumerate(alone) if i in places or card.label not in labels]
    unseen = sorted(photo.held - labels - {card.label for card in alone})
    known = [*(card.label for card in owned if card.is_sure), *unseen]
    told = {at: photo.told[index] for at, index in enumerate(new) if index in photo.told}
    laid_out = [at for at, index in enumerate(new) if index in places]
    named = photos.named_beside(reader, [photo.seen[i] for i in new], known, told, laid_out)
    cards = zip(new, named, strict=True)
    return {index: card for index, card in cards if card.label not in (BACK, NOT_A_CARD)}


def _with_names_yielded(table: KeptTable, first_new: int) -> KeptTable:
    """An unsure card takes its second name if a sure new one has its first. It stays unsure."""
    owned = {key: card for key, card in enumerate(table.cards) if card.owner is not None}
    sure = {card.label for card in owned.values() if card.is_sure}
    claimed = {card.label for key, card in owned.items() if card.is_sure and key >= first_new}
    for key, card in owned.items():
        if (
            key < first_new
            and not card.is_sure
            and card.label in claimed
            and card.rival
            and card.rival not in sure
        ):
            table = with_card(table, key, replace(card, label=card.rival, rival=card.label))
    return table


def _kept(card: Named, place: tuple[int | None, Cell | None], photo: int, scale: float) -> KeptCard:
    corners = tuple((round(x), round(y)) for x, y in (card.card.corners * scale).tolist())
    rival = card.runner_up if card.belongs > 0.5 and card.runner_up != BACK else None
    return KeptCard(card.label, *place, Spot(photo, corners), card.sure, rival)


def _as_a_hand(table: KeptTable, photo: Photo, reader: Reader, owner: int) -> Seating:
    """In a view of the whole table, theirs is the one behind their arboretum."""
    cards = photo.named(reader)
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
    table: KeptTable, photo: Photo, reader: Reader, whose: Whose
) -> tuple[Seating, list[Doubt]]:
    """Where the photo's cards go, and what it leaves in doubt."""
    cards, hand_of = photo.named(reader), whose.hand_of
    row, is_just_a_row = photos.hand_in(cards)
    labels = {cards[index].label for index in row}
    may_be_a_hand = is_just_a_row and not whose.is_planted and owner_of(table, labels) is None
    if hand_of is None and may_be_a_hand:
        hand_of = _whose_hand(table, labels) if whose.arboretum_of is None else None
        if hand_of is None:
            first = cards[row[0]].card
            row.sort(key=lambda index: geometry.offset(first, cards[index].card)[0])
            seating = Seating(table, dict.fromkeys(row, (None, None)))
            return seating, [Doubt(Matter.LONE_ROW, tuple(row))]
    if hand_of is not None:
        return _as_a_hand(table, photo, reader, hand_of), []
    read = table_in(photo, reader)
    return seated(table, read, whose), list(doubts.about_photo(read))


def _kept_size(photo: Photo) -> tuple[int, int]:
    height, width = photo.picture.shape[:2]
    scale = min(1, KEPT_PX / max(height, width))
    return round(width * scale), round(height * scale)


def kept_jpeg(photo: Photo) -> bytes:
    """The picture in whose pixels the cards' spots are given."""
    return as_jpeg(cv2.resize(photo.picture, _kept_size(photo), interpolation=cv2.INTER_AREA), 85)


def with_photo(
    table: KeptTable, photo: Photo, reader: Reader, position: int, whose: Whose | None = None
) -> Added:
    """`position` is that of the entry under which the picture will be kept."""
    seating, found = _seating(table, photo, reader, whose or Whose())
    table, places = seating.table, seating.places
    if not places:
        raise NothingNewError(
            "that photo shows nothing that the game lacks, or it would undo corrections",
            "to change a card tap it, and to add one tap a +",
        )
    while len(table.names) < 2:  # so that a lone arboretum waits for its opponent, and wins nothing
        table = with_a_player(table)
    (width, height), named = _kept_size(photo), _named(seating, photo, reader)
    keys = {index: len(table.cards) + at for at, index in enumerate(named)}
    scale = width / photo.picture.shape[1]
    cards = (
        _kept(card, places.get(index, (None, None)), len(table.photos), scale)
        for index, card in named.items()
    )
    raised = (_renumbered(doubt, keys, seating) for doubt in found)
    arboretums = {number: owner for number, (owner, _) in seating.views.items()}
    standing = (doubt for doubt in table.doubts if doubt.player not in arboretums.values())
    earlier = table.cards
    table = replace(
        table,
        cards=(*earlier, *cards),
        photos=(*table.photos, (position, width, height)),
        doubts=(*standing, *filter(None, raised)),
    )
    owners = sorted({owner for owner, _ in places.values() if owner is not None})
    kept = {index: (keys[index], card) for index, card in named.items()}
    return Added(_with_names_yielded(table, len(earlier)), owners, arboretums, kept)
