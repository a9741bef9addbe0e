"""Past games as JSON and CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from treeferee.game.ledger import Correction
from treeferee.journal.store import Game, Journal, Json, Line

_CALL_COLUMNS = ("t", "type", "player", "card", "reason", "count", "text")
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def summary(game: Game) -> Json:
    settings = game.settings
    return {
        "number": game.number,
        "started": game.started,
        "game": settings.game,
        "players": list(settings.players),
        "deck": settings.deck,
        "rules": list(settings.rules),
        "result": game.result,
    }


def corrections(lines: Iterable[Line]) -> list[str]:
    """What the players changed, in the words that were announced."""
    told = (call for line in lines if line.by_players for call in line.calls)
    return [call["text"] for call in told if call["type"] not in ("scoring", "question")]


def corrected_positions(lines: Sequence[Line]) -> set[int]:
    """The observations that the players changed, withdrew or added."""
    return {
        line.entry.position if isinstance(line.entry, Correction) else line.position
        for line in lines
        if line.by_players
    }


def whole(journal: Journal, game: Game) -> Json:
    """A game with its calls as they were announced, and the players' corrections among them."""
    lines = journal.lines(game)
    return summary(game) | {
        "calls": [call for line in lines for call in line.calls],
        "corrections": corrections(lines),
    }


def _cell(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA) else value


def as_csv(games: Iterable[Json]) -> str:
    """One row a call, and then one row for each player's score."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(("number", "started", "game", *_CALL_COLUMNS))
    for game in games:
        result = game["result"] or {}
        scores = [
            {"type": "result", "player": name, "count": score, "text": result["text"]}
            for name, score in result.get("scores", {}).items()
        ]
        for call in (*game["calls"], *scores):
            row = (game["number"], game["started"], game["game"], *map(call.get, _CALL_COLUMNS))
            table.writerow(map(_cell, row))
    return text.getvalue()
