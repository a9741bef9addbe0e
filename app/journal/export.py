"""Past games as JSON and CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from treeferee.journal.corrections import standing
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


def whole(journal: Journal, game: Game) -> Json:
    """A game with its calls as they were announced, and the players' corrections that stand."""
    calls = journal.calls(game, in_english=True)
    # Reading a game's entries is slow, and most games have no corrections.
    lines = journal.lines(game) if any(by_players for _, by_players, _ in calls) else []
    return summary(game) | {
        "calls": [call for _, _, call in calls],
        "corrections": [text for _, text in standing(lines)],
    }


def _cell(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA) else value


def table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _call_rows(game: Json) -> Iterator[tuple[object, ...]]:
    result = game["result"] or {}
    scores = [
        {"type": "result", "player": name, "count": score, "text": result["text"]}
        for name, score in result.get("scores", {}).items()
    ]
    for call in (*game["calls"], *scores):
        yield (game["number"], game["started"], game["game"], *map(call.get, _CALL_COLUMNS))


def as_csv(games: Iterable[Json]) -> str:
    """One row a call, and then one row for each player's score."""
    rows = (row for game in games for row in _call_rows(game))
    return table(("number", "started", "game", *_CALL_COLUMNS), rows)
