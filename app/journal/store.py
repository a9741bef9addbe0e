"""Reads and writes games in the journal. Any thread may call it.

Writing a game never fails: what the disk does not take waits in memory, until `catch_up`.
"""

import contextlib
import hashlib
import io
import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from treeferee.game import phrases
from treeferee.game.entries import Entry
from treeferee.game.phrases import phrase
from treeferee.game.settings import GameSettings
from treeferee.journal import database, erasing, renamings, reserve, tags
from treeferee.journal.connection import Connection, Statement
from treeferee.journal.database import RECORDINGS, JournalError
from treeferee.journal.renamings import Renaming
from treeferee.vision.decks import manifest, store
from treeferee.vision.decks.deck import Deck

Json = dict[str, Any]
NO_GAME = 2**63 - 1  # the highest number that SQLite holds
_CLOSED, _GIVEN_UP = 1, 2  # the values of `games.closed` besides 0
_ERASING = "erasing"  # the preference that lists deleted games of which a trace may be left


@dataclass(frozen=True)
class Game:
    number: int
    started: str  # ISO 8601, in local time
    settings: GameSettings
    closed: bool  # over or put aside, so that it is not offered back
    result: Json | None
    is_given_up: bool = False  # unfinished, and not to be carried on

    @property
    def is_finished(self) -> bool:
        return bool(self.result and self.result["finished"])


@dataclass(frozen=True)
class Line:
    """One entry of a game's ledger, with the calls that were announced for it."""

    position: int
    time_s: float
    entry: Entry[Any]
    by_players: bool
    tap: int | None  # the first position of the entries that one tap made, and Undo takes back
    calls: tuple[Json, ...]


def _stored(told: Json) -> tuple[str, str]:
    """A call or a result in English, and how its text is made in any language."""
    return json.dumps(told), json.dumps(phrases.recipe(told["text"]), default=float)


def _worded(told: Any, recipe: str | None) -> Any:
    return told | {"text": phrases.from_recipe(json.loads(recipe))} if told and recipe else told


def _feats_of(game: int, feats: object) -> Statement:
    data = None if feats is None else msgspec.json.encode(feats).decode()
    return "UPDATE games SET feats = ? WHERE id = ?", (data, game)


def _deck_of(game: int, deck: Deck) -> list[Statement]:
    """A game keeps its own copy, to resume and replay whatever becomes of the deck."""
    archive = store.archive_bytes(deck)
    name = hashlib.sha256(archive).hexdigest()
    return [
        ("INSERT OR IGNORE INTO decks VALUES (?, ?)", (name, archive)),
        ("UPDATE games SET deck = ? WHERE id = ?", (name, game)),
    ]


def _preference(name: str, value: object) -> Statement:
    return "REPLACE INTO preferences VALUES (?, ?)", (name, json.dumps(value))


def _no_preference(name: str) -> Statement:
    return "DELETE FROM preferences WHERE name = ?", (name,)


def _renamings(every: list[Renaming]) -> list[Statement]:
    stored = _preference(renamings.NAME, msgspec.to_builtins(every))
    return [_no_preference(renamings.UNDATED), stored if every else _no_preference(renamings.NAME)]


class Journal:
    def __init__(self, folder: Path, patience_s: float = database.PATIENCE_S) -> None:
        self.folder, self._sql = folder, Connection(folder, patience_s)
        self._needs_backup = False
        self.is_erasing = bool(self.preference(_ERASING))  # a deleted game has left traces so far

    def __enter__(self) -> "Journal":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._sql.close()

    @property
    def is_behind(self) -> bool:
        """Whether anything has still to reach the disk."""
        return self._sql.is_behind

    def catch_up(self) -> None:
        self._sql.catch_up()

    def back_up(self) -> None:
        self._needs_backup = not self._sql.back_up()

    def copy_to(self, file: Path) -> None:
        self._sql.copy_to(file)

    def replace_with(self, file: Path) -> None:
        self._sql.replace_with(file)
        self.is_erasing = bool(self.preference(_ERASING))
        self.back_up()

    @property
    def has_chores(self) -> bool:
        """Whether the backup is out of date, or an erasing could not be done when it was due."""
        return self._needs_backup or self.is_erasing

    def finish_chores(self) -> None:
        with self._sql.lock, contextlib.suppress(JournalError):
            if self.is_erasing and not self.is_behind:
                self._erase()
            if self._needs_backup:
                self.back_up()

    def fill_reserve(self) -> None:
        with contextlib.suppress(JournalError, OSError):
            reserve.fill(self.folder, self._sql.size_bytes)

    def preference(self, name: str, default: Any = None) -> Any:
        with self._sql.using():
            rows = self._sql.rows("SELECT value FROM preferences WHERE name = ?", name)
            return json.loads(rows[0][0]) if rows else default

    def prefer(self, name: str, value: Any) -> None:
        """Raises JournalError if it cannot be stored at once."""
        self._sql.write_now([_preference(name, value)])

    def _seatings(self) -> renamings.Seatings:
        return {game.number: game.settings.players for game in self.games()}

    def renamed_players(self) -> list[Renaming]:
        with self._sql.using():
            if undated := self.preference(renamings.UNDATED):
                return renamings.from_undated(undated, self._seatings())
            return msgspec.convert(self.preference(renamings.NAME, []), list[Renaming])

    def keep_renamings(self, every: list[Renaming]) -> None:
        """Raises JournalError if they cannot be stored at once."""
        self._sql.write_now(_renamings(every))

    def begin(self, settings: GameSettings, deck: Deck | None) -> Game:
        """A game that needs the camera puts aside any other that is under way."""
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._sql.lock:
            used = self._sql.rows("SELECT seq FROM sqlite_sequence WHERE name = 'games'")
            number = 1 + (used[0][0] if used else 0)
            row = (number, started, msgspec.json.encode(settings).decode())
            self._sql.write(
                [
                    ("UPDATE games SET closed = 1 WHERE ? AND NOT closed", (settings.has_camera,)),
                    ("REPLACE INTO games (id, started, settings) VALUES (?, ?, ?)", row),
                    *(_deck_of(number, deck) if deck else ()),
                ]
            )
        return Game(number, started, settings, False, None)

    def change_settings(self, game: int, settings: GameSettings) -> None:
        row = (msgspec.json.encode(settings).decode(), game)
        self._sql.write([("UPDATE games SET settings = ? WHERE id = ?", row)])

    def change_deck(self, game: int, time_s: float, old: Deck | None, new: Deck) -> None:
        """Of the old one, the files that differ are kept, so that earlier calls can be replayed."""
        now, was = manifest.files(new), manifest.files(old) if old else {}
        kept: list[Statement] = [
            (
                "INSERT INTO earlier_decks VALUES (?, ?, ?, ?)",
                (game, time_s, name, zlib.compress(data)),
            )
            for name, data in was.items()
            if now.get(name) != data
        ]
        self._sql.write([*kept, *_deck_of(game, new), erasing.UNUSED_DECKS])

    def write(
        self, game: int, lines: Iterable[Line], result: Json, *, closed: bool, feats: object = None
    ) -> None:
        """`feats` are what the record needs of a finished game. It can also work them out."""
        statements: list[Statement] = []
        for line in lines:
            at, entry = (game, line.position), json.dumps(tags.encode(line.entry))
            row = (*at, line.time_s, entry, line.by_players, line.tap)
            # A commit that reported an error may have been made, so repeating one must be safe.
            statements += [
                ("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", row),
                ("DELETE FROM calls WHERE game = ? AND position = ?", at),
                *(
                    ("INSERT INTO calls VALUES (?, ?, ?, ?)", (*at, *_stored(c)))
                    for c in line.calls
                ),
            ]
        update = "UPDATE games SET result = ?, recipe = ?, closed = ? WHERE id = ?"
        statements += [(update, (*_stored(result), closed, game)), _feats_of(game, feats)]
        self._sql.write(statements)
        self._needs_backup = True

    def give_up(self, game: int, *, is_given_up: bool) -> None:
        row = (_GIVEN_UP if is_given_up else _CLOSED, game)
        self._sql.write([("UPDATE games SET closed = ? WHERE id = ?", row)])

    def delete(self, game: Game) -> None:
        """Erase all of it but its pictures. Its number is never used again.

        Raises JournalError if the game stays. What else cannot be done yet is noted as a chore,
        so that it outlasts a power cut.
        """
        with self._sql.lock:
            statements = erasing.deletions(game.number)
            if renamed := self.renamed_players():
                others = {n: names for n, names in self._seatings().items() if n != game.number}
                statements += _renamings(renamings.within(renamed, others))
            noted = [*self.preference(_ERASING, []), (game.number, game.started)]
            self._sql.write_now([*statements, _preference(_ERASING, noted)])
            self.is_erasing = True
            self.finish_chores()

    def _erase(self) -> None:
        noted = self.preference(_ERASING, [])
        done = [erasing.erase_elsewhere(self.folder, number, started) for number, started in noted]
        done += [self._sql.scrub(), self._sql.back_up()]
        if all(done):
            self._sql.write_now([_no_preference(_ERASING)])
            self.is_erasing, self._needs_backup = False, True  # that backup has the note in it

    def _games(self, clause: str, *values: object) -> list[Game]:
        query = f"SELECT id, started, settings, closed, result, recipe FROM games {clause}"
        with self._sql.using():
            return [
                Game(
                    number,
                    started,
                    msgspec.json.decode(settings, type=GameSettings),
                    bool(closed),
                    _worded(json.loads(result or "null"), recipe),
                    closed == _GIVEN_UP,
                )
                for number, started, settings, closed, result, recipe in self._sql.rows(
                    query, *values
                )
            ]

    def games(self, most: int = -1, before: int = NO_GAME) -> list[Game]:
        """The newest first."""
        return self._games("WHERE id < ? ORDER BY id DESC LIMIT ?", min(before, NO_GAME), most)

    def under_way(self) -> Game | None:
        """The game that had the camera when Treeferee last stopped."""
        games = self._games("WHERE NOT closed ORDER BY id DESC")
        return next((game for game in games if game.settings.has_camera), None)

    def unfinished(self) -> list[Game]:
        """Those that can be carried on, which one that cannot be read is not."""
        found = []
        with contextlib.suppress(JournalError):  # only a finished game has feats
            for (number,) in self._sql.rows("SELECT id FROM games WHERE feats IS NULL"):
                with contextlib.suppress(JournalError):
                    found.append(self.game(number))
        return [game for game in found if not (game.is_finished or game.is_given_up)]

    def game(self, number: int) -> Game:
        if not (found := 0 < number < NO_GAME and self._games("WHERE id = ?", number)):
            raise JournalError(
                phrase("there is no game {number}", number=number),
                terminal="`treeferee history` lists them",
            )
        return found[0]

    def deck(self, game: Game) -> Deck | None:
        query = "SELECT archive FROM decks JOIN games ON deck = hash WHERE id = ?"
        for (archive,) in self._sql.rows(query, game.number):
            return store.read_archive(io.BytesIO(archive), f"game {game.number}'s deck")
        return None

    def deck_at(self, game: Game, time_s: float) -> Deck | None:
        """As it was at a moment of the game."""
        if (last := self.deck(game)) is None:
            return None
        query = (
            "SELECT name, data FROM earlier_decks WHERE game = ? AND until_s >= ? ORDER BY rowid"
        )
        earlier = dict(reversed(self._sql.rows(query, game.number, time_s)))
        files = manifest.files(last) | {name: zlib.decompress(d) for name, d in earlier.items()}
        return manifest.parse(files.__getitem__)

    def calls(self, game: Game, *, in_english: bool = False) -> list[tuple[int, bool, Json]]:
        """Each call as it was announced, after its position and whether players brought it on."""
        query = (
            "SELECT position, by_players, call, recipe FROM calls JOIN entries "
            "USING (game, position) WHERE game = ? ORDER BY position, calls.rowid"
        )
        with self._sql.using():
            return [
                (at, bool(told), _worded(msgspec.json.decode(call), None if in_english else recipe))
                for at, told, call, recipe in self._sql.rows(query, game.number)
            ]

    def feats(self) -> dict[int, str]:
        """As JSON, for each game that has them."""
        return dict(self._sql.rows("SELECT id, feats FROM games WHERE feats IS NOT NULL"))

    def keep_feats(self, feats: Mapping[int, object]) -> None:
        """It only saves time, so it is not tried again if it fails."""
        with contextlib.suppress(JournalError):
            if feats and not self.is_behind:
                self._sql.write_now([_feats_of(game, own) for game, own in feats.items()])

    def lines(self, game: Game) -> list[Line]:
        calls: dict[int, tuple[Json, ...]] = {}
        query = "SELECT position, time_s, entry, by_players, tap FROM entries WHERE game = ?"
        with self._sql.using():
            for position, _, call in self.calls(game):
                calls[position] = (*calls.get(position, ()), call)
            return [
                Line(at, time_s, tags.decode(json.loads(entry)), bool(told), tap, calls.get(at, ()))
                for at, time_s, entry, told, tap in sorted(self._sql.rows(query, game.number))
            ]

    def note_recording(self, game: int, start_s: float, file: Path) -> None:
        """One in the data folder is noted by its place there, so that the folder can be moved."""
        file, folder = file.parent.resolve() / file.name, self.folder.resolve()
        path = file.relative_to(folder).as_posix() if file.is_relative_to(folder) else str(file)
        self._sql.write([("INSERT INTO recordings VALUES (?, ?, ?)", (game, start_s, path))])

    def _recording_at(self, path: str) -> Path:
        """A whole path may lead into the data folder as it was before a move."""
        was = PureWindowsPath(path)  # which reads the separators of every system
        moved = self.folder / RECORDINGS / was.name
        return moved if was.parent.name == RECORDINGS and moved.is_file() else self.folder / path

    def noted_recordings(self, game: int) -> Sequence[tuple[float, Path]]:
        """Each file, with the game's time at its first frame."""
        query = "SELECT DISTINCT start_s, path FROM recordings WHERE game = ? ORDER BY 1"
        rows = self._sql.rows(query, game)
        return [(start_s, self._recording_at(path)) for start_s, path in rows]

    def recordings(self, game: int) -> Sequence[tuple[float, Path]]:
        """Those that are still there."""
        return [(start_s, file) for start_s, file in self.noted_recordings(game) if file.is_file()]
