"""Saving a call or a game as a test, checking the tests, and reporting a call."""

from functools import partial
from typing import Any

import msgspec
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.fixtures import reporting, saved
from treeferee.web.file_routes import finished, refuse_a_download
from treeferee.web.routing import Asked, Handler, Site, route


class Clip(msgspec.Struct):
    position: int | None = None


def _errand(asked: Asked, work: partial[dict[str, Any]]) -> dict[str, Any]:
    return asked.site.errands.start(repr(work), work, asked.site.language)


def save_test(asked: Asked, number: int) -> dict[str, Any]:
    data, model = asked.station.journal.folder, asked.station.current.model.path
    return _errand(
        asked, partial(saved.save_test, data, model, number, asked.posted(Clip).position)
    )


def report(asked: Asked, number: int, position: int) -> dict[str, Any]:
    data, model = asked.station.journal.folder, asked.station.current.model.path
    return _errand(asked, partial(saved.save_report, data, model, number, position))


def check(asked: Asked, name: str) -> dict[str, Any]:
    model = asked.station.current.model.path
    return _errand(asked, partial(saved.check_test, finished(asked, "tests", name), model))


def errand(asked: Asked, key: str) -> dict[str, Any]:
    return {"answer": asked.site.errands.answer(key)}


def report_contents(asked: Asked, name: str) -> dict[str, Any]:
    refuse_a_download(asked)
    folder = finished(asked, "reports", name)
    files = [
        {"name": file, "about": about, "bytes": (folder / file).stat().st_size}
        for file, about in reporting.contents(folder).items()
    ]
    return {"files": files}


def report_file(asked: Asked, name: str, file: str) -> Response:
    refuse_a_download(asked)
    if file not in reporting.contents(folder := finished(asked, "reports", name)):
        raise InputError("that is no longer here")
    return FileResponse(folder / file)


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "POST /games/{number:int}/fixture": save_test,
        "POST /games/{number:int}/report/{position:int}": report,
        "POST /files/tests/named/{name}/check": check,
        "GET /errands/{key}": errand,
        "GET /reports/{name}": report_contents,
        "GET /reports/{name}/{file}": report_file,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
