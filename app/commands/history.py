"""`treeferee history`: past games, and what can be made of them."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.words import UNFINISHED, counted, listed

if TYPE_CHECKING:
    from treeferee.journal.store import Journal

commands = typer.Typer(help="List past games, export them, and turn recorded ones into tests.")
Number = Annotated[int, typer.Argument(metavar="GAME", help="Its number in the list.")]
Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder.")]


class Format(StrEnum):
    JSON = "json"
    CSV = "csv"


def _journal() -> "Journal":
    from treeferee.journal.store import Journal

    return Journal(decks.data_folder())


@commands.callback(invoke_without_command=True)
def list_games(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        with _journal() as journal:
            games = journal.games()
        for game in reversed(games):
            outcome = game.result["text"] if game.result else UNFINISHED
            when, who = game.started[:16].replace("T", " "), listed(game.settings.players)
            print(f"{game.number:>3}  {when}  {game.settings.game.title()}, {who}. {outcome}")
        if not games:
            print("No games yet. `treeferee play` keeps each one.")


@commands.command()
def show(number: Number) -> None:
    """Print a game's calls, each with its number."""
    with _journal() as journal:
        game = journal.game(number)
        for position, _, call in journal.calls(game):
            minutes, seconds = divmod(int(call["t"]), 60)
            print(f"{position:>4}  {minutes:>2}:{seconds:02}  {call['text']}")
    print(game.result["text"] if game.result else UNFINISHED)


@commands.command()
def export(
    numbers: Annotated[
        list[int] | None, typer.Argument(metavar="[GAME]...", help="By default, all.")
    ] = None,
    *,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.JSON,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, it is printed.")
    ] = None,
) -> None:
    """Export games as JSON, one a line, or as CSV, one call a row."""
    from treeferee.journal.export import as_csv, whole

    if out and out.exists():
        raise InputError(f"{out} exists already; choose another name")
    with _journal() as journal:
        chosen = list(map(journal.game, numbers)) if numbers else journal.games()[::-1]
        games = [whole(journal, game) for game in chosen]
    text = as_csv(games) if form == Format.CSV else "".join(f"{json.dumps(g)}\n" for g in games)
    if out:  # without the mark, Excel misreads accents
        out.write_bytes(text.encode("utf-8-sig" if form == Format.CSV else "utf-8"))
    else:
        sys.stdout.write(text)


@commands.command()
def fixture(
    number: Number,
    folder: Folder,
    call: Annotated[
        int | None, typer.Option(help="Only this call, as `history show` numbers it.")
    ] = None,
) -> None:
    """Turn a recorded game, or one call, into a folder that replays as a test."""
    from treeferee.fixtures.writing import write_fixture
    from treeferee.live.filming import WARNING

    with _journal() as journal:
        write_fixture(journal, journal.game(number), folder, call)
    print(f"Saved in {folder}. Put it in tests/fixtures/, and `make test` replays it.\n{WARNING}")


@commands.command()
def dataset(number: Number, folder: Folder) -> None:
    """Export a recorded game's still views as a YOLO data set, for `train --data`."""
    from treeferee.fixtures.dataset import write_dataset
    from treeferee.live.filming import WARNING

    with _journal() as journal:
        count = write_dataset(journal, journal.game(number), folder)
    print(f"Saved {counted(count, 'picture')} in {folder}. They are model-labelled: check them.")
    print(WARNING)
