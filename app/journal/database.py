"""The journal's SQLite file: opening it, its copies, and what happens when it is damaged."""

import contextlib
import re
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
SET_ASIDE = "journal-damaged-%Y%m%d-%H%M%S.sqlite"  # with the local time
# The folders beside it.
PICTURES, RECORDINGS, SAVED_TESTS, REPORTS = "pictures", "recordings", "fixtures", "reports"
REPLACED = "replaced"  # by restoring a backup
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


def copy_to(connection: sqlite3.Connection, file: Path) -> None:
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
            copy_to(connection, folder / BEFORE_MIGRATION)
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


def scrub(connection: sqlite3.Connection) -> bool:
    """Write the file and its log afresh, since SQLite leaves deleted rows in both.

    Says whether it was done. The log cannot be emptied while another program reads from it.
    """
    connection.execute("VACUUM")
    is_being_read, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_being_read


def _skip_used_numbers(folder: Path) -> None:
    """Or else a new game would take over the pictures and videos of one that was lost."""
    names = (re.match(r"(?:game-)?(\d{1,9})\b", file.name) for file in _of_games(folder))
    highest = max((int(name[1]) for name in names if name), default=0)
    with contextlib.closing(connect(folder)) as sql, sql:
        # Adding a game and taking it away again moves AUTOINCREMENT on.
        add = "INSERT OR IGNORE INTO games (id, started, settings) VALUES (?, '', '')"
        sql.execute(add, (highest,))
        sql.execute("DELETE FROM games WHERE started = ''")


def _of_games(folder: Path) -> Iterator[Path]:
    for name in (PICTURES, RECORDINGS, SAVED_TESTS, REPORTS):
        yield from (folder / name).glob("*")


def _take_the_backup(folder: Path) -> bool:
    try:
        shutil.copy(folder / BACKUP, folder / NAME)
        connect(folder).close()
    except (FileNotFoundError, DamagedError):
        (folder / NAME).unlink(missing_ok=True)
        return False
    return True


def set_aside(folder: Path) -> str:
    """Keep a damaged journal under another name, put the backup in its place, and say so."""
    kept = time.strftime(SET_ASIDE)
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(FileNotFoundError):
            (folder / (NAME + suffix)).replace(folder / (kept + suffix))
    has_backup = _take_the_backup(folder)
    with contextlib.suppress(UnwritableError, sqlite3.OperationalError):
        _skip_used_numbers(folder)
    if has_backup:
        return phrase(
            "The journal was damaged. It is kept as {file}, and the backup is in use.", file=kept
        )
    return phrase(
        "The journal was damaged. It is kept as {file}, and a new one is in use.", file=kept
    )
