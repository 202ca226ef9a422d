"""Shares of terms or topics over time or groups."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import PercentFormatter

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, listing, warn
from lexloom.core.messages.options import word_list
from lexloom.objects.themes import Themes
from lexloom.objects.tokens import Tokens
from lexloom.plot import inputs
from lexloom.plot.lettering import Font
from lexloom.plot.sheet import Sheet, height_for, look_of

_MOST_SERIES = 24
_DASHES = ("-", "--", ":", "-.")


def trend(
    data: Any,
    terms: Any = None,
    *,
    by: Any = None,
    period: str | None = None,
    ax: Axes | None = None,
    font: Font = None,
) -> Axes:
    """Draw the share of terms, categories or topics: lines over numbers and dates, else dots.

    >>> corpus = lx.Corpus(["war and peace", "peace"], meta={"year": [1914, 1919]})
    >>> lx.plot.trend(corpus, ["war", "peace*"], by="year").lines[1].get_ydata().round(2).tolist()
    [0.33, 1.0]
    """
    table, unit = _shares(inputs.as_tokens(data), terms, by, period)
    values = inputs.numbers(table)
    if table.shape[1] > _MOST_SERIES:
        raise InputError(
            f"{table.shape[1]:,} series are too many to tell apart; {_MOST_SERIES} fit. "
            'Name those to draw, as in plot.trend(data, ["war", "peace"]) or plot.trend(topics, [0, 3]).'
        )
    is_share = all(kind.kind == "f" for kind in table.dtypes) and not (np.abs(values) > 1).any()
    unit = unit or ("Share" if is_share else "Count")
    name = " / ".join(str(name) for name in table.index.names if name is not None)
    times = _times(table.index) if by is not None or name else None
    axis: Axis
    if times is None:
        sheet = Sheet(ax, font, (9, max(height_for(len(table)), height_for(table.shape[1]))))
        lines, axis = _dots(sheet, table.index, values), sheet.ax.xaxis
        sheet.titles(x=unit, y=name)
    else:
        sheet = Sheet(ax, font, (10, 5))
        lines, axis = _lines(sheet, times, values), sheet.ax.yaxis
        undated = " (documents without one are left out)" if times.hasnans else ""
        sheet.titles(x=name + undated, y=unit)
    if is_share:
        axis.set_major_formatter(PercentFormatter(1))
    axis.grid(color="0.9")
    sheet.legend(lines, list(table.columns), str(table.columns.name or ""))
    return sheet.ax


def _shares(data: Any, terms: Any, by: Any, period: str | None) -> tuple[pd.DataFrame, str]:
    """Give a row for each group and a column for each series, and what the cells are."""
    if isinstance(data, Tokens):
        if terms is None:
            raise InputError(
                'Name the terms, as in plot.trend(tokens, ["war", "peace"], by="year").'
            )
        if not isinstance(terms, Mapping):
            terms = {term: [term] for term in word_list("terms", terms)}
        table = data.lookup(terms, by=by, period=period, share=True)
        if absent := list(table.columns[~table.any()]):
            warn(f"Not among the tokens, so drawn at 0: {listing(absent)}.")
        return table, "Share of words"
    if isinstance(data, Themes):
        if by is None:
            raise InputError('Say what to follow the shares over, as in by="year".')
        table = _picked(data.shares(by, period=period), terms)
        names = [f"{number}: {label}" for number, label in data.labels[table.columns].items()]
        columns = pd.Index(names, name=table.columns.name)
        return table.set_axis(columns, axis=1), "Share of documents"
    if not isinstance(data, pd.DataFrame):
        raise inputs.refusal("trend", "Tokens, a Corpus, topics, clusters or a table", data)
    if by is not None or period is not None:
        raise InputError("The table is already grouped, so leave out by= and period=.")
    if "term" in data and "share" in data and (keys := inputs.group_columns(data)):
        wanted = data["term"].unique() if terms is None else word_list("terms", terms)
        groups = data[keys].drop_duplicates().set_index(keys).index
        rows = data[data["term"].isin(wanted)]
        # A list that top= has cut says nothing of the terms beyond it, so gaps stay gaps.
        table = rows.pivot(index=keys, columns="term", values="share").reindex(groups)
        return _picked(table, terms), "Share of words"
    return _picked(data, terms), ""


def _picked(table: pd.DataFrame, columns: Any) -> pd.DataFrame:
    if columns is None:
        return table
    columns = list(columns) if pd.api.types.is_list_like(columns) else [columns]
    inputs.require_columns(table, *columns)
    return pd.DataFrame(table[columns])


def _times(index: pd.Index) -> pd.Index | None:
    """Give the groups as numbers or dates, if that is what they are."""
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if pd.api.types.infer_dtype(index.dropna()) in ("date", "datetime", "datetime64"):
        return pd.DatetimeIndex([pd.Timestamp(time).tz_localize(None) for time in index])
    if index.dtype.kind in "iuf":
        return pd.Index(index.to_numpy(np.float64, na_value=np.nan))
    return None


def _lines(sheet: Sheet, times: pd.Index, values: Array) -> list[Any]:
    known = np.flatnonzero(times.notna())
    order = known[times[known].argsort()]
    lines = [
        sheet.ax.plot(
            times[order].to_numpy(),
            series[order],
            linestyle=_DASHES[number // 7],
            markersize=4,
            markevery=max(1, len(order) // 60),
            **look_of(number),
        )[0]
        for number, series in enumerate(values.T)
    ]
    if isinstance(times, pd.DatetimeIndex):
        locator = AutoDateLocator(minticks=3)  # type: ignore[no-untyped-call]
        sheet.ax.xaxis.set_major_locator(locator)
        sheet.ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    else:
        sheet.ax.locator_params(axis="x", integer=bool((times[known].to_numpy() % 1 == 0).all()))
        sheet.ax.ticklabel_format(axis="x", useOffset=False, style="plain")
    if not (values < 0).any():
        sheet.ax.set_ylim(bottom=-0.02 * sheet.ax.get_ylim()[1])
    return lines


def _dots(sheet: Sheet, groups: pd.Index, values: Array) -> list[Any]:
    """Draw a row for each group. A line between them would suggest an order that they lack."""
    shifts = 0.4 * ((np.arange(values.shape[1]) + 0.5) / values.shape[1] - 0.5)
    lines = [
        sheet.ax.plot(series, np.arange(len(groups)) + shifts[number], ls="", **look_of(number))[0]
        for number, series in enumerate(values.T)
    ]
    sheet.ax.axvline(0, color="0.6", linewidth=0.8, zorder=1)
    sheet.ax.set_ylim(len(groups) - 0.5, -0.5)
    sheet.ticks(sheet.ax.yaxis, list(groups))
    sheet.ax.grid(axis="y", color="0.9")
    return lines
