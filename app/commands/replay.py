"""`treeferee replay`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands.options import GameName, Json, refuse_overwriting
from treeferee.errors import InputError
from treeferee.game.baobab.observations import Recount
from treeferee.game.baobab.rules import Setup
from treeferee.typed.seating import parse_counts, parse_names, parse_sides
from treeferee.vision.decks.deck import DeckError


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


def replay(
    video: Annotated[
        Path, typer.Argument(metavar="VIDEO", help="A recording of the table, from above.")
    ],
    *,
    game: Annotated[
        GameName, typer.Option(case_sensitive=False, help="Only Baobab can be replayed so far.")
    ],
    players: Annotated[str, typer.Option(metavar="Ana,Ben", help="Names, in turn order.")],
    seats: Annotated[
        str | None,
        typer.Option(metavar="s,n", help="Each player's side of the picture. Learned if left out."),
    ] = None,
    deck: Annotated[
        str | None, typer.Option(help="The taught deck, if there is more than one.")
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
    out: Annotated[
        Path | None, typer.Option(metavar="MP4", help="Save the video with the calls drawn on it.")
    ] = None,
    json: Json = False,
) -> None:
    """Referee a recorded game."""
    if game != GameName.BAOBAB:
        raise InputError(
            "only Baobab can be replayed; score Arboretum from a photo with `treeferee score`"
        )
    names = parse_names(players)
    try:
        setup = Setup(tuple(names), dealt, **{chosen.name.lower(): True for chosen in rule or ()})
    except ValueError as error:
        raise InputError(str(error)) from None
    sides = None if seats is None else parse_sides(seats, names)
    counts = [Recount(*parse_counts(text, names)) for text in count or ()]
    refuse_overwriting([out], [video])
    name = deck or _only_baobab_deck()
    taught = decks.load(name)

    from treeferee.hardware.video import VideoFile, VideoWriter
    from treeferee.referee import replaying
    from treeferee.referee.baobab import baobab_referee, check_deck

    check_deck(name, taught)
    source = VideoFile(video)
    writer = VideoWriter(out, min(source.rate, 15)) if out else None
    recording = replaying.Recording(str(video), source, source.duration_s)
    try:
        replaying.replay(
            recording, baobab_referee(taught, setup, sides, counts), taught, writer, as_json=json
        )
    finally:
        if writer:
            writer.close()
    if source.cut_short:
        print(
            f"warning: {video} is cut short; it was refereed up to {source.read_s:.0f} s.",
            file=sys.stderr,
        )
