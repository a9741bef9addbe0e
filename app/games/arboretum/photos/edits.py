"""What players may change in a table. Each edit gives the new table, and says what it did."""

from collections.abc import Sequence
from dataclasses import replace

from treeferee.errors import InputError
from treeferee.game.arboretum.table import Cell
from treeferee.game.phrases import phrase
from treeferee.game.words import cards, listed
from treeferee.games.parts import Edit
from treeferee.scoring.gaps import gaps
from treeferee.scoring.kept_table import KeptCard, KeptTable
from treeferee.scoring.questions import label_title
from treeferee.scoring.table_changes import (
    in_order,
    place_of,
    with_a_player,
    with_card,
    with_room,
    without,
)
from treeferee.typed.cards import parse_card
from treeferee.typed.text import tidy

FARTHEST = 80  # rows or columns from the first card, since the deck has no more cards


class SetCard(Edit, tag="card"):
    """Says what a card is and where. With no `key`, it is one that was missed."""

    label: str
    owner: int
    cell: Cell | None = None
    key: int | None = None


class LeaveOut(Edit, tag="leave-out"):
    key: int


class SetHand(Edit, tag="hand"):
    player: int
    labels: list[str]


class MoveToHand(Edit, tag="to-hand"):
    player: int
    keys: list[int]


class PlantRow(Edit, tag="plant-row"):
    """Says that some cards, from left to right, are an arboretum of their own."""

    keys: list[int]


class DropPhoto(Edit, tag="drop-photo"):
    """Takes out every card of a photo that was read with the wrong deck."""

    photo: int


class Rename(Edit, tag="rename"):
    player: int
    name: str


class AddPlayer(Edit, tag="add-player"):
    pass


class RemovePlayer(Edit, tag="remove-player"):
    player: int


class Agree(Edit, tag="agree"):
    question: str


TableEdit = (
    SetCard
    | LeaveOut
    | SetHand
    | MoveToHand
    | PlantRow
    | DropPhoto
    | Rename
    | AddPlayer
    | RemovePlayer
    | Agree
)
Edited = tuple[KeptTable, str]


def _set_card(table: KeptTable, edit: SetCard, label: str) -> Edited:
    if edit.cell and max(map(abs, edit.cell)) > FARTHEST:
        raise InputError("that place is too far from the other cards")
    if edit.cell and table.planted(edit.owner).get(edit.cell, edit.key) != edit.key:
        raise InputError("another card is planted there", "move that one first")
    title = label_title(label)
    if edit.key is None:
        spot = gaps(table, edit.owner).get(edit.cell) if edit.cell else None
        card = KeptCard(label, edit.owner, edit.cell, spot)
        said = phrase("{card} is added {place}.", card=title, place=place_of(table, card))
        return with_card(table, len(table.cards), card), said
    old = table.cards[edit.key]
    card = KeptCard(label, edit.owner, edit.cell, old.spot)
    place = place_of(table, card)
    if (old.owner, old.cell) != (card.owner, card.cell):
        said = phrase("{card} has a new place {place}.", card=title, place=place)
    elif old.label != label:
        said = phrase(
            "{old} {place} is {card}.", old=label_title(old.label), place=place, card=title
        )
    else:
        said = phrase("{card} {place} is right.", card=title, place=place)
    return with_card(table, edit.key, card), said


def _set_hand(table: KeptTable, player: int, labels: Sequence[str]) -> Edited:
    """A card that a photo shows in that hand, or in nobody's, keeps its place in the picture."""
    held = table.held(player)
    table = without(table, held)
    for label in dict.fromkeys(labels):
        spare = (key for key, card in enumerate(table.cards) if card.owner is None)
        key = next((k for k in (*held, *spare) if table.cards[k].label == label), None)
        spot = None if key is None else table.cards[key].spot
        key = len(table.cards) if key is None else key
        table = with_card(table, key, KeptCard(label, player, None, spot))
    held_now = listed(map(label_title, dict.fromkeys(labels))) if labels else phrase("not known")
    return table, phrase("{player}'s hand is {cards}.", player=table.names[player], cards=held_now)


def _move_to_hand(table: KeptTable, player: int, keys: Sequence[int]) -> Edited:
    for key in keys:
        table = with_card(table, key, replace(table.cards[key], owner=player, cell=None))
    return table, phrase(
        "{player}'s hand gets {cards}.", player=table.names[player], cards=cards(len(keys))
    )


def _plant_row(table: KeptTable, keys: Sequence[int]) -> Edited:
    table, (player, *_) = with_room(table)
    for column, key in enumerate(keys):
        table = with_card(table, key, replace(table.cards[key], owner=player, cell=(0, column)))
    return table, phrase("A photo adds the cards of {players}.", players=table.names[player])


def _drop_photo(table: KeptTable, photo: int) -> Edited:
    """A player whom only that photo showed goes with it."""
    keys = {key for key, card in enumerate(table.cards) if card.spot and card.spot.photo == photo}
    shown = {owner for key in keys if (owner := table.cards[key].owner) is not None}
    table = without(table, keys)
    emptied = {player for player in shown if not table.planted(player)}
    doubts = (d for d in table.doubts if keys.isdisjoint(d.cards) and d.player not in emptied)
    places = (place for place in table.corrected_places if place[0] not in emptied)
    table = replace(table, doubts=tuple(doubts), corrected_places=tuple(places))
    for player in sorted(emptied, reverse=True):
        if len(table.names) > 2 and not table.held(player):
            table, _ = _remove_player(table, player)
    return table, phrase("The cards of a photo are left out.")


def _remove_player(table: KeptTable, player: int) -> Edited:
    if len(table.names) == 2:
        raise InputError("a game needs two players")

    left = without(table, [*table.planted(player).values(), *table.held(player)])
    left = in_order(left, [other for other in range(len(table.names)) if other != player])
    return left, phrase("{player} is removed.", player=table.names[player])


def named_in(edit: TableEdit) -> tuple[set[int], set[int]]:
    """The cards and the players that an edit names."""
    keys = [*getattr(edit, "keys", ()), getattr(edit, "key", None)]
    players = [getattr(edit, "owner", None), getattr(edit, "player", None)]
    return {key for key in keys if key is not None}, {one for one in players if one is not None}


def _check_positions(table: KeptTable, edit: TableEdit) -> None:
    for positions, things in zip(named_in(edit), (table.cards, table.names), strict=True):
        if not positions <= set(range(len(things))):
            raise InputError("that change was not understood", "reload the page")


def _edited(table: KeptTable, edit: TableEdit, species: Sequence[str]) -> Edited:
    match edit:
        case SetCard():
            return _set_card(table, edit, str(parse_card(edit.label, species)))
        case LeaveOut(key=key):
            return without(table, [key]), phrase("{card} is left out.", card=table.card(key).title)
        case SetHand(player=player, labels=labels):
            return _set_hand(table, player, [str(parse_card(one, species)) for one in labels])
        case MoveToHand(player=player, keys=keys):
            return _move_to_hand(table, player, keys)
        case PlantRow(keys=keys):
            return _plant_row(table, keys)
        case DropPhoto(photo=photo):
            return _drop_photo(table, photo)
        case _:
            return _edited_without_cards(table, edit)


def _edited_without_cards(
    table: KeptTable, edit: Rename | AddPlayer | RemovePlayer | Agree
) -> Edited:
    match edit:
        case Rename(player=player):
            names = (*table.names[:player], tidy(edit.name), *table.names[player + 1 :])
            return replace(table, names=names), phrase(
                "{old} is {player}.", old=table.names[player], player=names[player]
            )
        case AddPlayer():
            table = with_a_player(table)
            stand_in = phrase("Player {number}", number=table.names[-1][-1])
            return table, phrase("{player} is added.", player=stand_in)
        case RemovePlayer(player=player):
            return _remove_player(table, player)
        case Agree(question=question):
            return replace(table, agreed=(*table.agreed, question)), phrase(
                "A question is answered."
            )


def _with_places_corrected(earlier: KeptTable, later: KeptTable) -> KeptTable:
    changed = set(earlier.cards).symmetric_difference(later.cards)
    places = [(card.owner, card.cell) for card in changed if card.owner is not None]
    every = sorted({*later.corrected_places, *places}, key=str)
    return replace(later, corrected_places=tuple(every))


def edited(table: KeptTable, edit: TableEdit, species: Sequence[str]) -> Edited:
    _check_positions(table, edit)
    later, said = _edited(table, edit, species)
    if isinstance(edit, SetCard | LeaveOut | SetHand | MoveToHand):
        later = _with_places_corrected(table, later)
    return later, said
