"""Counting each document's terms."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array, frozen, offsets_of
from lexloom.core.compute.compiled import kernel, signed, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.sparse.csr import LARGEST_INT32, Counts, Rows
from lexloom.core.text.phrases import Terms, distinct
from lexloom.core.text.stream import Stream


@dataclass(frozen=True)
class _Part:
    """The counts of one thread's documents, in which term -1 stands for all dropped tokens."""

    rows: tuple[int, int]
    terms: Array
    counts: Array
    offsets: Array
    frequency: Array


class Tally:
    """Counts by term, before it is settled which terms get which columns."""

    def __init__(
        self, ids: Array, offsets: Array, terms: Array, width: int, weights: Array | None = None
    ) -> None:
        """Count tokens, whose entries belong to `terms` from 0 to `width`, or to -1 if dropped.

        `weights` has what each entry counts for, from 1 to 255, if that is not always 1.
        """
        ids, offsets, terms = frozen(ids), frozen(offsets), frozen(terms)
        heaviest = 1 if weights is None else int(weights.max(initial=1))
        counter = np.int32 if len(ids) * heaviest <= LARGEST_INT32 else np.int64
        self.lengths = np.empty(len(offsets) - 1, np.int64)

        def count_part(rows: tuple[int, int]) -> _Part:
            # Memory that is never written to is never really taken.
            room = min(offsets[rows[1]] - offsets[rows[0]], (rows[1] - rows[0]) * (width + 1)) + 1
            found, counts = np.empty(room, np.int32), np.empty(room, counter)
            ends, notes = (
                np.zeros(rows[1] - rows[0] + 1, np.int64),
                np.zeros((width + 1, 2), counter),
            )
            block, lengths = offsets[rows[0] : rows[1] + 1], self.lengths[rows[0] : rows[1]]
            _count(ids, block, terms, weights, notes.reshape(-1), found, counts, ends, lengths)
            return _Part(rows, found, counts, ends, notes[1:, 1])

        self._parts = run_parts(count_part, share_rows(offsets))

    def frequency(self) -> Array:
        """Give the number of documents that have each term."""
        first, *others = (part.frequency for part in self._parts)
        return reduce(np.add, others, first.astype(np.int64))

    def totals(self) -> Array:
        """Give the number of tokens of each term."""
        totals = np.zeros(len(self._parts[0].frequency) + 1, np.int64)
        for part in self._parts:
            size = part.offsets[-1]
            # With two types of numbers, NumPy would take ten times as long.
            np.add.at(totals, part.terms[:size], part.counts[:size].astype(np.int64))
        return totals[:-1]

    def arrange(
        self, columns: Array, width: int, binary: bool = False, dtype: Any = np.int64
    ) -> Counts:
        """Put each term in its column, or leave it out if that is -1."""
        wanted = columns >= 0
        starts = offsets_of(
            np.array([(part.frequency * wanted).sum(dtype=np.int64) for part in self._parts])
        )
        values, indices = np.empty(starts[-1], dtype), np.empty(starts[-1], np.int32)
        offsets = np.zeros(len(self.lengths) + 1, np.int64)
        mapping = np.empty(len(columns) + 1, np.int32)
        mapping[0], mapping[1:] = -1, columns

        def write_part(number: int) -> None:
            part = self._parts[number]
            source = (part.terms, part.counts, part.offsets)
            _arrange(*source, mapping, starts[number], values, indices, offsets[part.rows[0] :])

        run_parts(write_part, range(len(self._parts)))
        if binary:
            values.fill(1)
        return Counts(Rows(values, indices, offsets, width), self.lengths)


def count_all(stream: Stream) -> tuple[Terms, Counts]:
    """Give the kept terms in order of their first use, and their counts."""
    terms, places = distinct(stream.forms, stream.hidden == 0)
    tally = Tally(stream.ids, stream.offsets, places, len(terms))
    counts = tally.arrange(np.arange(len(terms)), len(terms))
    counts.__dict__["frequency"] = tally.frequency()
    return terms, counts


def totals_of(ids: Array, entries: int) -> Array:
    """Count the tokens of each entry."""
    totals = np.zeros(entries, np.int64)
    _count_ids(frozen(ids), totals)
    return totals


def term_totals(ids: Array, terms: Array, width: int) -> Array:
    """Count the tokens of each term, given each entry's term or -1."""
    return np.bincount(terms + 1, totals_of(ids, len(terms)), width + 1)[1:].astype(np.int64)


@kernel
def _count(
    ids: Array,
    offsets: Array,
    terms: Array,
    weights: Array | None,
    notes: Array,
    found: Array,
    counts: Array,
    ends: Array,
    lengths: Array,
) -> None:
    """Write each document's distinct terms to `found` and how often it has them to `counts`.

    `notes` starts as zeros and holds two numbers for each term from -1 on: its count in the
    current document, and its documents so far.
    """
    size = 0
    for row in range(len(lengths)):
        start, total = size, 0
        for index in range(offsets[row], offsets[row + 1]):
            entry = unsigned(ids[unsigned(index)])
            term, weight = terms[entry], 1 if weights is None else signed(weights[entry])
            seen = notes[unsigned(2 * term + 2)]
            notes[unsigned(2 * term + 2)] = seen + weight
            total += weight
            found[unsigned(size)] = term
            size += seen == 0
        dropped = notes[0]
        for place in range(start, size):
            note = 2 * found[unsigned(place)] + 2
            counts[unsigned(place)], notes[unsigned(note)] = notes[unsigned(note)], 0
            notes[unsigned(note + 1)] += 1
        ends[row + 1] = size
        lengths[row] = total - dropped


@kernel
def _arrange(
    terms: Array,
    counts: Array,
    ends: Array,
    mapping: Array,
    size: int,
    values: Array,
    columns: Array,
    offsets: Array,
) -> None:
    """Copy rows to the place `size` on, giving each term the column `mapping[term + 1]`."""
    for row in range(len(ends) - 1):
        for index in range(ends[row], ends[row + 1]):
            column = mapping[unsigned(terms[unsigned(index)] + 1)]
            if column >= 0:
                values[unsigned(size)], columns[unsigned(size)] = counts[unsigned(index)], column
                size += 1
        offsets[row + 1] = size


@kernel
def _count_ids(ids: Array, totals: Array) -> None:
    for index in range(len(ids)):
        totals[unsigned(ids[index])] += 1
