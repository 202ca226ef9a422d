"""Giving each distinct string a number: the hash table behind words, n-grams and look-ups."""

import secrets
from itertools import accumulate

import numpy as np

from lexloom.core.compute.arrays import Array, enlarged
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.messages.errors import TooLargeError
from lexloom.core.text import hashing
from lexloom.core.text.strings import Strings

# Ids follow first appearance, so a random seed changes no result. It keeps a text that was
# built to collide from making the table quadratic.
_SEED = secrets.randbits(62) | 1
_BATCH = 1 << 15
_MOST = 2**31 - 2


class Vocabulary:
    """Distinct (string, kind) pairs, numbered in order of first appearance.

    A kind is a number below 16 that keeps equal strings apart, such as a hyphen and a dash.
    One thread adds; once that is over, any number may look up.
    """

    def __init__(self, expected: int = 0) -> None:
        room = 1 << max(expected - 1, 15).bit_length()
        self._slots = np.zeros(4 * room, np.int64)
        self._data = np.empty(8 * room, np.uint8)
        self._offsets = np.zeros(room + 1, np.int64)
        self._kinds = np.empty(room, np.uint8)
        self._count = 0
        self._seed = _SEED  # A copy sent to another process must keep its seed.

    @classmethod
    def of(cls, strings: Strings, kinds: Array | None = None) -> tuple[Vocabulary, Array]:
        """Give the vocabulary of `strings`, and each one's id in it."""
        vocabulary = cls(min(len(strings), 1 << 22))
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

    def find_few(self, words: list[str]) -> list[int]:
        """Do as `find` for a short list, with as little set-up as can be."""
        encoded, ids = list(map(str.encode, words)), np.empty(len(words), np.int32)
        edges = np.array([0, *accumulate(map(len, encoded))], np.int64).repeat(2)[1:-1]
        data = np.frombuffer(b"".join(encoded), np.uint8)
        self.number_spans(data, edges, np.zeros(len(words), np.uint8), ids, adding=False)
        return ids.tolist()

    def number_spans(
        self, data: Array, edges: Array, kinds: Array, ids: Array, adding: bool = True
    ) -> None:
        """Write to `ids[i]` the id of `data[edges[2i] : edges[2i + 1]]` with `kinds[i]`."""
        done, notes = 0, np.empty(3 * hashing.BATCH, np.int64)
        while True:
            table = (self._seed, self._slots, self._data, self._offsets, self._kinds, self._count)
            done, self._count = hashing.number_spans(
                data, edges, kinds, done, adding, *table, notes, ids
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
            self._data = enlarged(self._data[:used], 3 * (used + size))
        if self._count == len(self._kinds):
            if self._count >= _MOST:
                raise TooLargeError(f"A vocabulary holds at most {_MOST:,} distinct terms.")
            room = self._count * (4 if self._count < 1 << 18 else 2)
            self._offsets = enlarged(self._offsets, room + 1)
            self._kinds = enlarged(self._kinds, min(room, _MOST))
            old, self._slots = self._slots, np.zeros(4 * room, np.int64)
            hashing.move_slots(old, self._seed, self._slots)
