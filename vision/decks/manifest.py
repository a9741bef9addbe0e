"""Writes `deck.json`, and reads it without trusting it."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from treeferee.game.phrases import phrase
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


class StoredReference(msgspec.Struct, omit_defaults=True):
    """A reference as JSON, with its picture in a file of its own."""

    label: str
    picture: _FileName
    outline: _Polygon
    ground: _Polygon | None
    bees: tuple[_Polygon, ...]
    spare_ground: _Polygon | None = None
    spare_bees: tuple[_Polygon, ...] = ()

    @classmethod
    def of(cls, card: Reference) -> "StoredReference":
        marks = (card.ground, card.bees, card.spare_ground, card.spare_bees)
        return cls(check_label(card.label), card.file, card.outline, *marks)

    def opened(self, read: FileReader) -> Reference:
        marks = (self.ground, self.bees, self.spare_ground, self.spare_bees)
        card = Reference(check_label(self.label), _whole(read, self.picture), self.outline, *marks)
        if card.file != self.picture:
            raise DeckError(
                phrase("the picture of {label!r} is damaged", label=card.label), detail=self.picture
            )
        return card


class _Numeral(msgspec.Struct):
    x: _Coordinate
    y: _Coordinate
    height: Annotated[float, Meta(ge=0.01, le=1)]
    light_ink: bool


class _Model(msgspec.Struct, omit_defaults=True):
    network: str
    labels: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_REFERENCES)]
    weights: _FileName
    pictures: tuple[tuple[_FileName, ...], ...] = ()


class _Heading(msgspec.Struct):
    """What every version begins with."""

    format: str
    version: int


class _Manifest(_Heading):
    game: Game | None
    shape: Literal["round", "rectangle"]
    numerals: Annotated[list[_Numeral], Meta(max_length=4)]
    references: Annotated[list[StoredReference], Meta(min_length=1)]
    model: _Model | None = None


def check_label(label: str) -> str:
    if not (0 < len(label) <= MAX_LABEL_LENGTH and is_printable(label)):
        raise DeckError(
            phrase(
                "a label is 1 to {most} printable characters, not {label}",
                most=MAX_LABEL_LENGTH,
                label=repr(label)[:100],
            )
        )
    return label


def _check_size(pictures: int, size_bytes: int = 0) -> None:
    """The same limits hold for writing and for reading, so that what is saved can be opened."""
    if pictures > MAX_REFERENCES:
        cause = phrase(
            "that makes {number} pictures, and a deck holds at most {most}",
            number=pictures,
            most=MAX_REFERENCES,
        )
    elif size_bytes > MAX_DECK_BYTES:
        cause = phrase("a deck's pictures may come to {size} MB", size=MAX_DECK_BYTES // 10**6)
    else:
        return
    raise DeckError(cause, "use fewer pictures, or make two decks of them")


def _whole(read: FileReader, name: str) -> bytes:
    if len(data := read(name)) > MAX_FILE_BYTES:
        raise DeckError(
            phrase("one of its files is over {size} MB", size=MAX_FILE_BYTES // 10**6), detail=name
        )
    return data


def files(deck: Deck) -> dict[str, bytes]:
    """A deck's files by name, the manifest last."""
    _check_size(len(deck.references), sum(len(card.jpeg) for card in deck.references))
    model = deck.model
    manifest = _Manifest(
        FORMAT,
        VERSION,
        deck.game,
        "round" if deck.round else "rectangle",
        [_Numeral(spot.x, spot.y, spot.height, spot.light_ink) for spot in deck.numerals],
        [StoredReference.of(card) for card in deck.references],
        _Model(model.network, model.labels, model.file, model.pictures) if model else None,
    )
    weights = {model.file: model.weights} if model else {}
    text = json.dumps(msgspec.to_builtins(manifest)) + "\n"
    return {r.file: r.jpeg for r in deck.references} | weights | {NAME: text.encode()}


def _references(entries: list[StoredReference], read: FileReader) -> tuple[Reference, ...]:
    _check_size(len(entries))
    references, size_bytes = [], 0
    for entry in entries:
        references.append(entry.opened(read))
        size_bytes += len(references[-1].jpeg)
        _check_size(len(entries), size_bytes)
    return tuple(references)


def _model(entry: _Model, read: FileReader) -> Model:
    labels = tuple(map(check_label, entry.labels))
    model = Model(check_label(entry.network), labels, _whole(read, entry.weights), entry.pictures)
    if model.file != entry.weights or len(model.pictures) not in (0, len(labels)):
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
        phrase(
            "it has format version {version}, and this Treeferee reads {known}",
            version=heading.version,
            known=VERSION,
        ),
        "upgrade Treeferee",
    )


def parse(read: FileReader) -> Deck:
    manifest = _manifest(_whole(read, NAME))
    return Deck(
        manifest.game,
        manifest.shape == "round",
        _references(manifest.references, read),
        tuple(NumeralSpot(s.x, s.y, s.height, s.light_ink) for s in manifest.numerals),
        _model(manifest.model, read) if manifest.model else None,
    )
