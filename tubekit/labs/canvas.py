"""The frame that every lab is built on: controls, a live picture and a line or two of text.

A lab is a short function::

    def wave() -> Lab:
        lab = Lab("A wave through a point")
        (ax,) = lab.axes
        ax.set(xlim=(0, 6), ylim=(-2, 2), xlabel="x", ylabel="y")
        speed = lab.slider("speed", range(1, 6), 2)
        point = lab.points(ax, [3.0], [1.0])

        def draw() -> str:
            x = np.linspace(0, 6, 200)
            ax.plot(x, point.y * np.cos(speed.value * (x - point.x)), color=TUBE, label="wave")
            scatter(point.x, point.y, ax)
            return f"The height is {point.y[0]:.2f}."

        return lab.start(draw)

`draw` runs after every change. It draws with ordinary matplotlib calls, on Axes from which its
last drawing is removed, and returns plain text to show under the picture. That text is also the
picture's alt text. Labelled artists get a legend.

A long simulation is a `draw` that yields its text instead, once per batch of about 10 ms, and
draws all that it has so far before each yield. The next batch starts when the browser has shown
the last, and any change starts `draw` afresh, so a control never waits for more than one batch.

Text is what matplotlib draws slowly. So ticks, labels, the legend and whatever was drawn before
`start` are kept as a background, which is redrawn only when limits, scales, labels or legend
entries change. `draw` may change those, but should do so seldom, and should draw no text. Limits
never follow the data by themselves.
"""

import html
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import numpy as np
import traitlets
from IPython.display import display
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from tubekit.labs._picture import Picture

Action = Callable[[], object]
Draw = Callable[[], str | Iterator[str]]

# Seconds from sending a frame to hearing that it was shown. Five frames in a row beyond one of
# these marks halve the picture's density, or restore it.
_SLOW, _FAST = 0.25, 0.06


class Points:
    """Points that the reader can drag. The lab draws nothing for them: `draw` reads `x` and `y`.

    `draw` may also assign to them, for instance to hold a point on a curve.
    """

    def __init__(self, ax: Axes, x: ArrayLike, y: ArrayLike, fewest: int | None) -> None:
        self.ax, self.fewest = ax, fewest
        self._start = np.array(x, dtype=float, ndmin=1), np.array(y, dtype=float, ndmin=1)
        self.reset()

    def reset(self) -> None:
        """Put the points back where they began."""
        self.x, self.y = (values.copy() for values in self._start)

    def move(self, index: int, place: Iterable[float]) -> None:
        """Move a point to a place in the picture, or as near to it as the Axes reach."""
        figure, box = self.ax.figure, self.ax.bbox
        pixel = np.clip(figure.transSubfigure.transform(tuple(place)), box.min, box.max)
        self.x[index], self.y[index] = self.ax.transData.inverted().transform(pixel)

    def add(self, place: Iterable[float]) -> None:
        self.x, self.y = np.append(self.x, 0.0), np.append(self.y, 0.0)
        self.move(-1, place)

    def remove(self, index: int) -> None:
        if self.fewest is not None and len(self.x) > self.fewest:
            self.x, self.y = np.delete(self.x, index), np.delete(self.y, index)

    def places(self) -> NDArray[np.float64]:
        """Where the points are, as shares of the picture's width and height."""
        to_picture = self.ax.transData - self.ax.figure.transSubfigure
        return to_picture.transform(np.column_stack([self.x, self.y]))


class Canvas(anywidget.AnyWidget):  # type: ignore[misc]
    """The part of a lab that canvas.js shows in the browser."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    title = traitlets.Unicode().tag(sync=True)
    frame = traitlets.Bytes().tag(sync=True)  # a JPEG
    stamp = traitlets.Float().tag(sync=True)  # when the frame was sent
    readout = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    handles = traitlets.Bytes().tag(sync=True)  # the places of draggable points, float32 pairs
    editable = traitlets.Bool().tag(sync=True)


class Lab(ipywidgets.VBox):  # type: ignore[misc]
    """Controls above a live picture. The module's docstring shows how to write one.

    Parameters
    ----------
    title : str
        What the picture shows, for a reader who cannot see it.
    panels : int
        How many Axes stand side by side in `axes`.
    height : float
        In inches.
    **options
        Passed to `Figure.subplots`, as in ``width_ratios=[2, 1]``.
    """

    def __init__(self, title: str, panels: int = 1, *, height: float = 4.0, **options: Any) -> None:
        self.title = title
        self.canvas = Canvas(title=title)
        self.controls = ipywidgets.Box(layout={"flex_flow": "row wrap"})
        super().__init__([self.controls, self.canvas])
        self.add_class("tubekit-lab")
        self.picture = Picture(panels, height, **options)
        self.axes = self.picture.axes
        self.draggable: list[Points] = []
        self.seed = 0
        self._batches: Iterator[str] = iter(())
        self._delays: deque[float] = deque(maxlen=5)
        self._slow = self._updating = False

    def slider(
        self, label: str, values: Iterable[Any], value: Any, action: Action | None = None
    ) -> Any:
        """Add a slider over the numbers in `values`, starting at the one nearest to `value`."""
        options = [(f"{number:g}", number) for number in np.array(list(values)).tolist()]
        text, start = min(options, key=lambda option: abs(option[1] - value))
        slider = ipywidgets.SelectionSlider(
            description=label,
            options=options,
            value=start,
            label=text,
            layout={"width": f"calc(230px + {len(label)}ch)"},  # or a long label eats the track
        )
        return self.control(slider, action)

    def dropdown(
        self, label: str, options: Iterable[str] | Mapping[str, Any], action: Action | None = None
    ) -> Any:
        """Add a menu, starting at its first entry. A mapping gives each entry a `value`."""
        entries = list(options.items() if isinstance(options, Mapping) else options)
        menu = ipywidgets.Dropdown(description=label, options=entries, layout={"width": "auto"})
        return self.control(menu, action)

    def checkbox(self, label: str, value: bool = False, action: Action | None = None) -> Any:
        """Add a box to tick."""
        box = ipywidgets.Checkbox(value, description=label, indent=False, layout={"width": "auto"})
        return self.control(box, action)

    def button(self, label: str, action: Action) -> Any:
        """Add a button that calls `action`, and then `draw`."""
        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda _: self._update(action))
        self.controls.children += (button,)
        return button

    def seed_button(self, label: str) -> Any:
        """Add a button that moves `seed` on, for a `draw` that takes its sample from that."""

        def advance() -> None:
            self.seed += 1

        return self.button(label, advance)

    def control(self, widget: Any, action: Action | None = None) -> Any:
        """Add any widget that has a `value`. A change calls `action`, if given, and then `draw`."""
        widget.style.description_width = "initial"
        widget.observe(lambda _: self._update(action), "value")
        self.controls.children += (widget,)
        return widget

    def points(self, ax: Axes, x: ArrayLike, y: ArrayLike, *, fewest: int | None = None) -> Points:
        """Add points to drag. With `fewest`, they can also be added, and removed down to that."""
        self.draggable.append(Points(ax, x, y, fewest))
        self.canvas.editable |= fewest is not None
        return self.draggable[-1]

    def start(self, draw: Draw, *, batches: int = 1) -> "Lab":
        """Draw the first picture. For a simulation, it shows the first `batches` batches."""
        self._draw = draw
        self.picture.keep_as_background()
        self._restart()
        for _ in range(batches):
            self._next_batch()
        self._send_frame()
        self.canvas.on_msg(lambda _canvas, event, _buffers: self.receive(event))
        return self

    def receive(self, event: Mapping[str, Any]) -> None:
        """Act on an event from the browser: "move", "add", "remove" or "shown"."""
        if event["kind"] == "shown":
            self._match_density(time.monotonic() - event["stamp"], event.get("screen", 2))
            if event["stamp"] == self.canvas.stamp and not self.canvas.error:
                self._update(restart=False)
            return
        try:
            self._update(lambda: self._edit(event))
        finally:
            # The browser holds its next event back until it hears this.
            self.canvas.send("done")

    def _edit(self, event: Mapping[str, Any]) -> None:
        if event["kind"] == "add":
            editable = next(points for points in self.draggable if points.fewest is not None)
            editable.add(event["place"])
            return
        index = event["index"]
        for points in self.draggable:
            if index < len(points.x):
                if event["kind"] == "move":
                    points.move(index, event["place"])
                else:
                    points.remove(index)
                return
            index -= len(points.x)

    def _update(self, action: Action | None = None, *, restart: bool = True) -> None:
        # An action may set other controls. Their actions run, but one drawing serves them all.
        if self._updating:
            if action:
                action()
            return
        self._updating = True
        with self.canvas.hold_sync():
            try:
                if action:
                    action()
                if restart:
                    self._restart()
                if self._next_batch():
                    self._send_frame()
                self.canvas.error = ""
            except Exception as error:
                # Left alone, an error in a callback reaches only JupyterLab's log console.
                self.canvas.error = f"{type(error).__name__}: {error}"
            finally:
                self._updating = False

    def _restart(self) -> None:
        def batches() -> Iterator[str]:
            drawn = self._draw()
            yield from [drawn] if isinstance(drawn, str) else drawn

        self._batches = batches()

    def _next_batch(self) -> bool:
        """Replace the drawing with the next one, if there is another."""
        previous = self.picture.foreground()
        readout = next(self._batches, None)
        if readout is None:
            return False
        self.picture.remove(previous)
        self.canvas.readout = readout
        return True

    def _send_frame(self) -> None:
        self.canvas.frame = self.picture.jpeg()
        places = [points.places().astype("<f4").tobytes() for points in self.draggable]
        self.canvas.handles = b"".join(places)
        # A coarse clock must still give each frame a stamp of its own.
        self.canvas.stamp = max(time.monotonic(), self.canvas.stamp + 1e-6)

    def _match_density(self, delay: float, screen: float) -> None:
        """Draw at double density only for a screen that shows it, over a link that carries it."""
        self._delays.append(delay)
        if len(self._delays) == self._delays.maxlen:
            self._slow = min(self._delays) > _SLOW or (self._slow and max(self._delays) >= _FAST)
        self.picture.density = 1 if self._slow or screen <= 1 else 2

    def __repr__(self) -> str:
        return f"Lab: {self.title}"

    def _ipython_display_(self) -> None:
        """Show the live lab, and then a still for readers with no kernel. CSS hides one of them."""
        alt = f"{self.title}. {self.canvas.readout}"
        settings = [
            f"{control.description}: {getattr(control, 'label', control.value)}"
            for control in self.controls.children
            if not isinstance(control, ipywidgets.Button)
        ]
        lines = [*self.canvas.readout.splitlines(), " · ".join(settings)]
        caption = "".join(f"{html.escape(line)}<br>" for line in lines if line)
        outputs = [
            self._repr_mimebundle_(),
            {"image/png": self.picture.png(), "text/plain": "A still picture of the lab"},
            {"text/html": _STILL.format(caption), "text/plain": alt},
        ]
        metadata = {"image/png": {"width": Picture.WIDTH, "alt": alt}}
        display(*outputs, raw=True, metadata=metadata)  # type: ignore[no-untyped-call]


# A saved notebook that is opened again has no widget, only an error in its place. Hide that.
_STILL = (
    "<style>.jp-OutputArea-child:has(+ * + * .tubekit-still):not(:has(.tubekit-lab))"
    "{{display: none}}</style>"
    '<p class="tubekit-still tex2jax_ignore mathjax_ignore">{}'
    "<em>This is a still picture. Run the notebook to use the lab.</em></p>"
)
