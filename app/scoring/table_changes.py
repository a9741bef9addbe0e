"""The small changes to a table that photos, typed parts and corrections are all made of."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import MAX_PLAYERS, Card
from treeferee.game.arboretum.table import Player
from treeferee.game.phrases import Phrase
from treeferee.scoring.kept_table import KeptCard, KeptTable, Matter
from treeferee.wording.arboretum import in_arboretum, in_hand
from treeferee.wording.languages import is_a_stand_in

_OUTLAST_A_MOVE = (Matter.DECK, Matter.LEFT_OUT)  # they are about each of their cards


def place_of(table: KeptTable, card: KeptCard) -> Phrase:
    assert card.owner is not None
    return (in_arboretum if card.cell else in_hand)(table.names[card.owner])


def with_card(table: KeptTable, key: int, card: KeptCard) -> KeptTable:
    """Moving a card settles what was in doubt about its place."""
    old = table.cards[key] if key < len(table.cards) else card
    doubts = table.doubts
    if (old.owner, old.cell) != (card.owner, card.cell):
        doubts = tuple(d for d in doubts if key not in d.cards or d.matter in _OUTLAST_A_MOVE)
    return replace(table, cards=(*table.cards[:key], card, *table.cards[key + 1 :]), doubts=doubts)


def without(table: KeptTable, keys: Iterable[int]) -> KeptTable:
    for key in keys:
        table = with_card(table, key, replace(table.cards[key], owner=None, cell=None))
    return table


def with_a_player(table: KeptTable) -> KeptTable:
    if len(table.names) == MAX_PLAYERS:
        raise InputError("a game has 4 players at most")
    taken = {int(name[-1]) for name in table.names if is_a_stand_in(name)}
    number = next(n for n in itertools.count(len(table.names) + 1) if n not in taken)
    return replace(table, names=(*table.names, f"Player {number}"))


def with_room(table: KeptTable, taken: Collection[int | None] = ()) -> tuple[KeptTable, list[int]]:
    """Also gives the players who lack an arboretum and are not `taken`. It adds one if need be."""
    free = [p for p in range(len(table.names)) if not table.planted(p) and p not in taken]
    if not free and len(table.names) == MAX_PLAYERS:
        raise InputError(
            "that photo shows a fifth arboretum, and a game has 4 at most",
            "remove a player first, or score it as another game",
        )
    return (table, free) if free else (with_a_player(table), [len(table.names)])


def with_typed_hand(table: KeptTable, player: int, hand: Sequence[Card]) -> KeptTable:
    table = without(table, table.held(player))
    return replace(
        table,
        cards=(*table.cards, *(KeptCard(str(card), player) for card in hand)),
        corrected_places=(*table.corrected_places, *[(player, None)] * bool(hand)),
    )


def with_typed(table: KeptTable, player: Player) -> KeptTable:
    """One more player, whose cards no photo will replace."""
    number, table = len(table.names), with_a_player(table)
    planted = (KeptCard(str(card), number, cell) for cell, card in player.grid.items())
    table = replace(
        table,
        cards=(*table.cards, *planted),
        corrected_places=(*table.corrected_places, *((number, cell) for cell in player.grid)),
    )
    return with_typed_hand(table, number, player.hand or ())


def in_order(table: KeptTable, players: Sequence[int]) -> KeptTable:
    """With only these players, in this order. Any others must have no cards."""
    new: dict[int | None, int] = {player: at for at, player in enumerate(players)}
    doubts = (doubt for doubt in table.doubts if doubt.player is None or doubt.player in new)
    return replace(
        table,
        names=tuple(table.names[player] for player in players),
        cards=tuple(replace(card, owner=new.get(card.owner)) for card in table.cards),
        doubts=tuple(replace(doubt, player=new.get(doubt.player)) for doubt in doubts),
        corrected_places=tuple((new[p], cell) for p, cell in table.corrected_places if p in new),
        agreed=(),  # they name players by their positions
    )
