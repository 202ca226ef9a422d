"""Measuring an .xls workbook before Calamine, which ends the process if memory runs out, opens it."""

import io
from collections.abc import Iterator
from struct import unpack_from
from typing import NamedTuple

OLE_MAGIC = b"\xd0\xcf\x11\xe0"

_START, _CONTINUE, _SHARED_TEXTS, _SHARED_CELL, _NUMBERS, _PASSWORD = (
    0x809,
    0x3C,
    0xFC,
    0xFD,
    0xBD,
    0x2F,
)
_CELLS = {_SHARED_CELL, _NUMBERS, 0x06, 0xD6, 0x203, 0x204, 0x205, 0x27E}
"""The records that start with a row and a column."""
_WIDE, _PHONETIC, _RICH = 1, 4, 8


class Extent(NamedTuple):
    """What a workbook takes once it is open."""

    cells: int
    """Rows by columns up to the last filled cell, over all sheets."""
    text: int
    """The characters of shared texts, counted in each cell that has them."""


def measure(content: bytes) -> Extent:
    """Go through the records of a workbook."""
    import olefile

    with olefile.OleFileIO(io.BytesIO(content)) as file:
        streams = [file.openstream(it).read() for it in ("Workbook", "Book") if file.exists(it)]
    cells = height = width = previous = 0
    shared: list[bytes] = []
    uses = []
    for kind, record in (record for stream in streams for record in _records(stream)):
        if kind in _CELLS and len(record) >= 8:
            row, column = unpack_from("<HH", record)
            column += len(record) // 6 - 2 if kind == _NUMBERS else 0
            height, width = max(height, row + 1), max(width, column + 1)
            if kind == _SHARED_CELL:
                uses.append(int.from_bytes(record[6:10], "little"))
        elif kind == _START:
            cells, height, width = cells + height * width, 0, 0
        elif kind == _SHARED_TEXTS or (kind, previous) == (_CONTINUE, _SHARED_TEXTS):
            shared.append(record)
        elif kind == _PASSWORD:  # The rest is scrambled, and Calamine says so.
            break
        previous = previous if kind == _CONTINUE else kind
    lengths = list(_lengths(shared))
    text = sum(lengths[use] for use in uses if use < len(lengths))
    return Extent(cells + height * width, text)


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    place = 0
    while place + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, place)
        yield kind, stream[place + 4 : (place := place + 4 + size)]


def _lengths(records: list[bytes]) -> Iterator[int]:
    """Give each shared text's length. A text that goes on in a record says its width anew."""
    data, ends, place, end = b"".join(records), iter(map(len, records)), 8, 0
    while place + 3 <= len(data):
        while end <= place:
            end += next(ends)
        length, flags = unpack_from("<HB", data, place)
        yield length
        place, extra = place + 3, 0
        if flags & _RICH:
            place, extra = place + 2, 4 * unpack_from("<H", data, place)[0]
        if flags & _PHONETIC:
            place, extra = place + 4, extra + unpack_from("<I", data, place)[0]
        while (fitting := (end - place) >> (flags & _WIDE)) < length and end < len(data):
            length, flags, place = length - fitting, data[end], end + 1
            end += next(ends)
        place += (length << (flags & _WIDE)) + extra
