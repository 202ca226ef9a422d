"""Finding e-mail addresses and personal numbers. A kernel picks the few places worth a look."""

import unicodedata
from collections.abc import Iterator
from functools import cache

import numpy as np
import regex

from lexloom.cleaning.links import KINDS, find_links
from lexloom.cleaning.personal_numbers import IBAN, IP, iban_end, ipv6_span, numbers_in
from lexloom.cleaning.rewriting import suspects_in
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, unsigned
from lexloom.core.text.characters import character_table
from lexloom.core.text.strings import Strings, decode
from lexloom.segment.automaton import Automaton, built_in
from lexloom.segment.styles import ALPHANUMERIC, MARK

TYPES = ("email", "phone", "card", "iban", "ip")

# Looser than the tokenizer's: an address is also found inside a link, and whatever its name has.
_SIGN = f"[{ALPHANUMERIC}{MARK}_]"
_DOMAIN = rf"(?:{_SIGN}+(?:-+{_SIGN}+)*\.)+[A-Za-z\p{{Cyrillic}}]{{2}}{_SIGN}*"
_NAME = f"{_SIGN}+(?:[-.+%'’]+{_SIGN}+)*[-.+]*@"
_EMAIL = rf"{_NAME}[2-4]x\.(?:png|jpe?g|webp|gif|svg)|(?P<email>{_NAME}{_DOMAIN})|{_SIGN}+"

_SPACES, _DASHES = r"\p{Zs}", r"\p{Pd}\u2212\u30fc"
_SEPARATORS = rf"[{_SPACES}{_DASHES}./()+（）＋．]"
_DIGIT, _SEPARATOR = 1, 2
_RUN, _ACCOUNT, _COLONS = range(3)
_FEWEST_DIGITS, _MOST_SEPARATORS = 7, 3
_BEFORE, _AFTER = 48, 44  # Bytes. The longest IBAN has 41.
_COLON, _FULL_STOP = b":."


def find_personal_data(texts: Strings) -> tuple[Array, Array]:
    """Give spans of `texts.data`, which may overlap, and their places in `TYPES`.

    >>> find_personal_data(Strings.from_list(["Call 555-0100 or ann@example.org."]))[0].tolist()
    [[17, 32], [5, 13]]
    """
    edges = find_links(texts, False, True, _addresses())
    emails = np.empty((0, 2), np.int64) if edges is None else edges.reshape(-1, 2)
    spans, kinds = _numbers(texts)
    return np.concatenate([emails, spans]), np.append(np.zeros(len(emails), int), kinds)


def without_overlaps(spans: Array, kinds: Array) -> tuple[Array, Array]:
    """Sort spans, and join those that overlap under the kind of the first and longest."""
    order = np.lexsort((-spans[:, 1], spans[:, 0]))
    starts, reach = spans[order, 0], np.maximum.accumulate(spans[order, 1])
    firsts = np.flatnonzero(starts >= np.append(0, reach[:-1])[: len(starts)])
    lasts = np.append(firsts[1:], len(starts))[: len(firsts)] - 1
    return np.column_stack([starts[firsts], reach[lasts]]), kinds[order[firsts]]


@cache
def _addresses() -> Automaton:
    return built_in(_EMAIL, KINDS)


@cache
def _classes() -> Array:
    return frozen(character_table(r"\p{Nd}") * _DIGIT + character_table(_SEPARATORS) * _SEPARATOR)


@cache
def _plain(sign: str) -> str:
    """Give the ASCII character that stands for a digit or separator of any script."""
    if sign.isdecimal():
        return str(int(sign))
    if regex.match(f"[{_DASHES}]", sign):
        return "-"
    return unicodedata.normalize("NFKC", sign)[0] if regex.match(_SEPARATORS, sign) else sign


def _numbers(texts: Strings) -> tuple[Array, Array]:
    suspects = suspects_in(
        texts, lambda offsets, found: _find_suspects(texts.data, offsets, _classes(), found), 5
    )
    data = texts.data.data
    found = [it for suspect in suspects.tolist() for it in _judged(data, *suspect)]
    table = np.array(found, np.int64).reshape(-1, 3)
    return table[:, :2], table[:, 2]


def _judged(
    data: memoryview, shape: int, left: int, start: int, end: int, right: int
) -> Iterator[tuple[int, int, int]]:
    """Look at `data[start:end]` with what is around it. Give spans in bytes, with their kinds."""
    typed = text = str(data[left:right], "utf-8")
    start, end = start - left, end - left
    if not (is_ascii := text.isascii()):
        text = "".join(map(_plain, typed))
        start, end = (len(str(data[left : left + it], "utf-8")) for it in (start, end))
    if shape == _RUN:
        found = list(numbers_in(text, start, end))
    elif shape == _ACCOUNT:
        found = [(start, end, IBAN)] if (end := iban_end(text, start)) else []
    else:
        found = [(*span, IP)] if (span := ipv6_span(text, start, end)) else []
    done = 0
    for first, last, kind in found:
        if is_ascii:
            yield left + first, left + last, kind
        else:
            begin = left + len(typed[done:first].encode())
            left, done = begin + len(typed[first:last].encode()), last
            yield begin, left, kind


@helper
def _is_letter(byte: int) -> bool:
    return unsigned((byte | 0x20) - ord("a")) < unsigned(26)


@helper
def _is_hexadecimal(byte: int) -> bool:
    return ord("0") <= byte <= _COLON or ord("a") <= byte | 0x20 <= ord("f") or byte == _FULL_STOP


@helper
def _note(
    data: Array, bounds: tuple[int, int], shape: int, start: int, end: int, suspect: Array
) -> None:
    left, right = max(start - _BEFORE, bounds[0]), min(end + _AFTER, bounds[1])
    while data[left] & 0xC0 == 0x80:
        left += 1
    while right < bounds[1] and data[right] & 0xC0 == 0x80:
        right += 1
    suspect[0], suspect[1], suspect[2], suspect[3], suspect[4] = shape, left, start, end, right


@helper
def _run_of_digits(data: Array, position: int, end: int, classes: Array) -> tuple[int, bool]:
    """Give the end of the digits that only separators part, and whether they may be personal."""
    last = position
    digits = stops = gap = 0
    while position < end and gap <= _MOST_SEPARATORS:
        code, size = decode(data, position)
        position += size
        if classes[unsigned(code)] == _DIGIT:
            last, digits, gap = position, digits + 1, 0
        elif classes[unsigned(code)] == _SEPARATOR:
            stops, gap = stops + (code == _FULL_STOP), gap + 1
        else:
            break
    return last, digits >= _FEWEST_DIGITS or (digits > 3 and stops >= 3)


@helper
def _lead(data: Array, first: int, start: int, classes: Array) -> int:
    """Go back over the separators before a run, such as a plus sign and a bracket."""
    for position in range(start - 1, max(start - 10, first - 1), -1):
        if data[position] & 0xC0 != 0x80:
            if classes[decode(data, position)[0]] != _SEPARATOR:
                break
            start = position
    return start


@kernel
def _find_suspects(data: Array, offsets: Array, classes: Array, suspects: Array) -> int:
    """Count the runs of many digits, of hexadecimal ones with colons, and the starts of IBANs.

    Note as many as `suspects` fits: the shape, and the span within a wider one.
    """
    found, spare = 0, len(suspects) - 1
    for row in range(len(offsets) - 1):
        bounds = first, end = offsets[row], offsets[row + 1]
        position = colons_end = first
        while position < end:
            code, size = decode(data, position)
            start, position = position, position + size
            if classes[unsigned(code)] != _DIGIT:
                continue
            position, is_long = _run_of_digits(data, start, end, classes)
            if is_long:
                lead = _lead(data, first, start, classes)
                _note(data, bounds, _RUN, lead, position, suspects[min(found, spare)])
                found += 1
            if (
                start - first >= 2
                and position - start >= 2
                and _is_letter(data[start - 1]) & _is_letter(data[start - 2])
                and (start - first == 2 or not _is_letter(data[start - 3]))
            ):
                _note(data, bounds, _ACCOUNT, start - 2, start, suspects[min(found, spare)])
                found += 1
            if start >= colons_end:
                colons, colons_end = 0, start
                while start > first and _is_hexadecimal(data[start - 1]):
                    start -= 1
                    colons += data[start] == _COLON
                while colons_end < end and _is_hexadecimal(data[colons_end]):
                    colons += data[colons_end] == _COLON
                    colons_end += 1
                if colons > 1 and colons_end - start > 6 and data[start + 2] != _COLON:
                    _note(data, bounds, _COLONS, start, colons_end, suspects[min(found, spare)])
                    found += 1
    return found
