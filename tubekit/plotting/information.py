"""A certificate of information: its tube, with real pairs and mismatched ones."""

import numpy as np
from matplotlib.axes import Axes

from tubekit._inputs import Array
from tubekit.information import Certificate, mismatch
from tubekit.plotting import style
from tubekit.plotting._plot import plot
from tubekit.plotting.tubes import new_points

__all__: list[str] = []


@plot.register
def _plot_certificate(result: Certificate, ax: Axes | None = None) -> Axes:
    tube, rest = result.tube, result.held_out
    ax = new_points(tube, rest.x, rest.y, ax)
    x, y = mismatch(rest)
    # Without one x to draw along, a tube is drawn along its centre.
    positions = x[:, 0] if x.shape[1] == 1 and np.ptp(tube.data.x) > 0 else tube.center(x)
    draw_mismatched(
        ax, positions, y, f"mismatched ({result.mismatched.sum():,} of {len(y):,} inside)"
    )
    return style.legend(ax)


def draw_mismatched(ax: Axes, x: Array, y: Array, label: str = "mismatched pairs") -> None:
    """Draw pairs whose x and y come from different rows."""
    ax.plot(x, y, "+", color=style.RIVAL, markersize=5, label=label)
