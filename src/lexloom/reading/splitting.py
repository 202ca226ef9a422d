"""Splitting the rows of a delimited file into columns.

On cells of text this is twice as fast as Arrow's reader, which also needs a delimiter and
ends a row at any carriage return.
"""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.threads import run_parts
from lexloom.reading.quoting import next_of

_QUOTE, _LINE_FEED = b'"\n'
_NO_QUOTE = 0xFF  # UTF-8 has no such byte.


def split_cells(
    content: bytes, cuts: list[int], delimiter: str | None, width: int, quoted: bool
) -> list[pa.Array] | None:
    """Give `width` columns of strings, or `None` if some row has another number of cells.

    `cuts` lie between rows, which end in LF. A cell with nothing in it, not even quotes, is
    missing, and so are all of an empty row.
    """
    data = np.frombuffer(content, np.uint8)
    blocks = [data[start:end] for start, end in pairwise(cuts)]
    marks = ord(delimiter or "\n"), _QUOTE if quoted else _NO_QUOTE
    # The spare places keep two threads' counters out of one cache line.
    places, nowhere = (
        np.zeros((len(blocks), width + 16), np.int64)[:, :width],
        np.empty((0, 0), np.int64),
    )

    def measure(block: int) -> int:
        return _walk(blocks[block], *marks, places[block], 0, nowhere, np.empty(0, np.uint8))

    heights = np.array(run_parts(measure, range(len(blocks))))
    if (heights < 0).any():
        return None
    check_memory(8 * width * int(heights.sum()), "This table", "Delete its empty rows.")
    limits = np.append(0, places.T.cumsum())  # Each column's blocks follow each other.
    starts, places[:] = limits[:: len(blocks)], limits[:-1].reshape(width, -1).T
    cells, ends = np.empty(limits[-1], np.uint8), np.empty((width, heights.sum()), np.int64)
    rows = heights.cumsum() - heights
    run_parts(
        lambda it: _walk(blocks[it], *marks, places[it], rows[it], ends, cells), range(len(blocks))
    )
    return [
        _column(cells, start, end, ends[place])
        for place, (start, end) in enumerate(pairwise(starts.tolist()))
    ]


def _column(cells: Array, start: int, end: int, ends: Array) -> pa.Array:
    # A small column must not keep all the texts in memory.
    own = cells[start:end] if 2 * (end - start) > len(cells) else cells[start:end].copy()
    offsets = np.append(0, (ends >> 1) - start)
    filled = np.packbits((ends & 1).astype(bool), bitorder="little")
    buffers = list(map(pa.py_buffer, (filled, offsets, own)))
    return pa.Array.from_buffers(pa.large_string(), len(ends), buffers)


@helper
def _add(data: Array, start: int, end: int, cells: Array, place: int) -> int:
    """Copy a span to `place`, unless the cells are only being measured. Give the place after it."""
    if len(cells):
        for step in range(end - start):
            cells[unsigned(place + step)] = data[unsigned(start + step)]
    return place + end - start


@kernel
def _walk(
    data: Array, delimiter: int, quote: int, places: Array, row: int, ends: Array, cells: Array
) -> int:
    """Copy each cell to its column's place in `cells`, and move that on. Give the next row, or -1.

    `ends` gets twice the end of each cell, and 1 more if it is not missing. With no room in these
    two, the rows are only counted and measured.
    """
    start = column = 0
    while start < len(data) or column:
        end, place = start, places[column]
        if start < len(data) and data[unsigned(start)] == quote:
            while end < len(data) and data[unsigned(end)] == quote:
                first = end + (end == start)  # The second of two quotes is text.
                end = next_of(data, end + 1, quote, quote)
                place, end = _add(data, first, end, cells, place), min(end + 1, len(data))
        first, end = end, next_of(data, end, delimiter, _LINE_FEED)
        places[column] = _add(data, first, end, cells, place)
        is_last = end == len(data) or data[unsigned(end)] == _LINE_FEED
        last = len(places) if is_last and end == start and not column else column + 1
        if is_last != (last == len(places)):
            return -1
        for filled in range(column, last if len(ends) else 0):
            ends[filled, row] = 2 * places[filled] + (end > start)
        start, column, row = end + 1, 0 if is_last else last, row + is_last
    return row
