"""Fits the judges: a card's confidence in a photo, and the tracker's three. It needs no torch."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path

import numpy as np

from treeferee.datasets.art.library import Library
from treeferee.fitting import examples, photos
from treeferee.fitting.clips import Clip, watched
from treeferee.fitting.examples import Example
from treeferee.hardware.tuning import tune_for_video
from treeferee.models import runtime, small_net
from treeferee.models.crops import Array
from treeferee.models.small_net import SmallNet

CLIPS, ALBUMS, PHOTOS_AN_ALBUM = 60, 25, 30
HELD_OUT = 5  # one clip or album in this many is only for the report
BANDS = 5  # of probability, within which the report compares what is said with what is so

ExamplesOf = Callable[[Clip, np.random.Generator], Iterator[Example]]
Fitted = dict[str, tuple[SmallNet, str]]  # by name, each with a report of how well it does


def report(said: Array, is_so: Array) -> str:
    missed, taken = (said[is_so] < 0.5).mean(), (said[~is_so] >= 0.5).mean()
    off = np.abs(np.bincount((said * BANDS).astype(int), said - is_so)).sum() / len(said)
    return (
        f"on {len(said)} unseen examples, {missed:.1%} of those that are so are missed, "
        f"{taken:.1%} of the others are taken, and probabilities are off by {off:.3f}"
    )


def fitted(batches: Sequence[Sequence[Example]], seed: int) -> tuple[SmallNet, str]:
    learned = [batch for at, batch in enumerate(batches) if at % HELD_OUT]
    (rows, answers), (unseen_rows, unseen_answers) = (
        map(np.array, zip(*(example for batch in part for example in batch), strict=True))
        for part in (learned, batches[::HELD_OUT])
    )
    net = SmallNet.fitted(rows, answers, seed)
    return net, report(runtime.sigmoid(net.log_odds(unseen_rows)), unseen_answers)


def for_the_tracker(clips: Sequence[Clip], seed: int) -> Fitted:
    def fit_to(of: ExamplesOf) -> tuple[SmallNet, str]:
        rng = np.random.default_rng(seed)
        return fitted([list(of(clip, rng)) for clip in clips], seed)

    link = fit_to(examples.links)
    rest = fit_to(partial(examples.rests, link=link[0]))
    return {"link": link, "rest": rest, "likeness": fit_to(examples.likenesses)}


def _use_networks(folder: Path) -> None:
    os.environ["TREEFEREE_MODELS"] = str(folder)
    tune_for_video()


def pool_for(weights: Path) -> Pool:
    """A process on each core, all of which use the networks in a folder."""
    return multiprocessing.get_context("spawn").Pool(None, _use_networks, (weights,))


def _seeds(seed: int, count: float) -> Iterable[int]:
    return range(1000 * seed, 1000 * seed + max(HELD_OUT, round(count)))


def fit(weights: Path, seed: int, effort: float, pictures: Library) -> str:
    """To the networks in a folder, in which the judges are then saved. Returns a report."""
    album = partial(photos.examples, count=PHOTOS_AN_ALBUM, pictures=pictures)
    with pool_for(weights) as pool:
        judges = {"card": fitted(pool.map(album, _seeds(seed, ALBUMS * effort), 1), seed)}
        clips = pool.map(watched, _seeds(seed, CLIPS * effort), 1)
        judges |= pool.apply(for_the_tracker, (clips, seed))
    small_net.save({name: net for name, (net, _) in judges.items()}, weights / runtime.JUDGES_FILE)
    return "\n".join(f"{name}: {text}." for name, (_, text) in judges.items())
