"""Wording that the games share."""

import unicodedata
from collections.abc import Iterable, Sequence

from treeferee.game.phrases import Phrase, joined, phrase, plural

SIDES = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
"""The sides of the table at which a player may sit, clockwise from the top of the picture."""

UNFINISHED = phrase("The game is not finished.")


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
    return phrase("{some} and {last}", some=joined(others, ", "), last=last) if others else last


def counted(number: int, noun: str) -> str:
    """For what is only ever said in English."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def cards(count: int) -> Phrase:
    return plural("{count} card", "{count} cards", count)


def points(count: int) -> Phrase:
    return plural("{count} point", "{count} points", count)


def check_players(game: str, names: Sequence[str]) -> None:
    if not 2 <= len(names) <= 4:
        raise ValueError(
            phrase("{game} is for 2 to 4 players, not {number}", game=game, number=len(names))
        )
    if len({name.casefold() for name in names}) < len(names):
        raise ValueError("two players have the same name")
