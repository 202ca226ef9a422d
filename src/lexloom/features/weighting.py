"""Turning counts into weights."""

from collections.abc import Callable

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, lengths_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import SMALLEST_PART, run_parts, share_rows, split_rows
from lexloom.core.sparse.csr import Counts, Rows

TermFrequency = Callable[[Rows, Array], Array]
"""Takes rows of counts and their documents' lengths, and gives a weight for each count."""


def _highest(rows: Rows) -> Array:
    sizes = lengths_of(rows.offsets)
    return np.maximum.reduceat(rows.values, rows.offsets[:-1][sizes > 0]).repeat(sizes[sizes > 0])


TF: dict[str, TermFrequency] = {
    "count": lambda rows, lengths: rows.values,
    "share": lambda rows, lengths: rows.values / rows.spread(lengths),
    "log": lambda rows, lengths: np.log1p(rows.values),
    "sublinear": lambda rows, lengths: 1 + np.log(rows.values),
    "augmented": lambda rows, lengths: 0.5 + 0.5 * rows.values / _highest(rows),
    "binary": lambda rows, lengths: np.ones(len(rows.values)),
}

IDF: dict[str | None, Callable[[int, Array], Array]] = {
    "smooth": lambda total, df: np.log((1 + total) / (1 + df)) + 1,
    "unsmoothed": lambda total, df: np.log(total / df) + 1,
    "classic": lambda total, df: np.log(total / df),
    "shifted": lambda total, df: np.log1p(total / df),
    "damped": lambda total, df: np.log(total / (1 + df)),
    None: lambda total, df: np.ones(len(df)),
}

NORMS = {None: 0, "l1": 1, "l2": 2}


def inverse_frequency(scheme: str | None, documents: int, frequency: Array) -> Array:
    """Give each term's idf. An infinite one, of a term that never occurs, becomes 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        idf = IDF[scheme](documents, frequency)
    idf[~np.isfinite(idf)] = 0
    return idf


def weigh(counts: Counts, tf: TermFrequency, idf: Array, norm: str | None) -> Array:
    """Give the weight of each stored count."""
    rows, idf = counts.rows, frozen(idf)
    weights = np.empty(len(rows.values))

    def weigh_block(block: tuple[int, int]) -> None:
        part = rows.between(*block)
        values = weights[rows.offsets[block[0]] : rows.offsets[block[1]]]
        values[:] = tf(part, counts.lengths[block[0] : block[1]])
        _scale(values, part.columns, part.offsets, idf, NORMS[norm])

    run_parts(weigh_block, split_rows(rows.offsets, 0, len(rows), len(weights) // SMALLEST_PART))
    return weights


def unit_rows(rows: Rows) -> Rows:
    """Scale each row to length 1. A row of zeros stays so."""
    rows = rows.with_values(rows.values.astype(np.float64))
    scale_in_place(rows, np.empty(0), "l2")
    return rows


def scale_in_place(rows: Rows, idf: Array, norm: str | None) -> None:
    """Multiply values by their column's idf, unless `idf` is empty, and divide rows by their norm."""
    source = (frozen(np.ascontiguousarray(idf)), NORMS[norm])
    run_parts(
        lambda part: _scale(
            rows.values, rows.columns, rows.offsets[part[0] : part[1] + 1], *source
        ),
        share_rows(rows.offsets),
    )


@kernel
def _scale(values: Array, columns: Array, offsets: Array, idf: Array, norm: int) -> None:
    """Multiply values by their column's idf, if there is any, then divide rows by their norm."""
    for row in range(len(offsets) - 1):
        total = 0.0
        for index in range(offsets[row], offsets[row + 1]):
            value = values[unsigned(index)]
            if len(idf):
                value *= idf[unsigned(columns[unsigned(index)])]
            values[unsigned(index)] = value
            total += value * value if norm == 2 else abs(value)
        if norm and total > 0:
            total = np.sqrt(total) if norm == 2 else total
            for index in range(offsets[row], offsets[row + 1]):
                values[unsigned(index)] /= total
