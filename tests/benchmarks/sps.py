"""SPS and its outer ellipsoid, beside the m − 1 semidefinite programs in cvxpy."""

import numpy as np

import tubekit as tk

from .timing import header, ms, peak_bytes, row, timed, times
from .tubes import sample


def radii():
    header("n", "d", "fit and ellipsoid, ms", "99 SDPs", "over cvxpy")
    for n, d in [(25, 2), (1000, 5)]:
        compare(*sample(n, d), d)
    x, y = sample(10**6, 10)
    seconds, _ = timed(lambda: tk.sps(x, y, rng=0).ellipsoid())
    peak = peak_bytes(lambda: tk.sps(x, y, rng=0).ellipsoid())
    print(f"\nA million rows with d = 10: {ms(seconds)} ms, and a peak of {peak / 1e6:.0f} MB.")


def compare(x, y, d):
    region = tk.sps(x, y, rng=0)
    ours, ellipsoid = timed(lambda: tk.sps(x, y, rng=0).ellipsoid())
    theirs, gammas = timed(lambda: tk.textbook.sdp_squared_radii(x, y, region.signs), budget=2)
    np.testing.assert_allclose(ellipsoid.radius**2, np.sort(gammas)[-region.q], rtol=1e-5)
    row(len(y), d, ms(ours), ms(theirs), times(theirs / ours))
