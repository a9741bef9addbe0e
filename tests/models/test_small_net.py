import numpy as np
import pytest

from treeferee.models.runtime import sigmoid
from treeferee.models.small_net import SmallNet


def test_its_log_odds_are_calibrated_whatever_the_measurements_units():
    rng = np.random.default_rng(0)
    rows = rng.normal(0, 1, (20_000, 2))
    truth = sigmoid(2 * np.abs(rows[:, 0]) - 1.5 + rows[:, 1])
    measured = rows * (100, 0.01) + 50
    net = SmallNet.fitted(measured, rng.random(len(rows)) < truth, seed=0)
    assert np.abs(sigmoid(net.log_odds(measured)) - truth).mean() == pytest.approx(0, abs=0.03)
