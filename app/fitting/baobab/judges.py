"""Fits Baobab's judges to whole simulated games. It needs the physics engine, and no torch."""

from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path

from treeferee.fitting.baobab.games import Asked, judged
from treeferee.fitting.cross_validation import fitted
from treeferee.fitting.judges import pool_for
from treeferee.models import runtime, small_trees
from treeferee.models.small_trees import SmallTrees
from treeferee.vision.baobab.judges import Question

GAMES, FEWEST_GAMES = 120, 5
ROUNDS = 3  # the truth leads the first, and in the others the judges meet their own mistakes


def fit_to(
    pool: Pool, questions: Callable[[dict[str, SmallTrees], int], Asked], seeds: Sequence[int]
) -> tuple[dict[str, SmallTrees], str]:
    """The judges, and a report. `questions` gives those that are asked in the game with a seed."""
    networks, reports = dict[str, SmallTrees](), dict[str, str]()
    games: list[Asked] = [{} for _ in seeds]
    for _ in range(ROUNDS):
        for game, asked in zip(
            games, pool.map(partial(questions, networks), seeds, 1), strict=True
        ):
            game |= {name: [*game.get(name, []), *examples] for name, examples in asked.items()}
        batches = ([game.get(question, []) for game in games] for question in Question)
        for question, judge in zip(Question, pool.map(fitted, batches, 1), strict=True):
            networks[question], reports[question] = judge
    return networks, "\n".join(f"{name}: {report}." for name, report in reports.items())


def _questions(folder: Path, networks: dict[str, SmallTrees], seed: int) -> Asked:
    return judged(folder, networks, seed, is_jittered=True)[1]


def fit(weights: Path, games: Path, seed: int, effort: float) -> str:
    """To the networks in a folder, in which the judges are then saved. Returns a report."""
    seeds = range(1000 * seed, 1000 * seed + max(FEWEST_GAMES, round(GAMES * effort)))
    with pool_for(weights) as pool:
        networks, report = fit_to(pool, partial(_questions, games), seeds)
    small_trees.save(networks, weights / runtime.BAOBAB_FILE)
    return report
