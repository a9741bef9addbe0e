"""Reads a card's value by adding up the evidence of its corners."""

from collections.abc import Iterable

import numpy as np

from treeferee.models import runtime
from treeferee.models.crops import Array

MISREAD = 0.003  # the least that a corner leaves to any value: it may be another card's corner
INDEPENDENCE = 0.62  # corners share their blur and glare, so four are worth fewer than four


def read_corners(corners: Iterable[Array]) -> Array:
    """For each grey crop of a corner, the probability of no numeral and of each value."""
    scores = [runtime.networks().numeral(crop) for crop in corners]
    return runtime.softmax(np.reshape(scores, (-1, runtime.NUMERAL_CLASSES)))


def value_odds(shares: Array) -> Array:
    """The probability of each value from 1 to 8, given what `read_corners` made of a card."""
    evidence = np.log(shares[:, 1:] + shares[:, [runtime.NO_NUMERAL]] / 8 + MISREAD)
    return runtime.softmax(evidence.sum(axis=0) * (INDEPENDENCE if len(shares) > 1 else 1))
