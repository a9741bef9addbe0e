"""Puts an unpacked backup in the place of what a data folder holds, which is kept."""

import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from treeferee import settings
from treeferee.backups.packing import ABOUT, DECKS, about, copy_the_small_parts, files_in
from treeferee.journal import database, erasing
from treeferee.journal.database import PICTURES, RECORDINGS, REPLACED, REPORTS, SAVED_TESTS
from treeferee.journal.store import Journal

_MEDIA = (PICTURES, RECORDINGS, REPORTS)  # which no zip of ours holds


def would_replace_anything(journal: Journal) -> bool:
    own = (one for name in (DECKS, SAVED_TESTS) for one in (journal.folder / name).glob("[!.]*"))
    return bool(journal.games(1) or next(own, None))


def _of_other_games(journal: Journal, backup: Path) -> Iterator[Path]:
    """Pictures and videos are known by a game's number, which the backup may give to another.
    Those whose journal has been lost are taken to be of the backup's games."""
    with Journal(backup) as coming:
        started = {game.number: game.started for game in coming.games()}
    others = {game.number for game in journal.games() if started.get(game.number) != game.started}
    same = started.keys() - others
    for file in (file for name in _MEDIA for file in (journal.folder / name).glob("*")):
        if (number := re.match(r"(?:game-)?(\d{1,9})\b", file.name)) and int(number[1]) not in same:
            yield file


def _move(files: list[Path], source: Path, target: Path) -> None:
    for file in files:
        (place := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        erasing.remove(place)
        shutil.move(file, place)


def restore(journal: Journal, backup: Path) -> Path | None:
    """Returns the folder that holds what was replaced, which is itself a backup. Nothing is
    deleted until that is whole, and the journal is then changed in one step."""
    data, kept = journal.folder, None
    stale = [*_of_other_games(journal, backup), *(data / SAVED_TESTS).glob("*")]
    if stale or would_replace_anything(journal) or (data / settings.NAME).exists():
        (data / REPLACED).mkdir(exist_ok=True)
        kept = Path(tempfile.mkdtemp(dir=data / REPLACED, prefix=time.strftime("%Y%m%d-%H%M%S-")))
        copy_the_small_parts(journal, kept)
        (kept / ABOUT).write_text(about(files_in(kept)))
    journal.replace_with(backup / database.NAME)
    if kept:
        _move(stale, data, kept)
    for old in (data / DECKS, data / settings.NAME):
        erasing.remove(old)
    coming = [one for name in (DECKS, SAVED_TESTS, *_MEDIA) for one in (backup / name).glob("*")]
    _move([*coming, *backup.glob(settings.NAME)], backup, data)
    return kept
