"""Fits a judge to few examples: each batch in turn shows how sure it should be."""

from collections.abc import Iterator, Sequence

import numpy as np

from treeferee.fitting.examples import Example
from treeferee.fitting.judges import report
from treeferee.models import runtime, small_net
from treeferee.models.crops import Array
from treeferee.models.small_trees import SmallTrees

FOLDS = 4
STIFFNESSES = (300, 1e9)  # a line helps where signs add up, and misleads where some grow large
TREES = (25, 50, 100, 200)  # with few examples, the later ones learn only noise


def _tried(rows: Array, is_so: Array, folds: Array) -> Iterator[tuple[SmallTrees, Array]]:
    """Each judge is the mean of several, so that it depends less on chance. Each of those is kept
    from one fold, and with the judge come the calibrated log-odds that they give there."""
    for stiffness in STIFFNESSES:
        grown = [
            SmallTrees.fitted(rows[folds != fold], is_so[folds != fold], fold, stiffness)
            for fold in range(FOLDS)
        ]
        for trees in TREES:
            judges, said = [one.first(trees) for one in grown], np.zeros(len(rows))
            for fold, judge in enumerate(judges):
                said[folds == fold] = judge.log_odds(rows[folds == fold])
            factor = small_net.stretch(said, is_so)
            yield SmallTrees.mean(judges, factor), factor * said


def fitted(batches: Sequence[Sequence[Example]]) -> tuple[SmallTrees, str]:
    """The judge that does best on batches which it has not seen, and a report of that."""
    rows, is_so = map(np.array, zip(*(one for batch in batches for one in batch), strict=True))
    folds = np.repeat(np.arange(len(batches)) % FOLDS, [len(batch) for batch in batches])
    judge, said = min(
        _tried(rows, is_so, folds),
        key=lambda tried: np.logaddexp(0, np.where(is_so, -tried[1], tried[1])).sum(),
    )
    return judge, report(runtime.sigmoid(said), is_so)
