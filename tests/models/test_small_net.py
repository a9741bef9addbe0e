import numpy as np
import pytest

from treeferee.models.runtime import sigmoid
from treeferee.models.small_net import SmallNet, stretch


def test_its_log_odds_are_calibrated_whatever_the_measurements_units():
    rng = np.random.default_rng(0)
    rows = rng.normal(0, 1, (20_000, 2))
    truth = sigmoid(2 * np.abs(rows[:, 0]) - 1.5 + rows[:, 1])
    measured = rows * (100, 0.01) + 50
    net = SmallNet.fitted(measured, rng.random(len(rows)) < truth, seed=0)
    assert np.abs(sigmoid(net.log_odds(measured)) - truth).mean() == pytest.approx(0, abs=0.03)


def test_log_odds_that_are_far_too_bold_are_tamed_and_not_turned_round():
    log_odds = np.repeat([12.0, -12.0], 300)
    is_so = (log_odds > 0) != (np.arange(600) % 50 == 0)
    assert 0.2 < stretch(log_odds, is_so) < 0.5
