"""Serves the page, and keeps every phone in step with server-sent events."""

import asyncio
import json
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from treeferee.game.phrases import known, phrase
from treeferee.hardware import system
from treeferee.hardware.phone_camera import PhoneCamera
from treeferee.web import (
    backup_routes,
    deck_routes,
    draft_routes,
    event_routes,
    file_routes,
    fixture_routes,
    game_routes,
    history_routes,
    language_routes,
    machine_routes,
    phone_routes,
    photo_routes,
    record_routes,
    rehearsal_routes,
    table_routes,
)
from treeferee.web.guard import PIN_COOKIE, Guard, set_cookie
from treeferee.web.routing import Site
from treeferee.wording.languages import translated

PARTS = (
    backup_routes,
    event_routes,
    game_routes,
    history_routes,
    deck_routes,
    draft_routes,
    file_routes,
    fixture_routes,
    phone_routes,
    photo_routes,
    record_routes,
    rehearsal_routes,
    table_routes,
    language_routes,
    machine_routes,
)
# Python asks the Windows registry, which may call these plain text. A browser then refuses them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
STATIC = Path(__file__).parent / "static"
POLL_S, REPEAT_S = 0.12, 4  # the state is sent again regardless, so that a page notices silence


def _notices(site: Site) -> list[str]:
    station, match = site.station, site.station.current.match
    notices = [
        station.notice,
        station.feed.problem,
        match and match.warning,
        station.pictures.stopped and phrase("the disk is full, so no more pictures are kept"),
        station.filming.problem
        and phrase("recording has stopped: {cause}", cause=known(station.filming.problem)),
        station.journal.is_behind and phrase("the game cannot be saved just now, but play goes on"),
    ]
    return [notice for notice in notices if isinstance(notice, str) and notice]


def _phone(site: Site) -> str | None:
    if not isinstance(camera := site.station.camera, PhoneCamera):
        return None
    return "connected" if camera.is_connected else "awaited"


def _state(site: Site, request: Request) -> dict[str, Any]:
    return {
        "speech": site.station.announcer.view(),
        "notices": _notices(site),
        "pin": site.pin.is_set,
        "may_change": site.may_change(request),
        "recording": site.station.filming.games,
        "can_power_off": system.is_service(),
        "language": site.language,
        "demo": site.demo,
        "phone": _phone(site),
        "hands_are_secret": site.station.hands_are_secret,
    }


async def _events(site: Site, request: Request) -> AsyncIterator[str]:
    """Every event holds a whole state, so a phone that slept has nothing to catch up on."""
    state, sent_s = None, 0.0
    match: object = ()
    yield "retry: 1000\n\n"
    while not site.station.stopping.is_set():
        now, clock_s = (
            await run_in_threadpool(_state, site, request),
            asyncio.get_running_loop().time(),
        )
        if now != state or clock_s - sent_s > REPEAT_S:
            state, sent_s = now, clock_s
            yield f"event: state\ndata: {json.dumps(translated(state, site.language))}\n\n"
        if site.station.current.view is not match:
            match = site.station.current.view
            yield f"event: match\ndata: {json.dumps(translated(match, site.language))}\n\n"
        await asyncio.sleep(POLL_S)


def application(site: Site, secret: str | None) -> ASGIApp:
    async def page(request: Request) -> Response:
        response = FileResponse(STATIC / "index.html")
        token = request.cookies.get(PIN_COOKIE, "")
        if await run_in_threadpool(site.pin.is_unlocked_by, token):
            set_cookie(response.headers, request, PIN_COOKIE, token)  # as the guard renews the key
        return response

    async def events(request: Request) -> Response:
        return StreamingResponse(_events(site, request), media_type="text/event-stream")

    routes = [
        Route("/", page),
        Route("/api/events", events),
        *(route for part in PARTS for route in part.routes(site)),
        Mount("/static", StaticFiles(directory=STATIC, follow_symlink=True)),
    ]
    return Guard(Starlette(routes=routes), secret, lambda: site.language)
