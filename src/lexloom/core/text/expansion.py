"""Putting a list of ids in the place of each token."""

import numpy as np

from lexloom.core.compute.arrays import Array, check_memory, frozen, lengths_of, offsets_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows


def tally(ids: Array, offsets: Array, weights: Array) -> Array:
    """Add up, for each row of `ids`, the whole-number weights of its entries."""
    ids, offsets, weights = frozen(ids), frozen(offsets), weights.astype(np.int32)
    totals = np.empty(len(offsets) - 1, np.int64)
    run_parts(lambda rows: _tally(ids, offsets, *rows, weights, totals), share_rows(offsets))
    return totals


def expand(ids: Array, offsets: Array, starts: Array, members: Array) -> tuple[Array, Array]:
    """Replace each id i by `members[starts[i] : starts[i + 1]]`; give the new ids and offsets."""
    new_offsets = offsets_of(tally(ids, offsets, lengths_of(starts)))
    check_memory(4 * new_offsets[-1], f"Making {new_offsets[-1]:,} tokens", "Use fewer documents.")
    out = np.empty(new_offsets[-1], np.int32)
    ids, starts, members = frozen(ids), frozen(starts), frozen(np.append(members, np.int32(0)))

    def expand_part(rows: tuple[int, int]) -> None:
        first, last = rows
        part = out[new_offsets[first] : new_offsets[last]]
        _expand(ids[offsets[first] : offsets[last]], starts, members, part)

    run_parts(expand_part, share_rows(offsets))
    return out, new_offsets


@kernel
def _tally(
    ids: Array, offsets: Array, first: int, last: int, weights: Array, totals: Array
) -> None:
    for row in range(first, last):
        total = 0
        for index in range(offsets[row], offsets[row + 1]):
            total += weights[unsigned(ids[unsigned(index)])]
        totals[row] = total


@kernel
def _expand(ids: Array, starts: Array, members: Array, out: Array) -> None:
    """Fill `out`, which has just the room. `members` has one value to spare."""
    size = 0
    for index in range(len(ids)):
        if size == len(out):
            return
        start = starts[unsigned(ids[index])]
        count = starts[unsigned(ids[index] + 1)] - start
        # Lists of none and of one are the common ones, and take the same path.
        out[unsigned(size)] = members[unsigned(start)]
        if count > 1:
            for step in range(1, count):
                out[unsigned(size + step)] = members[unsigned(start + step)]
        size += count
