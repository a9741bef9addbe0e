"""The journal's SQLite file: its schema, its backup, and what happens when it is damaged."""

import contextlib
import shutil
import sqlite3
import time
from pathlib import Path

from treeferee.errors import InputError

NAME, BACKUP = "journal.sqlite", "journal-backup.sqlite"
VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS decks (hash TEXT PRIMARY KEY, archive BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, settings TEXT NOT NULL,
    deck TEXT REFERENCES decks, closed INTEGER NOT NULL DEFAULT 0, result TEXT);
CREATE TABLE IF NOT EXISTS entries (
    game INTEGER REFERENCES games, position INTEGER, time_s REAL NOT NULL, entry TEXT NOT NULL,
    by_players INTEGER NOT NULL, PRIMARY KEY (game, position));
CREATE TABLE IF NOT EXISTS calls (
    game INTEGER REFERENCES games, position INTEGER NOT NULL, call TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS calls_of_game ON calls (game);
CREATE TABLE IF NOT EXISTS answers (
    game INTEGER REFERENCES games, position INTEGER, topic TEXT,
    PRIMARY KEY (game, position, topic));
CREATE TABLE IF NOT EXISTS recordings (
    game INTEGER REFERENCES games, start_s REAL NOT NULL, path TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class JournalError(InputError):
    pass


class DamagedError(JournalError):
    pass


def _prepare(connection: sqlite3.Connection, file: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise JournalError(
            f"{file} has format version {version}, and this Treeferee reads {VERSION}; "
            "upgrade Treeferee"
        )
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's check")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")  # a commit outlasts a power cut
    if version < VERSION:
        connection.executescript(_SCHEMA)


def connect(folder: Path) -> sqlite3.Connection:
    file = folder / NAME
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with contextlib.ExitStack() as on_failure:
            connection = sqlite3.connect(file, timeout=10, check_same_thread=False)
            on_failure.callback(connection.close)
            _prepare(connection, file)
            on_failure.pop_all()
    except sqlite3.OperationalError as error:
        raise JournalError(f"{file} cannot be opened: {error}") from None
    except sqlite3.DatabaseError as error:
        raise DamagedError(
            f"{file} is damaged ({error}); `treeferee play` sets it aside and takes the backup"
        ) from None
    return connection


def back_up(connection: sqlite3.Connection, folder: Path) -> None:
    draft = folder / f"{BACKUP}.part"
    with contextlib.suppress(sqlite3.Error, OSError):  # a full disk keeps the older backup
        draft.unlink(missing_ok=True)
        connection.execute("VACUUM INTO ?", (str(draft),))
        draft.replace(folder / BACKUP)


def set_aside(folder: Path) -> str:
    """Keep a damaged journal under another name, put the backup in its place, and say so."""
    kept = f"journal-damaged-{time.strftime('%Y%m%d-%H%M%S')}.sqlite"
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(FileNotFoundError):
            (folder / (NAME + suffix)).replace(folder / (kept + suffix))
    with contextlib.suppress(FileNotFoundError):
        shutil.copy(folder / BACKUP, folder / NAME)
        try:
            connect(folder).close()
        except DamagedError:
            (folder / NAME).unlink()
        else:
            return f"The journal was damaged. It is kept as {kept}, and the backup is in use."
    return f"The journal was damaged. It is kept as {kept}, and a new one is in use."
