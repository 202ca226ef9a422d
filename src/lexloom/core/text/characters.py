"""Sets of characters, written as regular expressions and used as tables."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np
import regex

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.compute.kernel_cache import kept
from lexloom.core.compute.threads import run_parts, share_rows, split_range
from lexloom.core.text.strings import Strings, decode

CODE_POINTS = 0x110000
MAY_COMPOSE = r"[\P{NFC_QC=Yes}\P{ccc=0}]"
"""A string that has none of these is in its composed form, NFC."""

_WORTH_A_TABLE = 1 << 17
_TAGS = 0xE0000
_STRETCH = 256


def unicode_ranges(expression: str) -> Array:
    """Give the code points that match a one-character expression of the `regex` package.

    The result alternates between a range's first code point and the one after its last.
    """
    return np.frombuffer(_kept_ranges(expression), "<i8")


def _find_ranges(expression: str) -> bytes:
    # Planes 4 to 13 are empty and 15 and 16 private, so one character speaks for each stretch.
    codes, text = _repertoire(((0, 0x40001), (_TAGS, _TAGS + 0x1001)))
    return _ranges(regex.finditer(f"(?V1)(?:{expression})+", text), codes).astype("<i8").tobytes()


_kept_ranges = kept(_find_ranges, regex.__version__)


def python_ranges(expression: str, flags: int) -> Array:
    """Do as `unicode_ranges` for an expression of Python's `re`."""
    codes, text = _repertoire(((0, CODE_POINTS),))
    return _ranges(re.finditer(f"(?:{expression})+", text, flags), codes)


@cache
def character_table(expression: str) -> Array:
    """Give 1 for each code point that matches, and 0 for the others."""
    bounds = np.concatenate([[0], unicode_ranges(expression), [CODE_POINTS]])
    return frozen(np.repeat((np.arange(len(bounds) - 1) % 2).astype(np.uint8), np.diff(bounds)))


def count_characters(strings: Strings, expression: str = r"[\s\S]") -> Array:
    """Count the characters of each string that match a one-character expression."""
    counts = np.empty(len(strings), np.int64)
    table = character_table(expression)

    def count_part(rows: tuple[int, int]) -> None:
        first, last = rows
        _count(strings.data, strings.offsets[first : last + 1], table, counts[first:last])

    run_parts(count_part, share_rows(strings.offsets))
    return counts


def map_having(strings: Strings, expression: str, change: Callable[[str], str]) -> Strings:
    """Run `change`, which can alter only strings with a character beyond ASCII that matches."""
    if len(strings.data) < _WORTH_A_TABLE or strings.is_ascii():
        return strings.map_non_ascii(change)
    return strings.map_at(np.flatnonzero(count_characters(strings, expression)), change)


def character_spans(texts: Strings, spans: Array, owners: Array) -> Array:
    """Turn spans of `texts.data` into spans of characters in the text that owns each."""
    totals = np.zeros(len(texts.data) // _STRETCH + 2, np.int64)
    _count_stretches(texts.data, totals)
    starts, places = texts.offsets.copy(), spans.copy()
    if totals[-1]:
        for flat in (starts, places.reshape(-1)):
            parts = [flat[part] for part in split_range(len(flat))]
            run_parts(partial(_to_characters, texts.data, totals), parts)
    places -= starts[owners, np.newaxis]
    return places


@cache
def _repertoire(stretches: tuple[tuple[int, int], ...]) -> tuple[Array, str]:
    codes = np.concatenate([np.arange(*stretch, dtype="<u4") for stretch in stretches])
    return np.append(codes, CODE_POINTS), str(codes.data, "utf-32-le", "surrogatepass")


def _ranges(matches: Iterable[re.Match[str] | regex.Match[str]], codes: Array) -> Array:
    return codes[[edge for match in matches for edge in match.span()]].astype(np.int64)


@kernel
def _count(data: Array, offsets: Array, table: Array, counts: Array) -> None:
    """Sum `table` over the code points of each string."""
    for row in range(len(counts)):
        position, total = offsets[row], 0
        while position < offsets[row + 1]:
            code, size = decode(data, position)
            total += table[unsigned(code)]
            position += size
        counts[row] = total


@helper
def _continuations(data: Array) -> int:
    """Count the bytes that start no character, of up to 256."""
    count = np.int32(0)
    for index in range(len(data)):
        count = np.int32(count + (data[index] & 0xC0 == 0x80))
    return int(count)


@kernel
def _count_stretches(data: Array, totals: Array) -> None:
    for stretch in range(len(totals) - 1):
        start = stretch * _STRETCH
        totals[stretch + 1] = totals[stretch] + _continuations(data[start : start + _STRETCH])


@kernel
def _to_characters(data: Array, totals: Array, places: Array) -> None:
    """Turn byte positions into character positions; `totals` counts continuations by stretch."""
    last = extra = 0
    for index in range(len(places)):
        place = places[index]
        if not last <= place < last + _STRETCH:  # Tokens follow each other, so mostly count on.
            last, extra = place - place % _STRETCH, totals[place // _STRETCH]
        for position in range(last, place):
            extra += data[unsigned(position)] & 0xC0 == 0x80
        last, places[index] = place, place - extra
