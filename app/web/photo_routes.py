"""The camera's view, and photos that wait to be used."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec
from starlette.responses import Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.hardware.photos import as_jpeg
from treeferee.live.station import Station
from treeferee.rehearsal.advice import advise
from treeferee.web.routing import UPLOAD_BYTES, Asked, Handler, Site, jpeg, route


class OfAPhoto(msgspec.Struct):
    photo: str


@contextmanager
def photo_file(asked: Asked) -> Iterator[Path]:
    """The photo that the request names, as a file."""
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "photo")).write_bytes(asked.site.kept(asked.posted(OfAPhoto).photo))
        yield file


def check_no_hand_is_secret(station: Station) -> None:
    with station.lock:
        if station.hands_are_secret:
            raise InputError(
                "the camera may see a hand",
                "finish the game of Arboretum first, or give it up under Past games",
            )


def _cameras_photo(station: Station) -> bytes:
    check_no_hand_is_secret(station)
    picture = station.still()
    check_no_hand_is_secret(station)  # a game may have begun while the camera started
    return as_jpeg(picture, 96)


def take_photo(asked: Asked) -> dict[str, str]:
    """Keep an upload, or with none the camera's own picture."""
    return {"photo": asked.site.keep(asked.body or _cameras_photo(asked.station))}


def drawn(asked: Asked, name: str) -> Response:
    return jpeg(asked.site.kept(name))


def live(asked: Asked) -> Response:
    return jpeg(as_jpeg(asked.station.live_view(), 70))


def advice(asked: Asked) -> dict[str, Any]:
    return asdict(advise(asked.station.still())) | {"camera": asked.station.camera.name}


def refocus(asked: Asked) -> None:
    asked.station.camera.refocus()


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /live.jpg": live,
        "GET /advice": advice,
        "POST /refocus": refocus,
        "GET /drawn/{name}": drawn,
    }
    uploads = route(site, "POST /photo", take_photo, limit=UPLOAD_BYTES)
    return [uploads, *(route(site, line, handler) for line, handler in handlers.items())]
