"""`treeferee history`: past games, and what can be made of them."""

import json
import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Json
from treeferee.errors import InputError
from treeferee.game.words import UNFINISHED, counted, listed

if TYPE_CHECKING:
    from treeferee.fixtures.recorded import RecordedGame
    from treeferee.journal.store import Journal
    from treeferee.record.people import People

commands = typer.Typer(help="Past games: the list, the record, exports, and tests from recordings.")
Number = Annotated[int, typer.Argument(metavar="GAME", help="Its number in the list.")]
Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder.")]


class Format(StrEnum):
    JSON = "json"
    CSV = "csv"


def _journal() -> "Journal":
    from treeferee.journal.store import Journal

    return Journal(decks.data_folder())


def _people(journal: "Journal") -> "People":
    from treeferee.record.people import People

    return People(journal)


def _recorded(journal: "Journal", number: int) -> "RecordedGame":
    """Ready to be replayed, as it would be played today."""
    from treeferee.fixtures.recorded import RecordedGame
    from treeferee.hardware.tuning import tune_for_video
    from treeferee.own_models import ChosenModel

    tune_for_video()
    return RecordedGame(journal, journal.game(number), ChosenModel.of(None))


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
    by_player: Annotated[
        bool, typer.Option("--by-player", help="As CSV, with a row for each player and game.")
    ] = False,
) -> None:
    """Export games as JSON, one a line, or as CSV, one call a row."""
    from treeferee.journal.export import as_csv, table, whole

    if out and out.exists():
        raise InputError(f"{out} exists already; choose another name")
    with _journal() as journal:
        chosen = list(map(journal.game, numbers)) if numbers else journal.games()[::-1]
        if by_player:
            from treeferee.record import plays

            form, text = Format.CSV, table(plays.COLUMNS, plays.rows(chosen, _people(journal)))
        elif form == Format.CSV:
            text = as_csv(whole(journal, game) for game in chosen)
        else:
            text = "".join(f"{json.dumps(whole(journal, game))}\n" for game in chosen)
    if out:  # without the mark, Excel misreads accents
        out.write_bytes(text.encode("utf-8-sig" if form == Format.CSV else "utf-8"))
    else:
        sys.stdout.write(text)


@commands.command()
def stats(*, as_json: Json = False) -> None:
    """Print the record: wins, head to head, bests, and success by card."""
    from treeferee.record import printing, tally

    with _journal() as journal:
        record = tally.record(journal)
    for line in map(json.dumps, record) if as_json else printing.lines(record):
        print(line)


@commands.command()
def rename(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another player's, to merge the two.")],
) -> None:
    """Rename a player in the record. The games themselves stay as they were."""
    with _journal() as journal:
        _people(journal).rename(name, new)
    print(f"{name}'s games so far count as {new}'s. `treeferee history separate` takes that back.")


@commands.command()
def separate(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Take back every renaming and merger of a player."""
    with _journal() as journal:
        _people(journal).separate(name)
    print("Each name counts by itself again.")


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
        verdict = write_fixture(_recorded(journal, number), folder, call)
    print(f"Saved in {folder}. {verdict}")
    print(f"To replay it another day: treeferee check {shlex.quote(str(folder))}\n{WARNING}")


@commands.command()
def report(
    number: Number,
    call: Annotated[int, typer.Argument(metavar="CALL", help="As `history show` numbers it.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new zip file.")],
) -> None:
    """Make one small file that reproduces a call, with no names in it. Nothing is sent."""
    from treeferee.fixtures import reporting

    with _journal() as journal:
        verdict, contents = reporting.write_report(_recorded(journal, number), call, file)
    print(
        f"Saved in {file}. {verdict} Nothing has been sent. Look at all of it before you share it:"
    )
    print(*(f"  {name}: {about}" for name, about in contents.items()), sep="\n")


@commands.command()
def dataset(
    numbers: Annotated[list[int], typer.Argument(metavar="GAME...", help="Their numbers.")],
    folder: Folder,
) -> None:
    """Export recorded games as an Ultralytics OBB data set, with the cards' types."""
    from treeferee.fixtures.dataset import DOUBTFUL, write_dataset
    from treeferee.folders import new_folder
    from treeferee.live.filming import WARNING

    with _journal() as journal, new_folder(folder) as draft:
        games = [_recorded(journal, number) for number in dict.fromkeys(numbers)]
        count, doubtful = write_dataset(games, draft)
    print(f"Saved {counted(count, 'picture')} in {folder}. They are model-labelled.")
    print(f"Check them, and first the {doubtful} that {folder / DOUBTFUL} lists.")
    if not games[1:]:
        print("The end of the game is for validation. Another game would be a fairer test.")
    print(WARNING)
