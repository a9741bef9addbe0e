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
