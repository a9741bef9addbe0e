"""Takes a deleted game out of the journal's older copies, and removes the files made from it."""

import contextlib
import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

from treeferee.journal import database, reserve
from treeferee.journal.connection import Statement
from treeferee.journal.database import RECORDINGS, REPORTS, SAVED_TESTS

UNUSED_DECKS = "DELETE FROM decks WHERE NOT EXISTS (SELECT 1 FROM games WHERE deck = hash)", ()


def deletions(number: int, last_table: str = "earlier_decks") -> list[Statement]:
    """A game's rows, and any deck that only it used. Version 1 had another last table."""
    tables = ("entries", "calls", "recordings", last_table)
    return [
        *((f"DELETE FROM {table} WHERE game = ?", (number,)) for table in tables),
        ("DELETE FROM games WHERE id = ?", (number,)),
        UNUSED_DECKS,
    ]


def damaged_copies(folder: Path, started: str) -> list[Path]:
    """Those that may hold a game, since they were set aside after it began."""
    began = datetime.fromisoformat(started).astimezone().strftime(database.SET_ASIDE)
    return [file for file in folder.glob("journal-damaged-*.sqlite*") if file.name >= began]


def _from_version_1(folder: Path, number: int, started: str) -> None:
    if not (file := folder / database.BEFORE_MIGRATION).exists():
        return
    with (
        reserve.lending(folder, 2 * file.stat().st_size),  # ample for SQLite's log of the change
        contextlib.closing(sqlite3.connect(file, timeout=0)) as sql,
    ):
        query = "SELECT 1 FROM games WHERE id = ? AND started != ?"
        is_another_game = sql.execute(query, (number, started)).fetchall()
        with sql:
            for statement in () if is_another_game else deletions(number, "answers"):
                sql.execute(*statement)
        database.scrub(sql)


def erase_elsewhere(folder: Path, number: int, started: str) -> bool:
    """Says whether all of it was done. It is safe to repeat."""
    with contextlib.suppress(OSError):
        # Rows cannot be taken out of a damaged file, so the whole of it goes.
        for file in (*damaged_copies(folder, started), *made_from(folder, number)):
            remove(file)
        try:
            _from_version_1(folder, number, started)
        except sqlite3.OperationalError:  # a full disk or a lock, which will pass
            return False
        except sqlite3.DatabaseError:
            remove(folder / database.BEFORE_MIGRATION)
        return True
    return False


def made_from(folder: Path, number: int) -> list[Path]:
    """A game's recordings and saved tests. A video that the user gave is never among them."""
    patterns = (
        f"{RECORDINGS}/game-{number}-*.mkv",
        f"{SAVED_TESTS}/game-{number}",
        f"{SAVED_TESTS}/game-{number}-call-*",
        f"{SAVED_TESTS}/.game-{number}-*",  # one that was cut off as it was being saved
        f"{REPORTS}/game-{number}-*",
        f"{REPORTS}/.game-{number}-*",
    )
    return [path for pattern in patterns for path in folder.glob(pattern)]


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
