"""Sorting the rows of a sparse matrix by column, without comparing."""

import numpy as np

from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.compute.compiled import helper, kernel, unsigned

_SHORT = 24
_MOST_BITS = 12


def sort_rows(
    values: Array, columns: Array, offsets: Array, width: int, first: int, last: int
) -> None:
    """Sort the rows `first` to `last` in place."""
    offsets = offsets[first : last + 1]
    room = int(lengths_of(offsets).max(initial=0))
    scratch = (
        np.empty(room, values.dtype),
        np.empty(room, np.int32),
        np.empty(2 << _MOST_BITS, np.int32),
    )
    _sort_rows(values, columns, offsets, max(width - 1, 1).bit_length(), *scratch)


@helper
def _distribute(
    values: Array,
    columns: Array,
    shift: int,
    bits: int,
    starts: Array,
    out_values: Array,
    out_columns: Array,
) -> None:
    """Copy in order of some bits of the columns, keeping the order of equals."""
    mask = (1 << bits) - 1
    for bucket in range(mask + 1):
        starts[unsigned(bucket)] = 0
    for index in range(len(columns)):
        starts[unsigned(columns[index] >> shift & mask)] += 1
    total = 0
    for bucket in range(mask + 1):
        size, starts[unsigned(bucket)] = starts[unsigned(bucket)], total
        total += size
    for index in range(len(columns)):
        bucket = unsigned(columns[index] >> shift & mask)
        place = unsigned(starts[bucket])
        starts[bucket] += 1
        out_values[place], out_columns[place] = values[index], columns[index]


@kernel
def _sort_rows(
    values: Array,
    columns: Array,
    offsets: Array,
    bits: int,
    spare_values: Array,
    spare_columns: Array,
    starts: Array,
) -> None:
    """Sort short rows by insertion and the others by radix, with about a bucket for each value."""
    for row in range(len(offsets) - 1):
        own_values, own = (
            values[offsets[row] : offsets[row + 1]],
            columns[offsets[row] : offsets[row + 1]],
        )
        size = len(own)
        if size <= _SHORT:
            for index in range(1, size):
                value, column, place = own_values[index], own[index], index
                while place and own[unsigned(place - 1)] > column:
                    own_values[place], own[place] = own_values[place - 1], own[place - 1]
                    place -= 1
                own_values[place], own[place] = value, column
            continue
        digit = 6
        while digit < _MOST_BITS and 1 << digit < 2 * size:
            digit += 1
        passes = (bits + digit - 1) // digit
        digit = (bits + passes - 1) // passes
        source_values, source, target_values, target = (
            own_values,
            own,
            spare_values[:size],
            spare_columns[:size],
        )
        for number in range(passes):
            _distribute(source_values, source, number * digit, digit, starts, target_values, target)
            source_values, source, target_values, target = (
                target_values,
                target,
                source_values,
                source,
            )
        if passes % 2:
            for index in range(size):
                own_values[index], own[index] = source_values[index], source[index]
