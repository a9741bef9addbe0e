"""Reads the players' names, seats and card counts from options."""

import re
from collections.abc import Sequence

from treeferee.errors import InputError
from treeferee.game.baobab.cards import DECK_SIZE
from treeferee.game.words import SIDES
from treeferee.typed.text import tidy


def parse_names(text: str) -> list[str]:
    return [name for name in map(tidy, re.split(r"[,;]", tidy(text))) if name]


def parse_sides(text: str, names: Sequence[str]) -> list[str]:
    """Compass points, as letters or as words."""
    sides = []
    for word in re.findall(r"[^,;\s]+", text):
        side = re.sub(r"orth|outh|ast|est|-", "", word.lower())
        if side not in SIDES:
            raise InputError(f"--seats: {word!r} is no side of the picture; use {', '.join(SIDES)}")
        sides.append(side)
    if len(sides) != len(names):
        raise InputError(
            f"--seats needs one side for each of the {len(names)} players, and has {len(sides)}"
        )
    return sides


def parse_counts(text: str, names: Sequence[str]) -> tuple[str, int, int]:
    """A name, a draw pile and a penalty pile, from "Ana=50" or "Ana=50+2"."""
    match = re.fullmatch(r"(.+?) ?= ?(\d{1,3})(?: ?\+ ?(\d{1,3}))?", tidy(text))
    if match is None or not 1 <= int(match[2]) <= DECK_SIZE - int(match[3] or 0):
        raise InputError(
            f"--count {text!r}: write it as Ana=50, or Ana=50+2 with penalty cards, "
            f"up to {DECK_SIZE}"
        )
    for name in names:
        if name.casefold() == match[1].casefold():
            return name, int(match[2]), int(match[3] or 0)
    raise InputError(
        f"--count: there is no player {match[1]!r}; the players are {', '.join(names)}"
    )
