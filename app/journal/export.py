"""Past games as JSON and CSV."""

import csv
import io
from collections.abc import Iterable

from treeferee.journal.store import Game, Journal, Json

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


def corrections(told: Iterable[Json]) -> list[str]:
    """What the players changed, in the words of the calls that they brought on."""
    return [call["text"] for call in told if call["type"] not in ("scoring", "question", "ended")]


def whole(journal: Journal, game: Game) -> Json:
    """A game with its calls as they were announced, and the players' corrections among them."""
    calls = journal.calls(game)
    return summary(game) | {
        "calls": [call for _, _, call in calls],
        "corrections": corrections(call for _, by_players, call in calls if by_players),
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
