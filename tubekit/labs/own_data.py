"""A lab for any table, and the signs that a table was misread."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tubekit import _inputs, basis, datasets
from tubekit._inputs import Array, Indices
from tubekit.conformal import split_conformal
from tubekit.labs.canvas import Lab
from tubekit.plotting import style
from tubekit.plotting.tubes import draw_band
from tubekit.sign_perturbed import Region, sps
from tubekit.tubes import Tube, quantile_tube

__all__ = ["explore"]

MOST_DRAWN = 500  # every row is fitted, but more dots than this only slow the picture
METHODS: dict[str, tuple[Callable[..., Tube | Region], str]] = {
    "tube": (quantile_tube, style.TUBE),
    "tube, learned width": (partial(quantile_tube, width=basis.splines(2)), style.TUBE),
    "split conformal": (split_conformal, style.RIVAL),
    "SPS band": (sps, style.REGION),
}
CURVES = {
    "line": basis.linear(),
    "parabola": basis.polynomial(2),
    "cubic": basis.polynomial(3),
    "6 splines": basis.splines(6),
}

_TITLE = (
    "The file's first line, {!r}, looks like a title and not a header. "
    "Give read_csv the number of lines above the column names, as skiprows=."
)
_SHIFTED = (
    "The rows are labelled {}, not 0, 1, 2. Straight from read_csv, that means that the lines hold "
    "more cells than the header, and the columns have shifted: look for decimal commas, or for a "
    "comma that ends each line (index_col=False). If the labels are yours, use reset_index()."
)


def explore(table: pd.DataFrame | None = None) -> Lab:
    """Choose two columns of a table and a method, and see the result with its guarantee.

    Parameters
    ----------
    table
        Any DataFrame; by default, the penguins. Dates count as days since the first. Where the
        table or a column cannot be used, the lab says why and draws nothing.

    Examples
    --------
    >>> import tubekit as tk
    >>> lab = tk.labs.explore(tk.datasets.load("engel"))
    """
    rows = _with_index(datasets.load("penguins") if table is None else table)
    title = "Two columns of a table, and the residuals in row order"
    lab = Lab(title, 2, height=3.6, width_ratios=[2, 1])
    left, right = lab.axes
    style.label(left, "x", "y").locator_params(axis="x", nbins=6)
    style.label(right, "place in the table", "y minus the centre").locator_params(nbins=3)
    right.set(xlim=_limits(np.array([0, len(rows)])), ylim=(-1.1, 1.1), yticks=[0])
    right.axhline(0, color=style.INSIDE, lw=1)
    if cause := _misreading(rows):
        return lab.start(lambda: cause)

    # Columns go by position, since their names may repeat.
    names = pd.Index([_short(name) for name in rows.columns])
    repeated, usable = names.duplicated(keep=False), _usable(rows)
    menu = [
        (f"{name} (column {j + 1})" if repeated[j] else name, j) for j, name in enumerate(names)
    ]
    across, up = (
        lab.control(
            ipywidgets.Dropdown(description=axis, options=menu, value=j, layout={"width": "auto"})
        )
        for axis, j in (("x", usable[0]), ("y", usable[-1]))
    )
    method, curve = lab.dropdown("method", METHODS), lab.dropdown("curve", CURVES)
    level = lab.slider("level", [0.5, 0.8, 0.9, 0.95, 0.99], 0.9)
    complete = lab.checkbox("leave out rows with empty cells")
    doubt = _stray_labels(rows)

    def draw() -> str:
        if across.value == up.value:
            return "Choose two different columns."
        x, y = (_numbers(rows.iloc[:, j].rename(menu[j][0])) for j in (across.value, up.value))
        kept = (x.notna().to_numpy() & y.notna().to_numpy()) | (not complete.value)
        fit, color = method.value
        promise = {"confidence" if fit is sps else "coverage": level.value}
        try:
            result = fit(x[kept], y[kept], **promise, basis=curve.value, rng=0)
        except (TypeError, ValueError) as refusal:
            return str(refusal)
        _draw(left, right, result, color, np.flatnonzero(kept))
        lines = [" ".join(str(result).split()), doubt]
        if not kept.all():
            lines.append(f"Rows left out for an empty cell: {np.count_nonzero(~kept):,}.")
        if kept.sum() > MOST_DRAWN:
            lines.append(f"All {kept.sum():,} rows are fitted, and {MOST_DRAWN} are drawn.")
        return "\n".join(filter(None, lines))

    return lab.start(draw)


def check_table(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table fresh from `pandas.read_csv`, or raise an error that says how it was misread.

    It looks for unsplit columns, a title, a missing header, shifted columns, a row of totals and
    a lack of numbers. It repairs nothing. Bad cells in a column are reported when that is fitted.

    Examples
    --------
    >>> import io
    >>> check_table(pd.read_csv(io.StringIO("dose;effect\\n1,5;20,5")))
    Traceback (most recent call last):
    ValueError: The columns were not split: the header reads 'dose;effect'. Give read_csv sep=';'.
    """
    if cause := _misreading(_with_index(table)) or _stray_labels(table):
        raise ValueError(cause)
    return table


def _misreading(table: pd.DataFrame) -> str:
    """Say what shows that the table is not the one in the file, if anything does."""
    if table.empty:
        return "The table has no rows or no columns. Does the file hold more than a header?"
    names, usable, stray = table.columns.map(str), _usable(table), _stray_labels(table)
    first_row = " ".join(map(str, table.iloc[0]))
    for separator in ";\t|":
        holders = [name for name in names if separator in name]
        if holders and (len(names) == 1 or separator in first_row):
            return (
                f"The columns were not split: the header reads {_short(holders[0])!r}. "
                f"Give read_csv sep={separator!r}."
            )
    if len(usable) < 2 and (names[-1].startswith("Unnamed: ") or (stray and len(names) == 1)):
        return _TITLE.format(_short(names[0]))
    numeric = [names[j] for j in usable if re.fullmatch(r"[-+]?\d+(\.\d+)*", names[j])]
    if len(numeric) == len(usable) > 1 and any("." in name for name in numeric):
        return (
            f"Columns are named by numbers, such as {numeric[0]}, so the file seems to have no "
            "header. Give read_csv header=None and names=. If the names are right, rename them."
        )
    index = table.index
    if stray and (index.nlevels > 1 or index.dtype.kind == "f" or table.iloc[:, -1].isna().all()):
        return stray
    if len(usable) < 2:
        return _why_no_numbers(table.iloc[:, [j for j in range(len(names)) if j not in usable]])
    if _ends_in_totals(table):
        return "The last row is the total of the others. Drop it with table.iloc[:-1]."
    return ""


def _stray_labels(table: pd.DataFrame) -> str:
    """Describe an index that read_csv may have made out of the first cells of each line."""
    index = table.index
    if _is_meant(index) or index.equals(pd.RangeIndex(len(table))):
        return ""
    return _SHIFTED.format(", ".join(map(_short, index[:3].tolist())))


def _why_no_numbers(others: pd.DataFrame) -> str:
    """Give the input layer's reason for refusing the column that looks most like numbers."""
    lack = "Two columns of numbers or dates are needed, and the table has fewer."
    columns = [column.dropna() for _, column in others.head(100).items()]
    digits = [
        column.map(str).astype(str).str.fullmatch(r"\W*\d[\W\d]*").sum() for column in columns
    ]
    try:
        if any(digits):
            _inputs.table(others.iloc[:, int(np.argmax(digits))])
    except (TypeError, ValueError) as refusal:
        return str(refusal)
    empty = [name for name, column in others.items() if column.isna().all()]
    return f"{lack} Every cell of {_short(empty[0])!r} is empty." if empty else lack


def _ends_in_totals(table: pd.DataFrame) -> bool:
    numbers = table.select_dtypes("number", exclude=["timedelta", "complex"]).dropna(how="all")
    if len(numbers) < 10:  # in a short table it may be a coincidence
        return False
    values = numbers.to_numpy(float, na_value=np.nan)
    above, last = np.where(np.isfinite(values[:-1]), values[:-1], 0), values[-1]
    totals = np.isclose(last, above.sum(axis=0), rtol=1e-4, atol=0) & (last > above.max(axis=0))
    return bool(2 * totals.sum() >= np.count_nonzero(~np.isnan(last)))


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    """Copy the table, with a named index or one of dates among its columns."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"table must be a DataFrame, got {type(table).__name__}. "
            "To read a file, use pandas.read_csv."
        )
    if _is_meant(table.index):
        return table.reset_index(allow_duplicates=True).set_axis(table.index)
    return table.copy()


def _is_meant(index: "pd.Index[Any]") -> bool:
    return any(name is not None for name in index.names) or index.dtype.kind in "mM"


def _usable(table: pd.DataFrame) -> list[int]:
    """Return the positions of the columns that hold numbers or dates."""
    columns = (column.infer_objects() for _, column in table.items())
    return [j for j, c in enumerate(columns) if c.dtype.kind in "biufmM" and c.notna().any()]


def _numbers(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Turn dates and durations into days. The input layer judges everything else."""
    if column.dtype.kind not in "mM":
        return column
    start = column.min() if column.dtype.kind == "M" else pd.Timedelta(0)
    unit = f"days since {str(start)[:10]}" if column.dtype.kind == "M" else "days"
    days: pd.Series[float] = (column - start).dt.total_seconds() / 86_400
    return days.rename(f"{column.name} ({unit})")


def _short(name: object) -> str:
    text = re.sub(r"[\r\n]+", " ", str(name))
    return text if len(text) <= 40 else f"{text[:39]}…"


def _draw(left: Axes, right: Axes, result: Tube | Region, color: str, places: Indices) -> None:
    data = result.data
    x, y = data.x[:, 0], data.y
    grid = np.linspace(x.min(), x.max(), 100)
    shown = np.sort(np.random.default_rng(0).choice(len(y), min(len(y), MOST_DRAWN), replace=False))
    if isinstance(result, Tube):
        band, center, outside = (
            result.interval(grid),
            result.center(x[shown]),
            result.outside[shown],
        )
    else:
        band, center, outside = (
            result.band(grid),
            result.predict(x[shown]),
            np.zeros(len(shown), bool),
        )
    style.label(left, data.names[0], data.y_name).set(xlim=_limits(x), ylim=_limits(y, 0.2))
    draw_band(left, grid, *band, color=color, label=None)
    residuals = y[shown] - center
    residuals /= np.abs(residuals).max() or 1
    for kind, mask, text in (("inside", ~outside, "rows"), ("outside", outside, "outside a tube")):
        style.scatter(x[shown][mask], y[shown][mask], left, kind=kind, label=text)
        style.scatter(places[shown][mask], residuals[mask], right, kind=kind, markersize=3)


def _limits(values: Array, margin: float = 0.04) -> tuple[float, float]:
    room = margin * (np.ptp(values) or abs(values[0]) or 1)
    return values.min() - room, values.max() + room
