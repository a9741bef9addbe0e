"""The journal's SQLite file: opening it, its copies, and what happens when it is damaged."""

import contextlib
import shutil
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.journal import schema

NAME, BACKUP, BEFORE_MIGRATION = (
    "journal.sqlite",
    "journal-backup.sqlite",
    "journal-version-1.sqlite",
)
PATIENCE_S = 10.0  # how long a command waits for another program's lock


class JournalError(InputError):
    pass


class DamagedError(JournalError):
    pass


class UnwritableError(JournalError):
    """The disk is full, the folder is read-only, or another program holds a lock."""


@contextlib.contextmanager
def _opening(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise UnwritableError("the journal cannot be opened", where=file, detail=error) from None
    except sqlite3.DatabaseError as error:
        raise DamagedError(
            "the journal is damaged",
            terminal="`treeferee play` sets it aside and takes the backup",
            where=file,
            detail=error,
        ) from None


def _checked_version(connection: sqlite3.Connection, file: Path) -> int:
    if (version := schema.version(connection)) > schema.VERSION:
        raise JournalError(
            f"the journal has format version {version}, and this Treeferee reads {schema.VERSION}",
            "upgrade Treeferee",
            where=file,
        )
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's check")
    return version


def _copy(connection: sqlite3.Connection, file: Path) -> None:
    """The copy appears whole or not at all."""
    draft = file.with_name(f"{file.name}.part")
    draft.unlink(missing_ok=True)
    try:
        connection.execute("VACUUM INTO ?", (str(draft),))
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def connect(folder: Path, patience_s: float = PATIENCE_S) -> sqlite3.Connection:
    file = folder / NAME
    with _opening(file), contextlib.ExitStack() as on_failure:
        folder.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(file, timeout=patience_s, check_same_thread=False)
        on_failure.callback(connection.close)
        version = _checked_version(connection, file)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # a commit outlasts a power cut
        if version == 1 and not (folder / BEFORE_MIGRATION).exists():
            _copy(connection, folder / BEFORE_MIGRATION)
        if version < schema.VERSION:
            schema.bring_up_to_date(connection)
        on_failure.pop_all()
    return connection


def _read_into(memory: sqlite3.Connection, file: Path, options: str) -> None:
    uri = f"{file.resolve().as_uri()}?mode=ro&{options}"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as stored:
        if options:
            stored.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
        _checked_version(stored, file)
        stored.backup(memory)


def copy_in_memory(folder: Path) -> sqlite3.Connection:
    """For reading a journal where nothing can be written, not even SQLite's own side files."""
    file, memory = folder / NAME, sqlite3.connect(":memory:", check_same_thread=False)
    with _opening(file):
        if file.exists():
            try:
                _read_into(memory, file, "")
            except sqlite3.OperationalError:
                has_log = (folder / f"{NAME}-wal").exists()
                _read_into(memory, file, "vfs=unix-none" if has_log else "immutable=1")
        schema.bring_up_to_date(memory)
    return memory


def back_up(connection: sqlite3.Connection, folder: Path) -> None:
    with contextlib.suppress(sqlite3.Error, OSError):  # a full disk keeps the older backup
        _copy(connection, folder / BACKUP)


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
            return phrase(
                "The journal was damaged. It is kept as {file}, and the backup is in use.",
                file=kept,
            )
    return phrase(
        "The journal was damaged. It is kept as {file}, and a new one is in use.", file=kept
    )
