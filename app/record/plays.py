"""A finished game for other programs: rows for a spreadsheet, and a link for BG Stats."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from treeferee.games.registry import PARTS
from treeferee.journal.store import Game
from treeferee.record.people import People
from treeferee.record.tally import standing

COLUMNS = ("number", "started", "game", "player", "seat", "score", "won")
# The app's own scheme opens it with no server in between.
_BG_STATS = "bgstats://app.bgstatsapp.com/createPlay.html?data="
# The games' numbers at BoardGameGeek. 0 names none, and leaves it to the game's name.
_BGG_IDS = {"arboretum": 140934, "baobab": 0}


def rows(games: Iterable[Game], people: People) -> Iterator[tuple[object, ...]]:
    for game in games:
        if game.result and game.is_finished:
            for seat, (name, person) in enumerate(people.in_game(game).items(), 1):
                outcome = (game.result["scores"][name], int(name in game.result["winners"]))
                yield (game.number, game.started, game.settings.game, person.name, seat, *outcome)


def bg_stats_link(game: Game, people: People, length_s: float) -> str | None:
    """None for a game with no result. Optional fields are sent too, as Android needs them all."""
    if not (game.result and game.is_finished):
        return None
    name, players = game.settings.game, people.in_game(game)
    ended = datetime.fromisoformat(game.started).astimezone(UTC) + timedelta(seconds=length_s)
    play = {
        "sourceName": "Treeferee",
        "sourcePlayId": f"{game.started}/{game.number}",
        "playDate": f"{ended:%Y-%m-%d %H:%M:%S}",
        "durationMin": round(length_s / 60),
        "location": "",
        "board": "",
        "comments": "",
        "game": {
            "name": name.title(),
            "sourceGameId": name,
            "bggId": _BGG_IDS[name],
            "highestWins": PARTS[name].highest_wins,
            "noPoints": False,
        },
        "players": [
            {
                "name": person.name,
                "sourcePlayerId": person.key,
                "score": game.result["scores"][player],
                "winner": player in game.result["winners"],
                "rank": 1 + sum(standing(game, one) > standing(game, player) for one in players),
                "role": "",
                "startPlayer": seat == 0 and length_s > 0,  # photos do not show who began
            }
            for seat, (player, person) in enumerate(players.items())
        ],
    }
    return _BG_STATS + quote(json.dumps(play), safe="")
