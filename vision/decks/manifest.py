"""Writes `deck.json`, and reads it without trusting it."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from treeferee.vision.decks.deck import Deck, DeckError, Model, NumeralSpot, Polygon, Reference

NAME = "deck.json"
FORMAT, VERSION = "treeferee-deck", 1
MAX_REFERENCES = 1000
MAX_LABEL_LENGTH = 80
MAX_FILE_BYTES = 8_000_000
MAX_DECK_BYTES = 200_000_000
FILE_NAME = re.compile(r"[0-9a-f]{24}\.(jpg|bin)")

FileReader = Callable[[str], bytes]
"""Returns at most MAX_FILE_BYTES + 1 bytes of one of a deck's files."""


def check_label(label: object) -> str:
    if not (isinstance(label, str) and 0 < len(label) <= MAX_LABEL_LENGTH and label.isprintable()):
        raise DeckError(
            f"a label is 1 to {MAX_LABEL_LENGTH} printable characters, not {repr(label)[:100]}"
        )
    return label


def files(deck: Deck) -> dict[str, bytes]:
    """A deck's files by name, the manifest last."""
    if len(deck.references) > MAX_REFERENCES:
        raise DeckError(f"a deck holds at most {MAX_REFERENCES} pictures")
    references = [
        {
            "label": check_label(r.label),
            "picture": r.file,
            "outline": r.outline,
            "ground": r.ground,
            "bees": r.bees,
        }
        for r in deck.references
    ]
    model = deck.model
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "game": deck.game,
        "shape": "round" if deck.round else "rectangle",
        "numerals": [asdict(spot) for spot in deck.numerals],
        "references": references,
        "model": model
        and {"network": model.network, "labels": model.labels, "weights": model.file},
    }
    weights = {model.file: model.weights} if model else {}
    return (
        {r.file: r.jpeg for r in deck.references}
        | weights
        | {NAME: json.dumps(manifest).encode() + b"\n"}
    )


def _number(value: Any, low: float = -0.5, high: float = 1.5) -> float:
    if not low <= value <= high:
        raise ValueError(f"{value} is not between {low} and {high}")
    return float(value)


def _polygon(points: Any) -> Polygon:
    if not 3 <= len(points) <= 1000:
        raise ValueError("a polygon has 3 to 1000 points")
    return tuple((_number(x), _number(y)) for x, y in points)


def _reference(entry: Any, read: FileReader) -> Reference:
    if not FILE_NAME.fullmatch(entry["picture"]):
        raise ValueError(f"{entry['picture'][:60]!r} is not a picture's name")
    reference = Reference(
        check_label(entry["label"]),
        read(entry["picture"]),
        _polygon(entry["outline"]),
        None if entry["ground"] is None else _polygon(entry["ground"]),
        tuple(map(_polygon, entry["bees"])),
    )
    if reference.file != entry["picture"]:
        raise DeckError(f"the picture of {reference.label!r}, {entry['picture']}, is damaged")
    return reference


def _model(entry: Any, read: FileReader) -> Model:
    if not FILE_NAME.fullmatch(entry["weights"]) or not 1 <= len(entry["labels"]) <= MAX_REFERENCES:
        raise ValueError("its model is not one of Treeferee's")
    model = Model(
        check_label(entry["network"]),
        tuple(map(check_label, entry["labels"])),
        read(entry["weights"]),
    )
    if model.file != entry["weights"]:
        raise DeckError(f"its model, {entry['weights']}, is damaged")
    return model


def _deck(manifest: Any, read: FileReader) -> Deck:
    if manifest["game"] not in (None, "arboretum", "baobab") or manifest["shape"] not in (
        "round",
        "rectangle",
    ):
        raise ValueError("unknown game or shape")
    if not 1 <= len(manifest["references"]) <= MAX_REFERENCES or len(manifest["numerals"]) > 4:
        raise ValueError(f"a deck has 1 to {MAX_REFERENCES} references and up to 4 numerals")
    references, size = [], 0
    for entry in manifest["references"]:
        references.append(_reference(entry, read))
        size += len(references[-1].jpeg)
        if size > MAX_DECK_BYTES:
            raise DeckError(f"its pictures come to over {MAX_DECK_BYTES // 10**6} MB")
    numerals = tuple(
        NumeralSpot(
            _number(s["x"]), _number(s["y"]), _number(s["height"], 0.01, 1), bool(s["light_ink"])
        )
        for s in manifest["numerals"]
    )
    model = _model(manifest["model"], read) if manifest.get("model") else None
    return Deck(manifest["game"], manifest["shape"] == "round", tuple(references), numerals, model)


def parse(read: FileReader) -> Deck:
    try:
        manifest = json.loads(read(NAME))
        if manifest["format"] != FORMAT:
            raise DeckError(f"{NAME} is not Treeferee's")
        if manifest["version"] != VERSION:
            raise DeckError(
                f"it has format version {manifest['version']!r}, "
                f"and this Treeferee reads {VERSION}; upgrade Treeferee"
            )
        return _deck(manifest, read)
    except DeckError:
        raise
    except KeyError as error:
        raise DeckError("it is damaged", where=NAME, detail=f"{error} is missing") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise DeckError("it is damaged", where=NAME, detail=error) from None
