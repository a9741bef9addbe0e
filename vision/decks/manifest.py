"""Writes `deck.json`, and reads it without trusting it."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from treeferee.game.words import is_printable
from treeferee.vision.decks.deck import (
    Deck,
    DeckError,
    Game,
    Model,
    NumeralSpot,
    Reference,
)

NAME = "deck.json"
FORMAT, VERSION = "treeferee-deck", 1
MAX_REFERENCES = 1000
MAX_LABEL_LENGTH = 80
MAX_FILE_BYTES = 8_000_000
MAX_DECK_BYTES = 200_000_000
FILE_NAME = re.compile(r"[0-9a-f]{24}\.(jpg|bin)")

FileReader = Callable[[str], bytes]
"""Returns at most MAX_FILE_BYTES + 1 bytes of one of a deck's files."""

_FileName = Annotated[str, Meta(pattern=rf"\A{FILE_NAME.pattern}\Z")]
_Coordinate = Annotated[float, Meta(ge=-0.5, le=1.5)]
_Polygon = Annotated[
    tuple[tuple[_Coordinate, _Coordinate], ...], Meta(min_length=3, max_length=1000)
]


class _Reference(msgspec.Struct):
    label: str
    picture: _FileName
    outline: _Polygon
    ground: _Polygon | None
    bees: tuple[_Polygon, ...]


class _Numeral(msgspec.Struct):
    x: _Coordinate
    y: _Coordinate
    height: Annotated[float, Meta(ge=0.01, le=1)]
    light_ink: bool


class _Model(msgspec.Struct):
    network: str
    labels: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_REFERENCES)]
    weights: _FileName


class _Heading(msgspec.Struct):
    """What every version begins with."""

    format: str
    version: int


class _Manifest(_Heading):
    game: Game | None
    shape: Literal["round", "rectangle"]
    numerals: Annotated[list[_Numeral], Meta(max_length=4)]
    references: Annotated[list[_Reference], Meta(min_length=1, max_length=MAX_REFERENCES)]
    model: _Model | None = None


def check_label(label: str) -> str:
    if not (0 < len(label) <= MAX_LABEL_LENGTH and is_printable(label)):
        raise DeckError(
            f"a label is 1 to {MAX_LABEL_LENGTH} printable characters, not {repr(label)[:100]}"
        )
    return label


def files(deck: Deck) -> dict[str, bytes]:
    """A deck's files by name, the manifest last."""
    if len(deck.references) > MAX_REFERENCES:
        raise DeckError(f"a deck holds at most {MAX_REFERENCES} pictures")
    model = deck.model
    manifest = _Manifest(
        FORMAT,
        VERSION,
        deck.game,
        "round" if deck.round else "rectangle",
        [_Numeral(spot.x, spot.y, spot.height, spot.light_ink) for spot in deck.numerals],
        [
            _Reference(check_label(r.label), r.file, r.outline, r.ground, r.bees)
            for r in deck.references
        ],
        _Model(model.network, model.labels, model.file) if model else None,
    )
    weights = {model.file: model.weights} if model else {}
    text = json.dumps(msgspec.to_builtins(manifest)) + "\n"
    return {r.file: r.jpeg for r in deck.references} | weights | {NAME: text.encode()}


def _references(entries: list[_Reference], read: FileReader) -> tuple[Reference, ...]:
    references, size = [], 0
    for entry in entries:
        label, jpeg = check_label(entry.label), read(entry.picture)
        references.append(Reference(label, jpeg, entry.outline, entry.ground, entry.bees))
        if references[-1].file != entry.picture:
            raise DeckError(f"the picture of {label!r} is damaged", detail=entry.picture)
        if (size := size + len(jpeg)) > MAX_DECK_BYTES:
            raise DeckError(f"its pictures come to over {MAX_DECK_BYTES // 10**6} MB")
    return tuple(references)


def _model(entry: _Model, read: FileReader) -> Model:
    labels = tuple(map(check_label, entry.labels))
    model = Model(check_label(entry.network), labels, read(entry.weights))
    if model.file != entry.weights:
        raise DeckError("its model is damaged", detail=entry.weights)
    return model


def _manifest(data: bytes) -> _Manifest:
    try:
        parsed = json.loads(data)  # which also takes a file that an editor has saved with a BOM
        heading = msgspec.convert(parsed, _Heading, strict=False)
        if (heading.format, heading.version) == (FORMAT, VERSION):
            return msgspec.convert(parsed, _Manifest, strict=False)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise DeckError("it is damaged", where=NAME, detail=error) from None
    if heading.format != FORMAT:
        raise DeckError("it is not Treeferee's", where=NAME)
    raise DeckError(
        f"it has format version {heading.version}, and this Treeferee reads {VERSION}",
        "upgrade Treeferee",
    )


def parse(read: FileReader) -> Deck:
    manifest = _manifest(read(NAME))
    return Deck(
        manifest.game,
        manifest.shape == "round",
        _references(manifest.references, read),
        tuple(NumeralSpot(s.x, s.y, s.height, s.light_ink) for s in manifest.numerals),
        _model(manifest.model, read) if manifest.model else None,
    )
