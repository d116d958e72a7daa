"""From a key press to new pixels in Chromium: the tube lab beside `interact` with cvxpy."""

import statistics
import tempfile
from pathlib import Path

import nbformat

from ..browser import jupyterlab
from .timing import figure, header, row, times

NOTEBOOKS = {
    "tubekit's lab": "import tubekit as tk\ntk.labs.first_tube()",
    "`interact` with cvxpy": """
import ipywidgets, matplotlib.pyplot as plt, numpy as np, tubekit as tk
x, y = tk.datasets.load("engel")[["income", "food"]].to_numpy().T
features, ends = tk.basis.linear()(x), np.array([x.min(), x.max()])

@ipywidgets.interact(C=(1.5, 100.5, 1))
def draw(C=20.5):
    _, w, t, _ = tk.textbook.quantile_lp(features, y, C)
    plt.scatter(x, y)
    plt.fill_between(ends, w[0] + w[1] * ends - t, w[0] + w[1] * ends + t, alpha=0.3)
    plt.show()
""",
}

# Notes when the reader last did something, and when a picture was last ready to be painted.
STOPWATCH = """() => {
  window.watch = {input: 0, shown: 0};
  const note = () => (watch.shown = performance.now());
  for (const kind of ["keydown", "pointermove"])
    document.addEventListener(kind, () => (watch.input = performance.now()), true);
  document.addEventListener("load", (event) => {
    if (event.target.tagName === "IMG")
      event.target.decode().then(() => requestAnimationFrame(note));
  }, true);
}"""


def lag(page, quiet):
    """Milliseconds from the last input to the last picture, once none has come for a while."""
    settled = f"watch.shown > watch.input && performance.now() - watch.shown > {quiet}"
    page.wait_for_function(settled, polling=50)
    return page.evaluate("watch.shown - watch.input")


def slider_lag(page):
    page.locator(".noUi-handle").first.focus()
    lags = []
    for key in ["ArrowLeft"] * 15 + ["ArrowRight"] * 15:
        page.keyboard.press(key)
        lags.append(lag(page, quiet=200))
    return statistics.median(lags)


def drag_lag(page):
    """Pick a point with the keyboard to find it, and then drag it as fast as events can come."""
    page.locator(".tubekit-picture").click()
    page.keyboard.press("Space")
    ring = page.locator(".tubekit-ring").bounding_box()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 400, y - 200, steps=200)
    page.mouse.up()
    return lag(page, quiet=1000)


def input_to_pixels():
    if not jupyterlab.find_chromium():
        print("Left out: there is no Chromium on PATH.")
        return
    header("screen", *(f"{name}, ms" for name in NOTEBOOKS), "speed-up", "after a fast drag, ms")
    compare("ordinary", density=1)
    compare("double density", density=2)


def compare(screen, density):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    lags = []
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab.serve(folder) as address,
        jupyterlab.chromium_page(density) as page,
    ):
        for number, source in enumerate(NOTEBOOKS.values()):
            cells = [nbformat.v4.new_code_cell(source)]
            notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
            nbformat.write(notebook, Path(folder, f"{number}.ipynb"))
            jupyterlab.open_notebook(page, address(f"{number}.ipynb"))
            jupyterlab.command(page, "notebook:run-all-cells")
            page.evaluate(STOPWATCH)
            lags.append(slider_lag(page))
            if not number:
                backlog = drag_lag(page)
    row(screen, *map(figure, lags), times(lags[1] / lags[0]), figure(backlog))
