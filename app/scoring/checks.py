"""What the players should check about a table, as data. The terminal and the page each word it.

It is worked out afresh from the table, so a correction settles whatever it bears on.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from treeferee.game.arboretum.cards import HAND_SIZE
from treeferee.game.arboretum.table import Cell, is_connected, neighbours
from treeferee.scoring.kept_table import SAME_ARBORETUM, Doubt, KeptTable, Matter


class Flaw(Enum):
    """What the table itself shows to be amiss. A `Matter` is what a photo left in doubt."""

    UNSURE_NAME = auto()
    TWICE = auto()
    NO_ARBORETUM = auto()
    NO_HAND = auto()
    HAND_SIZE = auto()
    IN_PIECES = auto()
    TOO_FEW_PLANTED = auto()  # by the player, against the one who has planted most


@dataclass(frozen=True)
class Check:
    about: Matter | Flaw
    cards: tuple[int, ...] = ()
    player: int | None = None
    cell: Cell | None = None
    # If the players can agree that all is well. It changes with whatever is worth asking again.
    name: str | None = None


def _name_of(doubt: Doubt) -> str:
    return f"{doubt.matter} {doubt.player} {doubt.cards[:1]}"


def strangers(table: KeptTable) -> list[int]:
    """The players' cards for which the deck is still in doubt."""
    decks = (d for d in table.doubts if d.matter == Matter.DECK and _name_of(d) not in table.agreed)
    return [key for doubt in decks for key in doubt.cards if table.cards[key].owner is not None]


def _about_a_view(table: KeptTable, doubt: Doubt, player: int) -> Iterator[Check]:
    if doubt.matter == Matter.EDGE:
        yield Check(doubt.matter, player=player, name=_name_of(doubt))
    planted = table.planted(player)
    for cell in doubt.cells:
        if cell not in planted and any(other in planted for other in neighbours(cell)):
            yield Check(doubt.matter, (), player, cell, f"{_name_of(doubt)} {cell}")


def _cards_in_doubt(table: KeptTable, doubt: Doubt) -> tuple[int, ...]:
    """A later photo, or a correction, may have settled it."""
    scored = {card.label for card in table.cards if card.owner is not None}
    unscored = tuple(key for key in doubt.cards if table.cards[key].label not in scored)
    if doubt.matter == Matter.LEFT_OUT:
        return unscored
    if doubt.matter == Matter.LONE_ROW:
        return doubt.cards if len(unscored) >= (1 - SAME_ARBORETUM) * len(doubt.cards) else ()
    return doubt.cards if any(table.cards[key].owner is not None for key in doubt.cards) else ()


def _about_photos(table: KeptTable) -> Iterator[Check]:
    for doubt in table.doubts:
        if doubt.player is not None:
            yield from _about_a_view(table, doubt, doubt.player)
        elif cards := _cards_in_doubt(table, doubt):
            yield Check(doubt.matter, cards, name=_name_of(doubt))


def _about_names(table: KeptTable) -> Iterator[Check]:
    """While the deck itself is in doubt, its guessed cards are not asked about one by one."""
    by_label, guessed = defaultdict[str, list[int]](list), strangers(table)
    for key, card in enumerate(table.cards):
        if card.owner is not None and key not in guessed:
            by_label[card.label].append(key)
    for keys in by_label.values():
        if len(keys) > 1:
            yield Check(Flaw.TWICE, tuple(keys))
        elif not table.cards[keys[0]].is_sure:
            yield Check(Flaw.UNSURE_NAME, tuple(keys))


def _about_players(table: KeptTable) -> Iterator[Check]:
    players = table.players()
    for number, player in enumerate(players):
        if not player.grid:
            yield Check(Flaw.NO_ARBORETUM, player=number)
        elif not player.hand:
            yield Check(Flaw.NO_HAND, player=number)
        if player.hand and len(player.hand) != HAND_SIZE:
            yield Check(Flaw.HAND_SIZE, player=number, name=f"held {number} {len(player.hand)}")
        if not is_connected(player.grid):
            yield Check(Flaw.IN_PIECES, player=number, name=f"pieces {number} {len(player.grid)}")
    sizes = [len(player.grid) for player in players]
    if min(sizes) > 0 and max(sizes) - min(sizes) > 1:
        yield Check(Flaw.TOO_FEW_PLANTED, player=sizes.index(min(sizes)), name=f"sizes {sizes}")


def checks_of(table: KeptTable) -> list[Check]:
    every = (*_about_photos(table), *_about_names(table), *_about_players(table))
    return [check for check in every if check.name not in table.agreed]


def is_a_real_game(table: KeptTable) -> bool:
    """Not while the deck is in doubt, a card is there twice, or a player has planted nothing."""
    return all(
        check.about not in (Matter.DECK, Flaw.TWICE, Flaw.NO_ARBORETUM)
        for check in checks_of(table)
    )
