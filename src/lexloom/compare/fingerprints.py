"""A number for each text, which copies share whatever their case and spacing."""

from functools import cache
from typing import Any

import numpy as np

from lexloom.core.arrays import Array, frozen
from lexloom.core.compiled import kernel, unsigned
from lexloom.core.strings import Strings, decode
from lexloom.core.threads import run_parts, share_rows

_MULTIPLIER: Any = np.uint64(0x9E3779B97F4A7C15)
_SPACE = ord(" ")


def fingerprints(texts: Strings) -> Array:
    """Give 64 bits for each text, and 0 for a blank one.

    >>> found = fingerprints(Strings.from_list(["Été  chaud ", "été\\nchaud", "étéchaud", " "]))
    >>> bool(found[0] == found[1] != found[2]), int(found[3])
    (True, 0)
    """
    found = np.empty(len(texts), np.uint64)
    source = (texts.data, texts.offsets, _folded(0x80 if texts.is_ascii() else 0x10000))
    run_parts(lambda rows: _hash(*source, *rows, found), share_rows(texts.offsets))
    return found


@cache
def _folded(count: int) -> Array:
    """Give the first code points in lower case, and every kind of space as a plain one."""
    letters = (" " if it.isspace() else it.lower()[0] for it in map(chr, range(count)))
    return frozen(np.array([ord("σ" if it == "ς" else it) for it in letters], np.int32))


@kernel
def _hash(data: Array, offsets: Array, folded: Array, first: int, last: int, found: Array) -> None:
    for row in range(first, last):
        position, total, gap = offsets[row], unsigned(0), 0
        while position < offsets[row + 1]:
            code, size = decode(data, position)
            code = folded[unsigned(code)] if code < len(folded) else code
            position += size
            mixed = (total ^ total >> unsigned(29)) * _MULTIPLIER + unsigned(2 * code + 2 + gap)
            total = total if code == _SPACE else mixed
            gap = 1 if code == _SPACE and total else 0
        found[row] = total
