"""Hashes that are the same in every process, and small tables of them."""

from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.text.hashing import read_padded
from lexloom.core.text.strings import Strings

_MULTIPLIER: Any = np.uint64(0x9E3779B97F4A7C15)


@helper
def hash_span(data: Array, start: int, end: int) -> int:
    """Hash bytes, eight at a time. Files hold the results, so they must never change."""
    total = unsigned(end - start)
    for position in range(start, end, 8):
        beyond = unsigned(8 * max(position + 8 - end, 0))
        total = (total ^ read_padded(data, position) << beyond) * _MULTIPLIER
        total ^= total >> unsigned(32)
    return total


def hash_strings(strings: Strings) -> Array:
    """Give the `hash_span` of each string."""
    hashes = np.empty(len(strings), np.uint64)
    source = strings.data, strings.offsets
    run_parts(lambda rows: _hash_each(*source, *rows, hashes), share_rows(strings.offsets))
    return hashes


@kernel
def _hash_each(data: Array, offsets: Array, first: int, last: int, hashes: Array) -> None:
    for row in range(first, last):
        hashes[row] = hash_span(data, offsets[row], offsets[row + 1])


@helper
def mask_for(count: int) -> int:
    """Give the last slot of a table for one text's `count` keys: under four times as many, or 1."""
    mask = 1
    while mask < 2 * count:
        mask = 2 * mask + 1
    return mask


@helper
def slot_of(key: int, mask: int) -> int:
    """Give the first slot to try in such a table."""
    return signed(unsigned(key) * _MULTIPLIER >> unsigned(33)) & mask
