"""The camera's view, and scoring Arboretum from a photo."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec
from starlette.responses import Response
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError, UserError
from treeferee.games.arboretum.page import pad_view
from treeferee.hardware.photos import as_jpeg
from treeferee.live.advice import advise
from treeferee.scoring import questions
from treeferee.scoring.from_photo import read_table
from treeferee.scoring.overlay import draw_table
from treeferee.scoring.photo_questions import about_photos
from treeferee.scoring.request import parse_request
from treeferee.typed.cards import parse_card
from treeferee.web.routing import UPLOAD_BYTES, Asked, Handler, Site, jpeg, route

_OPTION_HINTS = (
    (r" Name it with --fix.*", ""),
    (r" If it is ([^,]+), add --fix.*", r" It may be \1."),
    (r" with --replace", ""),
    (r", or give --labels", ", and try again"),
    (r" /.*found\.jpg shows", " The picture shows"),
    (r"^--\w+: |; --out shows.*", ""),
    (r"--labels is empty; l", "L"),
)


class OfAPhoto(msgspec.Struct):
    photo: str


class Scoring(OfAPhoto):
    deck: str
    hands: list[str] = msgspec.field(default_factory=list)
    fixes: list[str] = msgspec.field(default_factory=list)


def for_the_page(text: str) -> str:
    """A message without the options that only the command line has."""
    for pattern, instead in _OPTION_HINTS:
        text = re.sub(pattern, instead, text)
    return text


@contextmanager
def photo_file(asked: Asked) -> Iterator[Path]:
    """The photo that the request names, as a file. Errors leave its path out."""
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "photo")).write_bytes(asked.site.kept(asked.posted(OfAPhoto).photo))
        try:
            yield file
        except UserError as error:
            raise InputError(for_the_page(error.for_page.replace(f"{file}: ", ""))) from None


def take_photo(asked: Asked) -> dict[str, str]:
    """Keep an upload, or with none the camera's own picture."""
    if not asked.body and asked.station.hands_are_secret:
        raise InputError("the camera may see a hand; finish the game of Arboretum first")
    return {"photo": asked.site.keep(asked.body or as_jpeg(asked.station.still(), 96))}


def drawn(asked: Asked, name: str) -> Response:
    return jpeg(asked.site.kept(name))


def live(asked: Asked) -> Response:
    return jpeg(as_jpeg(asked.station.live_view(), 70))


def advice(asked: Asked) -> dict[str, Any]:
    return asdict(advise(asked.station.still())) | {"camera": asked.station.camera.name}


def score(asked: Asked) -> dict[str, Any]:
    given = asked.posted(Scoring)
    deck = decks.name_from_page(given.deck)
    species = decks.species(deck)
    with photo_file(asked) as file:
        typed = {str(seat): hand for seat, hand in enumerate(given.hands, 1) if hand}
        hands = {
            seat: tuple(parse_card(card, species) for card in hand.split())
            for seat, hand in typed.items()
        }
        request = replace(parse_request(None, [], given.fixes, species), hands=dict(hands))
        table = read_table([file], decks.reader(deck, scoring=True), request)
    pad = table.pad(species)
    doubts = (*about_photos(table), *questions.about_players(table.players))
    return {
        "pad": pad_view(pad, [for_the_page(text) for text in doubts]),
        "picture": asked.site.keep(as_jpeg(draw_table(table, pad))),
        # Kept anew, so that it outlasts its drawings.
        "photo": asked.site.keep(asked.site.kept(given.photo)),
        "species": species,
        "cards": [card.label for card in table.cards],
    }


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /live.jpg": live,
        "GET /advice": advice,
        "GET /drawn/{name}": drawn,
        "POST /score": score,
    }
    uploads = route(site, "POST /photo", take_photo, limit=UPLOAD_BYTES)
    return [uploads, *(route(site, line, handler) for line, handler in handlers.items())]
