"""Observations, corrections and settings as JSON.

A class's name and its fields' names are stored, so they are part of the journal's format. A field
may be added if it has a default.
"""

import dataclasses
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from treeferee.game.arboretum import observations as arboretum
from treeferee.game.baobab import observations as baobab
from treeferee.game.ledger import Correction, Entry, Insertion

_OBSERVATIONS = {"arboretum": arboretum.Observation, "baobab": baobab.Observation}
_hints = cache(get_type_hints)


def encode(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        fields = {f.name: encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return {"is": type(value).__name__} | fields
    if isinstance(value, frozenset | tuple):
        return [encode(part) for part in (sorted(value) if isinstance(value, frozenset) else value)]
    return value.value if isinstance(value, Enum) else value


def _fits(data: Any, kind: Any) -> bool:
    if dataclasses.is_dataclass(kind):
        return isinstance(data, dict) and data.get("is") == getattr(kind, "__name__", "")
    if get_origin(kind):
        return isinstance(data, list)
    if issubclass(kind, Enum):
        return isinstance(data, str)
    return type(data) in ((int, float) if kind is float else (kind,))


def decode(data: Any, kind: Any) -> Any:
    """Raises ValueError or TypeError if the data is not of that type."""
    options = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    kind = next((option for option in options if _fits(data, option)), None)
    if kind is None:
        raise ValueError(f"{str(data)[:60]} is out of place")
    if isinstance(data, dict):
        hints = _hints(kind)
        return kind(**{k: decode(v, hints.get(k, NoneType)) for k, v in data.items() if k != "is"})
    if isinstance(data, list):
        parts = get_args(kind)
        parts = parts[:1] * len(data) if parts[1:] in ((), (...,)) else parts
        return get_origin(kind)(decode(*pair) for pair in zip(data, parts, strict=True))
    return None if data is None else kind(data)


def decode_entry(data: Any, game: str) -> Entry[Any]:
    seen = _OBSERVATIONS[game]
    match data:
        case {"is": "Correction", "position": int(position), "instead": instead}:
            return Correction(position, decode(instead, seen | None))
        case {"is": "Insertion", "position": int(position), "missed": missed}:
            return Insertion(position, decode(missed, seen))
    return decode(data, seen)
