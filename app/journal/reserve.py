"""A file that holds disk space for the journal, and gives it back when the disk is full."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from treeferee.hardware import system

NAME = "journal-reserve"
FOR_GAMES_BYTES = 8_000_000  # an evening's calls, with their decks and SQLite's log
_PIECE_BYTES = 1_000_000  # written at a time, to spare a Pi's memory


def _held(folder: Path) -> int:
    file = folder / NAME
    return file.stat().st_size if file.is_file() else 0


def _grow(folder: Path, to_bytes: int) -> None:
    with contextlib.suppress(OSError):
        for start in range(_held(folder), to_bytes, _PIECE_BYTES):
            with (folder / NAME).open("ab") as stream:
                # Zeros would take no room on a file system that compresses.
                stream.write(os.urandom(min(_PIECE_BYTES, to_bytes - start)))


def fill(folder: Path, journal_bytes: int) -> None:
    """Hold room for games and a copy of the journal, but never over half of what is left."""
    left_bytes = _held(folder) + system.free_bytes(folder)
    _grow(folder, min(FOR_GAMES_BYTES + journal_bytes, left_bytes // 2))


def make_room(folder: Path, needed_bytes: int) -> bool:
    """Give back only what is lacking, since what filled the disk may take the rest too.

    Says whether any was given back.
    """
    with contextlib.suppress(OSError):
        held, lacking = _held(folder), needed_bytes - system.free_bytes(folder)
        if held and lacking > 0:
            os.truncate(folder / NAME, max(0, held - lacking))
            return True
    return False


@contextlib.contextmanager
def lending(folder: Path, needed_bytes: int) -> Iterator[None]:
    """For writing a file afresh. The room that the old one leaves goes back into the reserve."""
    held = _held(folder)
    make_room(folder, needed_bytes)
    try:
        yield
    finally:
        _grow(folder, held)
