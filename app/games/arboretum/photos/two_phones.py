"""Whether a tap still counts, when another phone has changed the table meanwhile."""

from collections.abc import Collection

from treeferee.games.arboretum.photos.edits import Agree, DropPhoto, TableEdit, named_in
from treeferee.scoring.kept_table import KeptTable


def are_alike(shown: KeptTable, now: KeptTable, players: Collection[int]) -> bool:
    """Whether two versions of a table have as many players, and agree about these ones."""

    def part(table: KeptTable) -> object:
        names = [name for player, name in enumerate(table.names) if player in players]
        return len(table.names), names, [card for card in table.cards if card.owner in players]

    return part(shown) == part(now)


def still_applies(edit: TableEdit, shown: KeptTable, now: KeptTable) -> bool:
    """Whether all that an edit is about is still as it was on the phone that made it."""
    keys, players = named_in(edit)
    if isinstance(edit, Agree | DropPhoto):  # a question may rest on any card
        return shown == now
    same_cards = all(shown.cards[key : key + 1] == now.cards[key : key + 1] for key in keys)
    return same_cards and are_alike(shown, now, players)
