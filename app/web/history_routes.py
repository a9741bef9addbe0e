"""Looking back at past games: their calls, pictures, exports and tests, and deleting them."""

import json
from typing import Any

import msgspec
from starlette.responses import Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.fixtures.writing import write_fixture
from treeferee.game.phrases import joined, phrase
from treeferee.games import looking_back
from treeferee.journal import export, pictures
from treeferee.journal.store import NO_GAME, Game
from treeferee.live import filming
from treeferee.web.routing import Asked, Handler, Site, download, jpeg, route
from treeferee.wording.calls import unprefixed

PAGE = 30  # games


class Clip(msgspec.Struct):
    position: int | None = None


def _listed(game: Game) -> dict[str, Any]:
    """With all that a new game may take over from it."""
    settings = game.settings
    chosen = {"seats": settings.seats, "dealt": settings.dealt, "paths": settings.paths}
    return export.summary(game) | chosen


def past_games(asked: Asked, before: int = NO_GAME) -> dict[str, Any]:
    games = asked.station.journal.games(PAGE + 1, before)
    return {"games": [_listed(game) for game in games[:PAGE]], "more": len(games) > PAGE}


def past_game(asked: Asked, number: int) -> dict[str, Any]:
    journal = asked.station.journal
    game = journal.game(number)
    calls = journal.calls(game)
    shown = {
        "calls": [{"position": position} | call for position, _, call in calls],
        "corrections": list(map(unprefixed, export.corrections(c for _, told, c in calls if told))),
        "recorded": bool(journal.recordings(number)),
    }
    return export.summary(game) | shown | looking_back.score_pad(journal, game)


def exported(asked: Asked, number: int, form: str) -> Response:
    whole = export.whole(asked.station.journal, asked.station.journal.game(number))
    if form not in ("csv", "json"):
        raise InputError("a game is saved as CSV or as JSON")
    if form == "csv":
        return download(
            export.as_csv([whole]).encode("utf-8-sig"), f"game-{number}.csv", "text/csv"
        )
    return download(json.dumps(whole).encode(), f"game-{number}.json", "application/json")


def picture(asked: Asked, number: int, position: int, kind: str) -> Response:
    file = asked.station.pictures.file(number, position, kind)
    is_kept = kind in pictures.KINDS and file.exists()
    return jpeg(file.read_bytes()) if is_kept else Response(status_code=204)


def fixture(asked: Asked, number: int) -> dict[str, str]:
    journal, position = asked.station.journal, asked.posted(Clip).position
    name = f"game-{number}" + ("" if position is None else f"-call-{position}")
    write_fixture(journal, journal.game(number), journal.folder / "fixtures" / name, position)
    return {"text": joined([phrase("It is under More, in Saved tests."), filming.WARNING])}


def delete(asked: Asked, number: int) -> None:
    with asked.station.lock:
        asked.station.current.delete(asked.station.journal.game(number))


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /games": past_games,
        "GET /games/before/{before:int}": past_games,
        "GET /games/{number:int}": past_game,
        "GET /games/{number:int}/export/{form}": exported,
        "GET /games/{number:int}/pictures/{position:int}/{kind}": picture,
        "POST /games/{number:int}/fixture": fixture,
        "POST /games/{number:int}/delete": delete,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
