"""Fits a judge to few examples: each batch in turn shows how smooth and how sure it should be."""

from collections.abc import Sequence

import numpy as np

from treeferee.fitting.examples import Example
from treeferee.fitting.judges import report
from treeferee.models import runtime, small_net
from treeferee.models.crops import Array
from treeferee.models.small_net import SmallNet

DECAYS = (0.0002, 0.0007, 0.002, 0.006)
FOLDS, STEPS = 4, 1500


def _loss(log_odds: Array, is_so: Array) -> float:
    return float(np.logaddexp(0, np.where(is_so, -log_odds, log_odds)).mean())


def fitted(batches: Sequence[Sequence[Example]]) -> tuple[SmallNet, str]:
    """The judge is the mean of one network for each fold. The report is of unseen examples."""
    rows, is_so = map(np.array, zip(*(one for batch in batches for one in batch), strict=True))
    folds = np.repeat(np.arange(len(batches)) % FOLDS, [len(batch) for batch in batches])
    tries = []
    for decay in DECAYS:
        nets, said = [], np.zeros(len(rows))
        for fold in range(FOLDS):
            is_seen = folds != fold
            nets.append(SmallNet.fitted(rows[is_seen], is_so[is_seen], fold, decay, STEPS))
            said[~is_seen] = nets[-1].log_odds(rows[~is_seen])
        factor = small_net.stretch(said, is_so)
        tries.append((_loss(factor * said, is_so), factor * said, SmallNet.mean(nets, factor)))
    _, said, net = min(tries, key=lambda one: one[0])
    return net, report(runtime.sigmoid(said), is_so)
