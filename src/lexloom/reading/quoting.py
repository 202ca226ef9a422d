"""Following the quotation marks of a delimited file, to find where its rows end."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.compute.lanes import BYTE_LANES, bytes_among, lowest_lane

_QUOTE, _LINE_FEED, _RETURN, _SPACE = b'"\n\r '
_EDGES = tuple(b",;\t|\r\n")
BLOCK = 1 << 21
_ENDS_IN_RETURN = re.compile(rb'(?:(?<![^,;\t|\xbf])"[^"]*+(?:""[^"]*+)*+"|[^\r\n])*+\r++(?!\n)')


class Ends(NamedTuple):
    """Where the first and the last record of some lines end, or 0 if none does."""

    first: int
    last: int
    inside: bool = False
    """Whether the lines stop inside a quoted cell."""
    is_clean: bool = True
    """Whether each closing quote ended its cell."""


def row_ends(
    lines: bytes | memoryview, delimiter: str | None, padded: bool = False, inside: bool = False
) -> Ends:
    """Follow whole lines, which start `inside` a quoted cell or at a row.

    In a `padded` file, spaces may stand between a delimiter and an opening quote.

    >>> row_ends(b'a,"b\\nc"\\n5" nail,"d\\n', ",")
    Ends(first=8, last=8, inside=True, is_clean=True)
    """
    data = np.frombuffer(memoryview(lines).toreadonly(), np.uint8)
    return Ends(*_follow(data, ord(delimiter or "\n"), padded, inside))


def ends_in_returns(content: bytes) -> bool:
    """Tell whether the first row ends in a lone carriage return, as on an old Mac."""
    return _ENDS_IN_RETURN.match(content) is not None


def rows_with_line_feeds(content: bytes, is_piece: bool = False) -> bytes:
    """End rows in LF. A carriage return inside a quoted cell is the user's own.

    So is any other lone one, unless the first row ends in one.

    >>> rows_with_line_feeds(b'a,"b\\r\\nc"\\r\\n5" nail,d\\re')
    b'a,"b\\r\\nc"\\n5" nail,d\\re'
    """
    data = np.frombuffer(content, np.uint8)
    if b"\r" not in content or _next_return(data, 0) == len(data):
        return content
    lone = _LINE_FEED if not is_piece and ends_in_returns(content) else _RETURN
    changed = io.BytesIO(content)  # Unlike an array, it gives its bytes without a second copy.
    size = _end_rows(data, lone, np.frombuffer(changed.getbuffer(), np.uint8))
    changed.truncate(size)
    return changed.getvalue()


def line_blocks(content: bytes, start: int) -> Iterator[tuple[int, int]]:
    """Cut `content[start:]` after line feeds, into spans that are worth a thread each."""
    while start < len(content):
        end = content.find(b"\n", start + BLOCK) + 1 or len(content)
        yield start, end
        start = end


@helper
def _is_either(byte: int, one: int, other: int) -> bool:
    return bool((byte == one) | (byte == other))


@helper
def next_of(data: Array, place: int, one: int, other: int) -> int:
    """Find the next of two bytes."""
    while place + BYTE_LANES <= len(data):
        found = bytes_among(data, place, one, other)
        if found:
            return place + lowest_lane(found)
        place += BYTE_LANES
    while place < len(data) and not _is_either(data[unsigned(place)], one, other):
        place += 1
    return place


@helper
def next_mark(data: Array, place: int, other: int) -> int:
    """Find the next quote or `other` byte."""
    return next_of(data, place, _QUOTE, other)


@helper
def _is_edge(data: Array, place: int, step: int) -> bool:
    """Tell whether a cell may end here, after any spaces. The delimiter is not known yet."""
    while 0 <= place < len(data) and data[place] == _SPACE:
        place += step
    return not 0 <= place < len(data) or data[place] in _EDGES


@helper
def _after_quoted(data: Array, opening: int) -> int:
    """Find the end of the cell that a quote opens, or else of that quote."""
    if not _is_edge(data, opening - 1, -1):
        return opening + 1
    place = next_mark(data, opening + 1, _QUOTE) + 1
    while place < len(data) and data[place] == _QUOTE:
        place = next_mark(data, place + 1, _QUOTE) + 1
    return place if place <= len(data) and _is_edge(data, place, 1) else opening + 1


@kernel
def _next_return(data: Array, place: int) -> int:
    """Find the next carriage return outside quotes, or the end."""
    while True:
        place = next_mark(data, place, _RETURN)
        if place == len(data) or data[place] == _RETURN:
            return place
        place = _after_quoted(data, place)


@kernel
def _end_rows(data: Array, lone: int, changed: Array) -> int:
    """Copy `data` with LF for each line ending outside quotes, and give the size."""
    size = done = signed(0)
    while done < len(data):
        place = _next_return(data, done)
        for step in range(place - done):
            changed[unsigned(size + step)] = data[unsigned(done + step)]
        size, done = size + place - done, place
        while done < len(data) and data[done] == _RETURN:
            done += 1
        if done == len(data) or data[done] != _LINE_FEED:
            for _ in range(done - place):
                changed[size] = lone if done < len(data) else _LINE_FEED
                size += 1
    return size


@kernel
def _follow(data: Array, delimiter: int, padded: bool, inside: bool) -> tuple[int, int, bool, bool]:
    first, last, is_clean, place = 0, 0, True, next_mark(data, 0, _LINE_FEED) + 1
    while place <= len(data):
        if data[place - 1] == _LINE_FEED:
            if not inside:
                first, last = first or place, place
        elif inside:
            following = data[place] if place < len(data) else _LINE_FEED
            inside = following == _QUOTE  # A doubled quote is text.
            is_clean &= (
                inside or following == delimiter or _is_either(following, _LINE_FEED, _RETURN)
            )
            place += inside
        else:
            before = place - 2
            while padded and before >= 0 and data[before] == _SPACE:
                before -= 1
            inside = before < 0 or _is_either(data[before], delimiter, _LINE_FEED)
        place = next_mark(data, place, _LINE_FEED) + 1
    return first, last, inside, is_clean
