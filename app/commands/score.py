"""`treeferee score`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Json, print_json, refuse_overwriting
from treeferee.errors import InputError
from treeferee.game.arboretum import scoring
from treeferee.game.arboretum.table import Player
from treeferee.scoring import questions, report
from treeferee.scoring.request import Request, parse_request
from treeferee.typed import tables
from treeferee.typed.plain_table import format_plain

if TYPE_CHECKING:
    from treeferee.scoring.from_photo import PhotoTable


def _typed_players(file: Path, text: str, species: Sequence[str], request: Request) -> list[Player]:
    try:
        players = tables.parse_table(text, species)
        if request.names and len(request.names) != len(players):
            raise InputError(
                f"--players has {len(request.names)} names, but the table has {len(players)}"
            )
        for seat, name in enumerate(request.names):
            players[seat] = replace(players[seat], name=name)
        for seat, hand in request.hands_by_seat([player.name for player in players]).items():
            players[seat] = replace(players[seat], hand=None if isinstance(hand, Path) else hand)
        tables.refuse_repeats(players)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return players


def _read(
    file: Path, deck: str, species: Sequence[str], request: Request
) -> tuple[list[Player], "PhotoTable | None"]:
    text = tables.read_text(file)
    source = file if text is None else _typed_players(file, text, species, request)
    if isinstance(source, list) and not any(
        isinstance(hand, Path) for hand in request.hands.values()
    ):
        if request.fixes:
            raise InputError(f"{file}: --fix corrects a photo; edit a typed table in its file")
        return source, None
    from treeferee.scoring.from_photo import read_table

    table = read_table(source, decks.reader(deck, scoring=True), request)
    return table.players, table


def _write_picture(
    out: Path, file: Path, table: "PhotoTable | None", pad: scoring.ScorePad
) -> None:
    if table is None or table.picture is None:
        raise InputError(f"{file}: --out draws on a photo, and this is a typed table")
    from treeferee.hardware.photos import write_photo
    from treeferee.scoring.overlay import draw_table

    write_photo(out, draw_table(table.picture, table, pad))


def score(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Photos or typed tables.")],
    *,
    deck: Annotated[str, typer.Option(help="The deck on the table.")] = decks.RETAIL,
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
    json: Json = False,
) -> None:
    """Score Arboretum from a photo or a typed table."""
    if len(files) > 1 and (hand or fix or out or save):
        raise InputError("--hand, --fix, --out and --save are about one table; give one file")
    species = decks.species(deck)
    request = parse_request(players, hand or [], fix or [], species)
    refuse_overwriting(
        (out, save), (*files, *(h for h in request.hands.values() if isinstance(h, Path)))
    )
    for file in files:
        seated, table = _read(file, deck, species, request)
        pad = scoring.score(seated, species)
        asked = [*(questions.about_photo(table) if table else ()), *questions.about_players(seated)]
        if out:
            _write_picture(out, file, table, pad)
        if save:
            save.write_text(format_plain(seated), encoding="utf-8")
        if json:
            print_json(report.as_json(pad, asked))
            continue
        if len(files) > 1:
            print(f"\n== {file} ==")
        report.print_report(pad, asked)
        if asked and table and table.picture is not None:
            print("--out PICTURE shows each card's number; --save TEXT gives the table to edit.")
        if out:
            print(f"The picture is in {out}.")
