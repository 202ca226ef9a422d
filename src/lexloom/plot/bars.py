"""Bars of frequent terms and of key terms."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.objects.matrix import TermMatrix
from lexloom.plot import inputs
from lexloom.plot.lettering import Font, name_of
from lexloom.plot.sheet import COLOURS, Sheet, height_for

_MOST_GROUPS = 30
_G2 = "Keyness (G²)"


@k_or_top
def frequencies(data: Any, *, top: int = 25, ax: Axes | None = None, font: Font = None) -> Axes:
    """Draw a bar for each of the most frequent terms. A table's groups share the `top` bars.

    >>> ax = lx.plot.frequencies(lx.Corpus("red fox, red hen"), top=2)
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['red', 'fox']
    """
    table, unit = inputs.term_counts("frequencies", data)
    parts = _leaders(table, "count", whole_number("top", top))
    return _bars(parts, "count", "Most frequent terms", unit, ax, font).ax


@k_or_top
def keyness(
    data: Any,
    by: Any = None,
    target: Any = None,
    *,
    period: str | None = None,
    top: int = 30,
    ax: Axes | None = None,
    font: Font = None,
) -> Axes:
    """Draw the terms that `target` uses more and less than the rest, or each group's key terms.

    >>> lx.plot.keyness(lx.sample(), "subject").get_xlabel()
    'Keyness (G²)'
    """
    data, top = inputs.as_counts(data), whole_number("top", top)
    if isinstance(data, TermMatrix):
        data = data.keyness(by, target, period=period, top=top if target is None else None)
    elif not isinstance(data, pd.DataFrame):
        raise inputs.refusal("keyness", "a TermMatrix, Tokens, a Corpus or a keyness table", data)
    else:
        inputs.refuse_regrouping(by, period)
    inputs.require_columns(data, "term", "g2")
    g2 = inputs.numbers(data[["g2"]])[:, 0]
    if not g2.any():
        raise InputError("There is nothing to draw: no term sets a group apart.")
    if len(inputs.groups_of(data)) > 1:
        if target is not None:
            raise InputError("The table holds several groups. Give keyness() the target instead.")
        parts = _leaders(data[g2 > 0], "g2", top)
        return _bars(parts, "g2", "Key terms of each group", _G2, ax, font).ax
    less = data[g2 < 0].nsmallest(top // 2, "g2")[::-1]
    more = data[g2 > 0].nlargest(top - len(less), "g2")
    name = "the target" if target is None else name_of(target)
    sheet = _bars([("", more), ("", less)], "g2", f"Key terms of {name}", _G2, ax, font)
    sides = zip(sheet.ax.containers[-2:], ["More than the rest", "Less than the rest"], strict=True)
    drawn = {side: bars for bars, side in sides if len(bars)}
    sheet.legend(list(drawn.values()), list(drawn))
    sheet.ax.axvline(0, color="black", linewidth=0.8)
    return sheet.ax


def _leaders(table: pd.DataFrame, column: str, top: int) -> list[tuple[str, pd.DataFrame]]:
    groups = inputs.groups_of(table)
    if len(groups) > _MOST_GROUPS:
        raise InputError(
            f"{len(groups):,} groups are too many for bars; {_MOST_GROUPS} fit. "
            "Pick some, or follow a few terms through all with plot.trend."
        )
    each = max(top // len(groups), min(top, 3))
    return [(name, rows.nlargest(each, column)) for name, rows in groups]


def _bars(
    parts: list[tuple[str, pd.DataFrame]],
    column: str,
    title: str,
    unit: str,
    ax: Axes | None,
    font: Font,
) -> Sheet:
    """Draw blocks of bars from the top down, with the names of the blocks on the right."""
    terms = [term for _, rows in parts for term in rows["term"]]
    sheet = Sheet(ax, font, (8, height_for(len(terms))))
    ax, first = sheet.ax, 0
    for number, (name, rows) in enumerate(parts):
        ax.barh(first + np.arange(len(rows)), rows[column], color=COLOURS[number % 2])
        if name:
            label = ax.text(
                1.01,
                first + (len(rows) - 1) / 2,
                sheet.lettering.spell([name])[0],
                transform=ax.get_yaxis_transform(),
                va="center",
            )
            sheet.lettering.dress([label])
            ax.axhline(first - 0.5, color="0.8", linewidth=0.8)
        first += len(rows)
    ax.set_ylim(len(terms) - 0.4, -0.6)
    ax.grid(axis="x", color="0.9")
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", integer=all((rows[column] % 1 == 0).all() for _, rows in parts))
    ax.xaxis.set_major_formatter("{x:,.10g}")
    sheet.ticks(ax.yaxis, terms)
    sheet.titles(title, unit)
    return sheet
