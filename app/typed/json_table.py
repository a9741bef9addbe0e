"""A table in JSON. What `score --json` prints reads back too."""

import json
from collections.abc import Sequence
from typing import Any

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Player, grid_from_rows
from treeferee.typed.cards import parse_card, tidy

_PLAYER_KEYS = {"name", "grid", "hand", "paths", "rights", "total"}


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keyed = {key.strip().lower(): value for key, value in pairs}
    if len(keyed) < len(pairs):
        raise InputError("a key appears twice in one JSON object")
    return keyed


def _card(cell: object, species: Sequence[str]) -> Card | None:
    if cell is not None and not isinstance(cell, str):
        raise InputError(f'{json.dumps(cell)[:40]} is not a card; write it as "oak:3"')
    return parse_card(cell, species) if cell and tidy(cell) not in ("", "-") else None


def _player(entry: object, number: int, species: Sequence[str]) -> Player:
    if not isinstance(entry, dict):
        raise InputError('expected an object with "name", "grid" and "hand"')
    name, rows, hand = entry.get("name"), entry.get("grid"), entry.get("hand")
    # Extra keys are harmless, unless one is a misspelt "hand" that would be lost.
    if hand is None and (
        lists := [k for k in entry.keys() - _PLAYER_KEYS if isinstance(entry[k], list)]
    ):
        raise InputError(f'unknown key {min(lists)!r}; the lists are "grid" and "hand"')
    if not isinstance(name, str | int | None):
        raise InputError('"name" must be text')
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise InputError('"grid" must be a list of rows, such as [["oak:1", null]]')
    if not isinstance(hand, list | None):
        raise InputError('"hand" must be a list of cards')
    return Player(
        tidy(str(name or "")) or f"Player {number}",
        grid_from_rows([_card(cell, species) for cell in row] for row in rows),
        None if hand is None else tuple(filter(None, (_card(cell, species) for cell in hand))),
    )


def parse_json(text: str, species: Sequence[str]) -> list[Player]:
    try:
        table = json.loads(
            text, object_pairs_hook=_object, parse_int=lambda digits: int(digits[:20])
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a table") from None
    if not isinstance(table, dict) or not isinstance(table.get("players"), list):
        raise InputError('expected a JSON object with a list of "players"')
    players = []
    for number, entry in enumerate(table["players"], 1):
        try:
            players.append(_player(entry, number, species))
        except InputError as error:
            raise InputError(f"player {number}: {error}") from None
    return players
