"""A network of one hidden layer, which turns a few measurements into log-odds with numpy alone."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from treeferee.models.crops import Array

HIDDEN, STEPS, BATCH, LEARNING_RATE, DECAY = 16, 4000, 512, 0.01, 0.003


def probabilities(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def stretch(log_odds: Array, is_so: Array) -> float:
    """The factor that calibrates log-odds which decay has made timid, by Newton's method."""
    factor = 1.0
    for _ in range(4):
        said = probabilities(factor * log_odds)
        step = (said - is_so) @ log_odds / ((said * (1 - said)) @ log_odds**2 + 1)
        factor -= min(step, factor / 2)  # a longer one could turn every answer round
    return factor


@dataclass(frozen=True, eq=False)
class SmallNet:
    hidden: Array  # a row for each measurement, and a last one of biases
    output: Array  # a weight for each hidden unit, and a bias

    def log_odds(self, measurements: Array) -> Array:
        """For each row."""
        units = np.tanh(measurements @ self.hidden[:-1] + self.hidden[-1])
        return np.asarray(units @ self.output[:-1] + self.output[-1])

    @classmethod
    def fitted(cls, measurements: Array, is_so: Array, seed: int) -> "SmallNet":
        """By Adam on the log loss. The decay keeps it smooth where it has seen no examples."""
        rng = np.random.default_rng(seed)
        mean, spread = measurements.mean(0), measurements.std(0) + 1e-6
        rows = np.c_[(measurements - mean) / spread, np.ones(len(is_so))]
        weights = [rng.normal(0, 0.3, (rows.shape[1], HIDDEN)), rng.normal(0, 0.3, HIDDEN + 1)]
        means, squares = ([np.zeros_like(one) for one in weights] for _ in range(2))
        for step in range(1, STEPS + 1):
            batch = rng.integers(len(rows), size=BATCH)
            units = np.c_[np.tanh(rows[batch] @ weights[0]), np.ones(BATCH)]
            error = (probabilities(units @ weights[1]) - is_so[batch]) / BATCH
            at_units = np.outer(error, weights[1][:-1]) * (1 - units[:, :-1] ** 2)
            slopes = (rows[batch].T @ at_units, error @ units)
            rate = LEARNING_RATE * (1 - step / STEPS)
            for layer, slope in enumerate(slopes):
                pull = slope + DECAY * weights[layer]
                means[layer] += 0.1 * (pull - means[layer])
                squares[layer] += 0.01 * (pull**2 - squares[layer])
                weights[layer] -= rate * means[layer] / (np.sqrt(squares[layer]) + 1e-8)
        scaled = weights[0][:-1] / spread[:, None]
        net = cls(np.vstack([scaled, weights[0][-1] - mean @ scaled]), weights[1])
        return cls(net.hidden, net.output * stretch(net.log_odds(measurements), is_so))


def save(nets: Mapping[str, SmallNet], file: Path) -> None:
    stored = {
        name: [net.hidden.round(4).tolist(), net.output.round(4).tolist()]
        for name, net in nets.items()
    }
    file.write_text(json.dumps(stored) + "\n")


def load(file: Path) -> dict[str, SmallNet]:
    stored = json.loads(file.read_bytes())
    return {name: SmallNet(*map(np.array, parts)) for name, parts in stored.items()}
