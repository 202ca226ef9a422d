"""Finding the members of JSON records, one record a line, at any depth.

Arrow's reader takes no column of mixed types, rounds long numbers and cannot tell an absent key
from `null`. Python's builds an object for every value, which takes ten times as long.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.reading.quoting import next_mark

MOST_DEPTH = 1000
MOST_LEVELS = 10
"""An object that lies deeper is one value."""

_QUOTE, _BACKSLASH, _COLON, _COMMA, _SPACE, _TAB, _MINUS, _PLUS, _POINT, _ZERO = b'"\\:, \t-+.0'
_OPEN, _CLOSE, _OPEN_LIST, _CLOSE_LIST, _LINE_FEED, _RETURN = b"{}[]\n\r"
_LETTER_A, _LETTER_E, _LETTER_U = b"aeu"
_MEANINGS = np.zeros(256, np.uint8)
_MEANINGS[list(b'"\\/bfnrt')] = list(b'"\\/\b\f\n\r\t')
_WORDS = np.frombuffer(b"true false null NaN Infinity -Infinity ", np.uint8)
_PRIME: Any = np.uint64(0x9E3779B97F4A7C15)


class Value(IntEnum):
    """What a member holds. Those of a `PARENT` are listed too, and those of a `NESTED` are not."""

    NULL = 0
    STRING = 1
    TRUTH = 2
    WHOLE = 3
    FRACTION = 4
    NESTED = 5
    PARENT = 6


class Members(NamedTuple):
    """An array for each fact, with a place for each member. A bare string is one with no key."""

    paths: Array
    """A hash of the keys that lead to it."""
    parents: Array
    """Its object's hash, which is 0 for a record."""
    rows: Array
    values: Array
    keys: Array
    """Where its key starts, or -1."""
    starts: Array
    ends: Array


_NULL, _STRING, _TRUTH, _WHOLE, _FRACTION, _NESTED, _PARENT = map(int, Value)
_PATH, _PARENT_PATH, _ROW, _VALUE, _KEY, _START, _END = range(len(Members._fields))


def find_members(lines: Array, closed: Array) -> tuple[Members, int, int]:
    """List the members, but none within `closed` paths. Count the records too.

    Last comes the place of the first line that is not an object or a string, or else -1.
    """
    ends = np.append(np.flatnonzero(lines == ord("\n")), len(lines))
    found = np.empty((len(lines) // 4 + len(ends) + 1, len(Members._fields)), np.int64)
    stack = np.empty((MOST_DEPTH, 2), np.int64)
    count, rows, fault = _walk_lines(lines, ends, closed, stack, found)
    return Members(*found[:count].T.copy()), rows, fault


@helper
def _at(line: Array, place: int) -> int:
    return signed(line[unsigned(place)]) if place < len(line) else 0


@helper
def _after_blanks(line: Array, place: int) -> int:
    while _at(line, place) == _SPACE or _at(line, place) == _TAB:
        place += 1
    return place


@helper
def _after_digits(line: Array, place: int) -> int:
    while 0 <= _at(line, place) - _ZERO <= 9:
        place += 1
    return place


@helper
def _code_at(line: Array, place: int) -> int:
    """Read the escape `\\uXXXX` that starts here, or give -1."""
    if _at(line, place) != _BACKSLASH or _at(line, place + 1) != _LETTER_U:
        return -1
    code = 0
    for step in range(2, 6):
        digit, letter = _at(line, place + step) - _ZERO, (_at(line, place + step) | 32) - _LETTER_A
        if not (0 <= digit <= 9 or 0 <= letter <= 5):
            return -1
        code = code * 16 + (digit if digit <= 9 else letter + 10)
    return code


@helper
def _after_string(line: Array, place: int) -> int:
    """Find the end of the string that starts here, or give -1."""
    if _at(line, place) != _QUOTE:
        return -1
    place = next_mark(line, place + 1, _BACKSLASH)
    while _at(line, place) == _BACKSLASH:
        if not _MEANINGS[_at(line, place + 1)] and _code_at(line, place) < 0:
            return -1
        place = next_mark(line, place + 2, _BACKSLASH)
    return place + 1 if place < len(line) else -1


@helper
def _after_plain(line: Array, start: int) -> tuple[int, int]:
    """Find the end of a number or a word such as `true`, or give -1. Tell which it is."""
    first = start + (_at(line, start) == _MINUS)
    place = first + 1 if _at(line, first) == _ZERO else _after_digits(line, first)
    if place == first:
        word = size = 0
        for byte in _WORDS:
            if byte != _SPACE:
                size = size + 1 if size >= 0 and _at(line, start + size) == byte else -1
            elif size > 0:
                return start + size, _TRUTH if word < 2 else _NULL if word == 2 else _FRACTION
            else:
                word, size = word + 1, 0
        return -1, _NULL
    whole = place
    if _at(line, place) == _POINT and _after_digits(line, place + 1) > place + 1:
        place = _after_digits(line, place + 1)
    if _at(line, place) | 32 == _LETTER_E:
        first = place + 1 + (_at(line, place + 1) == _MINUS or _at(line, place + 1) == _PLUS)
        place = _after_digits(line, first) if _after_digits(line, first) > first else place
    return place, _WHOLE if place == whole else _FRACTION


@helper
def _note(line: Array, key: int, key_end: int, parent: int, row: int, member: Array) -> None:
    path = unsigned(parent)
    for place in range(key, key_end):
        path = (path ^ unsigned(line[unsigned(place)])) * _PRIME
    member[_PATH] = signed(path ^ path >> unsigned(29)) | 1
    member[_PARENT_PATH], member[_ROW], member[_KEY] = parent, row, key


@helper
def _walk(
    line: Array, place: int, row: int, count: int, closed: Array, stack: Array, found: Array
) -> int:
    """Note the members of one record from `found[count]` on. Give the new count, or -1.

    For each open bracket, `stack` has the one that closes it, and its member or -1.
    Members are noted only while all `depth` brackets are among the `listed` ones.
    """
    depth = listed = 0
    while True:
        member = -1
        if depth and stack[depth - 1, 0] == _CLOSE:
            key, key_end = place, _after_string(line, place)
            if key_end < 0 or _at(line, _after_blanks(line, key_end)) != _COLON:
                return -1
            place = _after_blanks(line, _after_blanks(line, key_end) + 1)
            if listed == depth:
                parent = found[stack[depth - 1, 1], _PATH] if depth > 1 else 0
                member, count = count, count + 1
                _note(line, key, key_end, parent, row, found[member])
        byte, start, value = _at(line, place), place, _STRING
        if not depth and byte != _OPEN:
            if byte != _QUOTE:
                return -1
            member, count = count, count + 1
            _note(line, -1, -1, 0, row, found[member])
        if byte | 32 == _OPEN:  # Or a square bracket. Each is closed by the byte two above it.
            if depth == len(stack):
                return -1
            stack[depth, 0], stack[depth, 1] = byte + 2, member
            place, value = _after_blanks(line, place + 1), _NESTED
            is_filled = _at(line, place) != byte + 2
            if byte == _OPEN and is_filled and listed == depth and depth < MOST_LEVELS:
                value = _PARENT
                for path in closed:
                    value = _NESTED if depth and path == found[member, _PATH] else value
            depth, listed = depth + 1, listed + (value == _PARENT)
        else:
            is_filled = False
            if byte == _QUOTE:
                place = _after_string(line, place)
            else:
                place, value = _after_plain(line, place)
            if place < 0:
                return -1
        if member >= 0:
            found[member, _VALUE], found[member, _START], found[member, _END] = value, start, place
        if is_filled:
            continue
        place = _after_blanks(line, place)
        while depth and _at(line, place) == stack[depth - 1, 0]:
            depth, listed = depth - 1, min(listed, depth - 1)
            if stack[depth, 1] >= 0:
                found[stack[depth, 1], _END] = place + 1
            place = _after_blanks(line, place + 1)
        if not depth:
            return count if place == len(line) else -1
        if _at(line, place) != _COMMA:
            return -1
        place = _after_blanks(line, place + 1)


@kernel
def _walk_lines(
    lines: Array, ends: Array, closed: Array, stack: Array, found: Array
) -> tuple[int, int, int]:
    count = row = start = 0
    for end in ends:
        first = _after_blanks(lines[:end], start)
        if first < end:
            count, row = _walk(lines[:end], first, row, count, closed, stack, found), row + 1
            if count < 0:
                return 0, 0, start
        start = end + 1
    return count, row, -1


def items_as_lines(content: bytes) -> bytes:
    """Put each item of a JSON list on a line. Give nothing if the list is empty or not whole."""
    lines = np.frombuffer(content, np.uint8).copy()
    return lines.tobytes() if _break_items(lines) else b""


@kernel
def _break_items(data: Array) -> bool:
    place = depth = last = 0
    while 0 <= place < len(data):
        byte = _at(data, place)
        depth -= byte | 32 == _CLOSE
        is_between = depth == 1 and byte == _COMMA
        if (is_between or not depth) and byte > _SPACE:
            if last in (_COMMA, _OPEN_LIST) or bool(last) != (is_between or byte == _CLOSE_LIST):
                return False
            data[place] = _LINE_FEED
        elif byte in (_LINE_FEED, _RETURN):
            data[place] = _SPACE
        depth, last = depth + (byte | 32 == _OPEN), byte if byte > _SPACE else last
        place = _after_string(data, place) if byte == _QUOTE else place + 1
    return place > 0 and not depth


@helper
def _put_escaped(lines: Array, place: int, spelled: Array, size: int) -> tuple[int, int]:
    """Write as UTF-8 what the escape at `place` stands for. Give both places after it."""
    code = _code_at(lines, place)
    if code < 0:
        spelled[size] = _MEANINGS[lines[place + 1]]
        return place + 2, size + 1
    if 0xD800 <= code < 0xDC00 and 0xDC00 <= _code_at(lines, place + 6) < 0xE000:
        place += 6
        code = 0x10000 + (code - 0xD800 << 10) + _code_at(lines, place) - 0xDC00
    code = 0xFFFD if 0xD800 <= code < 0xE000 else code
    more = int(code >= 0x80) + int(code >= 0x800) + int(code >= 0x10000)
    spelled[size] = (0xFF80 >> more & 0xFF if more else 0) | code >> 6 * more
    for step in range(1, more + 1):
        spelled[size + step] = 0x80 | code >> 6 * (more - step) & 0x3F
    return place + 6, size + more + 1


@kernel
def spell(lines: Array, values: Array, starts: Array, ends: Array, spelled: Array) -> None:
    """Copy each value to `spelled`, which is twice as long as `lines`, and move its span there.

    A string loses its quotes and escapes. A nested value is spaced as Python would, and keeps
    only the escapes that it needs.
    """
    size = 0
    for member in range(len(values)):
        is_nested, is_string = values[member] == _NESTED, values[member] == _STRING
        place, line = starts[member] + is_string, lines[: ends[member] - is_string]
        starts[member], is_inside = size, not is_nested
        while place < len(line):
            stop = next_mark(line, place, _BACKSLASH) if is_inside else place
            for step in range(stop - place):
                spelled[unsigned(size + step)] = line[unsigned(place + step)]
            byte, size, place = _at(line, stop), size + stop - place, stop
            if byte == _BACKSLASH and (is_string or _code_at(line, place) >= 0x80):
                place, size = _put_escaped(line, place, spelled, size)
            elif byte == _BACKSLASH:
                spelled[size], spelled[size + 1] = byte, line[place + 1]
                place, size = place + 2, size + 2
            elif place < len(line):
                spelled[size], spelled[size + 1] = byte, _SPACE
                size += int(byte > _SPACE) + int(byte == _COMMA) + int(byte == _COLON)
                place, is_inside = place + 1, is_inside != (byte == _QUOTE)
        ends[member] = size
