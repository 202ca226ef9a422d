"""Putting together counts that were made apart, as if they had been made at once."""

from collections.abc import Sequence

import numpy as np

from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.sparse.csr import Counts, Rows, stack_rows
from lexloom.core.text.expansion import tally
from lexloom.core.text.numbering import renumber
from lexloom.core.text.phrases import places_of
from lexloom.core.text.sorting import sort_order
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary


def merge_counts(parts: Sequence[tuple[Strings, Counts]]) -> tuple[Strings, Counts]:
    """Give the sorted terms of all parts, and all their rows in those columns."""
    vocabulary = Vocabulary(sum(len(terms) for terms, _ in parts))
    mappings = [vocabulary.add(terms) for terms, _ in parts]
    order = sort_order(vocabulary.strings)
    ranks = places_of(order, len(order))
    rows, start = stack_rows([counts.rows for _, counts in parts], len(order)), 0
    for mapping, (_, counts) in zip(mappings, parts, strict=True):
        end = start + len(counts.rows.columns)
        renumber(counts.rows.columns, ranks[mapping], rows.columns[start:end])
        start = end
    lengths = np.concatenate([counts.lengths for _, counts in parts])
    return vocabulary.strings.take(order), Counts(rows, lengths)


def without_unused(terms: Strings, counts: Counts) -> tuple[Strings, Counts]:
    """Leave out the columns that no document has."""
    used = np.flatnonzero(counts.frequency)
    return terms.take(used), in_columns(counts, places_of(used, len(terms)), len(used))


def in_columns(counts: Counts, places: Array, width: int) -> Counts:
    """Move each column to its place, or leave it out if that is -1."""
    values, offsets = counts.rows.values, counts.rows.offsets
    columns = np.empty_like(counts.rows.columns)
    renumber(counts.rows.columns, places, columns)
    if places.min(initial=0) < 0:
        kept, offsets = columns >= 0, offsets_of(tally(counts.rows.columns, offsets, places >= 0))
        values, columns = values[kept], columns[kept]
    return Counts(Rows(values, columns, offsets, width), counts.lengths)
