"""A table that was read from photos, as the journal keeps it and the players correct it.

Cards, players and photos are known by their positions, which never change: a card that is taken out
of the game only loses its owner. The fields' names are part of the journal's format.
"""

from dataclasses import dataclass
from enum import StrEnum

from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Cell, Player

SAME_ARBORETUM = 0.5  # of the smaller of two, in different photos, bearing the same names

Place = tuple[int, Cell | None]
"""A player, and a cell of their arboretum, or None for their hand."""


class Matter(StrEnum):
    """The values are stored in the journal."""

    DECK = "deck"  # the cards look like another deck's
    NEIGHBOURS = "neighbours"  # two cards are scored as side by side, and may not be
    APART = "apart"
    LEFT_OUT = "left-out"
    HAND = "hand"  # a row is scored as a hand, and may be planted
    PLANTED_ROW = "planted-row"
    LONE_ROW = "lone-row"  # a row that is nobody's yet: a hand, or else an arboretum
    EDGE = "edge"
    HIDDEN = "hidden"  # glare may hide a card in these cells


@dataclass(frozen=True)
class Doubt:
    """Cards and players are known by their positions in the table that it is about."""

    matter: Matter
    cards: tuple[int, ...] = ()
    player: int | None = None
    cells: tuple[Cell, ...] = ()


@dataclass(frozen=True)
class Spot:
    """Where a card lies in a photo."""

    photo: int
    corners: tuple[tuple[int, int], ...]  # pixels, clockwise from the top left of its face


@dataclass(frozen=True)
class KeptCard:
    label: str
    owner: int | None = None
    cell: Cell | None = None  # an owner's card that has none is in their hand
    spot: Spot | None = None
    is_sure: bool = True
    rival: str | None = None  # the next likeliest label


@dataclass(frozen=True)
class KeptTable:
    names: tuple[str, ...] = ()
    cards: tuple[KeptCard, ...] = ()
    photos: tuple[tuple[int, int, int], ...] = ()  # each one's picture's position, width and height
    doubts: tuple[Doubt, ...] = ()
    agreed: tuple[str, ...] = ()  # the questions that were answered with "that is right"
    corrected_places: tuple[Place, ...] = ()  # where the players have put or removed a card

    def planted(self, player: int) -> dict[Cell, int]:
        return {c.cell: i for i, c in enumerate(self.cards) if c.owner == player and c.cell}

    def held(self, player: int) -> list[int]:
        return [i for i, card in enumerate(self.cards) if card.owner == player and not card.cell]

    def card(self, index: int) -> Card:
        return Card.from_label(self.cards[index].label)

    def players(self) -> list[Player]:
        return [
            Player(
                name,
                {cell: self.card(index) for cell, index in self.planted(player).items()},
                tuple(map(self.card, self.held(player))) or None,
            )
            for player, name in enumerate(self.names)
        ]


@dataclass(frozen=True)
class TableVersion:
    """The one kind of entry in such a game. Undo and Redo bring back the entries named here."""

    table: KeptTable
    undo: int | None = None
    redo: int | None = None
