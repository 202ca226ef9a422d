"""Following the quotation marks of a delimited file, to find where its rows end."""

from typing import Any, NamedTuple

import numpy as np

from lexloom.core.arrays import Array
from lexloom.core.compiled import helper, kernel, read_eight, unsigned

_QUOTE, _LINE_FEED, _RETURN, _SPACE = b'"\n\r '
_EACH = 0x0101010101010101
_ONES: Any = np.uint64(_EACH)
_HIGH_BITS: Any = np.uint64(0x80 * _EACH)
_QUOTES: Any = np.uint64(_QUOTE * _EACH)
_LINE_FEEDS: Any = np.uint64(_LINE_FEED * _EACH)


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


@helper
def _is_either(byte: int, one: int, other: int) -> bool:
    return bool((byte == one) | (byte == other))


@helper
def _next_mark(data: Array, place: int) -> int:
    """Find the next quote or line feed, eight bytes at a time."""
    while place + 8 <= len(data):
        quotes, feeds = read_eight(data, place) ^ _QUOTES, read_eight(data, place) ^ _LINE_FEEDS
        if ((quotes - _ONES) & ~quotes | (feeds - _ONES) & ~feeds) & _HIGH_BITS:
            break
        place += 8
    while place < len(data) and not _is_either(data[unsigned(place)], _QUOTE, _LINE_FEED):
        place += 1
    return place


@kernel
def _follow(data: Array, delimiter: int, padded: bool, inside: bool) -> tuple[int, int, bool, bool]:
    first, last, is_clean, place = 0, 0, True, _next_mark(data, 0) + 1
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
        place = _next_mark(data, place) + 1
    return first, last, inside, is_clean
