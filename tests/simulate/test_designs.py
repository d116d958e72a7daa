import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tubekit import simulate


def noises(world, n, runs=3000):
    rng = np.random.default_rng(0)
    return np.array([y - world.truth(x) for x, y in (world.sample(n, rng) for _ in range(runs))])


def test_each_design_has_the_covariance_that_it_states():
    assert_allclose(noises(simulate.calibration(), 3).std(axis=0), [0.1, 1, 10], rtol=0.05)
    lags = np.abs(np.arange(4)[:, None] - np.arange(4))
    assert_allclose(np.cov(noises(simulate.drifting(0.8), 4).T), 0.8**lags, atol=0.1)
    shared = np.kron(np.eye(2), np.ones((2, 2))) + np.eye(4) / 4
    assert_allclose(np.cov(noises(simulate.clustered(2), 4).T), shared, atol=0.1)


def test_skewed_noise_has_median_zero_and_a_positive_mean():
    noise = noises(simulate.even_design("skewed"), 100, runs=100)
    assert abs(np.median(noise)) < 0.05 and noise.mean() > 0.5


def test_designs_pickle_and_refuse_an_unknown_noise():
    for make in (simulate.even_design, simulate.calibration, simulate.drifting, simulate.clustered):
        assert_array_equal(pickle.loads(pickle.dumps(make())).sample(5, 0), make().sample(5, 0))
    with pytest.raises(ValueError, match="'skewed'.*got 'normal'"):
        simulate.even_design("normal")
