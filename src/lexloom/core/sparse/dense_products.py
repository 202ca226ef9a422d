"""Sparse rows times a dense matrix, on all cores."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, lengths_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.lanes import FEW_LANES, LANES, aligned_zeros, narrow_sum, weighted_sum
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.sparse.csr import Rows


def times_dense(rows: Rows, matrix: Array, parts: tuple[Array, Array] | None = None) -> Array:
    """Multiply, in single precision. With `parts`, column i stands for the sum of a list of rows.

    `parts` is those lists' members and their offsets.
    """
    members, starts = parts or (np.arange(rows.width, dtype=np.int32), np.arange(rows.width + 1))
    dimensions = matrix.shape[1]
    width = -(-dimensions // FEW_LANES) * FEW_LANES
    if width > dimensions or matrix.dtype != np.float32 or not matrix.flags.c_contiguous:
        if len(members) < len(matrix):  # Copy no more of a large table than is needed.
            matrix, members = matrix[members], np.arange(len(members), dtype=np.int32)
        padded = aligned_zeros(len(matrix), width)
        padded[:, :dimensions] = matrix
        matrix = padded
    sums = np.empty((len(rows), width), np.float32)
    source = (rows.values, rows.columns, rows.offsets)
    table = (frozen(members), frozen(starts), frozen(matrix.reshape(-1)))
    room = int(lengths_of(rows.offsets).max(initial=0) * lengths_of(starts).max(initial=0))
    room = min(room, len(members))

    def multiply(part: tuple[int, int]) -> None:
        _add_up(*source, *table, *part, np.empty(room, np.int64), np.empty(room, np.float32), sums)

    run_parts(multiply, share_rows(rows.offsets * 8))
    return np.ascontiguousarray(sums[:, :dimensions])


@kernel
def _add_up(
    weights: Array,
    columns: Array,
    offsets: Array,
    members: Array,
    starts: Array,
    matrix: Array,
    first: int,
    last: int,
    places: Array,
    factors: Array,
    sums: Array,
) -> None:
    """Fill rows of `sums`. `matrix` is flat and as wide; `places` and `factors` are scratch."""
    for row in range(first, last):
        size = 0
        for index in range(offsets[row], offsets[row + 1]):
            column = unsigned(columns[unsigned(index)])
            for member in range(starts[column], starts[column + unsigned(1)]):
                places[unsigned(size)] = members[unsigned(member)] * sums.shape[1]
                factors[unsigned(size)] = weights[unsigned(index)]
                size += 1
        whole = sums.shape[1] // LANES * LANES
        for lane in range(0, whole, LANES):
            weighted_sum(matrix[lane:], places, factors, 0, size, sums[row], lane)
        for lane in range(whole, sums.shape[1], FEW_LANES):
            narrow_sum(matrix[lane:], places, factors, 0, size, sums[row], lane)
