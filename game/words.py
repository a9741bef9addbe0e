"""Wording that the games share."""

import unicodedata
from collections.abc import Iterable, Sequence

SIDES = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
"""The sides of the table at which a player may sit, clockwise from the top of the picture."""

UNFINISHED = "The game is not finished."


def is_printable(text: str) -> bool:
    """As `str.isprintable`, but allowing the unseen characters that scripts and emoji need."""
    return all(
        c.isprintable()
        or c in "\u200c\u200d"  # they join letters, or keep them apart
        or "\U000e0020" <= c <= "\U000e007f"  # they spell out a flag
        or (c > "\U0001f000" and unicodedata.category(c) == "Cn")  # an emoji newer than Python
        for c in text
    )


def listed(words: Iterable[str]) -> str:
    """Join words as in a sentence: "Ana, Ben and Cleo"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def check_players(game: str, names: Sequence[str]) -> None:
    if not 2 <= len(names) <= 4:
        raise ValueError(f"{game} is for 2 to 4 players, not {len(names)}")
    if len({name.casefold() for name in names}) < len(names):
        raise ValueError("two players have the same name")
