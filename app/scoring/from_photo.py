"""From photos to players: finds and names the cards, applies corrections, reads the layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Player, grid_from_rows, grid_rows
from treeferee.hardware.photos import read_photo
from treeferee.models.crops import Array, Pyramid
from treeferee.scoring.request import NOT_A_CARD, Request
from treeferee.vision.arboretum import adjacency
from treeferee.vision.arboretum.gaps import find_and_read
from treeferee.vision.arboretum.layout import Layout, read_layout
from treeferee.vision.decks.deck import BACK
from treeferee.vision.identify.naming import Named, Odds, Reader, name_cards

OWN_SHARE = 0.3  # with fewer of the cards known than this, the photo is of another deck


@dataclass(frozen=True)
class PhotoTable:
    """A table as read. People know a card by its position in `cards`, counted from 1."""

    picture: Array | None  # None if the table was typed and only hands were photographed
    cards: list[Named]  # those of the table's photo, then those of each photo of a hand
    on_table: int
    layout: Layout
    players: list[Player]
    hands: dict[int, list[int]]  # for each seat whose hand was read, its cards


def _look(path: Path, reader: Reader) -> tuple[Array, list[Odds]]:
    pyramid = Pyramid(read_photo(path))
    seen = find_and_read(reader, pyramid)
    if not seen:
        raise InputError(
            f"{path}: no cards in the picture; photograph the table from above, in even light"
        )
    if sum(card.belongs > 0.5 for card in seen) < OWN_SHARE * len(seen):
        raise InputError(f"{path}: the cards in the picture are not of this Arboretum deck")
    return pyramid.picture, seen


def _corrected(reader: Reader, seen: list[Odds], request: Request) -> list[Named]:
    named, told = name_cards(reader, seen), {}
    for target, label in request.fixes:
        matches = [i for i, card in enumerate(named) if target in (i + 1, card.label)]
        if not matches:
            missing = (
                f"no card {target}" if isinstance(target, int) else f"no card was read as {target}"
            )
            raise InputError(
                f"--fix: {missing}; --out shows the {len(named)} cards with their numbers"
            )
        if len(matches) > 1:
            numbers = " and ".join(str(index + 1) for index in matches)
            raise InputError(
                f"--fix: cards {numbers} were read as {target}; "
                "give the number of the one to change"
            )
        told[matches[0]] = label
    # What is no card is named as a back, which keeps the numbering and rules no name out.
    named = name_cards(
        reader, seen, {i: BACK if label == NOT_A_CARD else label for i, label in told.items()}
    )
    return [
        replace(card, label=NOT_A_CARD) if told.get(i) == NOT_A_CARD else card
        for i, card in enumerate(named)
    ]


def _layout(cards: Sequence[Named]) -> Layout:
    found = [card.card for card in cards]
    face_up = {i for i, card in enumerate(cards) if card.label not in (BACK, NOT_A_CARD)}
    known = {i for i in face_up if cards[i].belongs > 0.5}
    # An unreadable card in line with known ones is still planted, and is asked about.
    beside = {
        i
        for k in adjacency.links(found)
        if k.facing and known & {k.first, k.second}
        for i in (k.first, k.second)
    }
    absent = {i for i, card in enumerate(cards) if card.label == NOT_A_CARD}
    return read_layout(found, known | (beside & face_up), absent)


def _players(path: Path, cards: list[Named], layout: Layout, names: list[str]) -> list[Player]:
    count = len(layout.arboretums)
    if not count:
        raise InputError(
            f"{path}: no arboretum in the picture; no two face-up cards lie side by side"
        )
    if names and len(names) != count:
        raise InputError(
            f"{path}: --players has {len(names)} names for {count} arboretum{'s' * (count > 1)}; "
            "run without it and with --out to see what was found"
        )
    grids = (
        {cell: Card.from_label(cards[i].label) for cell, i in a.cells.items()}
        for a in layout.arboretums
    )
    return [
        Player(names[seat] if names else f"Player {seat + 1}", grid_from_rows(grid_rows(grid)))
        for seat, grid in enumerate(grids)
    ]


def read_table(source: Path | list[Player], reader: Reader, request: Request) -> PhotoTable:
    """Read a photo of a table, or add to a typed one, with the photos of hands in the request."""
    picture, seen = _look(source, reader) if isinstance(source, Path) else (None, [])
    on_table, in_photo = len(seen), {}
    for hand in request.hands.values():
        if isinstance(hand, Path):
            more = _look(hand, reader)[1]
            in_photo[hand] = range(len(seen), len(seen) + len(more))
            seen += more
    cards = _corrected(reader, seen, request)
    layout = _layout(cards[:on_table])
    players = (
        _players(source, cards, layout, request.names) if isinstance(source, Path) else list(source)
    )
    hands = {
        seat: arboretum.hand for seat, arboretum in enumerate(layout.arboretums) if arboretum.hand
    }
    for seat, hand in request.hands_by_seat([player.name for player in players]).items():
        if isinstance(hand, Path):
            hands[seat] = [i for i in in_photo[hand] if cards[i].label not in (BACK, NOT_A_CARD)]
        else:
            hands.pop(seat, None)
            players[seat] = replace(players[seat], hand=hand)
    for seat, held in hands.items():
        players[seat] = replace(
            players[seat], hand=tuple(Card.from_label(cards[i].label) for i in held)
        )
    return PhotoTable(picture, cards, on_table, layout, players, hands)
