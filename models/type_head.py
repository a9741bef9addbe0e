"""Two layers that tell a deck's types from what the detector sees, fitted with no torch."""

from dataclasses import dataclass

import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array

HIDDEN, ROUNDS, BATCH = 256, 12, 256
RATE, DECAY, DROPPED = 0.003, 0.05, 0.1


@dataclass(frozen=True)
class TypeHead:
    """Each is weights with a row for each output, and then biases. A ReLU is between the two."""

    first: tuple[Array, Array]
    second: tuple[Array, Array]

    @classmethod
    def fitted(cls, features: Array, classes: Array, count: int) -> "TypeHead":
        """By AdamW, to the softmax over `count` classes. `features` has a row for each example."""
        rng = np.random.default_rng(0)
        mean, spread = features.mean(0, np.float32), features[::7].std(0, np.float32) + 0.01
        shapes = ((HIDDEN, len(mean)), (HIDDEN,), (count, HIDDEN), (count,))
        parts = [rng.normal(0, 0.04, shape).astype(np.float32) for shape in shapes]
        means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
        steps = ROUNDS * len(classes) // BATCH + 200
        for step in range(steps):
            chosen = rng.integers(len(classes), size=BATCH)
            kept = rng.random((BATCH, len(mean)), np.float32) > DROPPED
            seen = (features[chosen] - mean) / spread * kept / np.float32(1 - DROPPED)
            hidden = np.maximum(seen @ parts[0].T + parts[1], 0)
            errors = runtime.softmax(hidden @ parts[2].T + parts[3])
            errors[np.arange(BATCH), classes[chosen]] -= 1
            back = (errors @ parts[2]) * (hidden > 0)
            slopes = (back.T @ seen, back.sum(0), errors.T @ hidden, errors.sum(0))
            rate = RATE * min(step / 100, 1 - step / steps)
            for at, slope in enumerate(slopes):
                means[at] += 0.1 * (slope - means[at])
                squares[at] += 0.01 * (slope * slope - squares[at])
                parts[at] -= rate * (means[at] / (np.sqrt(squares[at]) + 1e-6) + DECAY * parts[at])
        weights = parts[0] / spread
        return cls((weights, parts[1] - weights @ mean), (parts[2], parts[3]))
