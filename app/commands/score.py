"""`treeferee score`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Json, Keep, Language, print_json, refuse_overwriting
from treeferee.errors import InputError
from treeferee.game.arboretum import scoring
from treeferee.game.arboretum.table import Player
from treeferee.game.phrases import phrase
from treeferee.hardware.errors import next_step
from treeferee.scoring import checks, questions, report
from treeferee.scoring.request import Request, parse_request
from treeferee.typed import tables
from treeferee.typed.plain_table import format_plain
from treeferee.wording import languages

if TYPE_CHECKING:
    from treeferee.scoring.from_files import ReadTable

ONE_GAME_HINT = phrase("If these are parts of one table, add --one-game to score them together.")
LONE_HINT = phrase(
    "To score a whole game from a photo of each player, give them all with --one-game."
)
NUMBERS_HINT = phrase(
    "--out PICTURE shows each card's number; --save TEXT gives the table to edit."
)


def _source(file: Path, species: Sequence[str]) -> Path | list[Player]:
    if (text := tables.read_text(file)) is None:
        return file
    try:
        return tables.parse_table(text, species)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _seated(players: list[Player], request: Request) -> list[Player]:
    """Typed players, with the names and the typed hands of the request."""
    if request.names and len(request.names) != len(players):
        raise InputError(
            f"--players has {len(request.names)} names, but the table has {len(players)}"
        )
    for seat, name in enumerate(request.names):
        players[seat] = replace(players[seat], name=name)
    tables.check_names([player.name for player in players])
    for seat, hand in request.hands_by_seat([player.name for player in players]).items():
        players[seat] = replace(players[seat], hand=None if isinstance(hand, Path) else hand)
    tables.refuse_repeats(players)
    return players


def _read(
    files: Sequence[Path], deck: str, species: Sequence[str], request: Request
) -> tuple[scoring.ScorePad, list[str], "ReadTable | None"]:
    """One table's score pad, the questions about it, and what photos showed of it."""
    sources = [_source(file, species) for file in files]
    if not any(isinstance(source, Path) for source in sources):
        typed = [player for source in sources if isinstance(source, list) for player in source]
        try:
            sources = [players := _seated(typed, request)]
            if not any(isinstance(hand, Path) for hand in request.hands.values()):
                if request.fixes:
                    raise InputError("--fix corrects a photo; edit a typed table in its file")
                return scoring.score(players, species), [*questions.about_typed(players)], None
        except InputError as error:
            raise InputError(f"{', '.join(map(str, files))}: {error}") from None
    from treeferee.scoring.from_files import read_table
    from treeferee.scoring.terminal_questions import about_photos

    table = read_table(sources, decks.reader(deck, scoring=True), request)
    asked = list(about_photos(table))
    return table.pad(species), asked, table


def _write_picture(
    out: Path, file: Path, table: "ReadTable | None", pad: scoring.ScorePad, language: str
) -> None:
    if table is None or not table.shows_arboretums:
        raise InputError(
            f"{file}: --out draws on a photo, and this is a typed table", "leave --out off"
        )
    from treeferee.hardware.photos import write_photo
    from treeferee.scoring.overlay import draw_table

    write_photo(out, draw_table(table, pad, language))


def _write_text(file: Path, pad: scoring.ScorePad) -> None:
    try:
        file.write_text(format_plain([one.player for one in pad.scores]), encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"cannot be written: {error.strerror}", next_step(error, is_writing=True), where=file
        ) from None


def _refuse_what_is_no_game(players: Sequence[Player], table: "ReadTable | None") -> None:
    if len(players) < 2:
        raise InputError("--keep needs a whole game, and this is one player's arboretum")
    for player in players:
        if not player.grid:
            raise InputError(f"--keep needs a whole game, and {player.name} has planted nothing")
    if table and checks.strangers(table.kept):
        raise InputError(
            "--keep: many of the cards do not look like this deck",
            "choose theirs with --deck, or name them with --fix",
        )
    for card, where in tables.repeats(players):
        raise InputError(
            f"--keep: {card} was read twice, {where}",
            "score it with --out and without --keep, then correct the wrong one with --fix",
        )


def _keep(pad: scoring.ScorePad, table: "ReadTable | None", deck: str) -> str:
    _refuse_what_is_no_game([one.player for one in pad.scores], table)
    from treeferee.record.keeping import keep_table

    number = keep_table([one.player for one in pad.scores], deck)
    return phrase("It is kept as game {number}.", number=number)


def score(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Photos or typed tables.")],
    *,
    deck: Annotated[str, typer.Option(help="The deck on the table.")] = decks.RETAIL,
    one_game: Annotated[
        bool,
        typer.Option(
            "--one-game", help="The files are parts of one table, such as a photo a player."
        ),
    ] = False,
    players: Annotated[
        str | None,
        typer.Option(metavar="Ana,Ben", help="Names, clockwise from the bottom of the photo."),
    ] = None,
    hand: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PLAYER=CARDS",
            help="A hand, typed or as a photo: 'Ana=oak 1, maple 8' or 2=hand.jpg. Repeatable.",
        ),
    ] = None,
    fix: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OLD=NEW", help="Correct a card: oak:3=oak:8, 12=oak:8 or 12=none. Repeatable."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PICTURE", help="Save the photo with cards and paths drawn on it."),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="TEXT", help="Save the table as text, to edit and score again."),
    ] = None,
    keep: Keep = False,
    language: Language = None,
    json: Json = False,
) -> None:
    """Score Arboretum from a photo or a typed table."""
    code = languages.checked(language or languages.DEFAULT)
    games = [list(dict.fromkeys(files))] if one_game else [[file] for file in files]
    if len(games) > 1 and (hand or fix or out or save):
        raise InputError(
            "--hand, --fix, --out and --save are about one table; give one file, or add --one-game"
        )
    species = decks.species(deck)
    request = parse_request(players, hand or [], fix or [], species)
    refuse_overwriting(
        (out, save), (*files, *(h for h in request.hands.values() if isinstance(h, Path)))
    )
    is_a_part = False
    for parts in games:
        pad, asked, table = _read(parts, deck, species, request)
        is_a_part |= bool(
            table and table.shows_arboretums and (len(pad.scores) == 1 or len(games) > 1)
        )
        if out:
            _write_picture(out, parts[0], table, pad, code)
        if save:
            _write_text(save, pad)
        kept = keep and _keep(pad, table, deck)
        if json:
            print_json(languages.with_text_in(report.as_json(pad, asked), code))
        else:
            from treeferee.scoring.printing import print_report

            if len(games) > 1:
                print(f"\n== {parts[0]} ==")
            print_report(pad, asked, code)
            notes = [
                asked and table and table.shows_arboretums and NUMBERS_HINT,
                out and phrase("The picture is in {file}.", file=str(out)),
            ]
            for note in filter(None, notes):
                print(languages.translated(note, code))
        if kept:
            print(languages.translated(kept, code), file=sys.stderr if json else sys.stdout)
    if is_a_part and not one_game:
        print(
            languages.translated(ONE_GAME_HINT if games[1:] else LONE_HINT, code),
            file=sys.stderr if json else sys.stdout,
        )
