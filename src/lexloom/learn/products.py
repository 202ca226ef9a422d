"""Sparse rows in single precision, and their products with dense tables."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.sparse.csr import Rows


def dense_rows(matrix: Array) -> Rows:
    """Store every cell of a table."""
    height, width = matrix.shape
    columns = np.tile(np.arange(width, dtype=np.int32), height)
    return Rows(
        matrix.astype(np.float64).reshape(-1), columns, np.arange(height + 1) * width, width
    )


def side_by_side(blocks: Sequence[Rows], factors: Sequence[float]) -> Rows:
    """Join blocks of columns as float32, each times its factor. A factor of 0 leaves one out."""
    used = [(block, factor) for block, factor in zip(blocks, factors, strict=True) if factor]
    offsets = reduce(np.add, [block.offsets for block, _ in used])
    if len(used) == 1:
        return used[0][0].with_values(np.multiply(used[0][0].values, used[0][1], dtype=np.float32))
    values, columns = np.empty(offsets[-1], np.float32), np.empty(offsets[-1], np.int32)
    ends, width = offsets[:-1].copy(), 0
    for block, factor in used:
        _append(*_arrays(block), factor, width, values, columns, ends)
        width += block.width
    return Rows(values, columns, offsets, width)


def product(rows: Rows, weights: Array, chosen: Array | None = None) -> Array:
    """Multiply rows, or the chosen ones, by a float32 table with a row for each of their columns."""
    picked = np.arange(len(rows)) if chosen is None else chosen
    source, out = _arrays(rows), np.zeros((len(picked), weights.shape[1]))
    parts = share_rows(rows.offsets) if chosen is None else [(0, len(picked))]
    table = frozen(weights)
    run_parts(
        lambda part: _multiply(*source, picked[slice(*part)], table, out[slice(*part)]), parts
    )
    return out


def class_sums(rows: Rows, chosen: Array, labels: Array, classes: int, presence: bool) -> Array:
    """Add up each column by class, or with `presence` count the rows in which it is not zero."""
    sums = np.zeros((rows.width, classes), np.float32 if presence else np.float64)
    _add_by_class(*_arrays(rows), chosen, labels, presence, sums)
    return sums


def _arrays(rows: Rows) -> tuple[Array, Array, Array]:
    values = rows.values if rows.values.dtype.kind == "f" else rows.values.astype(np.float64)
    return frozen(values), frozen(rows.columns), frozen(rows.offsets)


@kernel
def _append(
    values: Array,
    columns: Array,
    offsets: Array,
    factor: float,
    shift: int,
    new_values: Array,
    new_columns: Array,
    ends: Array,
) -> None:
    """Copy each row to its place in `ends`, and move that on."""
    for row in range(len(ends)):
        gap = ends[row] - offsets[row]
        for index in range(offsets[row], offsets[row + 1]):
            new_values[unsigned(index + gap)] = values[unsigned(index)] * factor
            new_columns[unsigned(index + gap)] = columns[unsigned(index)] + shift
        ends[row] = offsets[row + 1] + gap


@kernel
def _multiply(
    values: Array, columns: Array, offsets: Array, chosen: Array, weights: Array, out: Array
) -> None:
    for place in range(len(chosen)):
        for index in range(offsets[chosen[place]], offsets[chosen[place] + 1]):
            value, column = values[unsigned(index)], unsigned(columns[unsigned(index)])
            for output in range(weights.shape[1]):
                out[place, output] += value * weights[column, output]


@kernel
def _add_by_class(
    values: Array,
    columns: Array,
    offsets: Array,
    chosen: Array,
    labels: Array,
    presence: bool,
    sums: Array,
) -> None:
    """`labels` has the class of each chosen row."""
    for place in range(len(chosen)):
        label = unsigned(labels[place])
        for index in range(offsets[chosen[place]], offsets[chosen[place] + 1]):
            value = values[unsigned(index)]
            sums[unsigned(columns[unsigned(index)]), label] += value != 0 if presence else value
