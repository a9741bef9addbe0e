"""Stands before every route, since the page shows someone's home."""

import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

KEY_COOKIE, PIN_COOKIE, HEADER = "treeferee-key", "treeferee-pin", "X-Treeferee"
YEAR_S = 365 * 24 * 3600
_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


class Guard:
    def __init__(self, app: ASGIApp, secret: str | None) -> None:
        """Without a secret, only a browser on this machine is served."""
        self._app, self._secret = app, secret

    def _brings_key(self, request: Request) -> bool:
        return self._secret is not None and same(request.query_params.get("key", ""), self._secret)

    def _refusal(self, request: Request) -> str | None:
        host = request.headers.get("host", "")
        if self._secret is None:
            # Another site can point its own name at this machine, but cannot use one of these.
            if host.partition(":")[0] not in _LOOPBACK:
                return "Open this page as 127.0.0.1, or start Treeferee with --network."
        elif not (
            self._brings_key(request) or same(request.cookies.get(KEY_COOKIE, ""), self._secret)
        ):
            return (
                "Scan Treeferee's QR code to open this page. "
                "A phone that has the page open shows it under More."
            )
        foreign = request.headers.get("origin", f"http://{host}").partition("://")[2] != host
        foreign |= request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        # No other site can add a header without asking first, and nothing here answers that.
        unmarked = request.method != "GET" and HEADER not in request.headers
        if unmarked or (foreign and request.scope["path"] != "/"):
            return "Only Treeferee's own page may ask for this."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if self._brings_key(request):
                    cookie = f"{KEY_COOKIE}={self._secret}; Max-Age={YEAR_S}"
                    headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        app: ASGIApp | Response = self._app
        if refusal := self._refusal(request):
            api = scope["path"].startswith("/api/")
            app = JSONResponse({"error": refusal}, 403) if api else PlainTextResponse(refusal, 403)
        await app(scope, receive, with_headers)
