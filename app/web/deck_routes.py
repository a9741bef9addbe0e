"""Checking, correcting, backing up and removing decks."""

import io
from collections import Counter
from pathlib import Path
from typing import Any, get_args

from starlette.responses import Response
from starlette.routing import Route

from treeferee import decks, detections
from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.hardware.photos import as_jpeg, read_photo
from treeferee.teaching import keeping
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import Deck, DeckError, Game
from treeferee.web.photo_routes import photo_file
from treeferee.web.routing import UPLOAD_BYTES, Asked, Handler, Site, download, jpeg, route
from treeferee.web.taught_cards import Correction, cards_view


def _folder(name: str) -> Path:
    decks.folder_named(name)
    return decks.existing(name)


def _summary(name: str) -> dict[str, Any]:
    try:
        deck = decks.load(name)
    except DeckError:
        return {"name": name, "game": None, "about": phrase("damaged; restore a backup")}
    return {
        "name": name,
        "game": deck.game,
        "about": decks.describe(deck),
        "ready": bool(deck.game) and not decks.lacking(deck),
    }


def listed(asked: Asked) -> dict[str, Any]:
    retail = {
        "name": decks.RETAIL,
        "game": "arboretum",
        "about": phrase("the Renegade edition, built in"),
    }
    return {
        "decks": [*map(_summary, decks.names()), retail | {"built_in": True}],
        "free_names": {game: decks.free_name(f"my-{game}") for game in get_args(Game)},
    }


def one_deck(asked: Asked, name: str) -> dict[str, Any]:
    deck = store.load(_folder(name))
    return cards_view(deck.game, deck.references) | {"about": decks.describe(deck)}


def card_picture(asked: Asked, name: str, file: str) -> Response:
    return jpeg(store.picture(_folder(name), file))


def correct_card(asked: Asked, name: str, file: str) -> None:
    correction = asked.posted(Correction)

    def corrected(deck: Deck) -> Deck:
        # One picture may have been taught under two labels.
        for place, card in enumerate(deck.references):
            if (card.file, card.label) == (file, correction.label):
                return keeping.with_card(deck, place, correction.applied(card, deck.game))
        raise InputError("that picture is no longer in the deck")

    keeping.change_deck(_folder(name), corrected)


def check(asked: Asked, name: str) -> dict[str, Any]:
    if name != decks.RETAIL:
        _folder(name)
    with photo_file(asked) as file:
        picture = read_photo(file)
    cards = detections.detect(picture, decks.reader(name))
    sure = Counter(str(card.label) for card in cards if card.sure)
    return {
        "found": len(cards),
        "sure": sure.total(),
        "labels": dict(sorted(sure.items())),
        "picture": asked.site.keep(as_jpeg(detections.draw(picture, cards))),
    }


def back_up(asked: Asked, name: str) -> Response:
    return download(
        store.archive_bytes(store.load(_folder(name))), f"{name}.zip", "application/zip"
    )


def restore(asked: Asked) -> None:
    name = asked.request.query_params.get("name", "")
    keeping.import_deck(decks.folder_named(name), store.read_archive(io.BytesIO(asked.body)))


def remove(asked: Asked, name: str) -> None:
    store.remove(_folder(name))


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /decks": listed,
        "GET /decks/{name}": one_deck,
        "GET /decks/{name}/backup": back_up,
        "GET /decks/{name}/cards/{file}": card_picture,
        "POST /decks/{name}/cards/{file}": correct_card,
        "POST /decks/{name}/check": check,
        "POST /decks/{name}/remove": remove,
    }
    uploads = route(site, "POST /restore-deck", restore, limit=UPLOAD_BYTES)
    return [uploads, *(route(site, line, handler) for line, handler in handlers.items())]
