"""Plays, films and watches whole games once, and keeps them in a folder to be judged again."""

import pickle
import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from treeferee.datasets.simulator.totals import totals_of
from treeferee.errors import InputError
from treeferee.fitting.baobab.answers import Done, Examiner, acts_of
from treeferee.fitting.baobab.watched import Json, Watched, watched
from treeferee.fitting.examples import Example
from treeferee.models import runtime
from treeferee.models.small_net import SmallNet
from treeferee.referee import simulated

Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Game:
    watched: Watched
    acts: list[Done]
    truth: list[Json]
    scores: dict[str, int]


def _kept(file: Path, make: Callable[[], Kept]) -> Kept:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".part").write_bytes(pickle.dumps(make()))
        file.with_suffix(".part").replace(file)
    kept: Kept = pickle.loads(file.read_bytes())
    return kept


def _game(folder: Path, seed: int) -> Game:
    take = _kept(folder / f"{seed}-take.pickle", lambda: simulated.varied_take(seed))
    film = simulated.varied_film(take, seed)
    acts, settings = acts_of(film), simulated.settings_of(film)
    if (seen := watched(film.frames(), settings, simulated.taught_deck(film))) is None:
        raise InputError(f"the table of the game with the seed {seed} could not be read")
    return Game(seen, acts, film.truth, film.scores)


def _version(*names: str) -> str:
    weights = (runtime.networks().folder / f"{name}.bin" for name in names)
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in weights)):x}"


def judged(
    folder: Path, networks: Mapping[str, SmallNet], seed: int
) -> tuple[Counter[str], dict[str, list[Example]]]:
    """A game's totals, and the questions that were asked in it. The truth stands in for any
    judge that is not among the `networks`."""
    name = f"{seed}-{_version('detector', 'embedder')}"
    game = _kept(folder / f"{name}.pickle", lambda: _game(folder, seed))
    changes = _kept(folder / f"{name}-{_version('crown')}.pickle", game.watched.changes)
    examiner = Examiner(game.acts, networks)
    calls = list(game.watched.refereed(changes, examiner))
    return totals_of(game.truth, game.scores, calls), dict(examiner.examples)
