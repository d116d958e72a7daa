"""One study: the true risks of its tubes, against the bounds that they stated."""

import numpy as np
from matplotlib.axes import Axes

from tubekit.plotting import style
from tubekit.plotting._plot import plot
from tubekit.plotting.comparison import plot_rates
from tubekit.simulate.studies import Study

__all__: list[str] = []

BINS = 40


@plot.register
def _plot_study(result: Study, ax: Axes | None = None) -> Axes:
    if result.risks is None or result.bounds is None:
        return plot_rates({f"n = {result.n:,}": result}, ax)
    ax, risks, stated = style.axes(ax), result.risks, result.bounds
    edges = np.histogram_bin_edges(np.concatenate([[0], risks, stated]), BINS)
    one_bound = np.ptp(stated) == 0
    if one_bound:
        # Slide the bins until one ends at the bound, so that no failure is drawn to its left.
        step = edges[1] - edges[0]
        edges = (np.append(edges, edges[-1] + step) - (-stated[0] % step)).clip(0)
    held, every = np.histogram(risks[result.kept], edges)[0], np.histogram(risks, edges)[0]
    ax.stairs(held, edges, fill=True, color=style.SIMULATED, label=f"bound held: {result.rate}")
    ax.stairs(
        every, edges, baseline=held, fill=True, color=style.OUTSIDE, lw=0, label="bound failed"
    )
    if one_bound:
        ax.axvline(stated[0], color=style.VALID, label=f"stated bound, {stated[0]:.3g}")
    else:
        counts = np.histogram(stated, edges)[0]
        ax.stairs(counts, edges, color=style.VALID, lw=1.5, label="stated bounds")
    style.label(ax, f"true risk, from {result.n:,} rows", f"samples, of {len(risks):,}")
    return style.legend(ax)
