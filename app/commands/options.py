"""Options and checks that several commands share."""

import json
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from treeferee.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, for scripts.")]
DeckName = Annotated[str, typer.Argument(metavar="DECK", help="A name, or a path with a slash.")]


Rate = Annotated[
    float | None,
    typer.Option(
        min=1, max=240, help="Frames a second, for a bare .h264 file, which does not say."
    ),
]
Network = Annotated[
    bool,
    typer.Option("--network", help="Let phones on the home network in, with a secret address."),
]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="By default, 8765.")]
Source = Annotated[
    str | None,
    typer.Option(
        help="pi, usb, usb:1, phone, an rtsp(s):// or http(s):// address, or a video file. "
        "By default, the camera there is."
    ),
]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="For what people read and hear: en, de, fr or es."),
]
Model = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="An Ultralytics OBB model of the deck's cards, exported for ncnn."
    ),
]
Keep = Annotated[bool, typer.Option("--keep", help="Keep the game in the journal and the record.")]


class GameName(StrEnum):
    BAOBAB = "baobab"
    ARBORETUM = "arboretum"


def print_json(answer: object) -> None:
    print(json.dumps(answer, allow_nan=False), flush=True)


def refuse_overwriting(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    sources = [source for source in inputs if source.exists()]
    for output in outputs:
        if output and output.exists() and any(output.samefile(source) for source in sources):
            raise InputError(f"{output} is one of the files being read; choose another name")
