"""Tells a typed table from a photo, reads it and checks it."""

import re
from collections.abc import Sequence
from pathlib import Path

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import MAX_PLAYERS, Card
from treeferee.game.arboretum.table import Player
from treeferee.game.words import listed
from treeferee.hardware.errors import next_step
from treeferee.typed.plain_table import parse_plain
from treeferee.typed.text import decoded
from treeferee.wording.arboretum import in_arboretum, in_hand

MAX_BYTES = 100_000  # the whole deck, generously spaced in UTF-16, is a fifth of this
MAX_SPAN = 80  # rows or columns of one arboretum, since the deck has no more cards
DOCUMENT_SUFFIXES = {".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf", ".pdf"}
PHOTO_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".png",
    ".heic",
    ".heif",
    ".webp",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
}
_JSON = re.compile(r'\s*(\{|\[\s*[\[\]{"])')
_REMARK = re.compile(r"^(?:#|//|```)[^\r\n]*", re.MULTILINE)  # or the fence round a pasted table
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_text(path: Path) -> str | None:
    """A file's text, or None if it is meant as a photo."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(str(error.strerror), terminal=next_step(error), where=path) from None
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        raise InputError(
            "this kind of document is not read", "save it as CSV or as plain text", where=path
        )
    if path.suffix.lower() in PHOTO_SUFFIXES or _BINARY.search(text := decoded(data)):
        return None
    if len(data) > MAX_BYTES:
        raise InputError(
            f"over {MAX_BYTES // 1000} kB of text is too much to be a table",
            "give a file with just one game's cards",
            where=path,
        )
    if not text.strip():
        raise InputError(
            "the file is empty", "write rows such as 'oak 1, maple 4' under each name", where=path
        )
    return text.rstrip("\x1a")


def check_names(names: Sequence[str]) -> None:
    if not 1 <= len(names) <= MAX_PLAYERS:
        raise InputError(f"{len(names)} players; Arboretum is scored for 1 to {MAX_PLAYERS}")
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise InputError(f"two players are called {name}; give each their own name")


def repeats(players: Sequence[Player]) -> list[tuple[Card, str]]:
    """Each card that appears again, with both its places in words."""
    places: dict[Card, str] = {}
    found = []
    for player in players:
        parts = {in_arboretum(player.name): player.grid.values(), in_hand(player.name): player.hand}
        for here, cards in parts.items():
            for card in cards or ():
                if card in places:
                    found.append((card, listed(dict.fromkeys([places[card], here]))))
                places[card] = here
    return found


def refuse_repeats(players: Sequence[Player]) -> None:
    for card, where in repeats(players):
        raise InputError(f"{card} is typed twice, {where}; the deck has only one")


def _refuse_scattered_cards(players: Sequence[Player]) -> None:
    for player in players:
        if any(max(axis) - min(axis) >= MAX_SPAN for axis in zip(*player.grid, strict=True)):
            raise InputError(
                f"{player.name}'s cards spread over more than {MAX_SPAN} rows or columns",
                "take out the empty places between them",
            )


def parse_table(text: str, species: Sequence[str]) -> list[Player]:
    text = _REMARK.sub("", text)
    if _JSON.match(text):
        from treeferee.typed.json_table import parse_json  # only JSON need wait for msgspec

        players = parse_json(text, species)
    else:
        players = parse_plain(text, species)
    check_names([player.name for player in players])
    refuse_repeats(players)
    _refuse_scattered_cards(players)
    return players
