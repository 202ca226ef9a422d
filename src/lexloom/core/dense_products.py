"""Sparse rows times a dense matrix, on all cores."""

import numpy as np

from lexloom.core.arrays import Array, frozen
from lexloom.core.compiled import kernel, unsigned
from lexloom.core.rows import Rows
from lexloom.core.threads import run_parts, share_rows


def times_dense(rows: Rows, matrix: Array, parts: tuple[Array, Array] | None = None) -> Array:
    """Multiply, in single precision. With `parts`, column i stands for the sum of a list of rows.

    `parts` is those lists' members and their offsets.
    """
    members, starts = parts or (np.arange(rows.width, dtype=np.int32), np.arange(rows.width + 1))
    sums = np.zeros((len(rows), matrix.shape[1]), np.float32)
    source = (rows.values, rows.columns, rows.offsets)
    table = (frozen(members), frozen(starts), frozen(np.ascontiguousarray(matrix, np.float32)))
    run_parts(lambda part: _add_up(*source, *table, *part, sums), share_rows(rows.offsets * 16))
    return sums


@kernel
def _add_up(
    weights: Array,
    words: Array,
    offsets: Array,
    members: Array,
    starts: Array,
    matrix: Array,
    first: int,
    last: int,
    sums: Array,
) -> None:
    """Add to each row of `sums` its words' rows of `matrix`, times their weights."""
    for row in range(first, last):
        total = sums[row]
        for index in range(offsets[row], offsets[row + 1]):
            word, weight = words[unsigned(index)], np.float32(weights[unsigned(index)])
            for place in range(starts[word], starts[word + 1]):
                vector = matrix[unsigned(members[unsigned(place)])]
                for dimension in range(len(total)):
                    total[dimension] += weight * vector[dimension]
