"""Downloading a backup, and restoring one while Treeferee runs."""

import math
import tempfile
import time
from pathlib import Path
from typing import Any

import msgspec
from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from treeferee.backups import packing, restoring, unpacking
from treeferee.errors import InputError
from treeferee.journal import erasing
from treeferee.journal.database import SAVED_TESTS
from treeferee.web.file_routes import finished, refuse_a_download
from treeferee.web.routing import Asked, Handler, Site, route

LARGEST_BYTES = 4 * 10**9


class Unpacked(msgspec.Struct):
    folder: str


def download(asked: Asked) -> Response:
    """A secret hand can be only in a test that was saved from its own game or a later one."""
    journal = asked.station.journal
    first = min((game.number for game in asked.station.secrecy.games), default=math.inf)
    since = (game.number for game in journal.games() if game.number >= first)
    made = (erasing.made_from(journal.folder, number) for number in since)
    may_show_a_hand = any(path.parent.name == SAVED_TESTS for paths in made for path in paths)
    if may_show_a_hand or not asked.site.may_change(asked.request):
        refuse_a_download(asked)
    scratch = tempfile.TemporaryDirectory(dir=journal.folder, prefix=".")
    packing.write_backup(
        journal, file := Path(scratch.name, time.strftime("treeferee-%Y-%m-%d.zip"))
    )
    return FileResponse(file, filename=file.name, background=BackgroundTask(scratch.cleanup))


def would_replace(asked: Asked) -> dict[str, bool]:
    return {"replaces": restoring.would_replace_anything(asked.station.journal)}


def _put_in_place(asked: Asked, backup: Path) -> dict[str, Any]:
    with asked.station.between_journals():
        kept = restoring.restore(asked.station.journal, backup)
    return {"kept": kept and str(kept)}


def _restore(asked: Asked, backup: Path) -> None:
    journal = asked.station.journal
    with unpacking.unpacked(backup, journal.folder) as folder:
        if "sure" not in asked.request.query_params and restoring.would_replace_anything(journal):
            raise InputError("there are games or decks here, so nothing was restored")
        _put_in_place(asked, folder)


def restore_upload(asked: Asked) -> None:
    _restore(asked, asked.request.state.upload)


def restore_replaced(asked: Asked, name: str) -> None:
    _restore(asked, finished(asked, "replaced", name))


def restore_unpacked(asked: Asked) -> dict[str, Any]:
    """For `treeferee restore`, which has checked the backup and asked."""
    if not asked.site.is_command(asked.request):
        raise InputError("that request was not understood; reload the page")
    return _put_in_place(asked, Path(asked.posted(Unpacked).folder))


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /backup": download,
        "GET /restore": would_replace,
        "POST /restore-unpacked": restore_unpacked,
        "POST /files/replaced/named/{name}/restore": restore_replaced,
    }
    upload = route(site, "POST /restore", restore_upload, limit=LARGEST_BYTES, to_disk=True)
    return [upload, *(route(site, line, handler) for line, handler in handlers.items())]
