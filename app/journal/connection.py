"""A connection that any thread may use, and that holds on to what it cannot write yet."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from treeferee.hardware import system
from treeferee.journal import database, reserve
from treeferee.journal.database import JournalError, UnwritableError

Statement = tuple[str, Sequence[object]]
STEP_BYTES = 128_000  # taken from the reserve at a time: room for a few calls


def _carry_out(sql: sqlite3.Connection, statements: Iterable[Statement]) -> None:
    with sql:
        for statement in statements:
            sql.execute(*statement)


def _refuse_to_wait(status: int, *_: int) -> None:
    """Left to itself, a backup waits for ever for another program's lock."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("another program holds a lock")


class Connection:
    """While anything waits, it reads from a copy in memory, which has what waits as well."""

    def __init__(self, folder: Path, patience_s: float) -> None:
        self._folder, self._patience_s, self.lock = folder, patience_s, threading.RLock()
        self._waiting: list[Statement] = []
        self._stored: sqlite3.Connection | None = None
        self._copy: sqlite3.Connection | None = None
        self._copied = 0  # how many of the waiting statements the copy has had
        try:
            self._stored = database.connect(folder, patience_s)
        except UnwritableError:
            self._copy = database.copy_in_memory(folder)

    def close(self) -> None:
        with self.lock:
            self._drop_the_copy()
            if self._stored:
                self._stored.close()

    def _drop_the_copy(self) -> None:
        if self._copy:
            self._copy.close()
        self._copy, self._copied = None, 0

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)

    @contextlib.contextmanager
    def using(self) -> Iterator[None]:
        """Whatever fails within, such as a row that cannot be decoded, is the journal's error."""
        try:
            with self.lock:
                yield
        except JournalError:
            raise
        except (sqlite3.Error, OSError, ValueError, TypeError, KeyError) as error:
            file = self._folder / database.NAME
            raise JournalError("the journal cannot be used", where=file, detail=error) from None

    def _for_reading(self) -> sqlite3.Connection:
        if self._stored and not self._waiting:
            return self._stored
        if self._copy is None:
            copy = sqlite3.connect(":memory:", check_same_thread=False)
            self._for_writing().backup(copy)
            self._copy = copy
        _carry_out(self._copy, self._waiting[self._copied :])
        self._copied = len(self._waiting)
        return self._copy

    def _for_writing(self) -> sqlite3.Connection:
        self._stored = self._stored or database.connect(self._folder, self._patience_s)
        return self._stored

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.using():
            return self._for_reading().execute(query, values).fetchall()

    def _write(self, statements: list[Statement]) -> None:
        """On a full disk it uses the log's room again, and only then takes from the reserve."""
        is_first_try = True
        while True:
            try:
                return _carry_out(self._for_writing(), statements)
            except (sqlite3.OperationalError, UnwritableError):
                is_full = system.free_bytes(self._folder) < STEP_BYTES
                if not (is_full and (is_first_try or reserve.make_room(self._folder, STEP_BYTES))):
                    raise
            is_first_try = False
            if self._stored:
                with contextlib.suppress(sqlite3.OperationalError):
                    self._stored.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def write_now(self, statements: Iterable[Statement] = ()) -> None:
        """Write what is waiting and then these, all or nothing. Raises JournalError."""
        with self.using():
            self._write([*self._waiting, *statements])
            self._waiting = []
            self._drop_the_copy()

    def write(self, statements: Iterable[Statement]) -> None:
        """Never fails. Once behind, it leaves the trying to `catch_up`, so as to hold nobody up."""
        with self.lock:
            was_behind = self.is_behind
            self._waiting += statements
            if not was_behind:
                self.catch_up()

    def catch_up(self) -> None:
        with self.lock, contextlib.suppress(JournalError):
            if self.is_behind:
                self.write_now()

    @property
    def size_bytes(self) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(self.rows(query)[0][0])

    def back_up(self) -> bool:
        """Says whether it was done. If not, the older backup stays."""
        with self.lock, contextlib.suppress(JournalError, sqlite3.Error, OSError):
            if not self.is_behind:
                with reserve.lending(self._folder, self.size_bytes + STEP_BYTES):
                    database.copy_to(self._for_writing(), self._folder / database.BACKUP)
                return True
        return False

    def copy_to(self, file: Path) -> None:
        """With whatever waits. Raises JournalError."""
        with self.using():
            database.copy_to(self._for_reading(), file)

    def replace_with(self, file: Path) -> None:
        """In one transaction, so that other programs may go on reading. Raises JournalError."""
        with self.using(), contextlib.closing(sqlite3.connect(file)) as other:
            other.backup(self._for_writing(), progress=_refuse_to_wait)
            self._waiting = []
            self._drop_the_copy()

    def scrub(self) -> bool:
        """Leave no trace of deleted rows in the file or its log. Says whether it was done."""
        with (
            self.lock,
            contextlib.suppress(JournalError, sqlite3.Error, OSError),
            reserve.lending(self._folder, self.size_bytes + STEP_BYTES),  # for the log
        ):
            return database.scrub(self._for_writing())
        return False
