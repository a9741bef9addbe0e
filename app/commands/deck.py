"""`treeferee deck`: looking after taught decks."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands import deck_yolo
from treeferee.commands.deck_news import after_a_change, say_if_not_ready
from treeferee.commands.options import DeckName
from treeferee.errors import InputError
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import Deck, DeckError

commands = typer.Typer(
    help="Look after taught decks, and make YOLO data sets and models of them.",
    no_args_is_help=True,
)
commands.command()(deck_yolo.dataset)
commands.command()(deck_yolo.model)
Picture = Annotated[
    int | None, typer.Option(min=1, help="Which of the label's pictures, as numbered on the sheet.")
]


def _places(deck: Deck, text: str, picture: int | None) -> list[int]:
    from treeferee.teaching.labels import label_for

    label = label_for(text, deck.game)
    places = [index for index, reference in enumerate(deck.references) if reference.label == label]
    if len(places) < (picture or 1):
        raise InputError(
            f"the deck has {len(places)} pictures of {label!r}",
            "`treeferee deck show` draws those that it has",
        )
    return places if picture is None else [places[picture - 1]]


@commands.command("list")
def list_decks() -> None:
    """List the decks that --deck knows by name."""
    print(f"{decks.RETAIL}: the Renegade edition, built in")
    for name in decks.names():
        try:
            print(f"{name}: {decks.describe(decks.load(name))}")
        except DeckError as error:
            print(f"{name}: {error}")


@commands.command()
def show(
    deck: DeckName,
    out: Annotated[
        Path | None, typer.Option(metavar="PICTURE", help="By default, NAME-sheet.jpg here.")
    ] = None,
) -> None:
    """Save a contact sheet of a deck's pictures and what was learned from them."""
    from treeferee.hardware.photos import write_photo
    from treeferee.teaching.sheet import contact_sheet

    taught = decks.load(deck)
    out = out or Path(f"{decks.folder_of(deck).resolve().name}-sheet.jpg")
    write_photo(out, contact_sheet(taught))
    print(
        f"{deck}: {decks.describe(taught)}: "
        f"{', '.join(taught.labels)}\nThe contact sheet is in {out}."
    )
    say_if_not_ready(taught)


@commands.command()
def mark(
    deck: DeckName,
    label: Annotated[str, typer.Argument(metavar="LABEL")],
    *,
    ground: Annotated[
        str | None,
        typer.Option(metavar="'X,Y X,Y X,Y'", help="Corners round the part that must hang off."),
    ] = None,
    bee: Annotated[
        list[str] | None, typer.Option(metavar="X,Y,RADIUS", help="One bee. Repeat it for each.")
    ] = None,
    picture: Picture = None,
) -> None:
    """Correct a Baobab card's ground part or bees, by the numbers on its contact sheet."""
    from treeferee.teaching import keeping, marks

    if ground is None and not bee:
        raise InputError("give --ground or --bee")

    def marked(taught: Deck) -> Deck:
        place, *others = _places(taught, label, picture)
        if others:
            raise InputError(
                f"the deck has {1 + len(others)} pictures of {label!r}; choose one with --picture"
            )
        return keeping.with_reference(taught, place, lambda old: marks.marked(old, ground, bee))

    taught = keeping.change_deck(decks.existing(deck), marked)
    print("Marked. `treeferee deck show` draws it.")
    after_a_change(deck, taught)


@commands.command()
def remove(
    deck: DeckName,
    *,
    label: Annotated[str | None, typer.Option(help="Remove only this label's pictures.")] = None,
    picture: Picture = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove a deck, or some of its pictures."""
    folder = decks.existing(deck)
    if label is None:
        if picture:
            raise InputError("--picture needs --label")
        if not (yes or (sys.stdin.isatty() and typer.confirm(f"Remove the whole deck {deck}?"))):
            raise InputError(f"the deck {deck} was kept; --yes removes it without asking")
        store.remove(folder)
        print(f"Removed the deck {deck}.")
        return
    from treeferee.teaching import keeping

    taught = keeping.change_deck(
        folder, lambda old: keeping.without(old, _places(old, label, picture))
    )
    print(f"Removed. The deck now has {decks.describe(taught)}.")
    after_a_change(deck, taught)


@commands.command()
def export(deck: DeckName, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Save a deck as one zip file, to back it up or to take it to another machine."""
    if file.exists():
        raise InputError(f"{file} exists already; choose another name")
    store.write_archive(file, decks.load(deck))
    print(f"Saved in {file}. It holds pictures of the publisher's art, so keep it for yourself.")


@commands.command("import")
def import_deck(file: Annotated[Path, typer.Argument(metavar="FILE")], deck: DeckName) -> None:
    """Make a new deck from an exported file."""
    from treeferee.teaching import keeping

    keeping.import_deck(decks.folder_of(deck), taught := store.read_archive(file))
    print(f"Imported {deck}: {decks.describe(taught)}.")
    after_a_change(deck, taught)
