"""Starting, correcting and ending a game, and looking back at past ones."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import msgspec
from starlette.responses import Response
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError
from treeferee.fixtures.writing import write_fixture
from treeferee.game.settings import GameSettings, HouseRule
from treeferee.game.words import listed
from treeferee.journal import export, pictures
from treeferee.live import filming, taps
from treeferee.live.match import Match
from treeferee.typed.text import tidy
from treeferee.web.routing import Asked, Handler, Site, download, jpeg, route

LISTED = 100
Json = dict[str, Any]


class Replacing(msgspec.Struct, kw_only=True):
    sure: bool = False  # the players know that a game is under way


class NewGame(Replacing):
    game: str
    players: tuple[str, ...]
    deck: str
    seats: tuple[str, ...] | None = None
    dealt: int | None = None
    rules: tuple[HouseRule, ...] = ()
    paths: bool = False


class Steering(msgspec.Struct):
    do: Literal["pause", "resume", "score", "put-aside"]


class Undoing(msgspec.Struct):
    positions: tuple[int, ...]


class Clip(msgspec.Struct):
    position: int | None = None


def _in_place_of_the_game(asked: Asked, action: Callable[[], None]) -> Json | None:
    """Does it, or returns what the players must first agree to."""
    with asked.station.lock:
        if (match := asked.station.current.under_way) and not asked.posted(Replacing).sure:
            settings = match.game.settings
            note = (
                f"{listed(settings.players)} have not finished their game of "
                f"{settings.game.title()}. It will wait under Past games."
            )
            return {"ask_first": {"changes": [], "note": note}}
        action()
    return None


def start(asked: Asked) -> Json | None:
    new = asked.posted(NewGame)
    players, deck = tuple(map(tidy, new.players)), decks.name_from_page(new.deck)
    try:
        settings = GameSettings(new.game, players, deck, new.seats, new.dealt, new.rules, new.paths)
    except ValueError as error:
        raise InputError(str(error)) from None
    return _in_place_of_the_game(asked, lambda: asked.station.current.begin(settings))


def again(asked: Asked) -> Json | None:
    current = asked.station.current
    if not (last := [current.match.game] if current.match else asked.station.journal.games(1)):
        raise InputError("no game has been played yet")
    settings = replace(last[0].settings, has_camera=True)
    return _in_place_of_the_game(asked, lambda: current.begin(settings))


def take_up(asked: Asked, number: int) -> Json | None:
    current, journal = asked.station.current, asked.station.journal
    with asked.station.lock:
        if current.under_way and current.under_way.game.number == number:
            return None
        return _in_place_of_the_game(asked, lambda: current.take_up(journal.game(number)))


@contextmanager
def _current(asked: Asked, number: int) -> Iterator[Match]:
    """A phone that slept may still show an earlier game, and must not change this one."""
    with asked.station.lock:
        match = asked.station.current.playing()
        if match.game.number != number:
            raise InputError("another game has been started since")
        try:
            yield match
        finally:
            asked.station.current.publish()


def tap(asked: Asked, number: int) -> Json:
    with _current(asked, number) as match:
        return {"ask_first": taps.carry_out(match, asked.posted(taps.Tap))}


def undo(asked: Asked, number: int) -> None:
    with _current(asked, number) as match:
        taps.undo(match, asked.posted(Undoing).positions)


def steer(asked: Asked, number: int) -> None:
    with _current(asked, number) as match:
        actions: dict[str, Callable[[], None]] = {
            "pause": match.pause,
            "resume": match.carry_on,
            "score": lambda: match.finish(is_a_tap=True),
            "put-aside": match.put_aside,
        }
        actions[asked.posted(Steering).do]()


def past_games(asked: Asked) -> dict[str, Any]:
    return {"games": [export.summary(game) for game in asked.station.journal.games(LISTED)]}


def past_game(asked: Asked, number: int) -> dict[str, Any]:
    journal = asked.station.journal
    game = journal.game(number)
    announced = [{"position": position} | call for position, _, call in journal.calls(game)]
    return export.whole(journal, game) | {
        "calls": announced,
        "recorded": bool(journal.recordings(number)),
    }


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
    return {"text": f"It is under More, in Saved tests. {filming.WARNING}"}


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "POST /start": start,
        "POST /again": again,
        "GET /games": past_games,
        "GET /games/{number:int}": past_game,
        "GET /games/{number:int}/export/{form}": exported,
        "GET /games/{number:int}/pictures/{position:int}/{kind}": picture,
        "POST /games/{number:int}/take-up": take_up,
        "POST /games/{number:int}/tap": tap,
        "POST /games/{number:int}/undo": undo,
        "POST /games/{number:int}/steer": steer,
        "POST /games/{number:int}/fixture": fixture,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
