"""Puts a game that a command has scored or replayed in the journal, for `--keep`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from treeferee import decks
from treeferee.errors import InputError
from treeferee.game.arboretum.table import Player
from treeferee.game.baobab.observations import Agreed
from treeferee.game.ledger import Stage
from treeferee.game.settings import GameSettings
from treeferee.games.arboretum.photos.keeping import PhotoGames
from treeferee.games.looking_back import feats_in
from treeferee.games.parts import Refereeing
from treeferee.journal.pictures import Pictures
from treeferee.journal.store import Journal, Line
from treeferee.referee.report import call_json
from treeferee.scoring.kept_table import KeptCard, KeptTable
from treeferee.vision.decks.deck import Deck


def _saved(journal: Journal, number: int) -> int:
    if journal.is_behind:
        raise InputError("the game cannot be kept, since the journal cannot be written")
    return number


def keep_table(players: Sequence[Player], deck_name: str) -> int:
    """Returns the game's number. Only the cards are kept, and no photo."""
    cards = []
    for owner, player in enumerate(players):
        cards += [KeptCard(str(card), owner, cell) for cell, card in player.grid.items()]
        cards += [KeptCard(str(card), owner) for card in player.hand or ()]
    table = KeptTable(tuple(player.name for player in players), tuple(cards))
    with Journal(folder := decks.data_folder()) as journal:
        games = PhotoGames(journal, Pictures(folder, 0))
        one = games.begin(table, deck_name, decks.taught_for("arboretum", deck_name), b"")
        return _saved(journal, one.game.number)


def keep_replay(
    settings: GameSettings,
    deck: Deck | None,
    refereeing: Refereeing,
    times_s: list[float],
    video: Path,
) -> int:
    """`times_s` are those of the ledger's entries. With nobody to ask, the counts are agreed
    if they leave one outcome."""
    (referee, presenter), times_s = refereeing, [*times_s, max(times_s, default=0)]
    ledger: Any = referee.ledger
    if ledger.state.stage == Stage.CHECKING and ledger.state.winners:
        ledger.observe(Agreed())
    lines = [
        Line(at, time_s, entry, False, None, tuple(call_json(time_s, c) for c in ledger.calls[at]))
        for at, (time_s, entry) in enumerate(zip(times_s, ledger.entries, strict=False))
    ]
    with Journal(decks.data_folder()) as journal:
        number = journal.begin(replace(settings, has_camera=False), deck).number
        feats = feats_in(settings.game, ledger)
        journal.write(number, lines, presenter.result(), closed=True, feats=feats)
        journal.note_recording(number, 0, video.resolve())
        journal.back_up()
        return _saved(journal, number)
