"""Adding up the rows of each group."""

import numpy as np

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.metadata.groups import Groups
from lexloom.core.sparse.csr import Rows


def sum_rows(rows: Rows, groups: Groups) -> Rows:
    """Give one row a group, of values that are all above zero."""
    members, starts = groups.members()
    room = min(len(rows.values), len(groups) * rows.width) + 1
    values, columns = np.empty(room, rows.values.dtype), np.empty(room, np.int32)
    offsets, sums = np.zeros(len(groups) + 1, np.int64), np.zeros(rows.width, rows.values.dtype)
    source = map(frozen, (rows.values, rows.columns, rows.offsets))
    _sum(*source, members, starts, sums, values, columns, offsets)  # type: ignore[call-arg]
    return Rows(values[: offsets[-1]], columns[: offsets[-1]], offsets, rows.width)


@kernel
def _sum(
    values: Array,
    columns: Array,
    offsets: Array,
    members: Array,
    starts: Array,
    sums: Array,
    out: Array,
    out_columns: Array,
    out_offsets: Array,
) -> None:
    """Add up the rows `members[starts[g] : starts[g + 1]]` for each group. `sums` is zeros."""
    size = 0
    for group in range(len(starts) - 1):
        for member in range(starts[group], starts[group + 1]):
            for index in range(offsets[members[member]], offsets[members[member] + 1]):
                column = columns[unsigned(index)]
                out_columns[unsigned(size)] = column
                size += sums[unsigned(column)] == 0
                sums[unsigned(column)] += values[unsigned(index)]
        for place in range(out_offsets[group], size):
            out[place], sums[out_columns[place]] = sums[out_columns[place]], 0
        out_offsets[group + 1] = size
