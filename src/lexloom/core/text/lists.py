"""Turning rows of ids into Python lists."""

from itertools import pairwise

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.threads import split_rows

_BLOCK = 1 << 15  # Ids that are looked up at once, few enough to stay in the processor's cache.


def as_lists[Value](values: list[Value], ids: Array, offsets: Array) -> list[list[Value]]:
    """List `values[id]` for each row of `ids`.

    >>> as_lists(["a", "b"], np.array([1, 1, 0], np.int32), np.array([0, 2, 2, 3]))
    [['b', 'b'], [], ['a']]
    """
    table = np.fromiter(values, object, len(values))
    # New lists set off the garbage collector, which has less to search while they are empty.
    lists: list[list[Value]] = [[] for _ in range(len(offsets) - 1)]
    for first, last in split_rows(offsets, 0, len(lists), len(ids) // _BLOCK + 1):
        block = table.take(ids[offsets[first] : offsets[last]]).tolist()
        cuts = pairwise((offsets[first : last + 1] - offsets[first]).tolist())
        for own, (start, end) in zip(lists[first:last], cuts, strict=True):
            own += block[start:end]
    return lists
