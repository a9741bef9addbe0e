"""Fits a judge to few examples: each batch in turn shows how sure it should be."""

import itertools
from collections.abc import Sequence

import numpy as np

from treeferee.fitting.examples import Example
from treeferee.fitting.judges import report
from treeferee.models import runtime, small_net
from treeferee.models.small_net import SmallNet

DECAYS = (0.0005, 0.0015, 0.004)
FOLDS, STEPS = 4, 1500


def fitted(batches: Sequence[Sequence[Example]]) -> tuple[SmallNet, str]:
    """The judge is the mean of a network for each fold and each decay, which does as well as the
    best decay and depends less on chance. The report is of unseen examples."""
    rows, is_so = map(np.array, zip(*(one for batch in batches for one in batch), strict=True))
    folds = np.repeat(np.arange(len(batches)) % FOLDS, [len(batch) for batch in batches])
    nets, said = [], np.zeros(len(rows))
    for seed, (decay, fold) in enumerate(itertools.product(DECAYS, range(FOLDS))):
        is_seen = folds != fold
        nets.append(SmallNet.fitted(rows[is_seen], is_so[is_seen], seed, decay, STEPS))
        said[~is_seen] += nets[-1].log_odds(rows[~is_seen]) / len(DECAYS)
    factor = small_net.stretch(said, is_so)
    return SmallNet.mean(nets, factor), report(runtime.sigmoid(factor * said), is_so)
