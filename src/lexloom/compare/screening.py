"""Ruling out the texts that have too many shingles of their own to be a copy of any other.

A table of two bits a slot tells which hashes were seen, and which twice. Hashes that share a slot
only look commoner than they are, so no copy is ruled out. Tables of batches merge into one.
"""

from functools import reduce

import numpy as np

from lexloom.compare.shingles import Shingles
from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.compute.compiled import helper, kernel, prefetch, unsigned
from lexloom.core.compute.threads import run_parts, share_rows

_SHINGLES_A_WORD = 16
"""A word of the table has 32 slots: "seen" in its low half, and "seen twice" in its high one."""

_AHEAD = 24


def suspects(shingles: Shingles, rows: Array, threshold: float) -> Array:
    """Give those of `rows` that may overlap with another of them by `threshold`."""
    # With fewer texts left, more of each one's shingles are its own.
    while len(left := _screened(shingles, rows, threshold)) and len(left) < 0.8 * len(rows):
        rows = left
    return left


def _screened(shingles: Shingles, rows: Array, threshold: float) -> Array:
    source, sizes = (shingles.hashes, shingles.offsets), lengths_of(shingles.offsets)[rows]
    parts = [slice(*part) for part in share_rows(offsets_of(sizes))]

    def table_of(part: slice) -> Array:
        table = np.zeros(sizes.sum() // _SHINGLES_A_WORD + 1, np.uint64)
        _note(*source, rows[part], table)
        return table

    table = reduce(lambda one, other: one | other | (one & other) << 32, run_parts(table_of, parts))
    spare = sizes - (threshold * sizes).astype(np.int64)
    run_parts(lambda part: _spend(*source, rows[part], table, spare[part]), parts)
    return rows[spare >= 0]


@helper
def _slot(hashes: Array, index: int, table: Array) -> tuple[int, int]:
    """Give the word and the bit of a hash, and start to fetch the word of a later one."""
    size, high = unsigned(len(table)), unsigned(32)
    prefetch(table, (hashes[unsigned(min(index + _AHEAD, len(hashes) - 1))] >> high) * size >> high)
    value = hashes[unsigned(index)]
    return (value >> high) * size >> high, unsigned(1) << (value & unsigned(31))


@kernel
def _note(hashes: Array, offsets: Array, rows: Array, table: Array) -> None:
    for row in rows:
        for index in range(offsets[row], offsets[row + 1]):
            word, bit = _slot(hashes, index, table)
            table[word] |= bit | (table[word] & bit) << unsigned(32)


@kernel
def _spend(hashes: Array, offsets: Array, rows: Array, table: Array, spare: Array) -> None:
    """Take one from `spare` for each shingle of a row that was seen once, until it is negative."""
    for number, row in enumerate(rows):
        left = spare[number]
        for index in range(offsets[row], offsets[row + 1]):
            word, bit = _slot(hashes, index, table)
            left -= not table[word] >> unsigned(32) & bit
            if left < 0:
                break
        spare[number] = left
