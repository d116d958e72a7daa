import pickle

import numpy as np
import pytest
from scipy import stats

import tubekit as tk
from tubekit import simulate

CLOUDS = [
    simulate.disk(),
    simulate.square(),
    simulate.circle(),
    simulate.gaussian_cloud(),
    simulate.dice(),
]


@pytest.mark.parametrize("cloud", CLOUDS, ids=lambda cloud: cloud.name)
@pytest.mark.parametrize("n", [1, 2, 3, 4, 30])
def test_the_exact_risk_is_the_share_of_new_points_outside(cloud, n):
    found = tk.hull(cloud.sample(n, rng=n))
    missed = ~found.contains(cloud.sample(100_000, rng=0))
    assert pickle.loads(pickle.dumps(cloud)).risk(found) == pytest.approx(missed.mean(), abs=0.006)


@pytest.mark.parametrize(("low", "high"), [(-1, 2), (0, 1), (0.5, 3)])
def test_the_gaussian_mass_of_a_square_wherever_the_origin_is(low, high):
    found = tk.hull([[low, low], [low, high], [high, low], [high, high]])
    side = stats.norm.cdf(high) - stats.norm.cdf(low)
    assert simulate.gaussian_cloud().risk(found) == pytest.approx(1 - side**2, abs=1e-12)


def test_a_foreign_hull_is_refused():
    with pytest.raises(ValueError, match="beyond the unit disk"):
        simulate.disk().risk(tk.hull(simulate.square().sample(50, 0)))
    with pytest.raises(ValueError, match="3 column"):
        simulate.disk().risk(tk.hull(np.eye(3)))
