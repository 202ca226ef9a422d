"""Bars of praise and blame."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.objects.corpus import Corpus
from lexloom.plot import inputs
from lexloom.plot.lettering import Font, name_of
from lexloom.plot.sheet import COLOURS, LABEL_SIZE, Sheet, height_for

_MOST_BARS = 100


@k_or_top
def aspects(
    data: Any,
    *,
    by: Any = None,
    period: str | None = None,
    top: int = 15,
    ax: Axes | None = None,
    font: Font = None,
) -> Axes:
    """Draw how many documents blame and praise each aspect, of a corpus or of a table from `aspects`.

    >>> ax = lx.plot.aspects(lx.Corpus(["The food was great.", "Awful food."]))
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['food (2)']
    """
    top = whole_number("top", top)
    if isinstance(data, Corpus):
        data = data.aspects(by=by, period=period, top=top)
    elif not isinstance(data, pd.DataFrame):
        raise inputs.refusal("aspects", "a Corpus, or a table from aspects()", data)
    else:
        inputs.refuse_regrouping(by, period)
    inputs.require_columns(data, "aspect", "documents", "negative", "positive")
    groups = inputs.groups_of(data.rename(columns={"aspect": "term", "term": "_term"}))
    each = max(top // max(len(groups), 1), min(top, 3))
    rows = [(name, row) for name, own in groups for row in own.head(each).to_dict("records")]
    if len(rows) > _MOST_BARS:
        raise InputError(
            f"{len(rows):,} bars are too many; {_MOST_BARS} fit. Pick some groups, or lower top."
        )
    counts = inputs.numbers(
        pd.DataFrame([row for _, row in rows], columns=["negative", "positive"])
    )
    sheet = Sheet(ax, font, (8, height_for(len(rows)) + 0.3))
    ax, places, sides = sheet.ax, np.arange(len(rows)), []
    for own, sign, colour in zip(counts.T, (-1, 1), COLOURS[1::-1], strict=True):
        sides.append(ax.barh(places, sign * own, color=colour))
        ax.bar_label(
            sides[-1], [f"{it:,.0f}" if it else "" for it in own], padding=3, fontsize=LABEL_SIZE
        )
    for place in range(1, len(rows)):
        if rows[place][0] != rows[place - 1][0]:
            ax.axhline(place - 0.5, color="0.8", linewidth=0.8)
    room = 0.12 * max(counts.max(axis=0).sum(), 1)
    ax.set_xlim(-counts[:, 0].max() - room, counts[:, 1].max() + room)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", integer=True)
    ax.xaxis.set_major_formatter(lambda value, _: f"{abs(value):,.0f}")
    names = [
        f"{name}: " * bool(name) + f"{name_of(row['term'])} ({row['documents']:,})"
        for name, row in rows
    ]
    sheet.ticks(ax.yaxis, names)
    sheet.legend(sides, ["Blame", "Praise"])
    sheet.titles("What is blamed and praised", "Documents; in brackets, all that mention it")
    return ax
