"""Reads and writes games in the journal. Any thread may call it."""

import contextlib
import hashlib
import io
import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from treeferee.game.ledger import Entry
from treeferee.game.settings import GameSettings
from treeferee.journal import codec, database
from treeferee.journal.database import JournalError
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import Deck

Json = dict[str, Any]


@dataclass(frozen=True)
class Game:
    number: int
    started: str  # ISO 8601, in local time
    settings: GameSettings
    closed: bool  # over or given up, so that it is not offered back
    result: Json | None


@dataclass(frozen=True)
class Line:
    """One entry of a game's ledger, with the calls that were announced for it."""

    position: int
    time_s: float
    entry: Entry[Any]
    by_players: bool
    calls: tuple[Json, ...]


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder, threading.RLock()
        self._connection = database.connect(folder)

    def __enter__(self) -> "Journal":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connection:
                yield self._connection
        except JournalError:
            raise
        except (sqlite3.Error, ValueError, TypeError, KeyError) as error:
            raise JournalError(
                "the journal cannot be used", where=self.folder / database.NAME, detail=error
            ) from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._transaction() as sql:
            return sql.execute(query, values).fetchall()

    def preference(self, name: str, default: Any = None) -> Any:
        with self._transaction():
            rows = self._rows("SELECT value FROM preferences WHERE name = ?", name)
            return json.loads(rows[0][0]) if rows else default

    def prefer(self, name: str, value: Any) -> None:
        self._rows("REPLACE INTO preferences VALUES (?, ?)", name, json.dumps(value))

    @staticmethod
    def _keep_deck(sql: sqlite3.Connection, deck: Deck | None) -> str | None:
        """A game keeps its own copy, to resume and replay whatever becomes of the deck."""
        if deck is None:
            return None
        archive = store.archive_bytes(deck)
        name = hashlib.sha256(archive).hexdigest()
        sql.execute("INSERT OR IGNORE INTO decks VALUES (?, ?)", (name, archive))
        return name

    def begin(self, settings: GameSettings, deck: Deck | None) -> Game:
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._transaction() as sql:
            sql.execute("UPDATE games SET closed = 1 WHERE NOT closed")
            row = (started, json.dumps(codec.encode(settings)), self._keep_deck(sql, deck))
            cursor = sql.execute(
                "INSERT INTO games (started, settings, deck) VALUES (?, ?, ?)", row
            )
        return Game(cursor.lastrowid or 0, started, settings, False, None)

    def change_deck(self, game: int, deck: Deck) -> None:
        with self._transaction() as sql:
            sql.execute(
                "UPDATE games SET deck = ? WHERE id = ?", (self._keep_deck(sql, deck), game)
            )

    def write(self, game: int, lines: Iterable[Line], result: Json, *, closed: bool) -> None:
        with self._transaction() as sql:
            for line in lines:
                entry = json.dumps(codec.encode(line.entry))
                row = (game, line.position, line.time_s, entry, line.by_players)
                sql.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", row)
                calls = [(game, line.position, json.dumps(call)) for call in line.calls]
                sql.executemany("INSERT INTO calls VALUES (?, ?, ?)", calls)
            update = "UPDATE games SET result = ?, closed = ? WHERE id = ?"
            sql.execute(update, (json.dumps(result), closed, game))

    def back_up(self) -> None:
        with self._lock:
            database.back_up(self._connection, self.folder)

    def _games(self, clause: str, *values: object) -> list[Game]:
        with self._transaction():
            rows = self._rows(
                f"SELECT id, started, settings, closed, result FROM games {clause}", *values
            )
            return [
                Game(
                    number,
                    started,
                    codec.decode(json.loads(settings), GameSettings),
                    bool(closed),
                    json.loads(result or "null"),
                )
                for number, started, settings, closed, result in rows
            ]

    def games(self, most: int = -1) -> list[Game]:
        """The newest first."""
        return self._games("ORDER BY id DESC LIMIT ?", most)

    def game(self, number: int) -> Game:
        if not (found := 0 < number < 2**63 and self._games("WHERE id = ?", number)):
            raise JournalError(
                f"there is no game {number}", terminal="`treeferee history` lists them"
            )
        return found[0]

    def deck(self, game: Game) -> Deck | None:
        rows = self._rows(
            "SELECT archive FROM decks JOIN games ON deck = hash WHERE id = ?", game.number
        )
        return (
            store.read_archive(io.BytesIO(rows[0][0]), f"game {game.number}'s deck")
            if rows
            else None
        )

    def lines(self, game: Game) -> list[Line]:
        with self._transaction():
            calls: dict[int, list[Json]] = {}
            for position, call in self._rows(
                "SELECT position, call FROM calls WHERE game = ? ORDER BY rowid", game.number
            ):
                calls.setdefault(position, []).append(json.loads(call))
            query = (
                "SELECT position, time_s, entry, by_players FROM entries WHERE game = ? ORDER BY 1"
            )
            return [
                Line(
                    at,
                    time_s,
                    codec.decode_entry(json.loads(entry), game.settings.game),
                    bool(told),
                    tuple(calls.get(at, ())),
                )
                for at, time_s, entry, told in self._rows(query, game.number)
            ]

    def answer(self, game: int, position: int, topic: str) -> None:
        self._rows("REPLACE INTO answers VALUES (?, ?, ?)", game, position, topic)

    def answers(self, game: int) -> set[tuple[int, str]]:
        return set(self._rows("SELECT position, topic FROM answers WHERE game = ?", game))

    def note_recording(self, game: int, start_s: float, file: Path) -> None:
        self._rows("INSERT INTO recordings VALUES (?, ?, ?)", game, start_s, str(file))

    def recordings(self, game: int) -> Sequence[tuple[float, Path]]:
        """Each file that is still there, with the game's time at its first frame."""
        rows = self._rows(
            "SELECT DISTINCT start_s, path FROM recordings WHERE game = ? ORDER BY 1", game
        )
        return [(start_s, Path(path)) for start_s, path in rows if Path(path).is_file()]
