"""Teaching a deck: photos go into a draft, and the deck changes only when the draft is kept."""

import threading
from collections.abc import Callable
from typing import Any

import msgspec
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.baobab.cards import DECK
from treeferee.hardware.photos import as_jpeg, read_photo
from treeferee.live import deck_changes
from treeferee.models.crops import Pyramid
from treeferee.teaching import sorting
from treeferee.teaching.dealing import Dealing
from treeferee.teaching.draft import Draft, Photo, Step, Typed
from treeferee.teaching.draft_folder import DraftFolder
from treeferee.teaching.sources import MiscountError
from treeferee.vision.decks import store
from treeferee.vision.decks.deck import BACK, Game
from treeferee.web.photo_routes import check_no_hand_is_secret, photo_file
from treeferee.web.routing import Asked, Handler, Site, jpeg, route
from treeferee.web.taught_cards import Correction, Seen, cards_view, unless_stale
from treeferee.wording.languages import for_page, translated


class NewDraft(msgspec.Struct):
    name: str
    game: Game | None = None
    adding: bool = False


class NewPhoto(msgspec.Struct):
    labels: str | None = None
    replacing: bool = False
    instead_of: str | None = None
    again: bool = False  # in place of the last photo


class Typing(Seen):
    step: Step
    typed: Typed


def _photo_view(photo: Photo) -> dict[str, Any]:
    return {
        "labels": photo.corrected_labels,
        "replacing": photo.replacing,
        "instead_of": photo.instead_of,
        "has_columns": photo.has_columns,
        "in_columns": photo.in_columns,
        "is_sorted": bool(photo.copies),
    }


def _view(draft: Draft) -> dict[str, Any]:
    stored = draft.stored()
    doubts = [
        {"text": doubt.for_page, "files": [card.file for card in doubt.cards], "grave": doubt.grave}
        for doubt in draft.doubts(stored)
    ]
    forgotten = len(draft.forgotten(stored)) if stored else 0
    return cards_view(draft.game, draft.cards) | {
        "state": draft.state,
        "name": draft.name,
        "adding": draft.adding,
        "typed": msgspec.to_builtins(draft.typed),
        "has_back": bool(stored and BACK in stored.labels),
        "is_ready": bool(stored and decks.is_ready(stored)),
        "kept": len(stored.references) - forgotten if stored else 0,
        "forgotten": forgotten,
        "photos": len(draft.photos),
        "last": _photo_view(draft.photos[-1]) if draft.photos else None,
        "doubts": doubts,
        "copies": draft.copies,
        "counts": [
            {"label": card, "count": count, "of": DECK[card]}
            for card, count in (draft.counts(stored).items() if draft.copies else ())
        ],
    }


def add_photo(asked: Asked, draft: Draft) -> None:
    given = asked.posted(NewPhoto)
    if given.again:
        draft.undo_photo()  # if the new photo is refused, the draft is not saved without this one
    with photo_file(asked) as file:
        draft.add(file, given.labels, replacing=given.replacing, instead_of=given.instead_of)
    draft.typed.pop("again", None)
    if not (given.again or given.instead_of or given.labels == BACK):
        draft.typed.pop("lay", None)


def add_spread(asked: Asked, draft: Draft) -> None:
    if asked.posted(NewPhoto).again:
        draft.undo_photo()
    deck = sorting.refuse_unless_begun(draft.so_far())
    with photo_file(asked) as file:
        draft.add_the_rest(*sorting.spread_in(Pyramid(read_photo(file)), deck))


def begin_dealing(asked: Asked, draft: Draft) -> None:
    dealing = Dealing(sorting.refuse_unless_begun(draft.so_far()))
    with asked.station.lock:
        check_no_hand_is_secret(asked.station)
        asked.station.begin_exercise(dealing)


def dealt_so_far(asked: Asked) -> dict[str, int | None]:
    dealing = asked.station.exercise
    return {"cards": len(dealing.cards) if isinstance(dealing, Dealing) else None}


def add_dealt(asked: Asked, draft: Draft) -> None:
    with asked.station.lock:
        if not isinstance(dealing := asked.station.exercise, Dealing):
            raise InputError("that was cut off", "try again")
        cards = list(dealing.cards)
    draft.add_the_rest(cards, dealing.left_out)
    with asked.station.lock:
        asked.station.end_exercise()


def correct_card(asked: Asked, draft: Draft, file: str) -> None:
    correction = asked.posted(Correction)
    draft.correct(file, lambda card: correction.applied(card, draft.game))
    draft.typed.pop("again", None)  # which would offer the names as they were


def keep(asked: Asked, draft: Draft) -> None:
    draft.keep()
    with asked.station.lock:
        deck_changes.pass_on(asked.station.current, draft.name)


class Drafts:
    """A draft is read for each request, and saved only if the request succeeds."""

    def __init__(self, folder: DraftFolder) -> None:
        self._folder, self._lock = folder, threading.Lock()

    def listed(self, asked: Asked) -> dict[str, Any]:
        with self._lock:
            indexes = self._folder.indexes()
        return {
            "drafts": [
                {
                    "key": key,
                    "name": index and index.name,
                    "photos": len(index.photos) if index else 0,
                    "state": index.state if index else "",
                }
                for key, index in indexes.items()
                if not (index and index.is_blank)
            ]
        }

    def begin(self, asked: Asked) -> dict[str, str]:
        given = asked.posted(NewDraft)
        draft = Draft.begin(given.name.strip(), given.game, adding=given.adding)
        with self._lock:
            return {"draft": self._folder.begin(draft)}

    def one(self, asked: Asked, key: str) -> dict[str, Any]:
        with self._lock:
            return _view(self._folder.load(key))

    def card_picture(self, asked: Asked, key: str, file: str) -> Response:
        return jpeg(self._folder.picture(key, file))

    def note_typing(self, asked: Asked, key: str) -> None:
        """Typing leaves the state as it is. What arrives after its photo is no longer wanted."""
        given = asked.posted(Typing)
        with self._lock:
            if (draft := self._folder.load(key)).state == given.state:
                draft.typed[given.step] = given.typed
                self._folder.save(key, draft)

    def discard(self, asked: Asked, key: str) -> None:
        with self._lock:
            self._folder.discard(key, asked.posted(Seen).state)

    def tap(self, action: Callable[..., None]) -> Handler:
        """A handler that changes a draft, and answers with the draft as it then is."""

        def handler(asked: Asked, key: str, **parts: str) -> Response | dict[str, Any]:
            with self._lock:
                draft = self._folder.load(key)
                if draft.state != asked.posted(Seen).state:
                    raise store.ChangedMeanwhileError
                try:
                    action(asked, draft, **parts)
                except MiscountError as error:
                    words = translated(for_page(error), asked.site.language)
                    proof = asked.site.keep(as_jpeg(error.proof))
                    return JSONResponse({"error": words, "picture": proof}, 400)
                draft.note_change()
                self._folder.save(key, draft)
                return _view(draft)

        return unless_stale(handler)


def routes(site: Site) -> list[Route]:
    drafts = Drafts(DraftFolder(site.station.journal.folder))
    handlers: dict[str, Handler] = {
        "GET /drafts": drafts.listed,
        "POST /drafts": drafts.begin,
        "GET /drafts/{key}": drafts.one,
        "GET /drafts/{key}/cards/{file}": drafts.card_picture,
        "POST /drafts/{key}/typed": drafts.note_typing,
        "POST /drafts/{key}/discard": unless_stale(drafts.discard),
        "POST /drafts/{key}/cards/{file}": drafts.tap(correct_card),
        "POST /drafts/{key}/photo": drafts.tap(add_photo),
        "POST /drafts/{key}/spread": drafts.tap(add_spread),
        "POST /drafts/{key}/deal": drafts.tap(begin_dealing),
        "GET /dealt": dealt_so_far,
        "POST /drafts/{key}/dealt": drafts.tap(add_dealt),
        "POST /drafts/{key}/undo-photo": drafts.tap(lambda _, draft: draft.undo_photo()),
        "POST /drafts/{key}/turn-order": drafts.tap(lambda _, draft: draft.turn_order()),
        "POST /drafts/{key}/keep": drafts.tap(keep),
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
