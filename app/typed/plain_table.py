"""A table in plain text: a name, rows of cards, and a line that starts with "hand"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from treeferee.errors import InputError
from treeferee.game.arboretum.cards import Card
from treeferee.game.arboretum.table import Player, grid_from_rows, grid_rows
from treeferee.typed.cards import match_species, parse_card, parse_hand, split_card, split_row
from treeferee.typed.text import bare, tidy

# The French and Spanish words need a colon and cards after them, since either may be a name.
_HAND = re.compile(
    r"""\W*(?:(?:in )?hand\b|(?:main|mano)(?=["']?\s*[:=]\s*[^\s,;"]))["']?\s*[:=]?(.*)""",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"(grid|arboretum|planted) ?:|sep=|[-=_]{4,}", re.IGNORECASE)
_NUMBERED_HEADING = re.compile(r"(p|player|team|game|round|table) ?\d+", re.IGNORECASE)
_EMPTY_CELLS = re.compile(r"""^(?:""[,;\t]|[ \t,;|])+""")
_CARD_WIDE = 5  # this many spaces could stand for a card, as "oak 3" is that long


@dataclass
class _Section:
    """The lines under one name."""

    name: str = ""
    rows: dict[int, tuple[str, list[Card | None]]] = field(default_factory=dict)  # by line number
    hand: tuple[Card, ...] | None = None

    @property
    def empty(self) -> bool:
        return not self.rows and self.hand is None

    def player(self, number: int) -> Player:
        self._refuse_gaps_of_spaces()
        grid = grid_from_rows(cards for _, cards in self.rows.values())
        return Player(tidy(self.name.rstrip(": ")) or f"Player {number}", grid, self.hand)

    def _refuse_gaps_of_spaces(self) -> None:
        lines = [line for line, _ in self.rows.values()]
        widest = max((len(cards) for _, cards in self.rows.values()), default=0)
        margin = min((len(line) - len(line.lstrip(" ")) for line in lines), default=0)
        for number, (line, cards) in self.rows.items():
            text = line[margin:].rstrip()
            indented = text.startswith(" " * _CARD_WIDE)
            spread = re.search(rf"[^\s,;|] {{{_CARD_WIDE + 2},}}[^\s,;|]", text)
            if indented or (spread and len(cards) < widest):
                raise InputError(
                    f"line {number}: spaces may or may not mean a gap here; "
                    "write '-' for each empty place"
                )


def _is_row(line: str, species: Sequence[str]) -> bool:
    """Whether a line is meant as cards, even if they are misspelt, and not as a heading."""
    cells = [cell for cell in split_row(line) if cell]
    words = " ".join(cells)
    if bare(line).rstrip(',;"').endswith(":") or _NUMBERED_HEADING.fullmatch(words):
        return False
    parts = [split_card(cell) for cell in cells]
    names = [part[0] if part else cell for part, cell in zip(parts, cells, strict=True)]
    return any(match_species(name, species) for name in names) or all(
        p and len(p[1]) < 3 for p in parts
    )


def _without_empty_cells(line: str) -> str:
    """The end is trimmed backwards, since a search for it would start again at every space."""
    return _EMPTY_CELLS.sub("", _EMPTY_CELLS.sub("", line)[::-1])[::-1]


def _read_line(sections: list[_Section], number: int, line: str, species: Sequence[str]) -> None:
    section = sections[-1]
    if hand := _HAND.fullmatch(line):
        if section.hand is not None:
            raise InputError("a second hand for one player; put the next player's name above it")
        section.hand = parse_hand(hand[1], species) or None
    elif _is_row(line, species):
        if section.rows and section.hand is not None:
            raise InputError(
                "cards after a hand; keep a hand on one line, and put a name above each arboretum"
            )
        cards = [parse_card(cell, species) if cell else None for cell in split_row(line)]
        section.rows[number] = (line, cards)
    else:
        if section.empty and not section.name.endswith(":") and len(sections) == 1:
            sections.pop()  # the first heading with nothing under it was a title
        elif section.empty and not section.name.endswith(":"):
            raise InputError(
                f"{section.name[:60]!r} has no cards; if that is a player, end the name with ':'"
            )
        sections.append(_Section(tidy(_without_empty_cells(line))))


def parse_plain(text: str, species: Sequence[str]) -> list[Player]:
    sections = [_Section()]
    for number, line in enumerate(text.splitlines(), 1):
        words = bare(line.strip(" \t,;|"))
        if words.startswith("#") or _CAPTION.fullmatch(words) or not any(split_row(line)):
            continue
        try:
            _read_line(sections, number, line, species)
        except InputError as error:
            raise error.within(f"line {number}") from None
    last = sections[-1]
    if all(section.empty for section in sections):
        raise InputError("no cards in it; write rows such as 'oak 1, maple 4' under each name")
    if last.empty and not last.name.endswith(":"):
        raise InputError(
            f"{last.name[:60]!r} has no cards; if that is a player, end the name with ':', "
            "and start a remark with '#'"
        )
    return [section.player(number) for number, section in enumerate(sections, 1)]


def format_plain(players: Sequence[Player]) -> str:
    """The text that `parse_plain` reads back as these players."""
    blocks = []
    for player in players:
        rows = [[card.title if card else "-" for card in row] for row in grid_rows(player.grid)]
        widths = [max(map(len, column)) + 1 for column in zip(*rows, strict=True)]
        lines = [f"{player.name}:"]
        for row in rows:
            cells = (f"{cell},".ljust(width) for cell, width in zip(row, widths, strict=True))
            lines.append(" ".join(cells).rstrip(", "))
        if player.hand is not None:
            lines.append(f"Hand: {', '.join(card.title for card in player.hand)}")
        blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)
