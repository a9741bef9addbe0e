"""`treeferee detect`."""

from pathlib import Path
from typing import Annotated

import typer

from treeferee import decks
from treeferee.commands.options import Json, print_json, refuse_overwriting
from treeferee.errors import InputError


def detect(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Photos of any cards.")],
    *,
    deck: Annotated[
        str | None, typer.Option(help="Name the cards too, as cards of this deck.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PICTURE", help="Save the photo with the cards outlined.")
    ] = None,
    json: Json = False,
) -> None:
    """Find the cards in photos, and name them if a deck is given."""
    from treeferee import detections
    from treeferee.hardware.photos import read_reduced, write_photo

    if out and len(images) > 1:
        raise InputError("--out saves one picture; give one image")
    refuse_overwriting([out], map(Path, images))
    reader = None if deck is None else decks.reader(deck)
    for image in images:
        picture, reduction = read_reduced(Path(image))
        cards = detections.detect(picture, reader)
        if out:
            write_photo(out, detections.draw(picture, cards))
        cards = [card.enlarged(reduction) for card in cards]
        if json:
            print_json({"image": image, "cards": [card.as_json() for card in cards]})
            continue
        print(f"{image}: {len(cards) or 'no'} card{'' if len(cards) == 1 else 's'}")
        for number, card in enumerate(cards, 1):
            print(f"{number:>4}  {card}")
