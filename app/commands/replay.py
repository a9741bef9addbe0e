"""`treeferee replay`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from treeferee import decks
from treeferee.commands.options import GameName, Json, refuse_overwriting
from treeferee.errors import InputError
from treeferee.game.arboretum import play
from treeferee.game.baobab.observations import Recount
from treeferee.game.baobab.rules import Setup
from treeferee.game.words import check_players
from treeferee.typed.seating import parse_counts, parse_names, parse_sides
from treeferee.vision.decks.deck import DeckError

if TYPE_CHECKING:
    from treeferee.referee.loop import Referee
    from treeferee.referee.report import Presenter

    Refereeing = tuple[Referee[Any, Any], Presenter]


class HouseRule(StrEnum):
    LONG_GAME = "long-game"
    FALL_ENDS_TURN = "fall-ends-turn"
    NO_SECOND_TRY = "no-second-try"
    CHAMELEON_AVOIDS_BEES = "chameleon-avoids-bees"


def _only_baobab_deck() -> str:
    names = []
    for name in decks.names():
        try:
            names += [name] * (decks.load(name).game == "baobab")
        except DeckError:
            continue  # `deck list` reports it
    if len(names) > 1:
        raise InputError(
            f"there are several Baobab decks, {', '.join(names)}; choose one with --deck"
        )
    if not names:
        raise InputError(
            "Baobab needs a taught deck. Photograph the nine types in a row, "
            "foliage to chameleon, and run: treeferee teach my-baobab photo.jpg --game baobab"
        )
    return names[0]


def _baobab(
    deck: str,
    names: tuple[str, ...],
    sides: list[str] | None,
    dealt: int | None,
    counts: list[str],
    rules: list[HouseRule],
) -> "Refereeing":
    from treeferee.referee.baobab import BaobabPresenter, baobab_referee, check_deck

    try:
        setup = Setup(names, dealt, **{rule.name.lower(): True for rule in rules})
    except ValueError as error:
        raise InputError(f"--dealt: {error}") from None
    check_deck(deck, taught := decks.load(deck))
    referee = baobab_referee(
        taught, setup, sides, [Recount(*parse_counts(text, names)) for text in counts]
    )
    return referee, BaobabPresenter(referee, taught)


def _arboretum(
    deck: str, names: tuple[str, ...], sides: list[str] | None, *, paths: bool
) -> "Refereeing":
    from treeferee.referee.arboretum import ArboretumPresenter, arboretum_referee

    setup = play.Setup(names, tuple(decks.species(deck)), paths)
    referee = arboretum_referee(decks.reader(deck, scoring=True), setup, sides)
    return referee, ArboretumPresenter(referee)


def replay(
    video: Annotated[
        Path, typer.Argument(metavar="VIDEO", help="A recording of the table, from above.")
    ],
    *,
    game: Annotated[GameName, typer.Option(case_sensitive=False, help="The game being played.")],
    players: Annotated[str, typer.Option(metavar="Ana,Ben", help="Names, in turn order.")],
    seats: Annotated[
        str | None,
        typer.Option(metavar="s,n", help="Each player's side of the picture. Learned if left out."),
    ] = None,
    deck: Annotated[
        str | None,
        typer.Option(help="By default, the retail Arboretum deck or your only Baobab deck."),
    ] = None,
    dealt: Annotated[
        int | None, typer.Option(help="Cards dealt to each player, if not the whole deck.")
    ] = None,
    count: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=DRAW[+PENALTIES]", help="One player's piles at the start. Repeatable."
        ),
    ] = None,
    rule: Annotated[
        list[HouseRule] | None, typer.Option(case_sensitive=False, help="A house rule. Repeatable.")
    ] = None,
    paths: Annotated[
        bool, typer.Option("--paths", help="Arboretum: say everyone's best paths during play.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="MP4", help="Save the video with the calls drawn on it.")
    ] = None,
    json: Json = False,
) -> None:
    """Referee a recorded game."""
    names = tuple(parse_names(players))
    try:
        check_players(game.title(), names)
    except ValueError as error:
        raise InputError(str(error)) from None
    sides = None if seats is None else parse_sides(seats, names)
    refuse_overwriting([out], [video])
    if game == GameName.BAOBAB:
        if paths:
            raise InputError("--paths is for Arboretum")
        referee, presenter = _baobab(
            deck or _only_baobab_deck(), names, sides, dealt, count or [], rule or []
        )
    elif dealt is not None or count or rule:
        raise InputError("--dealt, --count and --rule are for Baobab")
    else:
        referee, presenter = _arboretum(deck or decks.RETAIL, names, sides, paths=paths)

    from treeferee.hardware.video import VideoFile, VideoWriter
    from treeferee.referee import replaying

    source = VideoFile(video)
    writer = VideoWriter(out, min(source.rate, 15)) if out else None
    recording = replaying.Recording(str(video), source, source.duration_s)
    try:
        replaying.replay(recording, referee, presenter, writer, as_json=json)
    finally:
        if writer:
            writer.close()
    if source.cut_short:
        print(
            f"warning: {video} is cut short; it was refereed up to {source.read_s:.0f} s.",
            file=sys.stderr,
        )
