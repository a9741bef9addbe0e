"""A score pad as JSON for scripts, and as tables for people."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from treeferee.game.arboretum.cards import Card, species_title
from treeferee.game.arboretum.paths import Path
from treeferee.game.arboretum.scoring import PlayerScore, ScorePad
from treeferee.game.arboretum.table import grid_rows
from treeferee.game.words import listed
from treeferee.wording.arboretum import route

if TYPE_CHECKING:
    from rich.table import Table


def _labels(cards: Iterable[Card | None]) -> list[str | None]:
    return [str(card) if card else None for card in cards]


def path_reason(path: Path) -> str:
    return ", ".join(
        f"{points} for {why}" if i == 0 else f"+{points} {why}"
        for i, (points, why) in enumerate(path.reasons)
    )


def as_json(pad: ScorePad, questions: Sequence[str]) -> dict[str, Any]:
    players = [
        {
            "name": score.player.name,
            "grid": [_labels(row) for row in grid_rows(score.player.grid)],
            "hand": None if score.player.hand is None else _labels(score.player.hand),
            "paths": {
                species: {
                    "points": path.points,
                    "cards": _labels(path.cards),
                    "text": path_reason(path),
                }
                for species, path in score.paths.items()
            },
            "rights": score.rights,
            "total": score.total,
        }
        for score in pad.scores
    ]
    return {
        "players": players,
        "winners": pad.verdict and pad.verdict.winners,
        "questions": list(questions),
        "rights_text": pad.rights
        and {species: right.reason for species, right in pad.rights.items()},
        "text": summary(pad),
    }


def result(pad: ScorePad) -> dict[str, Any]:
    """As the journal keeps it, and `replay` prints it."""
    return {
        "finished": pad.verdict is not None,
        "scores": {score.player.name: score.total or 0 for score in pad.scores},
        "winners": pad.verdict and pad.verdict.winners,
        "text": summary(pad),
    }


def summary(pad: ScorePad) -> str:
    if pad.verdict:
        return pad.verdict.reason
    if pad.rights is not None:
        return (
            "One arboretum alone has no winner. Its total holds only where no opponent has the "
            "right to score instead."
        )
    unknown = listed(score.player.name for score in pad.scores if score.player.hand is None)
    return (
        f"No totals yet: the right to score depends on every hand, and none is known for {unknown}."
    )


def _player_lines(score: PlayerScore) -> Iterator[str]:
    rows = [[card.title if card else "-" for card in row] for row in grid_rows(score.player.grid)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    if score.player.hand is not None:
        yield f"Hand: {', '.join(card.title for card in score.player.hand) or 'empty'}"


def _points(score: PlayerScore, species: str) -> str:
    if species not in score.paths:
        return "-"
    points = score.paths[species].points
    return str(points) if score.rights is None or species in score.rights else f"({points})"


def _why(pad: ScorePad, species: str) -> Iterator[str]:
    if pad.rights:
        yield pad.rights[species].reason
    for score in pad.scores:
        if path := score.paths.get(species):
            yield f"{score.player.name}: {route(path)} ({path_reason(path)})"


def _pad_table(pad: ScorePad) -> "Table":
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SQUARE, show_lines=True, show_footer=pad.rights is not None)
    table.add_column("Species", "Total")
    for score in pad.scores:
        table.add_column(Text(score.player.name), str(score.total), justify="right")
    table.add_column("Why")
    for species in pad.species:
        if why := "\n".join(_why(pad, species)):
            points = (_points(score, species) for score in pad.scores)
            table.add_row(Text(species_title(species)), *points, Text(why))
    return table


def print_report(pad: ScorePad, questions: Sequence[str]) -> None:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False)
    for score in pad.scores:
        console.print(score.player.name, style="bold")
        for line in _player_lines(score):
            console.print(f"  {line}", soft_wrap=True)
        console.print()
    table = _pad_table(pad)
    console.print(table if table.row_count else "No arboretum has a path.")
    if any(
        score.rights is not None and set(score.paths) - set(score.rights) for score in pad.scores
    ):
        console.print(
            "Points in brackets do not count: another player has the right to that species."
        )
    console.print(summary(pad), style="bold")
    if pad.rights is None:
        seat = next(i for i, score in enumerate(pad.scores, 1) if score.player.hand is None)
        console.print(
            f"Add one with --hand '{seat}=oak 1, maple 8, ...' or --hand {seat}=hand.jpg."
        )
    if questions:
        console.print("\nPlease check:", style="bold")
        for question in questions:
            console.print(f"  ? {question}", soft_wrap=True)
