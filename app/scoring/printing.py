"""A score pad as tables for a terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from treeferee.game.arboretum.cards import species_title
from treeferee.game.arboretum.scoring import PlayerScore, ScorePad
from treeferee.game.arboretum.table import grid_rows
from treeferee.game.phrases import joined, phrase
from treeferee.scoring.report import path_reason, summary
from treeferee.wording.arboretum import route
from treeferee.wording.languages import translated


def _player_lines(score: PlayerScore, language: str) -> Iterator[str]:
    titles = [[card.title if card else "-" for card in row] for row in grid_rows(score.player.grid)]
    rows = translated(titles, language)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    if score.player.hand is not None:
        held = joined((card.title for card in score.player.hand), ", ") or phrase("empty")
        yield translated(phrase("Hand: {cards}", cards=held), language)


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
            yield joined([score.player.name, ": ", route(path), " (", path_reason(path), ")"], "")


def _pad_table(pad: ScorePad, language: str) -> Table:
    table = Table(box=box.SQUARE, show_lines=True, show_footer=pad.rights is not None)
    table.add_column(*translated([phrase("Species"), phrase("Total")], language))
    for score in pad.scores:
        table.add_column(Text(score.player.name), str(score.total), justify="right")
    table.add_column(translated(phrase("Why"), language))
    for species in pad.species:
        name, why = translated([species_title(species), joined(_why(pad, species), "\n")], language)
        if why:
            table.add_row(Text(name), *(_points(score, species) for score in pad.scores), Text(why))
    return table


def print_report(pad: ScorePad, questions: Sequence[str], language: str) -> None:
    console = Console(markup=False, highlight=False, emoji=False)

    def say(words: str, style: str | None = None) -> None:
        console.print(translated(words, language), style=style)

    for score in pad.scores:
        say(score.player.name, "bold")
        for line in _player_lines(score, language):
            console.print(f"  {line}", soft_wrap=True)
        console.print()
    if (table := _pad_table(pad, language)).row_count:
        console.print(table)
    else:
        say(phrase("No arboretum has a path."))
    if any(one.rights is not None and set(one.paths) - set(one.rights) for one in pad.scores):
        say(
            phrase("Points in brackets do not count: another player has the right to that species.")
        )
    say(summary(pad), "bold")
    if pad.rights is None:
        seat = next(i for i, score in enumerate(pad.scores, 1) if score.player.hand is None)
        say(
            phrase(
                "Add one with --hand '{seat}=oak 1, maple 8, ...' or --hand {seat}=hand.jpg.",
                seat=seat,
            )
        )
    if questions:
        console.print()
        say(joined([phrase("Please check"), ":"], ""), "bold")
        for question in translated(questions, language):
            console.print(f"  ? {question}", soft_wrap=True)
