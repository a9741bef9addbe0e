"""Opens a backup beside the data folder, and checks all of it before anything is replaced."""

import errno
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from treeferee.backups.packing import ABOUT, DECKS, FORMAT, VERSION, files_in
from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.hardware import system
from treeferee.journal import database
from treeferee.journal.store import Journal

_ANOTHER_COPY = phrase("nothing was changed, so try another copy")


class _About(msgspec.Struct):
    format: str
    version: int
    files: list[str] = []


def _damaged(detail: object = "") -> InputError:
    return InputError("that is no whole backup of Treeferee", _ANOTHER_COPY, detail=detail)


def _unzip(file: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(one.file_size for one in archive.infolist()) > system.free_bytes(folder) / 2:
                raise InputError("there is too little room for that backup", "free some space")
            archive.extractall(folder)  # which keeps every name within the folder
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise _damaged(error) from None
    except OSError as error:  # as when a place or a name in its list is impossible
        if error.filename == str(file) or error.errno == errno.ENOSPC:
            raise
        raise _damaged(error.strerror) from None


def _check(folder: Path) -> None:
    """Decks and settings are not judged: they come back as they were, damaged or not."""
    try:
        about = msgspec.json.decode((folder / ABOUT).read_bytes(), type=_About)
    except msgspec.DecodeError as error:
        raise _damaged(error) from None
    journal_file = folder / database.NAME
    if about.format != FORMAT or not (journal_file.is_file() and journal_file.stat().st_size):
        raise _damaged()
    if about.version > VERSION:
        raise InputError("that backup is from a later Treeferee", "upgrade Treeferee")
    if missing := sorted(set(about.files) - files_in(folder).keys()):
        raise _damaged(f"it lacks {missing[0][:80]!r}")
    if not all(
        (folder / name).is_dir()
        for name in (DECKS, database.SAVED_TESTS)
        if (folder / name).exists()
    ):
        raise _damaged()
    try:
        with Journal(folder) as journal:  # which also migrates it
            journal.games()
    except database.DamagedError as error:
        raise _damaged(error.detail) from None


@contextmanager
def unpacked(backup: Path, data: Path) -> Iterator[Path]:
    """It may also be a folder, or have been unzipped and zipped again within one."""
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data, prefix=".restoring-") as scratch:
        folder = Path(scratch)
        if backup.is_dir() and not (backup / ABOUT).is_file():
            raise _damaged().at(backup)
        if backup.is_dir():
            shutil.copytree(backup, folder, dirs_exist_ok=True)
        else:
            _unzip(backup, folder)
        if (about := next(iter([*folder.glob(ABOUT), *folder.glob(f"*/{ABOUT}")]), None)) is None:
            raise _damaged()
        _check(about.parent)
        yield about.parent
