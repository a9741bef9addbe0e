"""Times the record of many games: `python -m treeferee.measuring.record [GAMES]`."""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from treeferee.game.arboretum.cards import HAND_SIZE, RETAIL_SPECIES, VALUES, Card
from treeferee.game.arboretum.observations import Discarded, Observation, Planted, Revealed
from treeferee.game.settings import GameSettings
from treeferee.games import registry
from treeferee.games.looking_back import feats_in
from treeferee.journal.store import Journal, Line
from treeferee.record.tally import record

NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eva", "Finn")
TURNS, ROW = 13, 4  # of each player, and the cards in a row of their arboretum


def _game(chance: random.Random, players: tuple[str, ...]) -> Iterator[Observation]:
    deck = [Card(species, value) for species in RETAIL_SPECIES for value in VALUES]
    chance.shuffle(deck)
    for turn in range(TURNS):
        for name in players:
            yield Planted(name, len(deck), deck.pop(), divmod(turn, ROW))
            yield Discarded(name, len(deck), deck.pop())
    yield from (Revealed(name, tuple(deck.pop() for _ in range(HAND_SIZE))) for name in players)


def fill(journal: Journal, games: int) -> None:
    """With whole games of Arboretum, played at random and stored as `play` stores them."""
    chance = random.Random(0)
    for _ in range(games):
        settings = GameSettings("arboretum", tuple(chance.sample(NAMES, 2)), "arboretum")
        entries = list(_game(chance, settings.players))
        referee, presenter = registry.refereeing(settings, None, entries)
        result, feats = presenter.result(), feats_in(settings.game, referee.ledger)
        lines = [Line(at, at, entry, False, None, ()) for at, entry in enumerate(entries)]
        journal.write(journal.begin(settings, None).number, lines, result, closed=True, feats=feats)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        with Journal(Path(scratch)) as made:
            fill(made, count := int(sys.argv[1]) if sys.argv[1:] else 1000)
        began = time.perf_counter()
        with Journal(Path(scratch)) as opened:
            record(opened)
        print(f"The record of {count} games: {time.perf_counter() - began:.2f} s")
