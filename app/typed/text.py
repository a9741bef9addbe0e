"""Turns what people save or type into plain text."""

import re
import unicodedata
from typing import Any, Literal

from treeferee.game.words import is_printable

_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_PIECE = 1000  # characters normalised at a time: a run of accents takes the square of its length
_QUOTED = re.compile(
    r'"((?:[^"]|"")*)"' + "|'([^']*)'|\u201c([^\u201c\u201d]*)\u201d|\u2018([^\u2018\u2019]*)\u2019"
)
# Left to judge the look of a short table, the library takes UTF-8 names for another encoding. Given
# one byte to judge by, it takes the first encoding that fits. Only UTF-16 has zero bytes in it.
_NARROW: dict[str, Any] = {"cp_isolation": ["utf_8", "cp1252", "latin_1"], "chunk_size": 1}
_WIDE: dict[str, Any] = {"cp_isolation": ["utf_16", "utf_16_le", "utf_16_be"]}


def decoded(data: bytes) -> str:
    """Bytes that are no text at all give a zero."""
    from charset_normalizer import from_bytes  # a command that reads no text starts sooner

    options = _WIDE if b"\0" in data else _NARROW
    best = from_bytes(data, steps=1, threshold=100, preemptive_behaviour=False, **options).best()
    return "\0" if best is None else str(best)


def normalised(form: Literal["NFKC", "NFKD"], text: str) -> str:
    pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
    return "".join(unicodedata.normalize(form, piece) for piece in pieces)


def _spaced(text: str) -> str:
    return " ".join(normalised("NFKC", text).split())


def bare(text: str) -> str:
    """One of our own words, such as a card, without invisible characters, spaces or quotes."""
    return "".join(c for c in _spaced(text) if c.isprintable()).strip(_QUOTES + " ")


def tidy(text: str) -> str:
    """Someone's own words, such as a name. Only quotes round the whole of it are taken off."""
    text = "".join(filter(is_printable, _spaced(text))).strip(" \u200c\u200d")
    if quoted := _QUOTED.fullmatch(text):
        # A spreadsheet doubles the quotes inside a cell.
        return "".join(quoted.groups("")).replace('""', '"').strip()
    return text
