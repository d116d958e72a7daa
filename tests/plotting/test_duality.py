import numpy as np
import pytest

import tubekit as tk


def line(ax, label):
    return next(line for line in ax.lines if line.get_label() == label).get_xydata()


def test_arrows_are_in_proportion_to_the_forces():
    ax = tk.plotting.forces(tk.support_tube([0, 1, 2, 1], [0, 2, 0, 1]))
    strokes = line(ax, "force u").reshape(-1, 3, 2)
    lengths = strokes[:, 1, 1] - strokes[:, 0, 1]
    np.testing.assert_allclose(lengths / lengths.max(), [-0.5, 1, -0.5])


def test_forces_need_one_input():
    with pytest.raises(ValueError, match="one x.*2"):
        tk.plotting.forces(tk.support_tube(np.eye(2), [0, 1]))


def test_the_counts_lie_either_side_of_the_price():
    ax = tk.plotting.price_counts(*tk.simulate.line().sample(30, rng=0), np.arange(0.5, 20))
    prices, outside = line(ax, "outside").T
    both = line(ax, "outside or on the edge")[:, 1]
    assert np.all((outside < prices) & (prices < both) & (both == outside + 3))
