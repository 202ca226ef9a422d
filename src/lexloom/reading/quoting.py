"""Following the quotation marks of a delimited file, to find where its rows end."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lexloom.core.arrays import Array
from lexloom.core.compiled import helper, kernel, read_eight, signed, unsigned
from lexloom.core.lanes import lowest_lane

_QUOTE, _LINE_FEED, _RETURN, _SPACE = b'"\n\r '
BLOCK = 1 << 21

_EACH = 0x0101010101010101
_ONES: Any = np.uint64(_EACH)
_HIGH_BITS: Any = np.uint64(0x80 * _EACH)
_QUOTES: Any = np.uint64(_QUOTE * _EACH)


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


def has_bare_return(content: bytes) -> bool:
    """Tell whether a carriage return may lie outside the quotes."""
    return b"\r" in content and _has_bare_return(np.frombuffer(content, np.uint8))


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
def _next_mark(data: Array, place: int, other: int) -> int:
    """Find the next quote or `other` byte, eight bytes at a time."""
    while place + 8 <= len(data):
        quotes, others = (
            read_eight(data, place) ^ _QUOTES,
            read_eight(data, place) ^ unsigned(other) * _ONES,
        )
        zeros = ((quotes - _ONES) & ~quotes | (others - _ONES) & ~others) & _HIGH_BITS
        if zeros:
            return place + (lowest_lane(signed(zeros)) >> 3)
        place += 8
    while place < len(data) and not _is_either(data[unsigned(place)], _QUOTE, other):
        place += 1
    return place


@kernel
def _has_bare_return(data: Array) -> bool:
    place, inside = _next_mark(data, 0, _RETURN), False
    while place < len(data) and (inside or data[place] == _QUOTE):
        inside ^= data[place] == _QUOTE
        place = _next_mark(data, place + 1, _RETURN)
    return place < len(data) or inside


@kernel
def _follow(data: Array, delimiter: int, padded: bool, inside: bool) -> tuple[int, int, bool, bool]:
    first, last, is_clean, place = 0, 0, True, _next_mark(data, 0, _LINE_FEED) + 1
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
        place = _next_mark(data, place, _LINE_FEED) + 1
    return first, last, inside, is_clean
