"""The voice, the PIN, the address, recording and the power."""

import msgspec
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from treeferee.errors import InputError, UserError
from treeferee.game.phrases import phrase
from treeferee.hardware import system
from treeferee.live import access
from treeferee.live.announcer import Mode
from treeferee.web.guard import PIN_COOKIE, is_local, set_cookie
from treeferee.web.routing import Asked, Handler, Site, qr_code, route


class Pin(msgspec.Struct):
    pin: str


class Voice(msgspec.Struct):
    page: str | None = None  # or else the table's speaker


class Heartbeat(msgspec.Struct):
    page: str
    spoken: int | None = None
    needs_tap: bool = False


class Speech(msgspec.Struct):
    mode: Mode


class Switch(msgspec.Struct):
    on: bool = False


def remember(asked: Asked, name: str, value: object) -> None:
    """A setting takes effect even if it cannot be stored: a full disk must not prevent muting."""
    try:
        asked.station.journal.prefer(name, value)
    except UserError as error:
        cause = phrase(
            "that is changed, but cannot be saved, so it holds only until Treeferee restarts"
        )
        raise InputError(cause, detail=error) from None


def address_for_phones(asked: Asked) -> str:
    """By the name that this phone used, which is known to work on its network."""
    request = asked.request
    if request.state.secret is None:
        raise InputError(
            "this page is open only to this machine",
            page="whoever set Treeferee up can open it to the home network",
        )
    host = access.hosts()[0] if is_local(request) else str(request.url.hostname)
    _, port = request.scope["server"]
    return access.network_address(host, port, request.state.secret)


def address(asked: Asked) -> dict[str, str]:
    return {"address": address_for_phones(asked)}


def address_code(asked: Asked) -> Response:
    return qr_code(address_for_phones(asked))


def _with_token(asked: Asked, token: str) -> Response:
    response = JSONResponse({})
    set_cookie(response.headers, asked.request, PIN_COOKIE, token)
    return response


def unlock(asked: Asked) -> Response:
    return _with_token(asked, asked.site.pin.unlock(asked.posted(Pin).pin))


def set_pin(asked: Asked) -> Response:
    return _with_token(asked, asked.site.pin.change(asked.posted(Pin).pin))


def voice(asked: Asked) -> None:
    asked.station.announcer.give_voice(asked.posted(Voice).page)


def heartbeat(asked: Asked) -> None:
    """The page that is the voice says that it is awake, and what it has finished saying."""
    announcer, given = asked.station.announcer, asked.posted(Heartbeat)
    announcer.page_is_there(given.page, needs_tap=given.needs_tap)
    if given.spoken is not None and announcer.voice == given.page:
        announcer.spoken(given.spoken)


def speech(asked: Asked) -> None:
    announcer = asked.station.announcer
    announcer.mode = asked.posted(Speech).mode
    announcer.withdraw()
    remember(asked, "speech", announcer.mode)


def sound_test(asked: Asked) -> None:
    asked.station.announcer.say(
        phrase("This is Treeferee. If you can hear me, we are ready to play.")
    )


def speaker_test(asked: Asked) -> None:
    """For `doctor`, since a service may not reach the sound that a terminal does."""
    asked.station.announcer.try_the_speaker("Treeferee can speak.")


def record_games(asked: Asked) -> None:
    asked.station.filming.games = on = asked.posted(Switch).on
    remember(asked, "record", on)


def record_table(asked: Asked) -> dict[str, str]:
    filming = asked.station.filming
    with asked.station.lock:
        if asked.posted(Switch).on:
            return {
                "file": str(filming.start_on_request()),
                "problem": filming.problem or asked.station.feed.problem,
            }
        filming.stop_on_request()
    return {}


def power_off(asked: Asked) -> None:
    if not (system.is_service() and system.power_off()):
        raise InputError("this machine does not let Treeferee switch it off")


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /address": address,
        "GET /address.svg": address_code,
        "POST /pin": set_pin,
        "POST /voice": voice,
        "POST /speech": speech,
        "POST /sound-test": sound_test,
        "POST /speaker-test": speaker_test,
        "POST /record-games": record_games,
        "POST /record-table": record_table,
        "POST /power-off": power_off,
    }
    return [
        route(site, "POST /unlock", unlock, anyone=True),
        route(site, "POST /heartbeat", heartbeat, anyone=True),
        *(route(site, line, handler) for line, handler in handlers.items()),
    ]
