"""A table in JSON. What `score --json` prints reads back too."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Player, grid_from_rows
from treeferee.typed.cards import parse_card
from treeferee.typed.text import bare, tidy

_OUTPUT_KEYS = ("paths", "rights", "total")
_FORM = '"players" is a list, and each has a "grid": a list of rows such as [["oak:1", null]]'


class _Player(msgspec.Struct):
    grid: list[list[str | None]]
    name: str | int | bool | None = None
    hand: list[str | None] | None = None


class _Table(msgspec.Struct):
    players: list[_Player]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keyed = {key.strip().lower(): value for key, value in pairs}
    if len(keyed) < len(pairs):
        raise InputError("a key appears twice in one JSON object", "keep one of them")
    return keyed


def _refuse_a_misspelt_hand(entry: dict[str, Any]) -> None:
    """Extra keys are harmless, unless one holds a hand that would be lost."""
    for key, value in entry.items() if entry.get("hand") is None else ():
        if isinstance(value, list) and key not in ("grid", *_OUTPUT_KEYS):
            raise InputError(f"unknown key {key!r}", 'the lists are "grid" and "hand"')


def _player(given: _Player, number: int, species: Sequence[str]) -> Player:
    def card(cell: str | None) -> Card | None:
        return parse_card(cell, species) if cell and bare(cell) not in ("", "-") else None

    return Player(
        tidy(str(given.name or "")) or f"Player {number}",
        grid_from_rows([card(cell) for cell in row] for row in given.grid),
        None if given.hand is None else tuple(filter(None, map(card, given.hand))),
    )


def parse_json(text: str, species: Sequence[str]) -> list[Player]:
    # The standard parser names the line of a slip, and shows a key that is given twice.
    try:
        data = json.loads(text, object_pairs_hook=_object, parse_int=lambda n: int(n[:20]))
        table = msgspec.convert(data, _Table)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}: not valid JSON: {error.msg}",
            "check the commas, quotes and brackets there",
        ) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a table", _FORM) from None
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError("the JSON is not a table", _FORM, detail=error) from None
    players = []
    for number, (entry, given) in enumerate(zip(data["players"], table.players, strict=True), 1):
        try:
            _refuse_a_misspelt_hand(entry)
            players.append(_player(given, number, species))
        except InputError as error:
            raise error.within(f"player {number}") from None
    return players
