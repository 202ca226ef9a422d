"""Maps of documents or words."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, listing, warn
from lexloom.core.messages.options import flag, whole_number, word_list
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.groups import find_groups
from lexloom.core.sparse.csr import Rows
from lexloom.explore.maps import plane
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.encoders import BaseEncoder
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.themes import Themes
from lexloom.plot import inputs
from lexloom.plot.lettering import Font
from lexloom.plot.sheet import GREY, Sheet, look_of

_MOST_GROUPS = 23
_MOST_LABELS = 300
_FIRST_WORDS = 150
_SIDES = (
    {"position": (4, 0), "ha": "left", "va": "center"},
    {"position": (-4, 0), "ha": "right", "va": "center"},
    {"position": (0, 4), "ha": "center", "va": "bottom"},
    {"position": (0, -4), "ha": "center", "va": "top"},
)


def map(
    data: Any,
    words: Iterable[str] | None = None,
    *,
    by: Any = None,
    labels: bool | None = None,
    seed: int = 0,
    ax: Axes | None = None,
    font: Font = None,
) -> Axes:
    """Draw documents, or the `words` of vectors or of a matrix, so that similar ones lie together.

    `by` marks groups, topics or clusters. `labels` writes names where there is room; by default it
    does so for words, and for up to 100 named documents.

    >>> len(lx.plot.map(lx.sample(), by="subject").get_legend().get_texts())
    6
    """
    data, seed = inputs.as_counts(data), whole_number("seed", seed, 0)
    is_words = words is not None or isinstance(data, BaseEncoder)
    vectors, names, documents = _words(data, words) if is_words else _documents(data)
    filled = _filled(vectors)
    if not filled.any():
        raise InputError("There is nothing to draw: no document has a term.")
    series = [(None, filled)] if by is None else _series(documents, by)
    if labels is None:
        labels = is_words or (len(names) <= 100 and not names.equals(pd.RangeIndex(len(names))))
    labels = flag("labels", labels)
    sheet = Sheet(ax, font, (8 if by is None else 10, 7))
    spots, size = plane(vectors, seed), float(np.clip(20_000 / len(names), 6, 30))
    dots = []
    for number, (_, members) in enumerate(series):
        look = look_of(number) if number < _MOST_GROUPS else {"color": GREY, "zorder": 0}
        x, y = spots[members & filled].T
        dots.append(sheet.ax.scatter(x, y, size, linewidths=0, **look))
    if by is not None:
        sheet.legend(dots, [name for name, _ in series], by if isinstance(by, str) else "")
        for handle in sheet.ax.get_legend().legend_handles:  # type: ignore[union-attr]
            handle.set_sizes([40])  # type: ignore[union-attr]
    sheet.ax.set(xticks=[], yticks=[])
    sheet.ax.spines[:].set(visible=True, color="0.8")
    sheet.ax.margins(0.1)
    left_out = "" if filled.all() else f" ({(~filled).sum():,} empty left out)"
    sheet.titles(
        f"Map of {counted(int(filled.sum()), 'word' if is_words else 'document')}{left_out}",
        "Neighbours are similar. Directions and wide gaps mean nothing.",
    )
    if labels:
        _write_names(sheet, names[filled][:_MOST_LABELS], spots[filled])
    return sheet.ax


def _documents(data: Any) -> tuple[Rows | Array, pd.Index, Documents]:
    if isinstance(data, TermMatrix):
        return _weights(data), data._documents.index, data._documents
    if isinstance(data, DocumentVectors):
        return data.matrix, data._documents.index, data._documents
    if isinstance(data, pd.DataFrame):
        values = inputs.numbers(data)
        if not np.isfinite(values).all():
            raise InputError("The table has missing or infinite values. Fill or drop them.")
        return values, data.index, Documents(len(data))
    raise inputs.refusal("map", "a TermMatrix, DocumentVectors, Vectors, a Corpus or a table", data)


def _words(data: Any, words: Any) -> tuple[Rows | Array, pd.Index, Documents]:
    """Give a row for each word, of zeros if it is unknown, so that `by` still matches by position."""
    if not isinstance(data, BaseEncoder | TermMatrix):
        raise inputs.refusal("map", "Vectors or a TermMatrix when it is given words", data)
    if words is None and isinstance(data, BaseEncoder):
        words = data._first_words(_FIRST_WORDS)
    names = pd.Index(word_list("words", words))
    if names.empty:
        raise InputError("There is nothing to draw: words is empty.")
    vectors: Rows | Array
    if isinstance(data, BaseEncoder):
        vectors, known = data._look_up(names)
    else:
        columns = pd.Index(data.terms).get_indexer(names)
        known = columns >= 0
        vectors = _weights(data).transposed().take(columns[known])
        sizes = np.zeros(len(names) + 1, np.int64)
        sizes[1:][known] = np.diff(vectors.offsets)
        vectors = Rows(vectors.values, vectors.columns, sizes.cumsum(), vectors.width)
    if not known.any():
        raise InputError(f"None of these words is known: {listing(names)}.")
    if not known.all():
        warn(f"Left off the map, because they are unknown: {listing(names[~known])}.")
    return vectors, names, Documents(len(names))


def _weights(matrix: TermMatrix) -> Rows:
    return (matrix if matrix._weighting else matrix.tfidf(tf="sublinear"))._rows


def _filled(vectors: Rows | Array) -> Array:
    if isinstance(vectors, Rows):
        return np.diff(np.append(0, (vectors.values != 0).cumsum())[vectors.offsets]) > 0
    return np.asarray(vectors.any(axis=1))


def _series(documents: Documents, by: Any) -> list[tuple[Any, Array]]:
    """Give the name and the mask of each of the largest groups, and of the rest together."""
    groups = find_groups(documents, by.assignments if isinstance(by, Themes) else by)
    names = list(groups.names())
    if isinstance(by, Themes):
        titles = by.labels
        names = [key if pd.isna(key) else f"{key}: {titles[key]}" for key in groups.index()]
    largest = np.sort(np.argsort(-np.bincount(groups.codes), kind="stable")[:_MOST_GROUPS])
    series = [(names[group], groups.codes == group) for group in largest]
    if len(groups) > _MOST_GROUPS:
        series.append((f"{len(groups) - _MOST_GROUPS:,} more", ~np.isin(groups.codes, largest)))
    return series


def _write_names(sheet: Sheet, names: pd.Index, spots: Array) -> None:
    """Put each name on a side of its dot where it covers no name and, if it can, no dot."""
    sheet.ax.figure.get_figure(root=True).draw_without_rendering()
    frame, taken = sheet.ax.get_window_extent(), list[Bbox]()
    halo = withStroke(linewidth=2, foreground=sheet.ax.get_facecolor())
    dots = sheet.ax.transData.transform(spots)
    for name, spot in zip(sheet.lettering.spell(names, 24), spots, strict=False):
        text = sheet.ax.annotate(name, spot, (0, 0), textcoords="offset points", fontsize=8)
        text.set(in_layout=False, path_effects=[halo])
        sheet.lettering.dress([text])
        free = []
        for side in _SIDES:
            text.set(**side)
            box = text.get_window_extent().padded(1)
            if frame.x0 < box.x0 and box.x1 < frame.x1 and not box.count_overlaps(taken):
                free.append((box.padded(2).count_contains(dots), side, box))
        if free:
            _, side, box = min(free, key=lambda choice: choice[0])
            text.set(**side)
            taken.append(box)
        else:
            text.remove()
