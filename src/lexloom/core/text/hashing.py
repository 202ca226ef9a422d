"""The compiled loops of `Vocabulary`: a hash table of byte strings, with open addressing.

A slot is two 64-bit numbers. The first is a string's first eight bytes. The second holds three
more bytes, its size and its kind, and above those its id plus one. So nearly every English word
is compared without leaving its slot. A longer string has a hash in place of its first bytes,
and is compared in full.
"""

from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import helper, kernel, prefetch, read_eight, signed, unsigned
from lexloom.core.text.strings import copy_bytes

BATCH = 64
"""Slots are fetched for this many strings before any is looked at."""

_LONG = 12
_MULTIPLIER: Any = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * min(size, 8)) - 1 for size in range(_LONG + 1)], np.uint64)
_TAIL_MASKS = np.array(
    [(1 << 8 * min(max(size - 8, 0), 3)) - 1 for size in range(_LONG + 1)], np.uint64
)
_LABEL = 0xFFFFFFFF


@helper
def read_padded(data: Array, start: int) -> int:
    """Read eight bytes as a little-endian number, with zeros past the end of `data`."""
    if start + 8 <= len(data):
        return read_eight(data, start)
    value = unsigned(0)
    for step in range(8):
        if start + step >= len(data):  # An early exit keeps this rare loop from being vectorized.
            break
        value |= unsigned(data[unsigned(start + step)]) << unsigned(8 * step)
    return value


@helper
def _scramble(value: int, seed: int) -> int:
    product = (value ^ unsigned(seed)) * _MULTIPLIER
    return (product ^ product >> unsigned(32)) * _MULTIPLIER  # type: ignore[no-any-return]


@helper
def _home(key: int, label: int, seed: int, mask: int) -> int:
    """Give the first slot to try."""
    return signed(_scramble(key + unsigned(label * seed), seed) >> unsigned(31)) & mask


@helper
def _same_bytes(data: Array, start: int, other: Array, other_start: int, size: int) -> bool:
    """Compare two spans of more than eight bytes."""
    step, last = 0, size - 8
    differences = read_eight(data, start + last) ^ read_eight(other, other_start + last)
    while step < last:
        differences |= read_eight(data, start + step) ^ read_eight(other, other_start + step)
        step += 8
    return not differences


@helper
def _prepare(
    data: Array,
    edges: Array,
    kinds: Array,
    first: int,
    last: int,
    seed: int,
    slots: Array,
    notes: Array,
) -> None:
    """Note the key, label and first slot of some spans, and start to fetch those slots."""
    for index in range(first, last):
        start, end = edges[unsigned(2 * index)], edges[unsigned(2 * index + 1)]
        size = unsigned(end - start if end - start < _LONG else _LONG)
        key = read_padded(data, start) & _MASKS[size]
        label = signed(read_padded(data, start + 8) & _TAIL_MASKS[size])
        label |= signed(size) << 24 | signed(kinds[unsigned(index)]) << 28
        if signed(size) == _LONG:
            while end - start > 8:
                start = start + 8 if start + 16 < end else end - 8
                key = _scramble(key ^ key >> unsigned(29), seed) ^ read_eight(data, start)
        slot = _home(key, label, seed, len(slots) - 2)
        prefetch(slots, slot)
        at = 3 * (index - first)
        notes[unsigned(at)], notes[unsigned(at + 1)], notes[unsigned(at + 2)] = key, label, slot


@kernel
def number_spans(
    data: Array,
    edges: Array,
    kinds: Array,
    first: int,
    adding: bool,
    seed: int,
    slots: Array,
    known: Array,
    known_offsets: Array,
    known_kinds: Array,
    count: int,
    notes: Array,
    ids: Array,
) -> tuple[int, int]:
    """Write the ids of the spans from `first` on; give where room ran out, and the new count.

    `slots` has a power of two of slots, at least half of them empty. `known` holds the `count`
    strings so far. Kinds are below 16. `notes` is scratch for three numbers times `BATCH`.
    """
    for batch in range(first, len(ids), BATCH):
        last = batch + BATCH if batch + BATCH < len(ids) else len(ids)
        _prepare(data, edges, kinds, batch, last, seed, slots, notes)
        for index in range(batch, last):
            at = 3 * (index - batch)
            key, label, slot = notes[unsigned(at)], notes[unsigned(at + 1)], notes[unsigned(at + 2)]
            entry = slots[unsigned(slot + 1)]
            while entry:
                if slots[unsigned(slot)] == key and entry & _LABEL == label:
                    if label >> 24 & 15 < _LONG:
                        break
                    start, place = edges[2 * index], known_offsets[(entry >> 32) - 1]
                    size = edges[2 * index + 1] - start
                    fits = known_offsets[entry >> 32] - place == size
                    if fits and _same_bytes(data, start, known, place, size):
                        break
                slot = (slot + 2) & (len(slots) - 2)
                entry = slots[unsigned(slot + 1)]
            if not entry and adding:
                start, place = edges[2 * index], known_offsets[count]
                size = edges[2 * index + 1] - start
                if count == len(known_kinds) or place + size > len(known):
                    return index, count
                copy_bytes(data, start, size, known, place)
                known_kinds[count] = kinds[index]
                count += 1
                known_offsets[count] = place + size
                entry = count << 32 | label
                slots[unsigned(slot)], slots[unsigned(slot + 1)] = key, entry
            ids[unsigned(index)] = (entry >> 32) - 1
    return len(ids), count


@kernel
def move_slots(old: Array, seed: int, slots: Array) -> None:
    """Put every used slot of `old` in the larger, empty table `slots`."""
    for index in range(len(old) // 2):
        key, entry = old[2 * index], old[2 * index + 1]
        if entry:
            slot = _home(unsigned(key), entry & _LABEL, seed, len(slots) - 2)
            while slots[slot + 1]:
                slot = (slot + 2) & (len(slots) - 2)
            slots[slot], slots[slot + 1] = key, entry
