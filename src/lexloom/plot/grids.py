"""Tables of coloured cells: similarities and confusions."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import PercentFormatter

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError
from lexloom.core.metadata.groups import find_groups
from lexloom.explore.sampling import evenly_spaced
from lexloom.objects.comparable import Comparable
from lexloom.plot import inputs
from lexloom.plot.lettering import Font, name_of
from lexloom.plot.sheet import GREY, LABEL_SIZE, Sheet

_MOST = 1000


def heatmap(data: Any, *, by: Any = None, ax: Axes | None = None, font: Font = None) -> Axes:
    """Colour the cosine of every pair of documents, or any table of numbers.

    `by` puts each group's documents together. Of more than 1,000, an even sample is drawn.

    >>> ax = lx.plot.heatmap(lx.Corpus(["red fox", "red hen"]).count())
    >>> [cell.get_text() for cell in ax.texts]
    ['1.00', '0.50', '0.50', '1.00']
    """
    data, groups, title, unit = inputs.as_weights(data), None, "", ""
    if isinstance(data, Comparable):
        total, title, unit = len(data), "Similarity of documents", "Cosine"
        groups = None if by is None else find_groups(data._documents, by)
        order = np.arange(total) if groups is None else groups.members()[0]
        rows = order[evenly_spaced(total, _MOST)]
        table = data._take(rows).similarity()
    elif not isinstance(data, pd.DataFrame):
        raise inputs.refusal("heatmap", "a TermMatrix, DocumentVectors, a Corpus or a table", data)
    elif by is not None:
        raise InputError("A table has no metadata for by=. Pass the matrix that it came from.")
    else:
        rows, columns = (evenly_spaced(size, _MOST) for size in data.shape)
        total, table = max(data.shape), data.iloc[rows, columns]
    values = inputs.numbers(table)
    shades = np.where(np.isfinite(values), values, np.nan)
    # Each document's match with itself would leave all other cells pale.
    own = values.diagonal().round(4)
    is_similarity = table.index.equals(table.columns) and np.isin(own, (0, 1)).all() and own.any()
    if len(table) > 1 and is_similarity:
        np.fill_diagonal(shades, np.nan)
        unit = unit or "Similarity"
    low, high = np.nanmin(shades, initial=0), np.nanmax(shades, initial=0)
    limit = widest = max(high, -low) or 1
    if unit and len(table) > 100:  # So would a few near-duplicates among many documents.
        limit = np.nanquantile(np.abs(shades), 0.98) or widest
    scale = ("RdBu", -limit, limit) if low < 0 else ("Blues", 0, limit)
    sheet, image = _grid(shades, *scale, ax, font)
    beyond = "max" if limit < widest else "neither"
    sheet.ax.figure.colorbar(image, ax=sheet.ax, shrink=0.7, label=unit, extend=beyond)
    _write_cells(sheet, image, values, ",.0f" if (shades % 1 == 0).all() else ".2f")
    if groups is None:
        sheet.ticks(sheet.ax.xaxis, list(table.columns))
        sheet.ticks(sheet.ax.yaxis, list(table.index))
    else:
        codes, firsts, sizes = np.unique(groups.codes[rows], return_index=True, return_counts=True)
        for axis in (sheet.ax.xaxis, sheet.ax.yaxis):
            sheet.ticks(axis, list(groups.names()[codes]), list(firsts + (sizes - 1) / 2))
    sheet.titles(title + (f" (an even sample: {_MOST:,} of {total:,})" if total > _MOST else ""))
    return sheet.ax


def confusion(data: Any, *, ax: Axes | None = None, font: Font = None) -> Axes:
    """Draw how often each true label (rows) got each prediction (columns), from an evaluation.

    >>> import pandas as pd
    >>> counts = pd.DataFrame([[8, 1], [0, 1]], ["ham", "spam"], ["ham", "spam"])
    >>> lx.plot.confusion(counts).get_title()
    '90.0% of 10 right'
    """
    table = data if isinstance(data, pd.DataFrame) else getattr(data, "confusion", None)
    if not isinstance(table, pd.DataFrame):
        raise inputs.refusal("confusion", "an evaluation or a square table of counts", data)
    true, predicted = ([name_of(label) for label in labels] for labels in table.axes)
    if sorted(true) != sorted(predicted):
        raise InputError(
            "A confusion matrix needs the same labels on its rows and its columns. "
            "Add the absent ones with reindex(index=labels, columns=labels, fill_value=0)."
        )
    counts = inputs.numbers(table)[:, [predicted.index(label) for label in true]]
    if not (np.isfinite(counts) & (counts >= 0) & (counts == counts.round())).all():
        raise InputError("A confusion matrix holds counts. For other numbers, use plot.heatmap.")
    # Shares of a row keep a rare label's mistakes as visible as a common one's.
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    sheet, image = _grid(shares, "Blues", 0, 1, ax, font)
    sheet.ax.figure.colorbar(
        image, ax=sheet.ax, shrink=0.7, label="Share of the true label", format=PercentFormatter(1)
    )
    _write_cells(sheet, image, np.where((counts > 0) | (len(true) <= 6), counts, np.nan), ",.0f")
    for axis in (sheet.ax.xaxis, sheet.ax.yaxis):
        sheet.ticks(axis, true)
    right = counts.trace() / max(counts.sum(), 1)
    sheet.titles(f"{right:.1%} of {counts.sum():,.0f} right", "Predicted label", "True label")
    return sheet.ax


def _grid(
    shades: Array, colours: str, low: float, high: float, ax: Axes | None, font: Font
) -> tuple[Sheet, AxesImage]:
    high_inches, wide_inches = np.clip(4 + 0.3 * np.array(shades.shape), 5, 10)
    sheet = Sheet(ax, font, (wide_inches + 1.2, high_inches))
    image = sheet.ax.imshow(
        shades,
        colormaps[colours].with_extremes(bad=GREY),
        vmin=low,
        vmax=high,
        origin="upper",
        aspect="auto",
    )
    sheet.ax.spines[:].set_visible(False)
    sheet.ax.grid(False)
    return sheet, image


def _write_cells(sheet: Sheet, image: AxesImage, values: Array, form: str) -> None:
    """Write the values into their cells, if they fit."""
    wide, high = 0.7 * np.array(sheet.room) / values.shape[::-1]
    if min(wide, high) < LABEL_SIZE:
        return
    cells = {at: format(value, form) for at, value in np.ndenumerate(values) if np.isfinite(value)}
    size = min(LABEL_SIZE + 1, wide / (0.66 * max(map(len, cells.values()), default=1)))
    if size < 6.5:
        return
    is_dark = image.to_rgba(np.ma.asarray(image.get_array()))[..., :3] @ [0.3, 0.6, 0.1] < 0.5
    for (row, column), text in cells.items():
        ink = "white" if is_dark[row, column] else "black"
        sheet.ax.text(column, row, text, ha="center", va="center", color=ink, fontsize=size)
