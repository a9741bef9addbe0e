"""Opens a recording, with the options that say which game it holds."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from treeferee import decks
from treeferee.commands.options import GameName
from treeferee.errors import InputError
from treeferee.game.settings import GameSettings, HouseRule
from treeferee.typed.seating import parse_names, parse_sides
from treeferee.vision.decks.deck import DeckError

if TYPE_CHECKING:
    from treeferee.hardware.recorder import VideoWriter
    from treeferee.hardware.video import VideoFile

Video = Annotated[
    Path, typer.Argument(metavar="VIDEO", help="A recording of the table, from above.")
]
Game = Annotated[GameName, typer.Option(case_sensitive=False, help="The game being played.")]
Players = Annotated[str, typer.Option(metavar="Ana,Ben", help="Names, in turn order.")]
Seats = Annotated[
    str | None,
    typer.Option(metavar="s,n", help="Each player's side of the picture. Learned if left out."),
]
Deck = Annotated[
    str | None, typer.Option(help="By default, the retail Arboretum deck or your only Baobab deck.")
]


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


def game_settings(
    game: GameName,
    players: str,
    seats: str | None,
    deck: str | None,
    dealt: int | None = None,
    rules: Sequence[HouseRule] = (),
    *,
    paths: bool = False,
) -> GameSettings:
    names = tuple(parse_names(players))
    try:
        settings = GameSettings(game.value, names, "", None, dealt, tuple(rules), paths)
    except ValueError as error:
        raise InputError(str(error)) from None
    sides = None if seats is None else tuple(parse_sides(seats, names))
    deck = deck or (_only_baobab_deck() if game == GameName.BAOBAB else decks.RETAIL)
    return replace(settings, seats=sides, deck=deck)


def open_video(video: Path, rate: float | None) -> "VideoFile":
    from treeferee.hardware.video import RateNeededError, VideoFile

    try:
        return VideoFile(video, rate)
    except RateNeededError:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
    question = f"How many frames a second was {video} filmed at?"
    return VideoFile(video, min(max(typer.prompt(question, 30, type=float, err=True), 1), 240))


@contextmanager
def opened(
    video: Path, rate: float | None, out: Path | None
) -> Iterator[tuple["VideoFile", "VideoWriter | None"]]:
    """A video to go through, and one to write to if that is wanted."""
    from treeferee.hardware.recorder import VideoWriter

    source, writer = open_video(video, rate), VideoWriter(out) if out else None
    try:
        yield source, writer
    finally:
        if writer:
            writer.close()
    if source.cut_short:
        print(
            f"warning: {video} is cut short; it was read up to {source.read_s:.0f} s. "
            "If it was copied, copy it again.",
            file=sys.stderr,
        )
