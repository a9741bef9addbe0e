"""The one address for scripts: each event of a game, as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator

from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from treeferee.web.routing import Asked, Site, route

POLL_S, REPEAT_S = 0.05, 10  # a comment is sent regardless, so that a listener notices silence


async def _after(site: Site, last_id: str) -> AsyncIterator[str]:
    yield f"retry: 1000\nid: {last_id}\n\n"
    silent_s = 0.0
    while not site.station.stopping.is_set():
        for event in site.station.current.events.after(last_id):
            last_id, silent_s = event["id"], 0
            yield f"id: {last_id}\ndata: {json.dumps(event)}\n\n"
        await asyncio.sleep(POLL_S)
        if (silent_s := silent_s + POLL_S) > REPEAT_S:
            silent_s = 0
            yield ":\n\n"


def follow(asked: Asked) -> Response:
    request = asked.request
    given = request.headers.get("last-event-id") or request.query_params.get("after")
    last_id = "".join(given.split()) if given else asked.station.current.events.last_id
    return StreamingResponse(_after(asked.site, last_id), media_type="text/event-stream")


def routes(site: Site) -> list[Route]:
    return [route(site, "GET /v1/events", follow)]
