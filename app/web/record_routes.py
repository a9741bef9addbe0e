"""The record, renaming its players, and the review of a game."""

from typing import Any

import msgspec
from starlette.responses import Response
from starlette.routing import Route

from treeferee.game.phrases import phrase
from treeferee.games import looking_back
from treeferee.journal import export
from treeferee.record import plays, tally
from treeferee.record.people import People
from treeferee.web.routing import Asked, Handler, Site, download, route


class Someone(msgspec.Struct):
    name: str


class Renaming(Someone):
    new: str
    sure: bool = False


def _people(asked: Asked) -> People:
    return People(asked.station.journal)


def record(asked: Asked) -> dict[str, Any]:
    return {"record": tally.record(asked.station.journal)}


def as_csv(asked: Asked) -> Response:
    people = _people(asked)
    rows = plays.rows(people.games, people)
    return download(export.table(plays.COLUMNS, rows).encode("utf-8-sig"), "record.csv", "text/csv")


def rename(asked: Asked) -> dict[str, Any] | None:
    given, people = asked.posted(Renaming), _people(asked)
    if people.is_a_merger(given.name, given.new) and not given.sure:
        note = phrase("{old}'s games will count as {new}'s.", old=given.name, new=given.new)
        return {"ask_first": {"changes": [], "note": note}}
    people.rename(given.name, given.new)
    return None


def separate(asked: Asked) -> None:
    _people(asked).separate(asked.posted(Someone).name)


def review(asked: Asked, number: int) -> dict[str, Any]:
    return looking_back.review(asked.station.journal, asked.station.journal.game(number))


def bg_stats(asked: Asked, number: int) -> dict[str, str | None]:
    journal = asked.station.journal
    game = journal.game(number)
    seen = (call["t"] for _, by_players, call in journal.calls(game) if not by_players)
    return {"link": plays.bg_stats_link(game, _people(asked), max(seen, default=0))}


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /record": record,
        "GET /record.csv": as_csv,
        "POST /record/rename": rename,
        "POST /record/separate": separate,
        "GET /games/{number:int}/review": review,
        "GET /games/{number:int}/bg-stats": bg_stats,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
