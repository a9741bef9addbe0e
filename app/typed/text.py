"""Turns what people save or type into plain text."""

import re
import unicodedata

from treeferee.game.words import is_printable

_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_QUOTED = re.compile(
    r'"((?:[^"]|"")*)"' + "|'([^']*)'|\u201c([^\u201c\u201d]*)\u201d|\u2018([^\u2018\u2019]*)\u2019"
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decoded(data: bytes) -> str:
    """The text in the first encoding that fits all of it.

    Left to judge the look of a short table, the library takes UTF-8 names for another
    encoding, so it is given one byte to judge by. UTF-16 without a BOM comes out with
    zeros between its letters.
    """
    from charset_normalizer import from_bytes  # a command that reads no text starts sooner

    matches = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    return str(matches.best()).replace("\0", "")


def _spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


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
