"""Writes a backup. Each deck and the journal are whole, even while a game is being played."""

import contextlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from treeferee import settings
from treeferee.errors import InputError
from treeferee.journal import database
from treeferee.journal.database import SAVED_TESTS
from treeferee.journal.store import Journal
from treeferee.vision.decks import store

ABOUT, DECKS = "backup.json", "decks"
FORMAT, VERSION = "treeferee-backup", 1


def copy_the_small_parts(journal: Journal, folder: Path) -> None:
    """All but the saved tests, laid out as in a data folder."""
    journal.copy_to(folder / database.NAME)
    for deck in filter(store.exists, (journal.folder / DECKS).glob("*")):
        with store.changing(deck):
            shutil.copytree(deck, folder / DECKS / deck.name, ignore=shutil.ignore_patterns(".*"))
    with contextlib.suppress(FileNotFoundError):
        shutil.copy(journal.folder / settings.NAME, folder)


def files_in(folder: Path, pattern: str = "**/*") -> dict[str, Path]:
    """By their names in a backup. Hidden ones are the system's, and an unzipper may drop them."""
    files = (one for one in folder.glob(pattern) if one.is_file() and one.name[0] != ".")
    return {one.relative_to(folder).as_posix(): one for one in files}


def about(names: Iterable[str]) -> str:
    """A zip has a checksum of what each file holds, but none of its list of them."""
    return json.dumps({"format": FORMAT, "version": VERSION, "files": sorted(names)})


def write_backup(journal: Journal, file: Path) -> None:
    """It appears whole or not at all, and only this user may read it."""
    if file.exists():
        raise InputError("that file exists already", "choose another name", where=file)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as scratch:
        (parts := Path(scratch, "parts")).mkdir()
        copy_the_small_parts(journal, parts)
        named = files_in(parts) | files_in(journal.folder, f"{SAVED_TESTS}/[!.]*/**/*")
        (draft := Path(scratch, "backup.zip")).touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(ABOUT, about(named))
            for name, source in named.items():
                archive.write(source, name)
        draft.replace(file)
