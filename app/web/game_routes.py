"""Starting, correcting and ending a game, or taking one up again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import msgspec
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.game.settings import GameSettings, HouseRule
from treeferee.game.words import listed
from treeferee.live import taps
from treeferee.live.match import Match
from treeferee.record.people import People
from treeferee.typed.text import tidy
from treeferee.web.routing import Asked, Handler, Site, route

Json = dict[str, Any]


class Replacing(msgspec.Struct, kw_only=True):
    sure: bool = False  # the players know that a game is under way
    in_place_of: int | None = None  # the number of the game that they were told of


class NewGame(Replacing):
    game: str
    players: tuple[str, ...]
    deck: str
    seats: tuple[str, ...] | None = None
    dealt: int | None = None
    rules: tuple[HouseRule, ...] = ()
    paths: bool = False


class Steering(msgspec.Struct):
    do: Literal["pause", "resume", "score", "put-aside", "drop"]


class Undoing(msgspec.Struct):
    positions: tuple[int, ...]


def _in_place_of_the_game(asked: Asked, action: Callable[[], None]) -> Json | None:
    """Does it, or returns what the players must first agree to."""
    with asked.station.lock:
        match, told = asked.station.current.under_way, asked.posted(Replacing)
        if match and not (told.sure and told.in_place_of in (None, match.game.number)):
            settings = match.game.settings
            note = phrase(
                "{players} have not finished their game of {game}. It will wait under Past games.",
                players=listed(settings.players),
                game=settings.game.title(),
            )
            about = {"in_place_of": match.game.number}
            return {"ask_first": {"changes": [], "note": note, "about": about}}
        action()
    return None


def start(asked: Asked) -> Json | None:
    new = asked.posted(NewGame)
    players, deck = tuple(map(tidy, new.players)), decks.name_from_page(new.deck)
    try:
        settings = GameSettings(new.game, players, deck, new.seats, new.dealt, new.rules, new.paths)
    except ValueError as error:
        raise InputError(error.args[0]) from None
    return _in_place_of_the_game(asked, lambda: asked.station.current.begin(settings))


def _is_just_begun(match: Match | None, settings: GameSettings) -> bool:
    return bool(match and match.game.settings == settings and not any(match.ledger.calls.values()))


def again(asked: Asked, number: int) -> Json | None:
    current, journal = asked.station.current, asked.station.journal
    game = journal.game(number)
    settings = replace(game.settings, players=People(journal).names_today(game), has_camera=True)
    with asked.station.lock:
        if _is_just_begun(current.under_way, settings):
            return None  # a double tap, or another phone was quicker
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
            raise InputError(
                "another game has begun since this phone showed that one",
                "nothing was saved, so close this and look again",
            )
        try:
            yield match
        finally:
            asked.station.current.publish()


def tap(asked: Asked, number: int) -> Json:
    with _current(asked, number) as match:
        match.note = ""
        return {"ask_first": taps.carry_out(match, asked.posted(taps.Tap)), "note": match.note}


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
            "drop": asked.station.current.drop_if_unwanted,
        }
        actions[asked.posted(Steering).do]()


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "POST /start": start,
        "POST /games/{number:int}/again": again,
        "POST /games/{number:int}/take-up": take_up,
        "POST /games/{number:int}/tap": tap,
        "POST /games/{number:int}/undo": undo,
        "POST /games/{number:int}/steer": steer,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
