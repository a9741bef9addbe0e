"""Reads card names: `oak:3`, "Oak 3", "blue spruce 4", "spruce 4", "3 oak"."""

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import VALUES, Card, species_title
from treeferee.typed.text import bare, normalised
from treeferee.wording import languages

_NAME = r"[^\W\d_](?:[^\W\d]|['\u2019 -]){0,60}?"
_VALUE = r"\d+(?:\.\d+)?"
_CARD = re.compile(rf"(?P<name>{_NAME})(?: ?: ?| |-)?(?P<value>(?<=[ :])-\d+|{_VALUE})")
_VALUE_FIRST = re.compile(rf"(?P<value>{_VALUE}) ?(?:of )?(?P<name>{_NAME})")
_GAP = re.compile(r"(?:[-._*?\u2013\u2014]+|x|null|none|empty)(?= |$)", re.IGNORECASE)
_SEPARATORS = re.compile(r"[,;|]")


def slug(name: str) -> str:
    """A species as it is stored: "Blue  Spruce" is `blue-spruce`."""
    return "-".join(re.split(r"[ _-]+", bare(name).lower().replace("\u2019", "'"))).strip("-")


def _plain(name: str) -> str:
    """A name without its accents and hyphens, which people leave out."""
    return "".join(c for c in normalised("NFKD", name) if c.isalnum())


@cache
def _spellings(species: tuple[str, ...], *, in_any_language: bool) -> list[dict[str, set[str]]]:
    """The species that answer to each exact name, each plain name, and each word of a name."""
    names = {one: one for one in species}
    if in_any_language:
        names = {
            slug(languages.translated(species_title(one), code)): one
            for code in languages.codes()
            for one in species
        }
    exact, plain, words = (defaultdict[str, set[str]](set) for _ in range(3))
    for name, one in names.items():
        exact[name].add(one)
        plain[_plain(name)].add(one)
        for word in name.split("-"):
            words[_plain(word)].add(one)
    return [exact, plain, words]


def match_species(name: str, species: Sequence[str]) -> str | None:
    """The species with this name, or else the only one with this word in it, in any language."""
    wanted = slug(name)
    keys = (wanted, plain := _plain(wanted), plain)
    for in_any_language in (False, True):
        spellings = _spellings(tuple(species), in_any_language=in_any_language)
        for key, meanings in zip(keys, spellings, strict=True):
            if len(matches := meanings.get(key, ())) == 1:
                return next(iter(matches))
    return None


def split_card(text: str) -> tuple[str, str] | None:
    """The name and the number in something shaped like a card."""
    text = bare(text).removesuffix(".")
    match = _CARD.fullmatch(text) or _VALUE_FIRST.fullmatch(text)
    return (match["name"], match["value"]) if match else None


def parse_value(number: str, text: str) -> int:
    if float(number) not in VALUES:
        raise InputError(f"{bare(text)[:60]!r}: values run from 1 to 8")
    return int(float(number))


def parse_card(text: str, species: Sequence[str]) -> Card:
    parts = split_card(text)
    if parts is None:
        raise InputError(
            f"{bare(text)[:60]!r} is not a card; write a species and a value, as in 'oak 3'"
        )
    name, number = parts
    known = match_species(name, species)
    if known is None:
        close = difflib.get_close_matches(slug(name), species, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the species are {', '.join(species)}"
        raise InputError(f"unknown species {name!r}; {hint}")
    return Card(known, parse_value(number, text))


def _cells(field: str) -> list[str | None]:
    """Split a field whose cards and gaps have only spaces between them."""
    cells: list[str | None] = []
    start = 0
    while start < len(field):
        if field[start].isspace():
            start += 1
            continue
        match = _GAP.match(field, start) or _CARD.match(field, start)
        if match is None:
            return [field] if split_card(field) else [*cells, field[start:]]
        cells.append(match[0] if match.re is _CARD else None)
        start = match.end()
    return cells or [None]


def split_row(line: str) -> list[str | None]:
    """The cells of a typed row, with None for a gap."""
    line = line.strip(" ")
    if line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    fields = _SEPARATORS.split(line) if _SEPARATORS.search(line) else line.split("\t")
    return [cell for field in fields for cell in _cells(bare(field).removeprefix("and "))]


def parse_hand(text: str, species: Sequence[str]) -> tuple[Card, ...]:
    """Cards in a list. A bare value repeats the species before it, as in "oak 1, 5, 8"."""
    cards: list[Card] = []
    for cell in filter(None, split_row(text)):
        if cards and all(word.isdecimal() for word in cell.split()):
            cards += [Card(cards[-1].species, parse_value(word, cell)) for word in cell.split()]
        else:
            cards.append(parse_card(cell, species))
    return tuple(cards)
