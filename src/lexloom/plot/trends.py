"""Shares of terms or topics over time or groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import PercentFormatter

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.intervals import clustered_wilson, wilson
from lexloom.core.messages.errors import InputError, listing, warn
from lexloom.core.messages.options import word_list
from lexloom.core.metadata.groups import find_groups
from lexloom.objects.themes import Themes
from lexloom.objects.tokens import Tokens
from lexloom.plot import inputs
from lexloom.plot.lettering import Font
from lexloom.plot.sheet import LABEL_SIZE, Sheet, height_for, look_of, spaced_out
from lexloom.recipe.token_steps import word_counts

_MOST_SERIES = 24
_ESTIMATES = ["label", "share", "low", "high", "documents"]
_DASHES = ("-", "--", ":", "-.")


@dataclass(frozen=True)
class _Shares:
    """A row for each group and a column for each series."""

    table: pd.DataFrame
    unit: str = ""
    bounds: Array | None = None
    """Each cell's 95% interval, as low and high by groups by series."""
    documents: Array | None = None
    """The size of each group."""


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

    Each share has its 95% interval, and each group its number of documents, where the data tell them.

    >>> corpus = lx.Corpus(["war and peace", "peace"], meta={"year": [1914, 1919]})
    >>> lx.plot.trend(corpus, ["war", "peace*"], by="year").lines[1].get_ydata().round(2).tolist()
    [0.33, 1.0]
    """
    shares = _shares(inputs.as_tokens(data), terms, by, period)
    table, values = shares.table, inputs.numbers(shares.table)
    if table.shape[1] > _MOST_SERIES:
        raise InputError(
            f"{table.shape[1]:,} series are too many to tell apart; {_MOST_SERIES} fit. "
            'Name those to draw, as in plot.trend(data, ["war", "peace"]) or plot.trend(topics, [0, 3]).'
        )
    is_share = all(kind.kind == "f" for kind in table.dtypes) and not (np.abs(values) > 1).any()
    unit = shares.unit or ("Share" if is_share else "Count")
    unit += "" if shares.bounds is None else ", with 95% intervals"
    name = " / ".join(str(name) for name in table.index.names if name is not None)
    times = _times(table.index) if by is not None or name else None
    axis: Axis
    if times is None:
        rows = 1 if shares.bounds is None else 1 + table.shape[1] // 2  # Bars need room.
        sheet = Sheet(ax, font, (9, max(height_for(len(table) * rows), height_for(table.shape[1]))))
        lines, axis = _dots(sheet, shares, values), sheet.ax.xaxis
        sheet.titles(x=unit, y=name)
    else:
        sheet = Sheet(ax, font, (10, 5))
        lines, axis = _lines(sheet, times, shares, values), sheet.ax.yaxis
        undated = " (documents without one are left out)" if times.hasnans else ""
        sheet.titles(x=name + undated, y=unit)
    if is_share:
        axis.set_major_formatter(PercentFormatter(1))
    axis.grid(color="0.9")
    is_beside_sizes = times is None and shares.documents is not None
    sheet.legend(
        lines, list(table.columns), str(table.columns.name or ""), 0.12 if is_beside_sizes else 0.01
    )
    return sheet.ax


def _shares(data: Any, terms: Any, by: Any, period: str | None) -> _Shares:
    if isinstance(data, Tokens):
        return _of_terms(data, terms, by, period)
    if isinstance(data, Themes):
        if by is None:
            raise InputError('Say what to follow the shares over, as in by="year".')
        table = _picked(data.shares(by, period=period), terms)
        sizes = find_groups(data._documents, by, period).sum(data.assignments.notna().to_numpy())
        bounds = np.array(wilson(table.to_numpy(), sizes[:, np.newaxis]))
        names = [f"{number}: {label}" for number, label in data.labels[table.columns].items()]
        columns = pd.Index(names, name=table.columns.name)
        return _Shares(table.set_axis(columns, axis=1), "Share of documents", bounds, sizes)
    if not isinstance(data, pd.DataFrame):
        raise inputs.refusal("trend", "Tokens, a Corpus, topics, clusters or a table", data)
    inputs.refuse_regrouping(by, period)
    if list(data.columns[-len(_ESTIMATES) :]) == _ESTIMATES:
        return _of_estimates(data, terms)
    if "term" in data and "share" in data and (keys := inputs.group_columns(data)):
        wanted = data["term"].unique() if terms is None else word_list("terms", terms)
        groups = data[keys].drop_duplicates().set_index(keys).index
        rows = data[data["term"].isin(wanted)]
        # A list that top= has cut says nothing of the terms beyond it, so gaps stay gaps.
        table = rows.pivot(index=keys, columns="term", values="share").reindex(groups)
        return _Shares(_picked(table, terms), "Share of words")
    return _Shares(_picked(data, terms))


def _of_terms(tokens: Tokens, terms: Any, by: Any, period: str | None) -> _Shares:
    if terms is None:
        raise InputError('Name the terms, as in plot.trend(tokens, ["war", "peace"], by="year").')
    if not isinstance(terms, Mapping):
        terms = {term: [term] for term in word_list("terms", terms)}
    table = tokens.lookup(terms, by=by, period=period, share=True)
    if absent := list(table.columns[~table.any()]):
        warn(f"Not among the tokens, so drawn at 0: {listing(absent)}.")
    if (by is None and period is None) or table.shape[1] > _MOST_SERIES:
        return _Shares(table, "Share of words")
    codes = find_groups(tokens._documents, by, period).codes
    counts, words = tokens.lookup(terms).to_numpy(), word_counts(tokens._stream)
    bounds = np.array(clustered_wilson(counts, words, codes))
    return _Shares(table, "Share of words", bounds, np.bincount(codes))


def _of_estimates(rows: pd.DataFrame, labels: Any) -> _Shares:
    """Take a classifier's table of shares, or one of themes with intervals."""
    keys = list(rows.columns[: -len(_ESTIMATES)])
    keys = keys[:-1] if keys and keys[-1] in ("topic", "cluster") else keys
    if not keys:
        raise InputError(
            'The table has no groups. Make it with by=, as in shares(texts, by="year").'
        )
    rows = rows.assign(label=rows["label"].astype(object).fillna("(unfamiliar)"))
    groups = rows.drop_duplicates(keys).set_index(keys)
    shares, *ends = (
        _picked(rows.pivot(index=keys, columns="label", values=it).reindex(groups.index), labels)
        for it in ("share", "low", "high")
    )
    return _Shares(shares, "Share of documents", np.array(ends), groups["documents"].to_numpy())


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


def _lines(sheet: Sheet, times: pd.Index, shares: _Shares, values: Array) -> list[Any]:
    known = np.flatnonzero(times.notna())
    order = known[times[known].argsort()]
    # A line breaks at a point without a value, so each gap gets one.
    gaps = _gaps(shares.table.index[order], times[order])
    rows, is_gap = (
        np.insert(order, gaps, order[gaps]),
        np.insert(np.zeros(len(order), bool), gaps, True),
    )
    places = times[rows].to_numpy()
    lines = [
        sheet.ax.plot(
            places,
            np.where(is_gap, np.nan, series[rows]),
            linestyle=_DASHES[number // 7],
            markersize=4,
            markevery=1 if len(gaps) else max(1, len(order) // 60),
            **look_of(number),
        )[0]
        for number, series in enumerate(values.T)
    ]
    if shares.bounds is not None:
        for line, (low, high) in zip(lines, shares.bounds[:, rows].transpose(2, 0, 1), strict=True):
            sheet.ax.fill_between(
                places, low, high, ~is_gap, color=line.get_color(), alpha=0.13, linewidth=0
            )
    if shares.documents is not None and len(order) and lines:
        _write_sizes(
            sheet, np.asarray(lines[0].get_xdata(orig=False))[~is_gap], shares.documents[order]
        )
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


def _gaps(groups: pd.Index, times: pd.Index) -> Array:
    """Give the places in sorted groups that follow empty periods. Uneven numbers have no periods."""
    if isinstance(groups, pd.PeriodIndex):
        return np.flatnonzero(np.diff(groups.astype("int64")) > 1) + 1
    steps = np.diff(times.to_numpy()).astype(np.float64)
    is_long = steps > 1.5 * steps.min(initial=np.inf)
    return np.flatnonzero(is_long & (2 * is_long.sum() <= len(steps))) + 1


def _write_sizes(sheet: Sheet, places: Array, sizes: Array) -> None:
    """Write each period's number of documents above it, or as many of them as can be read."""
    labels = [f"{size:,}" for size in sizes]
    width = (
        0.6 * LABEL_SIZE * (1 + max(map(len, labels))) * np.ptp(sheet.ax.get_xlim()) / sheet.room[0]
    )
    shown = spaced_out(places.tolist(), width)
    top = sheet.ax.secondary_xaxis("top")
    top.set_xticks(places[shown], [labels[index] for index in shown], fontsize=LABEL_SIZE - 1)
    top.set_xlabel("Documents", fontsize=LABEL_SIZE, color="0.4")
    top.tick_params(colors="0.4", length=2)
    top.spines["top"].set_visible(False)


def _dots(sheet: Sheet, shares: _Shares, values: Array) -> list[Any]:
    """Draw a row for each group. A line between them would suggest an order that they lack."""
    groups = shares.table.index
    shifts = 0.4 * ((np.arange(values.shape[1]) + 0.5) / values.shape[1] - 0.5)
    lines = [
        sheet.ax.plot(series, np.arange(len(groups)) + shifts[number], ls="", **look_of(number))[0]
        for number, series in enumerate(values.T)
    ]
    if shares.bounds is not None:
        for line, (low, high) in zip(lines, shares.bounds.transpose(2, 0, 1), strict=True):
            sheet.ax.hlines(line.get_ydata(), low, high, line.get_color(), alpha=0.5, linewidth=1.2)
    sheet.ax.axvline(0, color="0.6", linewidth=0.8, zorder=1)
    sheet.ax.set_ylim(len(groups) - 0.5, -0.5)
    sheet.ticks(sheet.ax.yaxis, list(groups))
    if shares.documents is not None:
        rows, right = sheet.ax.get_yticks().astype(np.int64), sheet.ax.secondary_yaxis("right")
        right.set_yticks(
            rows, [f"n={size:,}" for size in shares.documents[rows]], fontsize=LABEL_SIZE - 1
        )
        right.tick_params(colors="0.4", length=0)
        right.spines["right"].set_visible(False)
    sheet.ax.grid(axis="y", color="0.9")
    return lines
