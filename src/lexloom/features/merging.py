"""Putting together counts that were made apart, as if they had been made at once."""

from collections.abc import Sequence

import numpy as np

from lexloom.core.numbering import renumber
from lexloom.core.phrases import places_of
from lexloom.core.rows import Counts, Rows, stack_rows
from lexloom.core.sorting import sort_order
from lexloom.core.strings import Strings
from lexloom.core.vocabulary import Vocabulary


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
    used, rows = np.flatnonzero(counts.frequency), counts.rows
    columns = places_of(used, len(terms))[rows.columns]
    return terms.take(used), Counts(
        Rows(rows.values, columns, rows.offsets, len(used)), counts.lengths
    )
