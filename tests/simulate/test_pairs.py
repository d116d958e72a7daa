import pickle

import numpy as np
import pytest
from scipy import stats

from tubekit import simulate


@pytest.mark.parametrize(
    ("pair", "center"),
    [
        (simulate.gaussian_pair(0.9), lambda x: 0.9 * x),
        (simulate.uniform_pair(0.05), lambda x: x),
        (simulate.uniform_pair(2), lambda x: x),
        (simulate.uniform_pair(0.2, folded=True), lambda x: np.abs(2 * x - 1)),
        (simulate.outlier_pair(0.1, 1000), lambda x: 0),
    ],
)
def test_the_stated_entropy_and_information_match_estimates_from_spacings(pair, center):
    x, y = pickle.loads(pickle.dumps(pair)).sample(100_000, rng=0)
    entropy, noise = (stats.differential_entropy(v, window_length=50) for v in (y, y - center(x)))
    assert pair.entropy == pytest.approx(entropy, abs=0.03)
    assert pair.information == pytest.approx(entropy - noise, abs=0.01)
    assert pair.y_range[0] <= y.min() and y.max() <= pair.y_range[1]


def test_the_counterexample_has_the_entropy_that_the_course_quotes():
    assert simulate.outlier_pair().entropy == pytest.approx(1.0945, abs=1e-4)


def test_bad_settings_are_named():
    with pytest.raises(ValueError, match="less than 1, got 1"):
        simulate.gaussian_pair(1)
    with pytest.raises(ValueError, match="noise must be"):
        simulate.uniform_pair(0)
