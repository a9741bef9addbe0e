"""The language of the page, the calls and the voice, which all phones share."""

from functools import cache
from typing import Any

import msgspec
from starlette.routing import Route

from treeferee.web.machine_routes import remember
from treeferee.web.routing import Asked, Site, route
from treeferee.wording import languages

COUNTS = 200  # past this, a plural goes by the last two digits


class Language(msgspec.Struct):
    code: str


@cache
def _for_the_page(code: str) -> dict[str, Any]:
    if code == languages.DEFAULT:
        return {"code": code, "messages": {}, "forms": None}
    messages = {
        message.id[0] if message.pluralizable else message.id: message.string
        for message in languages.catalogue(code)
        if message.id
    }
    form_of = vars(languages.translations(code))["plural"]
    return {"code": code, "messages": messages, "forms": [form_of(n) for n in range(COUNTS)]}


def language(asked: Asked) -> dict[str, Any]:
    return _for_the_page(asked.site.language) | {"offered": languages.codes()}


def choose(asked: Asked) -> None:
    announcer = asked.station.announcer
    announcer.language = languages.checked(asked.posted(Language).code)
    announcer.withdraw()
    remember(asked, "language", announcer.language)


def routes(site: Site) -> list[Route]:
    return [route(site, "GET /language", language), route(site, "POST /language", choose)]
