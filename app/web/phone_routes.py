"""The phone that is the camera: its pictures, and the address that makes a phone one."""

import math

from starlette.responses import Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.hardware.phone_camera import PhoneCamera
from treeferee.live import access
from treeferee.web.routing import Asked, Site, qr_code, route

PICTURE_BYTES = 6_000_000


def _camera(asked: Asked) -> PhoneCamera:
    if not isinstance(camera := asked.station.camera, PhoneCamera):
        raise InputError("Treeferee is using another camera")
    return camera


def picture(asked: Asked) -> dict[str, bool]:
    """With no body, the phone only says that it is there."""
    camera, query = _camera(asked), asked.request.query_params
    try:
        taken_s = float(query.get("ms", "")) / 1000
    except ValueError:
        taken_s = math.nan
    if not (abs(taken_s) < 1e10 and query.get("sender")):
        raise InputError("that request was not understood; reload the page")
    camera.receive(query["sender"], taken_s, asked.body)
    return {"wanted": camera.is_wanted}


def address_code(asked: Asked) -> Response:
    _camera(asked)
    assert asked.site.camera_port
    return qr_code(access.camera_addresses(asked.station.journal.folder, asked.site.camera_port)[0])


def routes(site: Site) -> list[Route]:
    return [
        route(site, "POST /phone/picture", picture, limit=PICTURE_BYTES),
        route(site, "GET /phone/address.svg", address_code),
    ]
