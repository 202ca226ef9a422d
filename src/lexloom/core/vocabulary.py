"""Giving each distinct string a number: the hash table behind words, n-grams and look-ups."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexloom.core.arrays import Array, frozen
from lexloom.core.compiled import helper, kernel, prefetch, read_eight, signed, unsigned
from lexloom.core.errors import TooLargeError
from lexloom.core.strings import Strings, copy_bytes
from lexloom.core.threads import run_parts, share_rows

# Ids follow first appearance, so a random seed changes no result. It keeps a text that was
# built to collide from making the table quadratic.
_SEED = secrets.randbits(62)
_MULTIPLIER: Any = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_LOOKAHEAD = 12  # Slots are fetched this many strings before they are needed.
_BATCH = 1 << 15
_MOST = 2**31 - 2


class Vocabulary:
    """Distinct (string, kind) pairs, numbered in order of first appearance.

    A kind is one byte that keeps equal strings apart, such as a hyphen and a dash. A slot of
    the table is two numbers: the string's key, and `(id + 1) << 16 | kind << 8 | size`.
    One thread adds; once that is over, any number may look up.
    """

    def __init__(self, expected: int = 0, expected_bytes: int = 0) -> None:
        room = 1 << max(expected - 1, 15).bit_length()
        self._slots = np.zeros(4 * room, np.uint64)
        self._data = np.empty(max(expected_bytes, 8 * room), np.uint8)
        self._offsets = np.zeros(room + 1, np.int64)
        self._kinds = np.empty(room, np.uint8)
        self._count = 0
        self._seed = _SEED  # A copy sent to another process must keep its seed.

    @classmethod
    def of(cls, strings: Strings, kinds: Array | None = None) -> tuple["Vocabulary", Array]:
        """Give the vocabulary of `strings`, and each one's id in it."""
        vocabulary = cls(min(len(strings), 1 << 18))
        return vocabulary, vocabulary.add(strings, kinds)

    def __len__(self) -> int:
        return self._count

    @property
    def strings(self) -> Strings:
        """The string of each id."""
        offsets = self._offsets[: self._count + 1]
        return Strings(self._data[: offsets[-1]], offsets)

    @property
    def kinds(self) -> Array:
        """The kind of each id."""
        return self._kinds[: self._count]

    def add(self, strings: Strings, kinds: Array | None = None) -> Array:
        """Give each string's id, numbering those that are new."""
        ids = np.empty(len(strings), np.int32)
        self._visit(strings, kinds, 0, len(strings), ids, adding=True)
        return ids

    def find(self, strings: Strings, kinds: Array | None = None) -> Array:
        """Give each string's id, or -1."""
        ids = np.empty(len(strings), np.int32)
        parts = share_rows(strings.offsets)
        run_parts(lambda rows: self._visit(strings, kinds, *rows, ids, adding=False), parts)
        return ids

    def number_spans(
        self, data: Array, edges: Array, kinds: Array, ids: Array, adding: bool = True
    ) -> None:
        """Write to `ids[i]` the id of `data[edges[2i] : edges[2i + 1]]` with `kinds[i]`."""
        keys = np.empty(len(ids), np.uint64)
        _make_keys(data, edges, self._seed, keys)
        done = 0
        while True:
            table = (self._slots, self._data, self._offsets, self._kinds, self._count)
            done, self._count = _number(
                data, edges, kinds, keys, done, adding, self._seed, *table, ids
            )
            if done == len(ids):
                return
            self._grow(int(edges[2 * done + 1] - edges[2 * done]))

    def _visit(
        self, strings: Strings, kinds: Array | None, first: int, last: int, ids: Array, adding: bool
    ) -> None:
        for start in range(first, last, _BATCH):
            stop = min(start + _BATCH, last)
            edges = strings.offsets[start : stop + 1].repeat(2)[1:-1]
            batch = np.zeros(stop - start, np.uint8) if kinds is None else kinds[start:stop].copy()
            self.number_spans(strings.data, edges, batch, ids[start:stop], adding)

    def _grow(self, size: int) -> None:
        """Make room for one more string of `size` bytes."""
        used = self._offsets[self._count]
        if used + size > len(self._data):
            self._data = _enlarged(self._data[:used], 3 * (used + size))
        if self._count == len(self._kinds):
            if self._count >= _MOST:
                raise TooLargeError(f"A vocabulary holds at most {_MOST:,} distinct terms.")
            room = self._count * (4 if self._count < 1 << 18 else 2)
            self._offsets = _enlarged(self._offsets, room + 1)
            self._kinds = _enlarged(self._kinds, min(room, _MOST))
            old, self._slots = self._slots, np.zeros(4 * room, np.uint64)
            _move_slots(old, self._seed, self._slots)


def merge(
    vocabularies: Sequence[Vocabulary], pieces: Sequence[Sequence[Array]]
) -> tuple[Vocabulary, Array]:
    """Unite the work of several threads, each with its own vocabulary and its pieces of ids."""
    merged = vocabularies[0]
    if len(pieces) == 1 and len(pieces[0]) == 1:
        return merged, pieces[0][0]
    mappings = [np.arange(len(merged), dtype=np.int32)]
    mappings += [merged.add(other.strings, other.kinds) for other in vocabularies[1:]]
    starts = np.cumsum([0, *(sum(map(len, part)) for part in pieces)])
    ids = np.empty(starts[-1], np.int32)

    def write(part: int) -> None:
        position = starts[part]
        for piece in pieces[part]:
            renumber(piece, mappings[part], ids[position : position + len(piece)])
            position += len(piece)

    run_parts(write, range(len(pieces)))
    return merged, ids


def renumber(ids: Array, mapping: Array, out: Array) -> None:
    """Write `mapping[ids]` to `out`. NumPy would first copy the ids to 64 bits."""
    _renumber(frozen(ids), frozen(mapping), out)


def _enlarged(array: Array, size: int) -> Array:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _renumber(ids: Array, mapping: Array, out: Array) -> None:
    for index in range(len(ids)):
        out[index] = mapping[unsigned(ids[index])]


@helper
def first_eight(data: Array, start: int, size: int) -> int:
    """Read up to eight of `size` bytes as a little-endian number."""
    size = size if size < 8 else 8
    if start + 8 <= len(data):
        return read_eight(data, start) & _MASKS[unsigned(size)]  # type: ignore[no-any-return]
    value = unsigned(0)
    for step in range(size):
        value |= unsigned(data[start + step]) << unsigned(8 * step)
    return value


@helper
def _scramble(value: int) -> int:
    product = (value ^ value >> unsigned(32)) * _MULTIPLIER
    return product ^ product >> unsigned(29)  # type: ignore[no-any-return]


@helper
def _home(key: int, seed: int, mask: int) -> int:
    """Give the first slot to try for a key."""
    return signed(_scramble(key ^ unsigned(seed)) * _MULTIPLIER >> unsigned(31)) & mask


@kernel
def _make_keys(data: Array, edges: Array, seed: int, keys: Array) -> None:
    """Write each span's key: its bytes if there are at most eight, or else their hash."""
    for index in range(len(keys)):
        start, end = edges[2 * index], edges[2 * index + 1]
        key = first_eight(data, start, end - start)
        while end - start > 8:
            start = start + 8 if start + 16 < end else end - 8
            key = _scramble(_scramble(key ^ unsigned(seed))) ^ read_eight(data, start)
        keys[index] = key


@helper
def _same_bytes(data: Array, start: int, other: Array, other_start: int, size: int) -> bool:
    """Compare two spans of more than eight bytes."""
    step, last = 0, size - 8
    differences = read_eight(data, start + last) ^ read_eight(other, other_start + last)
    while step < last:
        differences |= read_eight(data, start + step) ^ read_eight(other, other_start + step)
        step += 8
    return not differences


@kernel
def _number(
    data: Array,
    edges: Array,
    kinds: Array,
    keys: Array,
    first: int,
    adding: bool,
    seed: int,
    slots: Array,
    known: Array,
    known_offsets: Array,
    known_kinds: Array,
    count: int,
    ids: Array,
) -> tuple[int, int]:
    """Number spans from `first` on; give the span at which room ran out, and the new count.

    `slots` has a power of two of slots, at least half of them empty.
    """
    mask = len(slots) - 2
    for index in range(first, len(ids)):
        at = unsigned(index)
        if index + _LOOKAHEAD < len(ids):
            prefetch(slots, _home(keys[unsigned(index + _LOOKAHEAD)], seed, mask))
        key, start = keys[at], edges[unsigned(2 * index)]
        size = edges[unsigned(2 * index + 1)] - start
        label = signed(kinds[at]) << 8 | (size if size < 255 else 255)
        slot = _home(key, seed, mask)
        while True:
            entry = signed(slots[unsigned(slot + 1)])
            found = (entry >> 16) - 1
            if found < 0:
                break
            if slots[unsigned(slot)] == key and entry & 0xFFFF == label:
                if size <= 8:
                    break
                place = known_offsets[unsigned(found)]
                fits = known_offsets[unsigned(found + 1)] - place == size
                if fits and _same_bytes(data, start, known, place, size):
                    break
            slot = (slot + 2) & mask
        if found < 0 and adding:
            place = known_offsets[count]
            if count == len(known_kinds) or place + size > len(known):
                return index, count
            copy_bytes(data, start, size, known, place)
            known_kinds[count] = kinds[at]
            found = count
            count += 1
            known_offsets[count] = place + size
            slots[slot], slots[slot + 1] = key, count << 16 | label
        ids[at] = found
    return len(ids), count


@kernel
def _move_slots(old: Array, seed: int, slots: Array) -> None:
    """Put every used slot of `old` in the larger, empty table `slots`."""
    mask = len(slots) - 2
    for index in range(len(old) // 2):
        if old[2 * index + 1]:
            slot = _home(old[2 * index], seed, mask)
            while slots[slot + 1]:
                slot = (slot + 2) & mask
            slots[slot], slots[slot + 1] = old[2 * index], old[2 * index + 1]
