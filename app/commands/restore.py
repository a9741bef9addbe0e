"""`treeferee restore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.errors import InputError

_QUESTION = "This replaces the games and decks that are here. A copy of them is kept. Go on?"


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `treeferee backup`.")],
    *,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Put a backup in the place of the journal, decks, settings and saved tests."""
    from treeferee.backups import restoring, unpacking
    from treeferee.journal import database
    from treeferee.journal.store import Journal
    from treeferee.live import access, running

    folder = decks.data_folder()
    with unpacking.unpacked(file, folder) as backup:
        try:
            Journal(folder).close()
        except database.DamagedError:  # which is when a backup is needed most
            print(database.set_aside(folder), file=sys.stderr)
        with Journal(folder) as journal:
            is_agreed = yes or not restoring.would_replace_anything(journal)
            if not (is_agreed or (sys.stdin.isatty() and typer.confirm(_QUESTION))):
                raise InputError(
                    "there are games or decks here, so nothing was restored",
                    "--yes replaces them, and keeps a copy",
                )
            if access.running(folder):
                kept = running.ask(
                    folder, "/api/restore-unpacked", {"folder": str(backup.resolve())}
                )["kept"]
            else:
                with access.claim(folder):
                    kept = restoring.restore(journal, backup)
    print("Restored. The settings take effect when Treeferee next starts.")
    if kept:
        print(f"What it replaced is in {kept}. To go back, restore that folder.")
