"""Charts as plotly.js takes them. The page's script adds the colours of its theme."""

import html
from collections.abc import Iterable
from typing import Any

import pandas as pd

Figure = dict[str, Any]
PERCENT = {"tickformat": "~%", "hoverformat": ".1%"}
LONGEST_NAME = 28


def _text(names: Iterable[object]) -> list[str]:
    """plotly reads tags in its text."""
    return [html.escape(str(name), quote=False) for name in names]


def _named_axis(names: Iterable[object]) -> dict[str, Any]:
    full = list(map(str, names))
    short = (name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…" for name in full)
    ticks = {"tickvals": list(range(len(full))), "ticktext": _text(short)}
    return {"type": "category", "showgrid": False, **ticks}


def _rows_layout(names: pd.Index) -> dict[str, Any]:
    rows = _named_axis(names) | {"autorange": "reversed"}
    return {"yaxis": rows, "height": 110 + len(names) * (30 if len(names) < 12 else 19)}


def _values(column: pd.Series) -> list[float | None]:
    return column.astype(object).where(column.notna(), None).tolist()


def lines(series: dict[str, pd.Series], x: str, y: str, percent: bool = False) -> Figure:
    data = [
        {"name": name, "x": values.index.tolist(), "y": _values(values)}
        | {"mode": "lines+markers" if len(values) < 40 else "lines"}
        | {"line": {"dash": ("solid", "dash", "dot")[place % 3]}}
        for place, (name, values) in enumerate(series.items())
    ]
    across, up = {"title": {"text": x}}, {"title": {"text": y}} | (PERCENT if percent else {})
    return {"data": data, "layout": {"xaxis": across, "yaxis": up, "hovermode": "x unified"}}


def stacked_bars(table: pd.DataFrame, x: str) -> Figure:
    """A bar per row, and a part of it per column."""
    shared = {"type": "bar", "orientation": "h", "y": _text(table.index)}
    data = [shared | {"name": name, "x": table[name].tolist()} for name in table]
    layout = _rows_layout(table.index) | {"barmode": "stack", "xaxis": {"title": {"text": x}}}
    return {"data": data, "layout": layout}


def dots(table: pd.DataFrame, x: str, interval: pd.DataFrame | None = None) -> Figure:
    """Shares: a line per row, with a dot per column. `interval` has the first one's ends."""
    data: list[dict[str, Any]] = [
        {"name": name, "mode": "markers", "x": _values(table[name]), "y": _text(table.index)}
        | {"marker": {"size": 10, "symbol": ("circle", "diamond-open", "square-open")[place % 3]}}
        for place, name in enumerate(table)
    ]
    if interval is not None:
        below, above = interval.sub(table.iloc[:, 0], axis=0).abs().T.to_numpy().tolist()
        data[0]["error_x"] = {"array": above, "arrayminus": below, "symmetric": False}
    layout: Figure = _rows_layout(table.index) | {"xaxis": PERCENT | {"title": {"text": x}}}
    layout["yaxis"]["showgrid"] = True
    return {"data": data, "layout": layout}


def bubbles(table: pd.DataFrame, x: str, y: str, size: str) -> Figure:
    marker = {"size": (5 + 30 * (table[size] / table[size].max()) ** 0.5).round().tolist()}
    trace = {"mode": "markers", "x": table[x].tolist(), "y": table[y].tolist(), "marker": marker}
    hover = {"customdata": table[size].tolist(), "hovertemplate": "%{x} x %{y}: %{customdata}"}
    edge = [0, 1.15 * float(table[[x, y]].max(axis=None))]
    axes = {
        f"{a}axis": {"title": {"text": f"{n} (px)"}, "range": edge}
        for a, n in zip("xy", (x, y), strict=True)
    }
    return {"data": [trace | hover | {"name": "", "opacity": 0.75}], "layout": axes}


def heatmap(table: pd.DataFrame, y: str) -> Figure:
    """Of scores from 0 to 1."""
    trace = {"type": "heatmap", "x": _text(table.columns), "y": _text(table.index)}
    cells = {"z": [_values(row) for _, row in table.iterrows()], "zmin": 0, "zmax": 1}
    looks = {"texttemplate": "%{z:.2f}", "showscale": False, "xgap": 2, "ygap": 2, "name": ""}
    rows = _named_axis(table.index) | {"title": {"text": y}, "autorange": "reversed"}
    layout = {"xaxis": _named_axis(table.columns), "yaxis": rows, "height": 120 + 34 * len(table)}
    return {"data": [trace | cells | looks], "layout": layout}
