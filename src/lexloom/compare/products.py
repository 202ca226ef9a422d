"""Exact dot products of chosen pairs of sparse rows."""

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, prefetch, unsigned

_SCALE = 2.0**40
_SMALLEST_TABLE = 256
_AHEAD = 8  # Partners that are on their way from memory.
_LINE = 16  # Columns in a cache line.


@helper
def rounded(score: float) -> float:
    """Round to about 12 decimals, so that scores that are equal on paper are equal here."""
    return np.rint(score * _SCALE) / _SCALE  # type: ignore[no-any-return]


def row_table(stored: int) -> tuple[Array, Array]:
    """Give the scratch of `multiply_row`, for rows of up to `stored` values."""
    size = _SMALLEST_TABLE << (stored // 32).bit_length()
    return np.empty(size, np.int32), np.empty(size)


@helper
def _slot(keys: Array, column: int) -> int:
    """Find a column, or the empty place for it, in a table whose size is a power of two."""
    slot = (column * 0x9E3779B1 >> 20) & (len(keys) - 1)
    while (keys[unsigned(slot)] >= 0) & (keys[unsigned(slot)] != column):  # One rare branch.
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@helper
def multiply_row(
    values: Array,
    columns: Array,
    others: tuple[Array, Array, Array],
    partners: Array,
    table: tuple[Array, Array],
    products: Array,
) -> None:
    """Put one row in a small hash table, and run its partners among the `others` past it."""
    other_values, other_columns, other_offsets = others
    size = _SMALLEST_TABLE
    while size < 8 * len(columns):
        size *= 2
    keys, weights = table[0][:size], table[1]
    for pair in range(len(partners)):
        prefetch(other_offsets, partners[pair])
    for slot in range(size):
        keys[unsigned(slot)], weights[unsigned(slot)] = -1, 0
    for index in range(len(columns)):
        slot = _slot(keys, columns[index])
        keys[slot], weights[slot] = columns[index], values[index]
    for pair in range(-_AHEAD, len(partners)):
        if pair + _AHEAD < len(partners):
            coming = partners[pair + _AHEAD]
            for index in range(other_offsets[max(coming, 0)], other_offsets[coming + 1], _LINE):
                prefetch(other_columns, index)
                prefetch(other_values, index)
                prefetch(other_values, index + _LINE // 2)
        if pair >= 0:
            partner, total = partners[pair], 0.0
            for index in range(other_offsets[max(partner, 0)], other_offsets[partner + 1]):
                slot = _slot(keys, other_columns[unsigned(index)])
                total += weights[unsigned(slot)] * other_values[unsigned(index)]
            products[pair] = rounded(total)
