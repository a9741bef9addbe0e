"""A connection that any thread may use, and that holds on to what it cannot write yet."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from treeferee.journal import database
from treeferee.journal.database import JournalError, UnwritableError

Statement = tuple[str, Sequence[object]]


class Connection:
    def __init__(self, folder: Path, patience_s: float) -> None:
        self._folder, self._patience_s, self.lock = folder, patience_s, threading.RLock()
        self._waiting: list[Statement] = []
        self._is_a_copy = False
        try:
            self._sql = database.connect(folder, patience_s)
        except UnwritableError:
            self._sql, self._is_a_copy = database.copy_in_memory(folder), True

    def close(self) -> None:
        with self.lock:
            self._sql.close()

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
        except (sqlite3.Error, ValueError, TypeError, KeyError) as error:
            file = self._folder / database.NAME
            raise JournalError("the journal cannot be used", where=file, detail=error) from None

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.using():
            return self._sql.execute(query, values).fetchall()

    def write_now(self, statements: Iterable[Statement] = ()) -> None:
        """Write what is waiting and then these, all or nothing. Raises JournalError."""
        with self.using():
            if self._is_a_copy:
                stored = database.connect(self._folder, self._patience_s)
                self._sql.close()
                self._sql, self._is_a_copy = stored, False
            with self._sql:
                for statement in (*self._waiting, *statements):
                    self._sql.execute(*statement)
            self._waiting = []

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

    def back_up(self) -> None:
        with self.lock:
            if not (self._is_a_copy or self.is_behind):
                database.back_up(self._sql, self._folder)
