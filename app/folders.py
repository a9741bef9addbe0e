"""Makes a folder that appears whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from treeferee.errors import InputError


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields the place in which to fill it. One that exists must be empty."""
    if folder.exists() and not (folder.is_dir() and next(folder.iterdir(), None) is None):
        raise InputError(f"{folder} exists already", "choose a new folder")
    folder.resolve().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.resolve().parent, prefix=".") as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        yield draft
        if not folder.exists():
            draft.rename(folder)
            return
        for part in list(draft.iterdir()):  # a shell may be in it, so it is not replaced
            part.rename(folder / part.name)
