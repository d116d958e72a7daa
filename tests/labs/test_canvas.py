import base64
import io
import time

import numpy as np
import pytest
from PIL import Image

from tubekit.labs.canvas import Lab
from tubekit.plotting import style


def dots(text="Dots", top=1):
    """A lab of three points, whose slider sets the top of the picture and fails at 9."""
    lab = Lab("Some dots")
    (ax,) = lab.axes
    ax.set_xlim(0, 1)
    style.label(ax, text, "y")
    slider = lab.slider("top", range(1, 10), top)
    points = lab.points(ax, [0.2, 0.5, 0.8], [0.2, 0.5, 0.8], fewest=2)
    lab.button("Reset", points.reset)

    def draw():
        ax.set_ylim(0, slider.value)
        ax.bar([0.1], [0.5], 0.1, color=style.TUBE, label="bar")
        style.scatter(points.x, points.y, ax, label="dots")
        if slider.value == 9:
            raise ValueError("nine is too many")
        return f"{text}: {points.x.round(2).tolist()}"

    return lab.start(draw)


def counter(batches=1):
    lab = Lab("A count", panels=2)
    step = lab.slider("step", [1, 10], 1)

    def draw():
        for count in range(1, 6):
            lab.axes[1].plot([0, 1], [0, count / 100])
            yield str(count * step.value)

    return lab.start(draw, batches=batches)


def width(lab):
    return Image.open(io.BytesIO(lab.canvas.frame)).width


def test_drag_add_remove_and_reset(use):
    reader = use(dots())
    first = reader.lab.canvas.frame
    assert reader.drag(1, 0.4, 0.9) == "Dots: [0.2, 0.4, 0.8]"
    assert reader.lab.canvas.frame != first
    assert reader.drag(0, -5, 0.5) == "Dots: [0.0, 0.4, 0.8]"
    assert reader.send("add", place=reader.handles[2]) == "Dots: [0.0, 0.4, 0.8, 0.8]"
    for _ in range(4):
        reader.send("remove", index=0)
    assert reader.readout == "Dots: [0.8, 0.8]"
    assert reader.send("move", index=3, place=(0, 0)) == "Dots: [0.8, 0.8]"
    reader.click("Reset")
    assert reader.lab.canvas.frame == first


def test_new_limits_redraw_the_ticks_and_move_the_handles(use):
    reader = use(dots())
    first, height = reader.lab.canvas.frame, reader.handles[2][1]
    reader.set("top", 2)
    assert reader.handles[2][1] < height
    left_margins = [
        np.asarray(Image.open(io.BytesIO(frame)))[:, :96]
        for frame in (first, reader.lab.canvas.frame)
    ]
    assert not np.array_equal(*left_margins)
    reader.set("top", 1)
    assert reader.lab.canvas.frame == first
    assert len(reader.lab.axes[0].lines) == len(reader.lab.axes[0].containers) == 1


def test_an_error_is_shown_acknowledged_and_then_cleared(use):
    lab = dots()
    first, replies = lab.canvas.frame, []
    lab.canvas.send = replies.append
    lab.controls.children[0].value = 9
    lab.receive({"kind": "remove", "index": 7})
    lab.receive({"kind": "shown", "stamp": lab.canvas.stamp})
    assert lab.canvas.error == "ValueError: nine is too many"
    assert replies == ["done"]
    use(lab).set("top", 1)
    assert lab.canvas.frame == first


def test_an_error_in_the_first_picture_is_raised():
    with pytest.raises(ValueError, match="nine"):
        dots(top=9)


def test_a_simulation_advances_as_frames_are_shown_and_restarts_on_a_change(use):
    reader = use(counter(batches=2))
    stale = reader.lab.canvas.stamp
    assert reader.readout == "2"
    assert reader.wait(batches=1) == "3"
    assert reader.send("shown", stamp=stale) == "3"
    assert reader.set("step", 10) == "10"
    assert reader.wait() == "50"
    assert len(reader.lab.axes[1].lines) == 1


def test_an_action_that_sets_other_controls_draws_once(use):
    lab, drawn = Lab("Linked"), []
    slider = lab.slider("n", range(5), 0)
    menu = lab.dropdown(
        "n is", {"none": 0, "many": 4}, lambda: setattr(slider, "value", menu.value)
    )
    lab.start(lambda: drawn.append(slider.value) or "text")
    use(lab).set("n is", 4)
    assert drawn == [0, 4]


def test_density_follows_the_link_but_not_one_late_frame(use):
    reader = use(dots())
    full = width(reader.lab)

    def width_after(delays, top):
        for delay in delays:
            reader.send("shown", stamp=time.monotonic() - delay)
        reader.set("top", top)
        return width(reader.lab)

    assert width_after([-1, -1, 60, -1, -1], top=2) == full
    assert width_after([60] * 5, top=3) == full // 2
    assert width_after([-1] * 5, top=4) == full


def test_display_gives_a_widget_a_still_and_a_caption_that_keeps_text_as_text(monkeypatch):
    shown = []
    monkeypatch.setattr("tubekit.labs.canvas.display", lambda *outputs, **_: shown.extend(outputs))
    dots(text=r"<b>$\nope$_")._ipython_display_()
    live, still, caption = shown
    assert live["text/plain"] == "Lab: Some dots"
    assert "application/vnd.jupyter.widget-view+json" in live
    assert Image.open(io.BytesIO(base64.b64decode(still["image/png"]))).format == "PNG"
    assert r"&lt;b&gt;$\nope$_" in caption["text/html"]
    assert "top: 1" in caption["text/html"]


def test_an_ordinary_screen_gets_single_density(use):
    reader = use(dots())
    full = width(reader.lab)
    reader.send("shown", stamp=time.monotonic(), screen=1)
    reader.send("move", index=0, place=(0.5, 0.5))
    assert width(reader.lab) == full / 2
