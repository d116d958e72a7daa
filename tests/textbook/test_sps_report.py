import numpy as np
import pytest
from numpy.testing import assert_allclose

import tubekit as tk
from tubekit import textbook

WORLD = tk.simulate.even_design()
X, Y = WORLD.sample(25, rng=0)


def test_the_sdp_is_infinite_for_a_cylinder_and_unbounded_below_as_printed():
    signs = [[1] * 25, [1, -1] * 12 + [1]]
    assert np.isposinf(textbook.sdp_squared_radii(X, Y, signs)).tolist() == [True, False]
    assert textbook.sdp_squared_radii(X, Y, signs[1:], printed=True) == -np.inf


def test_the_printed_weight_agrees_only_where_g_is_the_identity():
    x, thetas = X / X.std(), np.array([[1, 1], [0, 3]])
    region = tk.sps(x, Y, rng=0)
    assert_allclose(textbook.printed_sums(x, Y, region.signs, thetas), region.squared_sums(thetas))
    rescaled = textbook.printed_sums(10 * x, Y, region.signs, thetas / [1, 10])
    assert np.median(rescaled / region.squared_sums(thetas)) > 100


def test_the_printed_ellipsoid_agrees_only_where_g_is_the_identity():
    x = X / X.std()
    right = tk.gaussian_ellipsoid(x, Y, asymptotic=True)
    for scale, inside in ((0.99, True), (1.01, False)):
        for theta in right.center + scale * (right.boundary(8) - right.center):
            assert textbook.printed_ellipsoid_contains(x, Y, theta) is inside
    assert right.contains([1, 1.2])
    assert not textbook.printed_ellipsoid_contains(x / 10, Y, [1, 12])


def test_signs_must_be_signs():
    with pytest.raises(ValueError, match="25 values ±1"):
        textbook.sdp_terms(X, Y, [[0, 1] * 12 + [1]])
