"""Beginning a rehearsal, following it and stopping it."""

from typing import Any, Literal

import msgspec
from starlette.routing import Route

from treeferee import decks
from treeferee.live.announcer import Mode
from treeferee.rehearsal.running import Rehearsal
from treeferee.web.routing import Asked, Handler, Site, route


class NewRehearsal(msgspec.Struct):
    game: Literal["baobab", "arboretum"]
    deck: str


def begin(asked: Asked) -> None:
    new, station = asked.posted(NewRehearsal), asked.station
    deck = decks.ready_for(new.game, decks.name_from_page(new.deck))

    def say(words: str) -> None:
        if station.announcer.mode != Mode.MUTE:
            station.announcer.withdraw()
            station.announcer.say(words, scoring=True)

    with station.lock:
        rehearsal = Rehearsal(new.game, deck, say, station.current.model.for_deck(deck))
        station.begin_exercise(rehearsal)
        say(rehearsal.words)


def progress(asked: Asked) -> dict[str, Any]:
    exercise = asked.station.exercise
    return {"rehearsal": exercise.view() if isinstance(exercise, Rehearsal) else None}


def stop(asked: Asked) -> None:
    with asked.station.lock:
        asked.station.end_exercise()


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /rehearsal": progress,
        "POST /rehearsal": begin,
        "POST /stop-exercise": stop,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
