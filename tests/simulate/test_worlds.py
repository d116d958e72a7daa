import numpy as np
import pytest

import tubekit as tk


@pytest.mark.parametrize("noise", tk.simulate.NOISES)
def test_true_risk_is_the_share_of_new_points_outside(noise):
    world = tk.simulate.World(np.sin, noise, spread=lambda x: 0.2 * x, domain=(1, 4))
    tube = tk.quantile_tube(*world.sample(60, rng=0), coverage=0.7)
    outside = 1 - tube.contains(*world.sample(400_000, rng=1)).mean()
    assert world.risk(tube) == pytest.approx(outside, abs=0.003)


def test_bad_worlds():
    with pytest.raises(ValueError, match="noise must be one of"):
        tk.simulate.line("normal")
    with pytest.raises(ValueError, match="spread must be"):
        tk.simulate.wave(spread=0)
