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
from treeferee.live import deck_changes
from treeferee.teaching import keeping
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import Deck, DeckError, Game
from treeferee.web.photo_routes import photo_file
from treeferee.web.routing import UPLOAD_BYTES, Asked, Handler, Site, download, jpeg, route
from treeferee.web.taught_cards import Correction, Seen, cards_view, unless_stale
from treeferee.wording.languages import for_page


def _folder(name: str) -> Path:
    decks.folder_named(name)
    return decks.existing(name)


def _summary(name: str) -> dict[str, Any]:
    try:
        deck = decks.load(name)
    except DeckError:
        return {"name": name, "game": None, "about": phrase("cannot be opened"), "ready": False}
    return {
        "name": name,
        "game": deck.game,
        "about": decks.describe(deck),
        "ready": decks.is_ready(deck),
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
    state = store.state(folder := _folder(name))  # first, so that it is never newer than the deck
    try:
        deck = store.load(folder)
    except DeckError as error:
        return {"state": state, "damage": for_page(error)}
    with asked.station.lock:
        in_game = deck_changes.standing(asked.station.current, name, deck)
    flaws = [
        {"text": flaw.for_page, "files": [card.file for card in flaw.cards]}
        for flaw in decks.flaws(deck)
    ]
    return cards_view(deck.game, deck.references) | {
        "state": state,
        "flaws": flaws,
        "in_game": in_game,
    }


def pass_on(asked: Asked, name: str) -> dict[str, str]:
    """Give the game that is played with a deck its corrections."""
    _folder(name)
    with asked.station.lock:
        return {"text": deck_changes.pass_on(asked.station.current, name)}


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

    keeping.change_deck(_folder(name), corrected, correction.state)
    pass_on(asked, name)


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
    pass_on(asked, name)


def remove(asked: Asked, name: str) -> None:
    store.remove(_folder(name), asked.posted(Seen).state)


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /decks": listed,
        "GET /decks/{name}": one_deck,
        "GET /decks/{name}/backup": back_up,
        "GET /decks/{name}/cards/{file}": card_picture,
        "POST /decks/{name}/cards/{file}": unless_stale(correct_card),
        "POST /decks/{name}/check": check,
        "POST /decks/{name}/remove": unless_stale(remove),
        "POST /decks/{name}/pass-on": pass_on,
    }
    uploads = route(site, "POST /restore-deck", restore, limit=UPLOAD_BYTES)
    return [uploads, *(route(site, line, handler) for line, handler in handlers.items())]
