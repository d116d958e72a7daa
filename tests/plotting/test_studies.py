import numpy as np

import tubekit as tk


def test_every_run_is_in_the_histogram_and_failures_are_apart():
    study = tk.simulate.study(
        tk.support_tube, tk.simulate.line(), n=30, runs=100, confidence=0.7, rng=0
    )
    ax = tk.plot(study)
    held, every = (patch.get_data().values.sum() for patch in ax.patches)
    assert (held, every) == (study.kept.sum(), 100)
    assert held < 100
    assert ax.lines[0].get_xdata()[0] == tk.bounds.scenario(30, 3, 0.7)
    failed = ax.patches[1].get_data()
    first = np.flatnonzero(failed.values > failed.baseline)[0]
    assert np.isclose(failed.edges[first], study.bounds[0])


def test_bounds_that_vary_get_a_histogram_of_their_own():
    def fan(x, y):
        return tk.multi_quantile_tube(x, y, C=[5.5, 1.5], basis=tk.basis.polynomial(3))[0]

    ax = tk.plot(tk.simulate.study(fan, tk.simulate.line(), n=40, runs=30, rng=0))
    assert not ax.lines
    assert ax.patches[-1].get_data().values.sum() == 30


def test_a_study_without_risks_is_drawn_as_its_rate():
    study = tk.simulate.study(tk.sps, tk.simulate.line(), n=20, runs=40, rng=0)
    ax = tk.plot(study)
    assert ax.get_xlabel() == "hit rate"
    assert np.array_equal(ax.lines[0].get_xdata(), [study.rate.value])
