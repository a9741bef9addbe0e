"""Turns plain functions into routes: limits on what is sent, the PIN, and errors as sentences."""

import html
import io
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec
import segno
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from treeferee.errors import InputError, UserError
from treeferee.game.phrases import phrase
from treeferee.live.access import Pin
from treeferee.live.station import Station
from treeferee.web.errands import Errands
from treeferee.web.guard import HEADER, PIN_COOKIE, same
from treeferee.wording.languages import for_page, translated

JSON_BYTES, UPLOAD_BYTES = 64_000, 60_000_000
KEPT, KEPT_BYTES = 6, 80_000_000
Form = TypeVar("Form")
_REFUSAL = """<!doctype html>
<html lang="{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Treeferee</title>
<link rel="stylesheet" href="/static/style.css">
<main><div class="stack">
<h1>{}</h1><p class="error">{}</p><a class="button" href="/">{}</a>
</div></main>
"""


@dataclass
class Site:
    station: Station
    pin: Pin
    demo: bool = False
    token: str = field(default_factory=secrets.token_urlsafe)  # lets our own commands past the PIN
    errands: Errands = field(default_factory=Errands)
    _kept: dict[str, bytes] = field(default_factory=dict)

    @property
    def language(self) -> str:
        return self.station.announcer.language

    def is_command(self, request: Request) -> bool:
        return same(request.headers.get(HEADER, ""), self.token)

    def may_change(self, request: Request) -> bool:
        return self.is_command(request) or self.pin.allows(request.cookies.get(PIN_COOKIE, ""))

    def keep(self, data: bytes) -> str:
        """Hold an upload or a drawn picture in memory for a while, and return its name."""
        name = secrets.token_hex(8)
        kept = [*self._kept.items(), (name, data)][-KEPT:]
        while kept[1:] and sum(len(held) for _, held in kept) > KEPT_BYTES:
            del kept[0]
        self._kept = dict(kept)
        return name

    def kept(self, name: str) -> bytes:
        if name not in self._kept:
            raise InputError("that picture is no longer here; send it again")
        return self._kept[name]


@dataclass(frozen=True)
class Asked:
    site: Site
    request: Request
    body: bytes

    @property
    def station(self) -> Station:
        return self.site.station

    def posted(self, form: type[Form]) -> Form:
        """The request's JSON, checked against a msgspec Struct."""
        try:
            return msgspec.json.decode(self.body or b"{}", type=form)
        except (ValueError, RecursionError):
            raise InputError("that request was not understood; reload the page") from None


Handler = Callable[..., Any]
"""Takes an Asked and the path's parts, and returns a Response, or anything that JSON can hold."""


def jpeg(data: bytes) -> Response:
    return Response(data, media_type="image/jpeg")


def qr_code(address: str) -> Response:
    picture = io.BytesIO()
    segno.make(address, micro=False).save(picture, "svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


def download(data: bytes, name: str, kind: str) -> Response:
    plain = "".join(c if c.isascii() and (c.isalnum() or c in "-.") else "_" for c in name)
    return Response(
        data, headers={"Content-Disposition": f'attachment; filename="{plain}"'}, media_type=kind
    )


def _refusal(request: Request, words: str, status: int, language: str) -> Response:
    """As JSON for the page, or as a page of its own where a link to a download was followed."""
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"error": translated(words, language)}, status)
    heading, cause, home = translated(
        [phrase("That did not work"), words, phrase("Home")], language
    )
    sentence = f"{cause[:1].upper()}{cause[1:]}."
    page = _REFUSAL.format(*map(html.escape, (language, heading, sentence, home)))
    return HTMLResponse(page, status)


async def _receive(request: Request, limit: int, into: IO[bytes]) -> bool:
    """False if it is too long, whether it says so or not."""
    declared = request.headers.get("content-length", "0")
    if not declared.isdecimal() or int(declared) > limit:
        return False
    async for chunk in request.stream():
        into.write(chunk)
        if into.tell() > limit:
            return False
    into.flush()
    return True


@contextmanager
def _place_for(request: Request, folder: Path | None) -> Iterator[IO[bytes]]:
    """In memory, or in a file that `request.state.upload` names."""
    if folder is None:
        yield io.BytesIO()
        return
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        request.state.upload = Path(scratch, "upload")
        with request.state.upload.open("wb") as file:
            yield file


def route(
    site: Site,
    line: str,
    handler: Handler,
    *,
    limit: int = JSON_BYTES,
    anyone: bool = False,
    to_disk: bool = False,
) -> Route:
    """`line` is the method and the path. A POST needs the PIN, unless `anyone` may make it."""
    method, path = line.split()

    def refuse(request: Request, words: str, status: int) -> Response:
        return _refusal(request, words, status, site.language)

    def answer(asked: Asked) -> Response:
        try:
            result = handler(asked, **asked.request.path_params)
        except UserError as error:
            words = str(error) if site.is_command(asked.request) else for_page(error)
            return refuse(asked.request, words, 400)
        except OSError as error:
            return refuse(asked.request, error.strerror or phrase("a file cannot be used"), 500)
        if isinstance(result, Response):
            return result
        return JSONResponse(translated(result or {}, site.language))

    async def endpoint(request: Request) -> Response:
        if method != "GET" and not (anyone or await run_in_threadpool(site.may_change, request)):
            return refuse(
                request, phrase("this phone can only watch; enter the PIN under More"), 403
            )
        try:
            with _place_for(request, site.station.journal.folder if to_disk else None) as place:
                if await _receive(request, limit, place):
                    body = place.getvalue() if isinstance(place, io.BytesIO) else b""
                    return await run_in_threadpool(answer, Asked(site, request, body))
        except (ClientDisconnect, OSError):
            return refuse(request, phrase("the upload was cut off"), 400)
        too_large = phrase("that is too large; the limit is {size:g} MB", size=limit / 10**6)
        return refuse(request, too_large, 413)

    return Route(f"/api{path}", endpoint, methods=[method])
