"""Boosted decision trees, which turn a few measurements into log-odds with numpy alone.

A tree asks the same few questions of every example, so its answers are the bits of a leaf's number.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from treeferee.models.crops import Array
from treeferee.models.small_net import probabilities

TREES, DEPTH, LIMITS, LEARNING_RATE = 200, 4, 63, 0.1
DAMPING = 12  # keeps a leaf with few examples near nothing
NEWTON_STEPS = 8
TRIED, SAMPLED = 0.25, 0.6  # of the measurements for each question, and of the examples for a tree


def _best_question(
    bins: Array, leaves: Array, slopes: Array, curves: Array
) -> tuple[np.intp, np.intp]:
    """Which column of `bins` to ask about, and the last bin for which the answer is no."""
    shape = (bins.shape[1], int(leaves.max(initial=0)) + 1, LIMITS + 1)
    cells = ((np.arange(shape[0]) * shape[1] + leaves[:, None]) * shape[2] + bins).ravel()
    slope, curve = (
        np.bincount(cells, np.repeat(one, shape[0]), np.prod(shape)).reshape(shape).cumsum(2)
        for one in (slopes, curves)
    )
    gains = slope**2 / (curve + DAMPING)
    gains += (slope[..., -1:] - slope) ** 2 / (curve[..., -1:] - curve + DAMPING)
    column, last = np.unravel_index(gains.sum(1)[:, :-1].argmax(), (shape[0], LIMITS))
    return column, last


def _line(measurements: Array, is_so: Array, stiffness: float) -> Array:
    """A weight for each measurement, and a last one for none, by ridge logistic regression."""
    mean, spread = measurements.mean(0), measurements.std(0) + 1e-6
    rows = np.c_[(measurements - mean) / spread, np.ones(len(is_so))]
    weights, ridge = np.zeros(rows.shape[1]), stiffness * np.eye(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        said = probabilities(rows @ weights)
        curve = rows.T @ (rows * (said * (1 - said))[:, None]) + ridge
        weights += np.linalg.solve(curve, (is_so - said) @ rows - ridge @ weights)
    return np.append(weights[:-1] / spread, weights[-1] - weights[:-1] @ (mean / spread))


@dataclass(frozen=True, eq=False)
class SmallTrees:
    """The trees mend a straight line, by which signs still add up where no example has been."""

    line: Array
    # These have a row for each tree:
    columns: Array  # the measurements that it asks about
    limits: Array  # that each is or is not above
    leaves: Array  # what it adds to the log-odds

    def log_odds(self, measurements: Array) -> Array:
        """For each row."""
        numbers = (measurements[:, self.columns] > self.limits) @ 2 ** np.arange(DEPTH)
        leaves = self.leaves[np.arange(len(self.leaves)), numbers]
        return np.asarray(measurements @ self.line[:-1] + self.line[-1] + leaves.sum(1))

    def first(self, trees: int) -> "SmallTrees":
        """As it was after so many."""
        return SmallTrees(self.line, self.columns[:trees], self.limits[:trees], self.leaves[:trees])

    @classmethod
    def mean(cls, judges: Sequence["SmallTrees"], factor: float) -> "SmallTrees":
        """One that says the mean of their log-odds, times a factor."""
        return cls(
            np.mean([one.line for one in judges], 0) * factor,
            np.vstack([one.columns for one in judges]),
            np.vstack([one.limits for one in judges]),
            np.vstack([one.leaves for one in judges]) * factor / len(judges),
        )

    @classmethod
    def fitted(cls, measurements: Array, is_so: Array, seed: int, stiffness: float) -> "SmallTrees":
        """By Newton's method on the log loss, one tree after another. The stiffer the line, the
        more is left to the trees."""
        rng, width = np.random.default_rng(seed), measurements.shape[1]
        # Each limit lies just over a value that occurs, so that rounding cannot tip that value.
        limits = np.quantile(measurements, np.linspace(0, 1, LIMITS + 2)[1:-1], 0).T.round(3) + 6e-4
        bins = np.transpose([*map(np.searchsorted, limits, measurements.T)])
        line = _line(measurements, is_so, stiffness)
        log_odds, trees = measurements @ line[:-1] + line[-1], []
        for _ in range(TREES):
            said = probabilities(log_odds)
            slopes, curves = is_so - said, said * (1 - said)
            # Most examples are soon judged rightly, and a few of those stand for them all.
            shares = np.minimum(np.abs(slopes) / np.abs(slopes).mean() + 0.02, SAMPLED)
            rows = np.flatnonzero(rng.random(len(is_so)) < shares)
            weighed = slopes[rows] / shares[rows], curves[rows] / shares[rows]
            leaves, questions = np.zeros(len(is_so), int), []
            for bit in range(DEPTH):
                tried = rng.permutation(width)[: max(round(TRIED * width), 1)]
                column, last = _best_question(bins[rows][:, tried], leaves[rows], *weighed)
                leaves += (bins[:, tried[column]] > last) << bit
                questions.append((tried[column], limits[tried[column], last]))
            slope, curve = (np.bincount(leaves, one, 2**DEPTH) for one in (slopes, curves))
            steps = LEARNING_RATE * slope / (curve + DAMPING)
            log_odds += steps[leaves]
            trees.append((*zip(*questions, strict=True), steps))
        return cls(line, *map(np.array, zip(*trees, strict=True)))


def save(judges: Mapping[str, SmallTrees], file: Path) -> None:
    stored = {
        name: [part.round(4).tolist() for part in (one.line, one.columns, one.limits, one.leaves)]
        for name, one in judges.items()
    }
    file.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


def load(file: Path) -> dict[str, SmallTrees]:
    stored = json.loads(file.read_bytes())
    return {name: SmallTrees(*map(np.array, parts)) for name, parts in stored.items()}
