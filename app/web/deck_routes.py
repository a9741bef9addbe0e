"""Teaching, checking, correcting, backing up and removing decks."""

import io
from collections import Counter
from pathlib import Path
from typing import Any

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from treeferee import decks, detections
from treeferee.errors import InputError
from treeferee.game.baobab.cards import GROUNDED
from treeferee.game.words import counted
from treeferee.hardware.photos import as_jpeg, read_photo
from treeferee.teaching import keeping, marks
from treeferee.teaching.sources import MiscountError
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import BACK, Deck, DeckError, Game
from treeferee.web.photo_routes import for_the_page, photo_file
from treeferee.web.routing import UPLOAD_BYTES, Asked, Handler, Site, download, jpeg, route

_GAMES: tuple[Game, ...] = ("baobab", "arboretum")


def _folder(name: str) -> Path:
    decks.folder_named(name)
    return decks.existing(name)


def _summary(name: str) -> dict[str, Any]:
    try:
        deck = decks.load(name)
    except DeckError:
        return {"name": name, "game": None, "about": "damaged; restore a backup"}
    return {"name": name, "game": deck.game, "about": decks.describe(deck)}


def listed(asked: Asked) -> dict[str, Any]:
    retail = {"name": decks.RETAIL, "game": "arboretum", "about": "the Renegade edition, built in"}
    return {"decks": [*map(_summary, decks.names()), retail | {"built_in": True}]}


def one_deck(asked: Asked, name: str) -> dict[str, Any]:
    deck = store.load(_folder(name))
    cards = [
        {
            "label": r.label,
            "file": r.file,
            "outline": r.outline,
            "ground": r.ground,
            "bees": r.bees,
            "grounded": deck.game == "baobab" and r.label in GROUNDED,
        }
        for r in deck.references
    ]
    return {
        "game": deck.game,
        "about": decks.describe(deck),
        "cards": cards,
        "has_back": BACK in deck.labels,
    }


def _place(deck: Deck, file: str) -> int:
    for place, reference in enumerate(deck.references):
        if reference.file == file:
            return place
    raise InputError("that picture is no longer in the deck")


def card_picture(asked: Asked, name: str, file: str) -> Response:
    deck = store.load(_folder(name))
    return jpeg(deck.references[_place(deck, file)].jpeg)


def teach(asked: Asked, name: str) -> Any:
    given, folder = asked.fields, decks.folder_named(name)
    labels, game = given.text("labels") if "labels" in given else None, given.choice("game", _GAMES)
    with photo_file(asked) as file:
        try:
            _, new, warnings = keeping.teach_deck(
                folder, file, labels, game, replacing=given.flag("replace")
            )
        except MiscountError as error:
            text = for_the_page(str(error).removeprefix(f"{file}: "))
            return JSONResponse(
                {"error": text, "picture": asked.site.keep(error.proof.read_bytes())}, 400
            )
    return {
        "text": f"Taught {counted(len(new), 'card')}.",
        "warnings": list(map(for_the_page, warnings)),
    }


def mark(asked: Asked, name: str, file: str) -> None:
    given = asked.fields
    ground = given.text("ground") if "ground" in given else None
    bees = given.texts("bees") if "bees" in given else None

    def marked(deck: Deck) -> Deck:
        return keeping.with_reference(
            deck, _place(deck, file), lambda old: marks.marked(old, ground, bees)
        )

    try:
        keeping.change_deck(_folder(name), marked)
    except InputError as error:
        raise InputError(for_the_page(str(error))) from None


def remove_card(asked: Asked, name: str, file: str) -> None:
    keeping.change_deck(_folder(name), lambda deck: keeping.without(deck, [_place(deck, file)]))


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


def restore(asked: Asked, name: str) -> None:
    keeping.import_deck(decks.folder_named(name), store.read_archive(io.BytesIO(asked.body)))


def remove(asked: Asked, name: str) -> None:
    store.remove(_folder(name))


def routes(site: Site) -> list[Route]:
    handlers: dict[str, Handler] = {
        "GET /decks": listed,
        "GET /decks/{name}": one_deck,
        "GET /decks/{name}/backup": back_up,
        "GET /decks/{name}/cards/{file}": card_picture,
        "POST /decks/{name}/cards/{file}/mark": mark,
        "POST /decks/{name}/cards/{file}/remove": remove_card,
        "POST /decks/{name}/teach": teach,
        "POST /decks/{name}/check": check,
        "POST /decks/{name}/remove": remove,
    }
    uploads = route(site, "POST /decks/{name}/restore", restore, limit=UPLOAD_BYTES)
    return [uploads, *(route(site, line, handler) for line, handler in handlers.items())]
