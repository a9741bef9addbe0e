"""Fits Baobab's judges to whole simulated games. It needs the physics engine, and no torch."""

from functools import partial
from pathlib import Path

from treeferee.fitting.baobab.games import judged
from treeferee.fitting.judges import fitted, pool_for
from treeferee.models import runtime, small_net
from treeferee.models.small_net import SmallNet
from treeferee.vision.tree.judges import Question

GAMES, FEWEST_GAMES = 13, 5
ROUNDS = 2  # the truth leads the first, and in the next the judges meet their own mistakes
DECAYS = {Question.LANDED: 0.01, Question.TAKEN: 0.01}  # these have few examples of one answer


def fit(weights: Path, games: Path, seed: int, effort: float) -> str:
    """To the networks in a folder, in which the judges are then saved. Returns a report."""
    seeds = range(1000 * seed, 1000 * seed + max(FEWEST_GAMES, round(GAMES * effort)))
    networks, reports = dict[str, SmallNet](), dict[str, str]()
    with pool_for(weights) as pool:
        for _ in range(ROUNDS):
            asked = [
                examples for _, examples in pool.map(partial(judged, games, networks), seeds, 1)
            ]
            for question in Question:
                batches = [examples.get(question, []) for examples in asked]
                decay = DECAYS.get(question, small_net.DECAY)
                networks[question], reports[question] = fitted(batches, seed, decay)
    small_net.save(networks, weights / runtime.BAOBAB_FILE)
    return "\n".join(f"{name}: {report}." for name, report in reports.items())
