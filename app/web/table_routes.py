"""Games that are scored from photos: beginning one, adding photos, and correcting it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.game.words import listed
from treeferee.games.arboretum.photos import adding, edits
from treeferee.games.arboretum.photos.keeping import PhotoGame, PhotoGames
from treeferee.games.arboretum.photos.view import game_view
from treeferee.scoring.kept_table import KeptTable
from treeferee.scoring.photos import Photo
from treeferee.vision.decks.deck import Deck
from treeferee.web.photo_routes import photo_file
from treeferee.web.routing import Asked, Handler, Site, route

Json = dict[str, Any]


class FirstPhoto(msgspec.Struct):
    deck: str


class Change(msgspec.Struct):
    version: int  # of the table that the phone shows


class AnotherPhoto(Change):
    hand_of: int | None = None


class Editing(Change):
    edit: edits.TableEdit


def _with_photo(
    asked: Asked, table: KeptTable, deck: Deck | None, position: int, hand_of: int | None = None
) -> adding.Added:
    """This takes seconds, so it is done without the lock that a live game needs."""
    reader = decks.reader_of(deck)
    with photo_file(asked) as file:
        return adding.with_photo(table, Photo.read(file, reader), reader, position, hand_of)


class Tables:
    def __init__(self, site: Site) -> None:
        self._lock, self._pictures = site.station.lock, site.station.pictures
        self._games = PhotoGames(site.station.journal, self._pictures)

    @contextmanager
    def _as_shown(self, asked: Asked, number: int) -> Iterator[PhotoGame]:
        with self._lock:
            one = self._games.open(number)
            if asked.posted(Change).version != len(one.lines) - 1:
                raise InputError("another phone has changed this game", "look at it again")
            yield one

    def show(self, asked: Asked, number: int) -> Json:
        with self._lock:
            return game_view(self._games.open(number), self._pictures)

    def begin(self, asked: Asked) -> Json:
        name = decks.name_from_page(asked.posted(FirstPhoto).deck)
        added = _with_photo(asked, KeptTable(), deck := decks.taught_for("arboretum", name), 0)
        with self._lock:
            return {"number": self._games.begin(added.table, name, deck, added.jpeg).game.number}

    def add_photo(self, asked: Asked, number: int) -> None:
        given = asked.posted(AnotherPhoto)
        with self._as_shown(asked, number) as one:
            table = one.table
        if given.hand_of not in (None, *range(len(table.names))):
            raise InputError("that player is no longer in the game")
        added = _with_photo(asked, table, one.deck, given.version + 1, given.hand_of)
        whose = listed(added.table.names[owner] for owner in added.owners)
        said = phrase("A photo adds the cards of {players}.", players=whose)
        with self._as_shown(asked, number) as one:
            self._games.change(one, added.table, said, added.jpeg)

    def edit(self, asked: Asked, number: int) -> None:
        with self._as_shown(asked, number) as one:
            species = decks.species_of(one.deck)
            table, said = edits.edited(one.table, asked.posted(Editing).edit, species)
            if table != one.table:
                self._games.change(one, table, said)

    def undo(self, asked: Asked, number: int) -> None:
        with self._as_shown(asked, number) as one:
            self._games.undo(one)

    def redo(self, asked: Asked, number: int) -> None:
        with self._as_shown(asked, number) as one:
            self._games.redo(one)


def routes(site: Site) -> list[Route]:
    tables = Tables(site)
    handlers: dict[str, Handler] = {
        "POST /tables": tables.begin,
        "GET /tables/{number:int}": tables.show,
        "POST /tables/{number:int}/photo": tables.add_photo,
        "POST /tables/{number:int}/edit": tables.edit,
        "POST /tables/{number:int}/undo": tables.undo,
        "POST /tables/{number:int}/redo": tables.redo,
    }
    return [route(site, line, handler) for line, handler in handlers.items()]
