"""Recordings, saved tests and reports: paging through them, downloading and deleting."""

import contextlib
import re
import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.fixtures.recorded import time_of
from treeferee.game.phrases import phrase
from treeferee.hardware import system
from treeferee.journal import erasing, export
from treeferee.journal.database import RECORDINGS, REPLACED, REPORTS, SAVED_TESTS, JournalError
from treeferee.journal.store import Journal
from treeferee.web.routing import Asked, Handler, Site, route

PAGE = 20
FOLDERS = {"recordings": RECORDINGS, "tests": SAVED_TESTS, "reports": REPORTS, "replaced": REPLACED}
_OF_A_GAME = re.compile(r"game-(\d{1,9})(?:-call-(\d{1,9}))?\b")


def _kept(asked: Asked, kind: str) -> dict[str, Path]:
    """By name, the newest first. Nothing outside this list is ever sent or deleted."""
    if kind not in FOLDERS:
        raise InputError("there is no such list")
    paths = [
        path
        for path in (asked.station.journal.folder / FOLDERS[kind]).glob("[!.]*")
        if path.is_dir() == (kind != "recordings") and path.exists() and path.name.isprintable()
    ]
    paths.sort(key=lambda path: (path.stat().st_mtime, path.name), reverse=True)
    return {path.name: path for path in paths}


def finished(asked: Asked, kind: str, name: str) -> Path:
    if (path := _kept(asked, kind).get(name)) is None:
        raise InputError("that is no longer here")
    if path in asked.station.filming.being_written:
        raise InputError("that is still being recorded")
    return path


def _bytes(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def _no_downloads(asked: Asked) -> str:
    """Why this phone may not download a video now, if it may not."""
    if not asked.site.may_change(asked.request):
        return phrase("downloading needs the PIN")
    if asked.station.hands_are_secret:
        return phrase(
            "a video may show a hand, so downloading waits until each game of Arboretum "
            "is finished, or given up under Past games"
        )
    return ""


def refuse_a_download(asked: Asked) -> None:
    if reason := _no_downloads(asked):
        raise InputError(reason)


def _about(journal: Journal, name: str) -> dict[str, Any]:
    """A file's game, and its call's time, by which the page knows calls."""
    about: dict[str, Any] = {}
    if found := _OF_A_GAME.match(name):
        with contextlib.suppress(JournalError, IndexError):
            about["game"] = export.summary(game := journal.game(int(found[1])))
            if found[2]:
                about["t"] = time_of(journal.lines(game), int(found[2]))
    return about


def listed(asked: Asked, kind: str, page: int) -> dict[str, Any]:
    paths = list(_kept(asked, kind).values())
    pages = max(1, -(-len(paths) // PAGE))
    page = min(max(page, 1), pages)  # the last one may have been emptied
    files = [
        {
            "name": path.name,
            **_about(asked.station.journal, path.name),
            "bytes": _bytes(path),
            "saved": datetime.fromtimestamp(path.stat().st_mtime).astimezone().isoformat(),
            "in_use": path in asked.station.filming.being_written,
        }
        for path in paths[(page - 1) * PAGE : page * PAGE]
    ]
    free = system.free_bytes(asked.station.journal.folder)
    return {
        "files": files,
        "page": page,
        "pages": pages,
        "free_bytes": free,
        "no_downloads": _no_downloads(asked),
    }


def downloaded(asked: Asked, kind: str, name: str) -> Response:
    """It may be larger than a Pi's memory, so it is sent from the disk."""
    refuse_a_download(asked)
    path = finished(asked, kind, name)
    if path.is_file():
        return FileResponse(path, filename=name)
    scratch = tempfile.TemporaryDirectory(dir=path.parent, prefix=".")
    archive = shutil.make_archive(str(Path(scratch.name, "test")), "zip", path.parent, name)
    return FileResponse(archive, filename=f"{name}.zip", background=BackgroundTask(scratch.cleanup))


def delete(asked: Asked, kind: str, name: str) -> None:
    erasing.remove(finished(asked, kind, name))


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /files/{kind}/pages/{page:int}": listed,
        "GET /files/{kind}/named/{name}": downloaded,
        "POST /files/{kind}/named/{name}/delete": delete,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
