"""Stands before every route, since the page shows someone's home."""

import hmac
import html
from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treeferee.game.phrases import phrase
from treeferee.wording.languages import translated

KEY_COOKIE, PIN_COOKIE, HEADER = "treeferee-key", "treeferee-pin", "X-Treeferee"
YEAR_S = 365 * 24 * 3600
_LOOPBACK = ("127.0.0.1", "localhost")
_POLICY = "Content-Security-Policy"
_HEADERS = {
    _POLICY: "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# It carries its own style, since whoever is refused gets no other file.
_REFUSAL_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_REFUSAL = """<!doctype html>
<html lang="{language}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Treeferee</title>
<body style="margin: 0; background: #f7f3e8; color: #1c211e; font: 21px/1.4 system-ui, sans-serif">
<main style="max-width: 640px; margin: 0 auto; padding: 14px">
<h1>Treeferee</h1><p>{words}</p></main>
"""


def same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def is_local(request: Request) -> bool:
    """Whether it comes from this machine, and calls it by a name that no other machine can use."""
    name = request.headers.get("host", "").partition(":")[0]
    return name in _LOOPBACK and request.client is not None and request.client.host in _LOOPBACK


def set_cookie(headers: MutableHeaders, request: Request, name: str, value: str) -> None:
    """No script can read it, and one that was set over https is never sent over plain http."""
    secure = "; Secure" if request.scope["scheme"] == "https" else ""
    cookie = f"{name}={value}; Max-Age={YEAR_S}; Path=/; HttpOnly; SameSite=Lax{secure}"
    headers.append("Set-Cookie", cookie)


class Guard:
    """A request that it lets through has the secret in `request.state.secret`."""

    def __init__(self, app: ASGIApp, secret: str | None, language: Callable[[], str]) -> None:
        """Without a secret, only a browser on this machine is served."""
        self._app, self._secret, self._language = app, secret, language

    def _refusal(self, request: Request) -> str | None:
        if self._secret is None:
            # Another site can point its own name at this machine, but cannot use one of ours.
            if not is_local(request):
                return phrase("Open this page as 127.0.0.1, or start Treeferee with --network.")
        elif not (
            same(request.query_params.get("key", ""), self._secret)
            or same(request.cookies.get(KEY_COOKIE, ""), self._secret)
        ):
            return phrase(
                "Scan Treeferee's QR code to open this page. "
                "A phone that has the page open shows it under More."
            )
        own_origin = f"{request.scope['scheme']}://{request.headers.get('host', '')}"
        foreign = request.headers.get("origin", own_origin) != own_origin
        foreign |= request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        # No other site can add a header without asking first, and nothing here answers that.
        unmarked = request.method != "GET" and HEADER not in request.headers
        if unmarked or (foreign and request.scope["path"] != "/"):
            return phrase("Only Treeferee's own page may ask for this.")
        return None

    def _refused(self, request: Request, refusal: str) -> Response:
        language = self._language()
        words = translated(refusal, language)
        if request.scope["path"].startswith("/api/"):
            return JSONResponse({"error": words}, 403)
        page = _REFUSAL.format(language=language, words=html.escape(words))
        return HTMLResponse(page, 403, {_POLICY: _REFUSAL_POLICY})

    def _turned_away(self, request: Request) -> Response | None:
        if self._secret and request.scope["scheme"] != "https" and not is_local(request):
            if request.method == "GET" and request.scope["path"] == "/":
                return RedirectResponse(request.url.replace(scheme="https"))
            return self._refused(request, phrase("Reload the page, to open it with https."))
        refusal = self._refusal(request)
        return self._refused(request, refusal) if refusal else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        request.state.secret = self._secret
        turned_away = self._turned_away(request)
        may_keep_key = not turned_away and (scope["path"] == "/" or "key" in request.query_params)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if self._secret and may_keep_key:
                    set_cookie(headers, request, KEY_COOKIE, self._secret)
            await send(message)

        await (turned_away or self._app)(scope, receive, with_headers)
