import numpy as np
import pandas as pd
import pytest

import tubekit as tk


def lines(ax):
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def test_a_hull_is_drawn_through_its_vertices_with_names_as_typed():
    found = tk.hull(pd.DataFrame(tk.simulate.disk().sample(40, 0), columns=["$a_$", "<b>"]))
    ax = tk.plot(found)
    ax.figure.canvas.draw()
    np.testing.assert_array_equal(lines(ax)["hull"][:-1], found.vertices)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$a_$", "<b>")


@pytest.mark.parametrize("points", [[1, 2, 5], [[0, 0], [1, 1], [2, 2]], [[1, 1]], np.eye(4)])
def test_other_dimensions_and_flat_hulls_show_every_vertex(points):
    found = tk.hull(points)
    drawn = lines(tk.plot(found))[f"vertices ({len(found.vertices)})"]
    np.testing.assert_array_equal(drawn[:, 0], found.vertices[:, 0])


def test_each_tube_touches_the_hull_on_both_sides():
    ax = tk.plotting.hull_in_tubes(tk.hull([[0, 0], [1, 0], [0, 1]]), [2])
    edges = [line.get_xydata() for line in ax.lines if line.get_label() == "slope 2"]
    assert [y - 2 * x for (x, y), _ in edges] == pytest.approx([-2, 1])
    with pytest.raises(ValueError, match="it has 3"):
        tk.plotting.hull_in_tubes(tk.hull(np.eye(3)), [0])
