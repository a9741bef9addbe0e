"""The phone that is the camera: its pictures, and the address that makes a phone one."""

import math

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.hardware.phone_camera import PhoneCamera
from treeferee.live import access
from treeferee.web.machine_routes import address_for_phones
from treeferee.web.routing import Asked, Site, qr_code, route
from treeferee.wording.languages import translated

PICTURE_BYTES = 6_000_000


def _camera(asked: Asked) -> PhoneCamera:
    if not isinstance(camera := asked.station.camera, PhoneCamera):
        raise InputError("Treeferee is using another camera")
    return camera


def picture(asked: Asked) -> Response:
    """With no body, the phone only says that it is there."""
    camera, query = _camera(asked), asked.request.query_params
    try:
        taken_s = float(query.get("ms", "")) / 1000
    except ValueError:
        taken_s = math.nan
    if not (abs(taken_s) < 1e10 and query.get("sender")):
        raise InputError("that request was not understood; reload the page")
    site, sender = asked.site, query["sender"]
    if not (site.pin.is_camera(sender) or site.may_change(asked.request)):
        refusal = phrase("a phone needs the PIN to become the camera")
        return JSONResponse({"error": translated(refusal, site.language), "needs_pin": True}, 403)
    camera.receive(sender, taken_s, asked.body)
    site.pin.note_camera(sender)
    return JSONResponse({"wanted": camera.is_wanted})


def address_code(asked: Asked) -> Response:
    _camera(asked)
    return qr_code(address_for_phones(asked) + access.CAMERA_SCREEN)


def routes(site: Site) -> list[Route]:
    return [
        route(site, "POST /phone/picture", picture, limit=PICTURE_BYTES, anyone=True),
        route(site, "GET /phone/address.svg", address_code),
    ]
