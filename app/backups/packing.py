"""Writes a backup. Each deck and the journal are whole, even while a game is being played."""

import contextlib
import json
import shutil
import tempfile
import zipfile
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
    (folder / ABOUT).write_text(json.dumps({"format": FORMAT, "version": VERSION}))


def write_backup(journal: Journal, file: Path) -> None:
    """It appears whole or not at all, and only this user may read it."""
    if file.exists():
        raise InputError("that file exists already", "choose another name", where=file)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as scratch:
        (parts := Path(scratch, "parts")).mkdir()
        copy_the_small_parts(journal, parts)
        tests = (journal.folder / SAVED_TESTS).glob("[!.]*/**/*")
        named = [(one, one.relative_to(parts)) for one in parts.rglob("*")]
        named += [(one, one.relative_to(journal.folder)) for one in tests]
        (draft := Path(scratch, "backup.zip")).touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for source, name in (one for one in named if one[0].is_file()):
                archive.write(source, name)
        draft.replace(file)
