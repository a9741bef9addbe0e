"""Photo games in the journal. Each change is one more entry, which holds the whole table."""

from dataclasses import dataclass, replace
from datetime import datetime

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.arboretum.scoring import ScorePad, score
from treeferee.game.calls import CallType
from treeferee.game.phrases import phrase
from treeferee.game.settings import GameSettings
from treeferee.games.arboretum.looking_back import feats_of
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Game, Journal, Line
from treeferee.scoring import report
from treeferee.scoring.checks import is_a_real_game
from treeferee.scoring.kept_table import KeptTable, TableVersion
from treeferee.vision.decks.deck import Deck


@dataclass
class PhotoGame:
    game: Game
    deck: Deck | None
    lines: list[Line]

    def version(self, position: int = -1) -> TableVersion:
        entry = self.lines[position].entry
        assert isinstance(entry, TableVersion)
        return entry

    @property
    def table(self) -> KeptTable:
        return self.version().table

    @property
    def pad(self) -> ScorePad:
        """Only a real game has a winner, and so a place in the record."""
        pad = score(self.table.players(), decks.species_of(self.deck))
        return pad if is_a_real_game(self.table) else replace(pad, verdict=None)

    def last_change(self) -> str:
        """What was said of the change that Undo would take back."""
        now = replace(self.version(), redo=None)
        said: str = next(line for line in self.lines if line.entry == now).calls[0]["text"]
        return said


def _settings(table: KeptTable, deck: str) -> GameSettings:
    try:
        return GameSettings("arboretum", table.names, deck, has_camera=False)
    except ValueError as error:
        raise InputError(error.args[0]) from None


def is_from_photos(lines: list[Line]) -> bool:
    return bool(lines) and isinstance(lines[0].entry, TableVersion)


class PhotoGames:
    """The caller holds one lock round every use."""

    def __init__(self, journal: Journal, pictures: Pictures) -> None:
        self._journal, self._pictures = journal, pictures

    def open(self, number: int) -> PhotoGame:
        game = self._journal.game(number)
        if not is_from_photos(lines := self._journal.lines(game)):
            raise InputError(phrase("game {number} was not scored from photos", number=number))
        return PhotoGame(game, self._journal.deck(game), lines)

    def begin(self, table: KeptTable, deck_name: str, deck: Deck | None, jpeg: bytes) -> PhotoGame:
        one = PhotoGame(self._journal.begin(_settings(table, deck_name), deck), deck, [])
        self.change(one, table, phrase("The table is read from a photo."), jpeg)
        return one

    def change(self, one: PhotoGame, table: KeptTable, said: str, jpeg: bytes = b"") -> None:
        position = len(one.lines)
        self._add(one, TableVersion(table, position - 1 if position else None), said)
        if jpeg:
            self._pictures.save(one.game.number, position, "photo", jpeg)

    def undo(self, one: PhotoGame) -> None:
        if (earlier := one.version().undo) is None:
            raise InputError("there is nothing to undo")
        said = phrase("Undone: {change}", change=one.last_change())
        self._add(one, replace(one.version(earlier), redo=len(one.lines) - 1), said)

    def redo(self, one: PhotoGame) -> None:
        if (later := one.version().redo) is None:
            raise InputError("there is nothing to redo")
        self._add(one, one.version(later), phrase("The last undo is taken back."))

    def _add(self, one: PhotoGame, version: TableVersion, said: str) -> None:
        number, position = one.game.number, len(one.lines)
        settings = _settings(version.table, one.game.settings.deck)
        started = datetime.fromisoformat(one.game.started)
        time_s = round(max((datetime.now().astimezone() - started).total_seconds(), 0), 2)
        kind = CallType.CORRECTED if position else CallType.SCORING
        call = {"t": time_s, "type": kind, "text": said}
        one.lines.append(line := Line(position, time_s, version, True, position, (call,)))
        had_a_winner = bool(one.game.result and one.game.result["finished"])
        one.game = replace(one.game, settings=settings, closed=True, result=report.result(one.pad))
        self._journal.change_settings(number, settings)
        feats = feats_of(one.pad) if one.pad.verdict else None
        self._journal.write(number, [line], report.result(one.pad), closed=True, feats=feats)
        if one.pad.verdict and not had_a_winner:
            self._journal.back_up()
