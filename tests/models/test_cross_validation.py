import numpy as np

from treeferee.fitting import cross_validation
from treeferee.models.runtime import sigmoid


def test_a_judge_fitted_to_few_noisy_examples_is_calibrated():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(1200, 4))
    is_so = rng.random(len(rows)) < sigmoid(2 * rows[:, 0])
    examples = list(zip(rows.tolist(), is_so.tolist(), strict=True))
    net, report = cross_validation.fitted([examples[start::8] for start in range(8)])
    fresh = rng.normal(size=(2000, 4))
    assert np.abs(sigmoid(net.log_odds(fresh)) - sigmoid(2 * fresh[:, 0])).mean() < 0.05
    assert "1200 unseen examples" in report
