"""Every other public function, and tubes on awkward data, at a usual size and at ten times it."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np

import tubekit as tk

from .timing import header, ms, peak_bytes, row, timed, times
from .tubes import sample


def awkward(n):
    """Yield a name, x, y and C."""
    rng = np.random.default_rng(n)
    x, y = sample(n, 10)
    C, order = n / 10 + 0.5, np.argsort(y)
    dummies = 1.0 * (rng.integers(0, 10, n)[:, None] == np.arange(1, 10))
    yield "plain", x, y, C
    yield "sorted rows", x[order], y[order], C
    yield "heavy tails", x, y + rng.standard_cauchy(n), C
    yield "binary y", x, 1.0 * (y > 0), C
    yield "100 rows, repeated", x[np.arange(n) % 100], y[np.arange(n) % 100], C
    yield "dummies, whole y", dummies, y.round(), C
    yield "high leverage", rng.standard_cauchy((n, 9)), y, C
    yield "50 features", *sample(n, 50), C
    yield "C near n", x, y, 0.99 * n


def awkward_tubes():
    sizes = 10_000, 100_000
    header("data", *(f"{tube}, n = {n:,}, ms" for tube in ("support", "quantile") for n in sizes))
    for cases in zip(*map(awkward, sizes), strict=True):
        calls = [partial(tk.support_tube, x, y) for _, x, y, _ in cases]
        calls += [partial(tk.quantile_tube, x, y, C=C) for _, x, y, C in cases]
        row(cases[0][0], *(ms(timed(call)[0]) for call in calls))


def calls(n):
    """The other public calls, on n sorted rows with heavy tails."""
    x, y = tk.simulate.wave("cauchy", spread=0.1).sample(n, rng=n)
    x, y = np.sort(x), y[np.argsort(x)]
    cubic, cloud = tk.basis.polynomial(3), np.random.default_rng(n).standard_t(3, (n, 3))
    tube, shape = tk.quantile_tube(x, y, coverage=0.9, basis=cubic), tk.hull(cloud)
    region, signs = tk.sps(x, y, basis=cubic, rng=0), tk.sign_sps(x, y, basis=cubic, rng=0)
    thetas, fresh = np.tile(region.estimate, (n, 1)), (x, y + 0.01)
    pair = tk.simulate.uniform_pair(0.05)
    bounded = tk.support_tube(*pair.sample(n, rng=0))
    return {
        "`multi_quantile_tube(coverage=)`": lambda: tk.multi_quantile_tube(
            x, y, coverage=[0.5, 0.8, 0.95], basis=cubic
        ),
        "`split_conformal`": lambda: tk.split_conformal(x, y, coverage=0.9, basis=cubic),
        "`kernel_tube`": lambda: tk.kernel_tube(x, y, C=n / 10, bandwidth=0.2, radius=3),
        "`tube.interval`, `certify`": lambda: (tube.interval(x), tube.certify(*fresh)),
        "`hull`, 3 columns": lambda: tk.hull(cloud),
        "`hull.contains`": lambda: shape.contains(cloud),
        "`information_bound`": lambda: tk.information_bound(x, y, basis=cubic, rng=0),
        "`fano_bound`": lambda: tk.fano_bound(bounded, entropy=pair.entropy, y_range=pair.y_range),
        "`sps` with blocks and ridge": lambda: tk.sps(
            x, y, basis=cubic, blocks=np.arange(n) // 5, ridge=1
        ),
        "`region.band` at n points": lambda: region.band(x),
        "`region.contains`, n candidates": lambda: region.contains(thetas),
        "`sign_sps`": lambda: tk.sign_sps(x, y, basis=cubic),
        "`sign_sps`'s `contains`, 100 candidates": lambda: signs.contains(thetas[:100]),
        "`gaussian_ellipsoid` and its band": lambda: tk.gaussian_ellipsoid(x, y).band(x),
        "`bounds.a_posteriori`, `sample_size`": lambda: (
            tk.bounds.a_posteriori(n, n // 10),
            tk.bounds.sample_size(n, 0.9),
        ),
        "`simulate.study`, 100 runs": lambda: tk.simulate.study(
            tk.support_tube, tk.simulate.line(), n=n, runs=100, rng=0
        ),
        "`plot` of a tube": lambda: (tk.plot(tube).figure.canvas.draw(), plt.close()),
    }


def other_functions():
    plt.switch_backend("agg")
    header("call", "n = 1,000, ms", "n = 10,000, ms", "growth", "peak at 10,000, MB")
    small, large = calls(1000), calls(10_000)
    for name in small:
        small[name]()  # which loads whatever it imports on first use
        few, many = timed(small[name])[0], timed(large[name])[0]
        row(name, ms(few), ms(many), times(many / few), f"{peak_bytes(large[name]) / 1e6:.1f}")
