"""The kernel's time for every slider and drag, beside drawing a fresh pyplot figure."""

import io
import statistics
import time

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np

from tubekit import labs

from .timing import header, ms, row, timed


def fresh_figure():
    figure, ax = plt.subplots()
    ax.scatter(*np.random.default_rng(0).normal(size=(2, 200)))
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def sweeps(lab):
    """Yield the name of each slider and drag, and the seconds of each step through it."""
    for slider in lab.controls.children:
        if isinstance(slider, ipywidgets.SelectionSlider):
            start, count = slider.index, len(slider.options)
            steps = [step for step in range(0, count, 1 + count // 30) if step != start]
            yield slider.description, [seconds(setattr, slider, "index", step) for step in steps]
            slider.index = start
    if lab.draggable:
        x, y = lab.draggable[0].places()[0]
        path = [(x + 0.1 * np.sin(turn), y + 0.1 * np.sin(2 * turn)) for turn in np.arange(30) / 5]
        events = [{"kind": "move", "index": 0, "place": place} for place in path]
        yield "drag", [seconds(lab.receive, event) for event in events]


def kernel_time():
    plt.switch_backend("agg")
    header("lab", "slowest control", "median, ms", "slowest step", "fresh figure", "share of it")
    for name in labs.__all__:
        lab = getattr(labs, name)()
        steps = dict(sweeps(lab))
        assert not lab.canvas.error
        if not steps:
            continue
        fresh, _ = timed(fresh_figure)
        slowest = max(steps, key=lambda control: statistics.median(steps[control]))
        median, worst = statistics.median(steps[slowest]), max(map(max, steps.values()))
        row(f"`{name}`", slowest, ms(median), ms(worst), ms(fresh), f"{median / fresh:.2f}")
