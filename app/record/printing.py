"""The record in a terminal."""

from collections.abc import Iterator
from typing import Any

from treeferee.game.words import counted
from treeferee.scoring.questions import label_title


def _player(one: dict[str, Any]) -> Iterator[str]:
    best, path = one["best"], one["best_path"]
    yield f"  {one['name']}: won {one['wins']} of {one['games']}"
    yield f"    best score: {best['score']}, in game {best['game']}"
    for other, met in one["against"].items():
        yield f"    against {other}: {', '.join(f'{count} {how}' for how, count in met.items())}"
    if path:
        cards, points = (
            " > ".join(map(label_title, path["cards"])),
            counted(path["points"], "point"),
        )
        yield f"    best path: {points} for {cards}, in game {path['game']}"
    if one["cards"]:
        each = (f"{card} {own['placed']}/{own['played']}" for card, own in one["cards"].items())
        yield f"    placed: {', '.join(each)}"


def lines(record: list[dict[str, Any]]) -> Iterator[str]:
    for part in record:
        yield f"{part['game'].title()}, {counted(part['games'], 'finished game')}"
        for one in part["players"]:
            yield from _player(one)
        if not part["players"]:
            yield "  Nobody was named. Players called Player 1, 2 and so on are left out."
    if not record:
        yield "No finished games yet. `play` keeps each, and `score` and `replay` do with --keep."
