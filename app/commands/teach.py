"""`treeferee teach`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, cast

import typer

from treeferee import decks
from treeferee.commands.deck_news import after_a_change
from treeferee.commands.options import DeckName, GameName
from treeferee.errors import InputError
from treeferee.vision.decks.deck import BACK, Deck, Game


def _teach_named_cards(
    deck: str, source: Path, labels: str | None, game: Game | None, *, replacing: bool
) -> Deck:
    from treeferee.hardware.photos import write_photo
    from treeferee.teaching.keeping import teach_deck
    from treeferee.teaching.sources import MiscountError

    try:
        taught, new, doubts = teach_deck(
            decks.folder_of(deck), source, labels, game, replacing=replacing
        )
    except MiscountError as error:
        decks.data_folder().mkdir(parents=True, exist_ok=True)
        write_photo(proof := decks.data_folder() / "found.jpg", error.proof)
        error.terminal_hint += f". {proof} shows what was found"
        raise
    print(
        f"Taught {len(new)} card{'s' * (len(new) > 1)}. The deck now has {decks.describe(taught)}."
    )
    for doubt in doubts:
        print(f"warning: {doubt}", file=sys.stderr)
    return taught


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
    rest: Annotated[
        bool,
        typer.Option(
            "--rest",
            help="Baobab: sort the whole deck by design, from photos of it spread out or a video "
            "of it being dealt.",
        ),
    ] = False,
) -> None:
    """Teach a deck from a photo or a folder, or add to one."""
    if rest and (replace or game == GameName.ARBORETUM):
        raise InputError("--rest adds to a Baobab deck, and replaces nothing")
    if rest:
        from treeferee.commands.teach_the_rest import teach_the_rest

        taught = teach_the_rest(deck, source, labels)
    else:
        kind = cast(Game | None, game and game.value)
        taught = _teach_named_cards(deck, source, labels, kind, replacing=replace)
    after_a_change(deck, taught)
    name = shlex.quote(deck)
    if taught.game and BACK not in taught.labels:
        print(f"Please show the back too: treeferee teach {name} back.jpg --labels back")
    print(f"Check what was learned: treeferee deck show {name}")
