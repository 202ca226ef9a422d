"""Putting strings in order."""

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.text.hashing import read_padded
from lexloom.core.text.strings import Strings


def sort_order(strings: Strings) -> Array:
    """Give the positions of distinct strings in order of their bytes, which is Python's order.

    Comparing strings is slow, so they are sorted as numbers by their first eight bytes, and
    only those that tie are compared.
    """
    prefixes = np.empty(len(strings), np.uint64)
    _read_prefixes(strings.data, strings.offsets, prefixes)
    prefixes.byteswap(inplace=True)
    parts = len(share_rows(strings.offsets))
    if parts == 1:
        return _order(strings, prefixes, np.arange(len(strings)))
    sample = np.sort(prefixes[:: max(len(prefixes) // 1024, 1)])
    bounds = [0, *sample[np.arange(1, parts) * len(sample) // parts]]

    def order_part(part: int) -> Array:
        inside = prefixes >= bounds[part]
        if part + 1 < parts:
            inside &= prefixes < bounds[part + 1]
        members = np.flatnonzero(inside)
        return _order(strings, prefixes[members], members)

    return np.concatenate(run_parts(order_part, range(parts)))


def _order(strings: Strings, prefixes: Array, members: Array) -> Array:
    order = prefixes.argsort()
    prefixes, members = prefixes[order], members[order]
    tied = np.zeros(len(members) + 1, bool)
    tied[1:-1] = prefixes[1:] == prefixes[:-1]
    places = np.flatnonzero(tied[1:] | tied[:-1])
    if len(places):
        import pyarrow.compute as pc

        rivals = members[places]
        settled = pc.sort_indices(strings.take(rivals).to_arrow(pa.large_binary()))
        members[places] = rivals[settled.to_numpy()]
    return members


@kernel
def _read_prefixes(data: Array, offsets: Array, prefixes: Array) -> None:
    for index in range(len(prefixes)):
        size = offsets[index + 1] - offsets[index]
        mask = (unsigned(1) << unsigned(8 * size)) - unsigned(1) if size < 8 else ~unsigned(0)
        prefixes[index] = read_padded(data, offsets[index]) & mask
