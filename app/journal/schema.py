"""The journal's tables, and the migrations to them from earlier versions."""

import contextlib
import json
import sqlite3

import msgspec

from treeferee.game.settings import GameSettings
from treeferee.journal import version1, version2

VERSION = 4
_TABLES = (
    "decks (hash TEXT PRIMARY KEY, archive BLOB NOT NULL)",
    """games (id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, settings TEXT NOT NULL,
        deck TEXT REFERENCES decks, closed INTEGER NOT NULL DEFAULT 0, result TEXT,
        recipe TEXT, feats TEXT)""",
    """entries (game INTEGER REFERENCES games, position INTEGER, time_s REAL NOT NULL,
        entry TEXT NOT NULL, by_players INTEGER NOT NULL, tap INTEGER,
        PRIMARY KEY (game, position))""",
    """calls (game INTEGER REFERENCES games, position INTEGER NOT NULL, call TEXT NOT NULL,
        recipe TEXT)""",
    "recordings (game INTEGER REFERENCES games, start_s REAL NOT NULL, path TEXT NOT NULL)",
    """earlier_decks (game INTEGER REFERENCES games, until_s REAL NOT NULL, name TEXT NOT NULL,
        data BLOB NOT NULL)""",
    "preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
_NEW_COLUMNS = (
    ("entries", "tap INTEGER"),
    ("calls", "recipe TEXT"),
    ("games", "recipe TEXT"),
    ("games", "feats TEXT"),
)
_MARKED_GAMES = f"""SELECT id, settings FROM games WHERE id IN (
    SELECT game FROM entries WHERE instr(replace(entry, ' ', ''), '"{version2.MARK}":true'))"""


def version(sql: sqlite3.Connection) -> int:
    """0 for a new file."""
    return int(sql.execute("PRAGMA user_version").fetchone()[0])


def _migrate_game(sql: sqlite3.Connection, game: int, settings: str, result: str | None) -> None:
    query = "SELECT entry, by_players, time_s FROM entries WHERE game = ? ORDER BY position"
    rows = sql.execute(query, (game,)).fetchall()
    answers = sql.execute("SELECT position, topic FROM answers WHERE game = ?", (game,)).fetchall()
    chosen, outcome = version1.plain(json.loads(settings)), json.loads(result or "null")
    entries = version1.upgraded(
        [(json.loads(entry), told) for entry, told, _ in rows],
        answers,
        is_agreed=chosen["game"] == "baobab" and bool(outcome and outcome["finished"]),
    )
    for position, entry in enumerate(entries):
        _, told, time_s = rows[position] if position < len(rows) else (None, False, rows[-1][2])
        row = (game, position, time_s, json.dumps(entry), told)
        sql.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, NULL)", row)
    sql.execute("UPDATE games SET settings = ? WHERE id = ?", (json.dumps(chosen), game))


def _unmark_game(sql: sqlite3.Connection, game: int, settings: str) -> None:
    query = "SELECT entry FROM entries WHERE game = ? ORDER BY position"
    stored = [json.loads(entry) for (entry,) in sql.execute(query, (game,))]
    setup = msgspec.json.decode(settings, type=GameSettings).baobab()
    for position, entry in enumerate(version2.upgraded(stored, setup)):
        change = "UPDATE entries SET entry = ? WHERE game = ? AND position = ?"
        sql.execute(change, (json.dumps(entry), game, position))


def bring_up_to_date(sql: sqlite3.Connection) -> None:
    """In one transaction, so that a power cut leaves either version whole."""
    with sql:
        sql.execute("BEGIN IMMEDIATE")
        for table in _TABLES:
            sql.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        sql.execute("CREATE INDEX IF NOT EXISTS calls_of_game ON calls (game)")
        if version(sql) == 1:
            for table, column in _NEW_COLUMNS:
                sql.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
            for game in sql.execute("SELECT id, settings, result FROM games").fetchall():
                # One game that could not be read before must not lock away all the others.
                with contextlib.suppress(LookupError, TypeError, ValueError):
                    _migrate_game(sql, *game)
            sql.execute("DROP TABLE answers")
        if version(sql) in (1, 2):
            for game in sql.execute(_MARKED_GAMES).fetchall():
                with contextlib.suppress(LookupError, TypeError, ValueError):
                    _unmark_game(sql, *game)
        sql.execute(f"PRAGMA user_version = {VERSION}")
