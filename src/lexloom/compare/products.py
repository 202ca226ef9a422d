"""Exact dot products of chosen pairs of sparse rows."""

import numpy as np

from lexloom.core.arrays import Array
from lexloom.core.compiled import helper, kernel, prefetch, unsigned
from lexloom.core.rows import Rows

_SCALE = 2.0**40


@helper
def rounded(score: float) -> float:
    """Round to about 12 decimals, so that scores that are equal on paper are equal here."""
    return np.rint(score * _SCALE) / _SCALE  # type: ignore[no-any-return]


def pair_products(left: Rows, right: Rows, partners: Array, offsets: Array) -> Array:
    """Multiply each row of `left` with its `partners` in `right`. A partner of -1 gives 0."""
    size = 64 << (len(left.values) // 8).bit_length()
    products, table = np.empty(len(partners)), (np.empty(size, np.int32), np.empty(size))
    sides = (left.values, left.columns, left.offsets, right.values, right.columns, right.offsets)
    _multiply_pairs(*sides, partners, offsets, *table, products)
    return products


@helper
def _slot(keys: Array, column: int) -> int:
    """Find a column, or the empty place for it, in a table whose size is a power of two."""
    slot = (column * 0x9E3779B1 >> 20) & (len(keys) - 1)
    while keys[unsigned(slot)] >= 0 and keys[unsigned(slot)] != column:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@kernel
def _multiply_pairs(
    values: Array,
    columns: Array,
    offsets: Array,
    other_values: Array,
    other_columns: Array,
    other_offsets: Array,
    partners: Array,
    partner_offsets: Array,
    keys: Array,
    weights: Array,
    products: Array,
) -> None:
    """Put each row in a small hash table, and run its partners past it."""
    for row in range(len(offsets) - 1):
        if partner_offsets[row] == partner_offsets[row + 1]:
            continue
        size = 64
        while size < 8 * (offsets[row + 1] - offsets[row]):
            size *= 2
        own = keys[:size]
        for slot in range(size):
            own[unsigned(slot)] = -1
        for index in range(offsets[row], offsets[row + 1]):
            slot = _slot(own, columns[index])
            own[slot], weights[slot] = columns[index], values[index]
        for pair in range(partner_offsets[row], partner_offsets[row + 1]):
            prefetch(other_columns, other_offsets[max(partners[pair], 0)])
        for pair in range(partner_offsets[row], partner_offsets[row + 1]):
            partner, total = partners[pair], 0.0
            for index in range(other_offsets[max(partner, 0)], other_offsets[partner + 1]):
                slot = _slot(own, other_columns[unsigned(index)])
                if own[unsigned(slot)] >= 0:
                    total += weights[unsigned(slot)] * other_values[unsigned(index)]
            products[pair] = rounded(total)
