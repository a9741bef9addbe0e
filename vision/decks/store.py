"""Decks as folders and as single files. A change either happens whole or not at all."""

import contextlib
import hashlib
import io
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import BinaryIO

import filelock

from treeferee.game.phrases import phrase
from treeferee.vision.decks import manifest
from treeferee.vision.decks.deck import Deck, DeckError

_PART, _LOCK = ".part", ".lock"
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others unpack without limit


class ChangedMeanwhileError(DeckError):
    """A tap was made on a deck or a draft that is no longer as it was shown."""

    def __init__(self) -> None:
        super().__init__(
            "these cards have been changed meanwhile, so that tap did nothing",
            "look at them again first",
        )


def _advised(error: DeckError, terminal: str, page: str) -> DeckError:
    """The same error with a next step, unless it has one of its own."""
    error.terminal_hint, error.page_hint = error.terminal_hint or terminal, error.page_hint or page
    return error


def _unwritable(where: Path, error: OSError) -> DeckError:
    return DeckError(
        "the deck cannot be written",
        terminal="check that the folder exists, may be written to, and has room",
        page="free some space, and try again",
        where=where,
        detail=error.strerror,
    )


def exists(folder: Path) -> bool:
    return (folder / manifest.NAME).is_file()


def _is_ours(file: Path) -> bool:
    name = file.name.removesuffix(_PART)
    return name == manifest.NAME or bool(manifest.FILE_NAME.fullmatch(name))


def _write_whole(file: Path, data: bytes) -> None:
    part = file.with_name(file.name + _PART)
    try:
        with part.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        part.replace(file)
    except OSError as error:
        raise _unwritable(file, error) from None
    finally:
        with contextlib.suppress(OSError):
            part.unlink()


def _sync(folder: Path) -> None:
    """Bring the folder's own list of files to the disk, which Windows does unasked."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        if all(file.name == _LOCK for file in folder.iterdir()):
            (folder / _LOCK).unlink(missing_ok=True)
            folder.rmdir()


@contextlib.contextmanager
def changing(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other writers out while it is read and saved."""
    if folder.is_file():
        raise DeckError(
            "that is a file, and a deck is a folder", "choose another name", where=folder
        )
    made = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from None
    if not all(_is_ours(f) or f.name.startswith(".") or exists(folder) for f in folder.iterdir()):
        raise DeckError(
            "the folder holds other files and is not a deck",
            terminal="choose a new or empty folder",
            page="choose another name",
            where=folder,
        )
    try:
        with filelock.FileLock(folder / _LOCK):
            yield
    finally:
        if made:
            _remove_if_empty(folder)


def read_file(folder: Path, name: str) -> bytes:
    try:
        with (folder / name).open("rb") as file:
            return file.read(manifest.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise DeckError(
            "one of its files cannot be read", detail=f"{name}: {error.strerror}"
        ) from None


def picture(folder: Path, name: str) -> bytes:
    """One reference's JPEG, without opening the rest of the deck."""
    if not (manifest.FILE_NAME.fullmatch(name) and name.endswith(".jpg")):
        raise DeckError("that is not a picture of the deck")
    return read_file(folder, name)


def load(folder: Path) -> Deck:
    try:
        return manifest.parse(partial(read_file, folder))
    except DeckError as error:
        terminal = "run `treeferee deck remove`, and then import a backup or teach it again"
        page = phrase("remove it, and then restore a backup or teach it again")
        context = phrase("the deck {deck} cannot be opened", deck=folder.name)
        raise _advised(error, terminal, page).within(context).at(folder) from None


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """The last file lists the others. It is replaced last, so until then the old set stands."""
    *_, index = files
    for name, data in files.items():
        if name == index:
            _sync(folder)
        elif (folder / name).is_file() and (folder / name).read_bytes() == data:
            continue
        _write_whole(folder / name, data)
    _sync(folder)
    for file in folder.iterdir():
        if _is_ours(file) and file.name not in files:
            file.unlink()


def save(folder: Path, deck: Deck) -> None:
    """Call within `changing`."""
    write_files(folder, manifest.files(deck))


def state(folder: Path) -> str:
    """Names the deck as it now is. Any change to the deck changes it."""
    return hashlib.sha256(read_file(folder, manifest.NAME)).hexdigest()[:16]


def refuse_if_changed(folder: Path, seen: str | None) -> None:
    """`seen` is the `state` that a change was decided on, if it matters. Call within `changing`."""
    if seen not in (None, state(folder)):
        raise ChangedMeanwhileError


def remove(folder: Path, seen: str | None = None) -> None:
    """Delete a deck's own files, and its folder if nothing else is in it."""
    with changing(folder):
        refuse_if_changed(folder, seen)
        (folder / manifest.NAME).unlink()
        for file in filter(_is_ours, folder.iterdir()):
            file.unlink()
    (folder / _LOCK).unlink(missing_ok=True)
    _remove_if_empty(folder)


def archive_bytes(deck: Deck) -> bytes:
    """The same deck always gives the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in manifest.files(deck).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def write_archive(file: Path, deck: Deck) -> None:
    _write_whole(file, archive_bytes(deck))


def read_archive(file: Path | BinaryIO, title: str = "") -> Deck:
    """Nothing is extracted: only the members that the manifest names are read, into memory."""
    where = file if isinstance(file, Path) else ""
    not_whole = phrase("{file} is not a whole Treeferee deck", file=title or phrase("that file"))
    terminal = "use a file that `treeferee deck export` made, and copy it again if it was cut short"
    page = phrase('choose a file that "Back it up" saved')
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            # Someone who zips a deck's folder by hand gets the folder's name in front.
            manifests = [name for name in names if name.rpartition("/")[2] == manifest.NAME]
            prefix = min(manifests, key=len, default="").removesuffix(manifest.NAME)

            def read(name: str) -> bytes:
                if prefix + name not in names:
                    raise DeckError("one of its files is missing", detail=name)
                if archive.getinfo(prefix + name).compress_type not in _BOUNDED:
                    raise DeckError("it is not compressed as an ordinary zip file is")
                with archive.open(prefix + name) as member:
                    return member.read(manifest.MAX_FILE_BYTES + 1)

            return manifest.parse(read)
    except DeckError as error:
        if error.terminal_hint:  # it is whole, but too large or too new
            raise error.within(phrase("that deck cannot be opened")).at(where) from None
        raise _advised(error, terminal, page).within(not_whole).at(where) from None
    except OSError as error:
        raise DeckError(
            "that file cannot be read", "check its name", where=where, detail=error.strerror
        ) from None
    except (
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        struct.error,
    ) as error:
        raise DeckError(
            not_whole, terminal=terminal, page=page, where=where, detail=error
        ) from None
