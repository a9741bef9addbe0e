"""Games that are scored from photos: beginning one, adding photos, and correcting it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import msgspec
from starlette.routing import Route

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.phrases import phrase
from treeferee.game.words import listed
from treeferee.games.arboretum.photos import edits, two_phones
from treeferee.games.arboretum.photos.keeping import PhotoGame, PhotoGames
from treeferee.games.arboretum.photos.view import game_view
from treeferee.scoring import joining
from treeferee.scoring.kept_table import KeptTable
from treeferee.scoring.photos import Photo
from treeferee.scoring.seating import Whose
from treeferee.vision.identify.naming import Reader
from treeferee.web.photo_routes import photo_file
from treeferee.web.routing import Asked, Handler, Site, route
from treeferee.wording.languages import is_a_stand_in, translated

Json = dict[str, Any]


class FirstPhoto(msgspec.Struct):
    deck: str


class Change(msgspec.Struct):
    version: int  # of the table that the phone shows


class AnotherPhoto(Change):
    hand_of: int | None = None
    arboretum_of: int | None = None


class Editing(Change):
    edit: edits.TableEdit


def _photo(asked: Asked, reader: Reader) -> Photo:
    """This takes seconds, so it is done without the lock that a live game needs."""
    with photo_file(asked) as file:
        return Photo.read(file, reader)


def _in_the_language(asked: Asked, table: KeptTable) -> KeptTable:
    """With its unnamed players called as the page calls them."""
    names = list(table.names)
    for player, name in enumerate(table.names):
        stand_in = translated(phrase("Player {number}", number=name[-1:]), asked.site.language)
        if is_a_stand_in(name) and stand_in not in names:
            names[player] = stand_in
    return replace(table, names=tuple(names))


def _overtaken() -> InputError:
    return InputError("another phone has changed this game", "look at it again")


def _shown(asked: Asked, one: PhotoGame) -> KeptTable:
    """The table as the phone showed it, when it was tapped."""
    if (version := asked.posted(Change).version) not in range(len(one.lines)):
        raise _overtaken()
    return one.version(version).table


class Tables:
    def __init__(self, site: Site) -> None:
        self._lock, self._pictures = site.station.lock, site.station.pictures
        self._games = PhotoGames(site.station.journal, self._pictures)

    @contextmanager
    def _still_at(self, version: int, number: int) -> Iterator[PhotoGame]:
        with self._lock:
            one = self._games.open(number)
            if version != len(one.lines) - 1:
                raise _overtaken()
            yield one

    def show(self, asked: Asked, number: int) -> Json:
        with self._lock:
            return game_view(self._games.open(number), self._pictures)

    def begin(self, asked: Asked) -> Json:
        name = decks.name_from_page(asked.posted(FirstPhoto).deck)
        reader = decks.reader_of(deck := decks.taught_for("arboretum", name))
        photo = _photo(asked, reader)
        added = joining.with_photo(KeptTable(), photo, reader, 0)
        table, jpeg = _in_the_language(asked, added.table), joining.kept_jpeg(photo)
        with self._lock:
            return {"number": self._games.begin(table, name, deck, jpeg).game.number}

    def add_photo(self, asked: Asked, number: int) -> None:
        """It goes into the game as that is once the photo is read, so two phones may send one."""
        given = asked.posted(AnotherPhoto)
        players = {one for one in (given.hand_of, given.arboretum_of) if one is not None}
        with self._lock:
            deck = self._games.open(number).deck
        photo = _photo(asked, reader := decks.reader_of(deck))
        with self._lock:
            one = self._games.open(number)
            table, shown, version = one.table, _shown(asked, one), len(one.lines) - 1
        if not players <= set(range(len(table.names))):
            raise InputError("that player is no longer in the game")
        if players and not two_phones.are_alike(shown, table, players):
            raise _overtaken()
        meant_for = Whose(given.hand_of, given.arboretum_of)
        added = joining.with_photo(table, photo, reader, version + 1, meant_for)
        table, said = _in_the_language(asked, added.table), phrase("A photo is added.")
        if added.owners:
            whose = listed(table.names[owner] for owner in added.owners)
            said = phrase("A photo adds the cards of {players}.", players=whose)
        jpeg = joining.kept_jpeg(photo)
        with self._still_at(version, number) as one:
            self._games.change(one, table, said, jpeg)

    def edit(self, asked: Asked, number: int) -> Json:
        """A game of which nothing is left, once its photo is dropped, was none and is deleted."""
        edit = asked.posted(Editing).edit
        with self._lock:
            one = self._games.open(number)
            if not two_phones.still_applies(edit, _shown(asked, one), one.table):
                raise _overtaken()
            table, said = edits.edited(one.table, edit, decks.species_of(one.deck))
            if isinstance(edit, edits.DropPhoto) and not any(p.cards for p in table.players()):
                asked.station.current.delete(one.game)
                return {"is_deleted": True}
            if table != one.table:
                self._games.change(one, _in_the_language(asked, table), said)
            return {}

    def undo(self, asked: Asked, number: int) -> None:
        with self._still_at(asked.posted(Change).version, number) as one:
            self._games.undo(one)

    def redo(self, asked: Asked, number: int) -> None:
        with self._still_at(asked.posted(Change).version, number) as one:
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
