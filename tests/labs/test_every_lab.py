"""Running a notebook never moves a control, so this moves every control of every lab."""

import io

import ipywidgets
import numpy as np
import pytest
from PIL import Image

from tubekit import labs

# Kernels of earlier tests leave event loops to the garbage collector, at any moment.
pytestmark = [
    pytest.mark.parametrize("name", labs.__all__),
    pytest.mark.filterwarnings("error", "ignore::ResourceWarning"),
]


def settings(control, most=12):
    """Every entry of a menu, or values from one end of a slider to the other."""
    if isinstance(control, ipywidgets.Checkbox):
        return "value", [not control.value, control.value]
    if hasattr(control, "options"):
        count = len(control.options)
        return "index", np.unique(np.linspace(0, count - 1, most).round().astype(int)).tolist()
    return "value", np.linspace(control.min, control.max, most).tolist()


def test_it_opens_the_same_each_time_with_labelled_axes(name, use):
    lab, again = getattr(labs, name)(), getattr(labs, name)()
    assert use(lab).readout
    assert lab.canvas.readout == again.canvas.readout
    assert lab.canvas.frame == again.canvas.frame
    assert Image.open(io.BytesIO(lab.canvas.frame)).format == "JPEG"
    assert any(ax.get_xlabel() for ax in lab.axes)
    assert lab.controls.children or lab.draggable


def test_each_control_works_through_its_range(name, use):
    reader = use(getattr(labs, name)())
    for label, control in reader.controls.items():
        if isinstance(control, ipywidgets.Button):
            assert reader.click(label)
            continue
        trait, values = settings(control)
        start = getattr(control, trait)
        for value in [*values, start]:
            setattr(control, trait, value)
            assert reader.wait(batches=1), f"{label} = {control.value}"


def test_controls_work_together_at_their_ends(name, use):
    reader = use(getattr(labs, name)())
    frames = {reader.lab.canvas.frame}
    controls = [control for control in reader.controls.values() if hasattr(control, "value")]
    rng = np.random.default_rng(0)
    for control in controls * 6:
        trait, values = settings(
            control, most=12 if isinstance(control, ipywidgets.Dropdown) else 2
        )
        setattr(control, trait, values[rng.integers(len(values))])
        assert reader.readout, {other.description: other.value for other in controls}
        frames.add(reader.lab.canvas.frame)
    assert len(frames) > 1 or not controls


def test_points_can_be_dragged_anywhere(name, use):
    reader = use(getattr(labs, name)())
    frames = {reader.lab.canvas.frame}
    # The first and the last point meet at each place, the corners included.
    for place in [(0, 0), (0, 1), (1, 1), (1, 0), (0.3, 0.6)]:
        for index in {0, len(reader.handles) - 1} if reader.handles else ():
            assert reader.send("move", index=index, place=place)
            frames.add(reader.lab.canvas.frame)
    assert len(frames) > 1 or not reader.handles
    if reader.lab.canvas.editable:
        count = len(reader.handles)
        reader.send("add", place=(0.3, 0.6))
        assert len(reader.handles) == count + 1
        for _ in range(min(count + 1, 40)):
            assert reader.send("remove", index=len(reader.handles) - 1)
        assert 0 < len(reader.handles) < count
