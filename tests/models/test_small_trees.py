import numpy as np
import pytest

from treeferee.models import small_trees
from treeferee.models.runtime import sigmoid
from treeferee.models.small_trees import SmallTrees


@pytest.fixture(scope="module")
def fitted():
    """Two measurements in very different units, of which neither tells anything by itself."""
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(6000, 8))
    truth = sigmoid(3 * np.sign(rows[:, 0] - 0.3) * np.sign(rows[:, 1] - 0.3))
    measured = rows * (100, 0.1, *[1] * 6) + 50
    is_so = rng.random(len(rows)) < truth
    return SmallTrees.fitted(measured[:5000], is_so[:5000], 0, 300), measured[5000:], truth[5000:]


def test_it_learns_what_no_line_can(fitted):
    judge, unseen, truth = fitted
    assert np.abs(sigmoid(judge.log_odds(unseen)) - truth).mean() < 0.06


def test_it_says_the_same_once_it_has_been_saved(fitted, tmp_path):
    judge, unseen, _ = fitted
    small_trees.save({"one": judge}, tmp_path / "judges.json")
    again = small_trees.load(tmp_path / "judges.json")["one"]
    assert again.log_odds(unseen) == pytest.approx(judge.log_odds(unseen), abs=0.05)
