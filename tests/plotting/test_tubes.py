import numpy as np
import pandas as pd
import pytest

import tubekit as tk

ENGEL, STACK = tk.datasets.load("engel"), tk.datasets.load("stack_loss")


def lines(ax):
    """The points of each labelled line, by the label's words."""
    ax.figure.canvas.draw()
    return {line.get_label().split(" (")[0]: line.get_xydata() for line in ax.lines}


def test_a_tube_is_drawn_over_the_data_with_each_row_in_its_kind():
    tube = tk.quantile_tube(ENGEL.income, ENGEL.food, C=20.5)
    given = tk.plotting.panels(2)[1]
    assert tk.plot(tube, ax=given) is given
    drawn = lines(given)
    x, low = drawn["tube"].T
    assert (x.min(), x.max()) == (ENGEL.income.min(), ENGEL.income.max())
    np.testing.assert_allclose(low, tube.interval(x).low)
    np.testing.assert_array_equal(drawn["outside"], ENGEL[tube.outside])
    np.testing.assert_array_equal(drawn["on the edge"], ENGEL[tube.on_edge])
    assert len(drawn["inside"]) == 235 - tube.outside.sum() - 3


def test_several_inputs_are_drawn_against_the_centre():
    x = STACK.drop(columns="loss")
    tube = tk.support_tube(x, STACK.loss)
    ax = tk.plot(tube)
    center, y = lines(ax)["on the edge"].T
    np.testing.assert_allclose(np.abs(y - center), tube.half_width)
    assert "air_flow" in ax.get_xlabel()


def test_several_inputs_with_a_varying_width_show_each_rows_edges():
    x = STACK.drop(columns="loss").to_numpy()
    tube = tk.support_tube(x, STACK.loss, width=lambda rows: rows[:, 0])
    edges = lines(tk.plot(tube))["the tube's edges at each row"]
    np.testing.assert_allclose(edges[:, 1], np.ravel(tube.interval(x)))


@pytest.mark.parametrize(
    ("x", "y"),
    [([1, 1, 1], [1, 2, 4]), ([1, 2, 3], [5, 5, 5]), ([1], [2]), ([1e9, 1e9 + 1], [0, 1e-9])],
)
def test_degenerate_data_are_all_in_the_picture(x, y):
    ax = tk.plot(tk.support_tube(x, y))
    drawn = lines(ax)
    rows = np.vstack([drawn[kind] for kind in ("inside", "on the edge") if kind in drawn])
    assert sorted(rows[:, 1]) == sorted(y)
    assert all(ax.viewLim.contains(*row) for row in rows)


def test_a_swing_in_a_gap_is_cropped():
    tube = tk.support_tube(ENGEL.income, ENGEL.food, basis=tk.basis.polynomial(8))
    assert np.abs(tube.center(4000)) > 10 * ENGEL.food.max()
    bottom, top = tk.plot(tube).get_ylim()
    assert -1000 < bottom < ENGEL.food.min() and ENGEL.food.max() < top < 4000


def test_names_stay_as_typed():
    data = pd.DataFrame({r"_$\nope$": [0, 1, 2], "<b>$ in $^": [0, 2, 1]})
    ax = tk.plot(tk.support_tube(data.iloc[:, 0], data.iloc[:, 1]))
    ax.figure.canvas.draw()
    assert [ax.get_xlabel(), ax.get_ylabel()] == list(data)


def test_new_points_are_split_by_the_tube():
    tube = tk.support_tube([0, 1, 2], [0, 2, 0])
    drawn = lines(tk.plotting.new_points(tube, [1, 5, 5], [3, 1, -1]))
    assert drawn["new, outside"].tolist() == [[1, 3], [5, -1]]
    assert drawn["tube"][-1, 0] == 5
    with pytest.raises(ValueError, match="no rows"):
        tk.plotting.new_points(tube, [], [])


def test_the_histogram_of_risks_loses_none():
    ax = tk.plotting.risk_spread([0, 0.1, 0.9], bound=0.1)
    assert sum(bar.get_height() for bar in ax.patches) == 3


def test_a_tube_that_is_finite_only_at_the_levels_of_x_is_drawn_through_them():
    month = np.arange(120) % 12
    tube = tk.support_tube(month, np.sin(np.arange(120)), basis=tk.basis.fourier(6, 12))
    assert tube.interval(0.5).low == -np.inf
    np.testing.assert_allclose(lines(tk.plot(tube))["tube"][:, 1], tube.interval(month[:12]).low)


def test_a_constant_y_gets_an_ordinary_axis():
    assert tk.plot(tk.support_tube(range(9), [5] * 9)).get_ylim() == (4.5, 5.5)
