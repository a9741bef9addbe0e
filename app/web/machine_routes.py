"""The voice, the PIN, recording and the power."""

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.hardware import system
from treeferee.live.announcer import Mode
from treeferee.web.guard import PIN_COOKIE, YEAR_S
from treeferee.web.routing import Asked, Handler, Site, route


def _with_token(token: str) -> Response:
    response = JSONResponse({})
    response.set_cookie(PIN_COOKIE, token, YEAR_S, httponly=True, samesite="lax")
    return response


def unlock(asked: Asked) -> Response:
    return _with_token(asked.site.pin.unlock(asked.fields.text("pin")))


def set_pin(asked: Asked) -> Response:
    return _with_token(asked.site.pin.change(asked.fields.text("pin")))


def voice(asked: Asked) -> None:
    given = asked.fields
    asked.station.announcer.give_voice(given.text("page") if "page" in given else None)


def heartbeat(asked: Asked) -> None:
    """The page that is the voice says that it is awake, and what it has finished saying."""
    announcer, given = asked.station.announcer, asked.fields
    announcer.page_is_there(page := given.text("page"))
    if "spoken" in given and announcer.voice == page:
        announcer.spoken(given.number("spoken"))


def speech(asked: Asked) -> None:
    announcer = asked.station.announcer
    announcer.mode = asked.fields.choice("mode", list(Mode))
    announcer.withdraw()
    asked.station.journal.prefer("speech", announcer.mode)


def sound_test(asked: Asked) -> None:
    asked.station.announcer.say("This is Treeferee. If you can hear me, we are ready to play.")


def record_games(asked: Asked) -> None:
    asked.station.filming.games = on = asked.fields.flag("on")
    asked.station.journal.prefer("record", on)


def record_table(asked: Asked) -> dict[str, str]:
    filming = asked.station.filming
    with asked.station.lock:
        if asked.fields.flag("on"):
            return {
                "file": str(filming.start_on_request()),
                "problem": filming.problem or asked.station.camera_problem,
            }
        filming.stop_on_request()
    return {}


def power_off(asked: Asked) -> None:
    if not (system.is_service() and system.power_off()):
        raise InputError("this machine does not let Treeferee switch it off")


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "POST /pin": set_pin,
        "POST /voice": voice,
        "POST /speech": speech,
        "POST /sound-test": sound_test,
        "POST /record-games": record_games,
        "POST /record-table": record_table,
        "POST /power-off": power_off,
    }
    return [
        route(site, "POST /unlock", unlock, anyone=True),
        route(site, "POST /heartbeat", heartbeat, anyone=True),
        *(route(site, line, handler) for line, handler in handlers.items()),
    ]
