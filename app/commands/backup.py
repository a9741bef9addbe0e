"""`treeferee backup`."""

from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.game.words import counted


def backup(file: Annotated[Path, typer.Argument(metavar="FILE", help="A new zip file.")]) -> None:
    """Save the journal, decks, settings and saved tests as one zip. A game may be running."""
    from treeferee.backups.packing import write_backup
    from treeferee.journal.store import Journal

    with Journal(decks.data_folder()) as journal:
        write_backup(journal, file)
        games = counted(len(journal.games()), "game")
    print(f"Saved {games} and {counted(len(decks.names()), 'deck')} in {file}.")
    print("It holds names, your cards' art and any passwords in the settings, so keep it private.")
