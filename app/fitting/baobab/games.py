"""Plays, films and watches whole games once, and keeps them in a folder to be judged again."""

import pickle
import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from treeferee.datasets.simulator.totals import totals_of
from treeferee.errors import InputError
from treeferee.fitting.baobab.answers import Done, Examiner, acts_of
from treeferee.fitting.baobab.jitter import (
    JOINED,
    OVERLOOKED,
    flown_on,
    jittered,
    obscured,
    out_of_sight,
    throws_too_far,
)
from treeferee.fitting.baobab.watched import Json, Watched, watched
from treeferee.fitting.examples import Example
from treeferee.game.settings import GameSettings
from treeferee.hardware.recorder import VideoWriter
from treeferee.hardware.video import VideoFile
from treeferee.models import runtime
from treeferee.models.small_trees import SmallTrees
from treeferee.referee import simulated
from treeferee.vision.baobab.start import UNSEEN_CARDS
from treeferee.vision.decks.deck import Deck

# Whole games have few falls from a small tree, where the cards are plainly seen, and few heaps.
# So of every thousand seeds, some give short games with many of either, which are only for fitting.
SEEDS, SNAGGED, JOLTED = 1000, range(50, 90), range(90, 120)
SHOVED = range(120, 140)  # short games in which the tin is moved about, only for measuring

Kept = TypeVar("Kept")
Asked = dict[str, list[Example]]  # for each question


@dataclass(frozen=True)
class Filmed:
    """What is known of a game, beside its video."""

    settings: GameSettings
    deck: Deck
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


def _film(folder: Path, seed: int) -> Filmed:
    snags, jolts = 0.5 * (seed % SEEDS in SNAGGED), 0.7 * (seed % SEEDS in JOLTED)
    shoves = 0.25 * (seed % SEEDS in SHOVED)
    play = partial(simulated.varied_take, seed, snags=snags, jolts=jolts, shoves=shoves)
    take = _kept(folder / f"{seed}-take.pickle", play)
    film = simulated.varied_film(take, seed)
    acts, deck = acts_of(film), simulated.taught_deck(film)
    with closing(VideoWriter(folder / f"{seed}.mp4", preset="ultrafast")) as video:
        for frame in film.frames():
            video.write(frame.time_s, frame.picture())
    return Filmed(simulated.settings_of(film), deck, acts, film.truth, film.scores)


def filmed(folder: Path, seed: int) -> Filmed:
    return _kept(folder / f"{seed}-truth.pickle", lambda: _film(folder, seed))


def _watch(video: Path, game: Filmed) -> Watched:
    if (seen := watched(VideoFile(video), game.settings, game.deck)) is None:
        raise InputError(f"{video}: the table of this game could not be read")
    return seen


def _version(*names: str) -> str:
    weights = (runtime.networks().folder / f"{name}.bin" for name in names)
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in weights)):x}"


def judged(
    folder: Path, networks: Mapping[str, SmallTrees], seed: int, *, is_jittered: bool = False
) -> tuple[Counter[str], Asked]:
    """A game's totals, and the questions that were asked in it. The truth stands in for any
    judge that is not among the `networks`."""
    game, version = filmed(folder, seed), _version("detector", "embedder", "crown")
    seen = _kept(folder / f"{seed}-{version}.pickle", lambda: _watch(folder / f"{seed}.mp4", game))
    examiner = Examiner(game.acts, networks)
    if is_jittered:
        lines = b"".join(one.line.tobytes() for one in networks.values())
        rng = np.random.default_rng([seed, zlib.crc32(lines)])  # anew for each round of fitting
        throws = throws_too_far(game.acts, rng)
        changes = [jittered(change, rng) for change in out_of_sight(seen.changes, throws, rng)]
        news = flown_on(seen.news, throws, seen.start.setting, rng)
        seen = replace(seen, news=obscured(news, rng), changes=changes)
        if rng.random() < JOINED:
            seen = replace(seen, start=replace(seen.start, unseen_cards=UNSEEN_CARDS))
            examiner.overlooks = lambda: rng.random() < OVERLOOKED
    calls = []
    for call in seen.refereed(examiner):
        examiner.hear(call)
        calls.append(call)
    return totals_of(game.truth, game.scores, calls), dict(examiner.examples)
