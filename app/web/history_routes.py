"""Looking back at past games: their calls, pictures and exports, and deleting them."""

import json
from typing import Any

import msgspec
from starlette.responses import Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.games import looking_back
from treeferee.hardware.photos import as_jpeg
from treeferee.journal import corrections, erasing, export, pictures
from treeferee.journal.store import NO_GAME, Game
from treeferee.live import secrecy
from treeferee.record.people import People
from treeferee.web.routing import Asked, Handler, Site, download, jpeg, route

PAGE = 30  # games


class GivingUp(msgspec.Struct):
    games: list[int]
    given_up: bool = True


def _listed(game: Game, people: People) -> dict[str, Any]:
    """With all that a new game may take over from it."""
    settings = game.settings
    chosen = {"seats": settings.seats, "dealt": settings.dealt, "paths": settings.paths}
    names = {"players": people.names_today(game), "played_as": settings.players}
    return export.summary(game) | chosen | names | {"given_up": game.is_given_up}


def past_games(asked: Asked, before: int = NO_GAME) -> dict[str, Any]:
    people = People(asked.station.journal)
    newest_first = people.games[::-1]
    # If the last page has been emptied, the oldest games stand in for it.
    games = [game for game in newest_first if game.number < before] or newest_first[-PAGE:]
    return {
        "games": [_listed(game, people) for game in games[:PAGE]],
        "more": len(games) > PAGE,
        "decks": sorted({game.settings.deck for game in newest_first if game.settings.has_camera}),
    }


def past_game(asked: Asked, number: int) -> dict[str, Any]:
    journal = asked.station.journal
    game = journal.game(number)
    calls = journal.calls(game)
    shown = {
        "calls": [{"position": position} | call for position, _, call in calls],
        "corrections": corrections.listed(journal.lines(game)),
        "recorded": bool(journal.recordings(number)),
        "given_up": game.is_given_up,
        "has_files": bool(erasing.made_from(journal.folder, number)),
        "in_damaged_copy": bool(erasing.damaged_copies(journal.folder, game.started)),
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
    if not (kind in pictures.KINDS and file.exists()):
        return Response(status_code=204)
    if asked.station.secrecy.withholds(asked.station.journal.game(number), position, kind, file):
        return jpeg(as_jpeg(secrecy.notice(asked.site.language)))
    return jpeg(file.read_bytes())


def delete(asked: Asked, number: int) -> dict[str, bool]:
    with asked.station.lock:
        asked.station.current.delete(asked.station.journal.game(number))
    return {"is_erasing": asked.station.journal.is_erasing}


def waiting(asked: Asked) -> dict[str, Any]:
    return {"games": [export.summary(game) for game in asked.station.secrecy.waiting]}


def give_up(asked: Asked) -> None:
    given, station = asked.posted(GivingUp), asked.station
    with station.lock:
        for game in map(station.journal.game, given.games):
            station.current.give_up(game, is_given_up=given.given_up)


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /games": past_games,
        "GET /games/before/{before:int}": past_games,
        "GET /games/waiting": waiting,
        "POST /games/give-up": give_up,
        "GET /games/{number:int}": past_game,
        "GET /games/{number:int}/export/{form}": exported,
        "GET /games/{number:int}/pictures/{position:int}/{kind}": picture,
        "POST /games/{number:int}/delete": delete,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
