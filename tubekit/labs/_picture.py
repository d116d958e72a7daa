"""A matplotlib figure that redraws quickly, by keeping all that has not changed as pixels."""

import base64
import io
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from tubekit.plotting import style


class Picture:
    """A background that is drawn seldom, under a foreground that is drawn for every frame."""

    WIDTH = 760  # on the page, in CSS pixels, at 100 to the inch

    def __init__(self, panels: int, height: float, **options: Any) -> None:
        self.density = 2  # pixels drawn per CSS pixel
        self.figure = Figure((self.WIDTH / 100, height), facecolor="white")
        self.figure.set_layout_engine("none")
        self._agg: Any = FigureCanvasAgg(self.figure)
        grid = self.figure.subplots(1, panels, squeeze=False, **options)
        self.axes: list[Axes] = [style.tidy(ax) for ax in grid.flat]
        self._kept: set[Artist] = set()
        self._words: object = None
        self._view: object = None
        self._background: object = None

    def keep_as_background(self) -> None:
        """Keep what has been drawn so far, and stop the limits from following the data."""
        for ax in self.figure.axes:
            ax.autoscale_view()
            ax.set_autoscale_on(False)
            self._kept.update(ax.get_children())

    def foreground(self) -> list[Artist]:
        drawn = (artist for ax in self.figure.axes for artist in ax.get_children())
        return [artist for artist in drawn if artist not in self._kept]

    def remove(self, artists: list[Artist]) -> None:
        gone = set(artists)
        for artist in artists:
            artist.remove()
        # Bars and error bars are also listed in containers, which feed the legend.
        for ax in self.figure.axes:
            ax.containers[:] = [
                group for group in ax.containers if gone.isdisjoint(group.get_children())
            ]

    def jpeg(self) -> bytes:
        """Render a frame. JPEG takes a fraction of the time that PNG does."""
        file = io.BytesIO()
        self._render().save(file, "JPEG", quality=85)
        return file.getvalue()

    def png(self) -> str:
        """Render a still in base 64, with a palette to keep notebooks small."""
        file = io.BytesIO()
        self._render().convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "PNG")
        return base64.b64encode(file.getvalue()).decode()

    def _render(self) -> Image.Image:
        foreground = sorted(self.foreground(), key=Artist.get_zorder)
        self._restore_background(foreground)
        for artist in foreground:
            self.figure.draw_artist(artist)
        pixels = self._agg.buffer_rgba()
        return Image.frombuffer("RGBX", (pixels.shape[1], pixels.shape[0]), pixels)

    def _restore_background(self, foreground: list[Artist]) -> None:
        axes = self.figure.axes
        entries = style.legend_entries(axes)
        words = list(entries), [(ax.get_xlabel(), ax.get_ylabel(), ax.get_title()) for ax in axes]
        limits = [(ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale()) for ax in axes]
        view = self.density, words, limits
        if view == self._view:
            self._agg.restore_region(self._background)
            return
        self.figure.set_dpi(100 * self.density)
        if words != self._words:
            self._lay_out(entries)
        for artist in foreground:
            artist.set_animated(True)  # which leaves it out of an ordinary draw
        self._agg.draw()
        self._background = self._agg.copy_from_bbox(self.figure.bbox)
        self._words, self._view = words, view

    def _lay_out(self, entries: dict[str, Artist]) -> None:
        self.figure.legends.clear()
        top = 1.0
        if entries:
            options = style.legend_options(list(entries), self.figure.get_figwidth())
            legend = self.figure.legend(entries.values(), entries, loc="upper center", **options)
            top = legend.get_window_extent().y0 / self.figure.bbox.height
        # The padding leaves room for tick labels to grow when the limits change.
        ConstrainedLayoutEngine(w_pad=0.12, rect=(0, 0, 1, top)).execute(self.figure)
