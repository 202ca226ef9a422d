"""A number for each text, which copies share whatever their case and spacing."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, frozen, offsets_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.text.strings import Strings, decode

_MULTIPLIER: Any = np.uint64(0x9E3779B97F4A7C15)
_SPACE = ord(" ")
_WORTH_A_TABLE = 1 << 25  # Bytes that take longer to look through than all letters to list.
_OPENING = 64
"""Most texts differ within so many letters, and need not be read further."""


def fingerprints(texts: Strings) -> Array:
    """Give 64 bits for each text, and 0 for a blank one. They hold within this list alone.

    >>> found = fingerprints(Strings.from_list(["Été  chaud ", "été\\nchaud", "étéchaud", " "]))
    >>> bool(found[0] == found[1] != found[2]), int(found[3])
    (True, 0)
    """
    found = np.empty(len(texts), np.uint64)
    is_plain = len(texts.data) < _WORTH_A_TABLE and texts.is_ascii()
    source = (texts.data, texts.offsets, _folded(0x80 if is_plain else 0x10000))

    def read(rows: Array, letters: int) -> None:
        parts = share_rows(offsets_of(np.minimum(texts.sizes[rows], letters)))
        run_parts(lambda part: _hash(*source, rows[slice(*part)], letters, found), parts)

    read(np.arange(len(texts)), _OPENING)
    is_doubtful = pd.Index(found).duplicated(keep=False) & (texts.sizes > _OPENING)
    read(np.flatnonzero(is_doubtful), len(texts.data))
    return found


def whole_hashes(texts: Strings) -> Array:
    """Give 64 bits for all of each text, in any list the same. Only ASCII's case is ignored."""
    found = np.empty(len(texts), np.uint64)
    source = (texts.data, texts.offsets, _folded(0x80))
    run_parts(
        lambda part: _hash(*source, np.arange(*part), len(texts.data), found),
        share_rows(texts.offsets),
    )
    return found


@cache
def _folded(count: int) -> Array:
    """Give the first code points in lower case, and every kind of space as a plain one."""
    letters = (" " if it.isspace() else it.lower()[0] for it in map(chr, range(count)))
    return frozen(np.array([ord("σ" if it == "ς" else it) for it in letters], np.int32))


@kernel
def _hash(
    data: Array, offsets: Array, folded: Array, rows: Array, letters: int, found: Array
) -> None:
    """Hash the first so many letters of some rows, with the gaps between them."""
    for row in rows:
        position, total, gap, left = offsets[row], unsigned(0), 0, letters
        while left and position < offsets[row + 1]:
            code, size = decode(data, position)
            code = folded[unsigned(code)] if code < len(folded) else code
            position += size
            mixed = (total ^ total >> unsigned(29)) * _MULTIPLIER + unsigned(2 * code + 2 + gap)
            total = total if code == _SPACE else mixed
            left -= code != _SPACE
            gap = 1 if code == _SPACE and total else 0
        found[row] = total
