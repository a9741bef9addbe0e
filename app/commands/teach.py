"""`treeferee teach`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, cast

import typer

from treeferee import decks
from treeferee.commands.options import DeckName, GameName
from treeferee.errors import InputError
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import BACK, Deck, Game


def _game(name: str, old: Deck | None, asked: GameName | None) -> Game | None:
    if old is None:
        return cast(Game | None, asked and asked.value)
    if asked and asked != old.game:
        taught = f"for {old.game}" if old.game else "without --game"
        raise InputError(f"the deck {name} was taught {taught}; choose another name for this one")
    return old.game


def teach(
    deck: DeckName,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE",
            help="A photo of cards in rows, or a folder of pictures named by label.",
        ),
    ],
    *,
    labels: Annotated[
        str | None, typer.Option(metavar="a,b,c", help="A photo's cards, in reading order.")
    ] = None,
    game: Annotated[
        GameName | None, typer.Option(case_sensitive=False, help="The game the deck is for.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop the earlier pictures of these labels.")
    ] = False,
) -> None:
    """Teach a deck from a photo or a folder, or add to one."""
    from treeferee.teaching import lesson, sources
    from treeferee.teaching.labels import labelled_files

    folder = decks.folder_of(deck)
    with store.changing(folder):
        old = store.load(folder) if store.exists(folder) else None
        kind = _game(deck, old, game)
        if not source.is_dir():
            taken = sources.from_photo(source, labels, kind)
        elif labels is None:
            taken = sources.from_files(labelled_files(source, kind))
        else:
            raise InputError(
                "--labels is for a photo; in a folder, each picture's name is its label"
            )
        taught, new = lesson.extended(old, taken, kind, replacing=replace)
        warnings = [*taken.warnings, *lesson.warnings(taught, new)]
        store.save(folder, taught)
    print(
        f"Taught {len(new)} card{'s' * (len(new) > 1)}. The deck now has {decks.describe(taught)}."
    )
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    name = shlex.quote(deck)
    if kind and BACK not in taught.labels:
        print(f"Please show the back too: treeferee teach {name} back.jpg --labels back")
    print(f"Check what was learned: treeferee deck show {name}")
