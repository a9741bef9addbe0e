"""A finished game for other programs: rows for a spreadsheet, and a link for BG Stats."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from urllib.parse import quote

from treeferee.games.registry import PARTS
from treeferee.journal.store import Game
from treeferee.record.people import People

COLUMNS = ("number", "started", "game", "player", "seat", "score", "won")
# The app's own scheme opens it with no server in between.
_BG_STATS = "bgstats://app.bgstatsapp.com/createPlay.html?data="


def rows(games: Iterable[Game], people: People) -> Iterator[tuple[object, ...]]:
    for game in games:
        if game.result and game.result["finished"]:
            for seat, name in enumerate(game.settings.players, 1):
                outcome = (game.result["scores"][name], int(name in game.result["winners"]))
                player = people.of(name).name
                yield (game.number, game.started, game.settings.game, player, seat, *outcome)


def bg_stats_link(game: Game, people: People, length_s: float) -> str | None:
    """None for a game with no result."""
    if not (game.result and game.result["finished"]):
        return None
    name, ended = (
        game.settings.game,
        datetime.fromisoformat(game.started) + timedelta(seconds=length_s),
    )
    play = {
        "sourceName": "Treeferee",
        "sourcePlayId": f"{game.started}/{game.number}",
        "playDate": f"{ended:%Y-%m-%d %H:%M:%S}",
        "durationMin": round(length_s / 60),
        "game": {
            "name": name.title(),
            "sourceGameId": name,
            "highestWins": PARTS[name].highest_wins,
        },
        "players": [
            {
                "name": people.of(player).name,
                "sourcePlayerId": people.of(player).key,
                "score": game.result["scores"][player],
                "winner": player in game.result["winners"],
                "startPlayer": seat == 0 and length_s > 0,  # photos do not show who began
            }
            for seat, player in enumerate(game.settings.players)
        ],
    }
    return _BG_STATS + quote(json.dumps(play), safe="")
