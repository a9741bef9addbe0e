"""Starting, correcting and ending a game, and looking back at past ones."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from starlette.responses import Response
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError
from treeferee.fixtures.writing import write_fixture
from treeferee.game.calls import Topic
from treeferee.game.settings import GAMES, GameSettings, HouseRule
from treeferee.journal import export, pictures
from treeferee.live import filming
from treeferee.live.fields import chosen
from treeferee.live.match import Match
from treeferee.typed.text import tidy
from treeferee.web.routing import Asked, Handler, Site, download, jpeg, route

LISTED = 100


def _begin(asked: Asked, settings: GameSettings) -> None:
    with asked.station.lock:
        asked.station.begin(settings)
        asked.station.publish()


def start(asked: Asked) -> None:
    given = asked.fields
    deck = decks.name_from_page(given.text("deck"))
    try:
        settings = GameSettings(
            given.choice("game", GAMES),
            tuple(map(tidy, given.texts("players"))),
            deck,
            tuple(given.texts("seats")) if "seats" in given else None,
            given.number("dealt") if "dealt" in given else None,
            tuple(chosen("a rule", rule, list(HouseRule)) for rule in given.texts("rules")),
            given.flag("paths"),
        )
    except ValueError as error:
        raise InputError(str(error)) from None
    _begin(asked, settings)


def again(asked: Asked) -> None:
    if not (last := asked.station.journal.games(1)):
        raise InputError("no game has been played yet")
    _begin(asked, last[0].settings)


@contextmanager
def _current(asked: Asked, number: int) -> Iterator[Match]:
    """A phone that slept may still show an earlier game, and must not change this one."""
    with asked.station.lock:
        match = asked.station.playing()
        if match.game.number != number:
            raise InputError("another game has been started since")
        try:
            yield match
        finally:
            asked.station.publish()


def edit(asked: Asked, number: int) -> None:
    with _current(asked, number) as match:
        match.correct(asked.fields)


def answer(asked: Asked, number: int) -> None:
    with _current(asked, number) as match:
        match.answer(asked.fields.number("position"), asked.fields.choice("topic", list(Topic)))


def steer(asked: Asked, number: int) -> None:
    with _current(asked, number) as match:
        actions = {
            "pause": match.pause,
            "resume": asked.station.resume,
            "score": match.finish,
            "close": match.close,
        }
        actions[asked.fields.choice("do", actions)]()


def past_games(asked: Asked) -> dict[str, Any]:
    return {"games": [export.summary(game) for game in asked.station.journal.games(LISTED)]}


def past_game(asked: Asked, number: int) -> dict[str, Any]:
    journal = asked.station.journal
    game = journal.game(number)
    announced = [
        {"position": line.position} | call for line in journal.lines(game) for call in line.calls
    ]
    return export.whole(journal, game) | {
        "calls": announced,
        "recorded": bool(journal.recordings(number)),
    }


def exported(asked: Asked, number: int, form: str) -> Response:
    whole = export.whole(asked.station.journal, asked.station.journal.game(number))
    if chosen("the format", form, ("csv", "json")) == "csv":
        return download(
            export.as_csv([whole]).encode("utf-8-sig"), f"game-{number}.csv", "text/csv"
        )
    return download(json.dumps(whole).encode(), f"game-{number}.json", "application/json")


def picture(asked: Asked, number: int, position: int, kind: str) -> Response:
    file = asked.station.pictures.file(
        number, position, chosen("the picture", kind, pictures.KINDS)
    )
    return jpeg(file.read_bytes()) if file.exists() else Response(status_code=204)


def fixture(asked: Asked, number: int) -> dict[str, str]:
    journal, given = asked.station.journal, asked.fields
    position = given.number("position") if "position" in given else None
    name = f"game-{number}" + ("" if position is None else f"-call-{position}")
    write_fixture(
        journal, journal.game(number), folder := journal.folder / "fixtures" / name, position
    )
    return {"text": f"Saved in {folder}. {filming.WARNING}"}


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "POST /start": start,
        "POST /again": again,
        "GET /games": past_games,
        "GET /games/{number:int}": past_game,
        "GET /games/{number:int}/export/{form}": exported,
        "GET /games/{number:int}/pictures/{position:int}/{kind}": picture,
        "POST /games/{number:int}/edit": edit,
        "POST /games/{number:int}/answer": answer,
        "POST /games/{number:int}/steer": steer,
        "POST /games/{number:int}/fixture": fixture,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
