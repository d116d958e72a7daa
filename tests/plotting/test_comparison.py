import numpy as np
import pytest
from scipy import stats

import tubekit as tk


def test_rates_are_drawn_in_order_with_exact_limits():
    studies = {
        name: tk.simulate.study(
            tk.support_tube, tk.simulate.line(noise), n=30, runs=50, confidence=0.6, rng=0
        )
        for name, noise in {"$_$ bell": "gaussian", "never fails": "coin"}.items()
    }
    ax = tk.plot(studies)
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_yticklabels()] == list(studies)
    for segment, study in zip(ax.collections[0].get_segments(), studies.values(), strict=True):
        exact = stats.binomtest(int(study.kept.sum()), 50).proportion_ci()
        assert segment[:, 0] == pytest.approx(exact)
        assert np.ptp(segment[:, 0]) > 0.05


@pytest.mark.parametrize("mapping", [{}, {"a": 0.95}])
def test_another_dict_is_refused(mapping):
    with pytest.raises(TypeError, match="tk.simulate.study"):
        tk.plot(mapping)


def test_three_methods_draws_each_result():
    x, y = tk.simulate.line().sample(100, rng=0)
    tubes = [fit(x, y, coverage=0.9, rng=0) for fit in (tk.quantile_tube, tk.split_conformal)]
    region = tk.sps(x, y, rng=0)
    lines = tk.plotting.three_methods(*tubes, region).lines[:6]
    grid = lines[0].get_xdata()
    expected = np.vstack([tubes[0].interval(grid), tubes[1].interval(grid), region.band(grid)])
    assert np.array([line.get_ydata() for line in lines]) == pytest.approx(expected)
