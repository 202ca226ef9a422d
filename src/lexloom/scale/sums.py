"""Adding up what batches counted. The results do not depend on order or grouping."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.groups import find_groups
from lexloom.core.sparse.csr import Counts
from lexloom.core.text.phrases import spelled
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.explore.frequencies import GroupCounts
from lexloom.features.grouping import sum_rows
from lexloom.features.merging import merge_counts


@dataclass(frozen=True)
class Totals:
    """Distinct terms, with the documents and the tokens of each."""

    terms: Strings
    frequency: Array
    occurrences: Array
    documents: int
    tokens: int

    @classmethod
    def of(cls, terms: Strings, counts: Counts) -> Totals:
        """Sum up a batch."""
        occurrences, tokens = counts.rows.column_sums(), int(counts.lengths.sum())
        return cls(terms, counts.frequency, occurrences, len(counts.rows), tokens)

    def take(self, rows: Array) -> Totals:
        """Pick terms."""
        columns = self.terms.take(rows), self.frequency[rows], self.occurrences[rows]
        return Totals(*columns, self.documents, self.tokens)


class TermSum:
    """Adds `Totals`. Its memory follows the vocabulary."""

    def __init__(self) -> None:
        self._only: Totals | None = None
        self._vocabulary = Vocabulary()
        self._columns = [np.zeros(0, np.int64), np.zeros(0, np.int64)]
        self._documents = self._tokens = 0

    def add(self, value: Totals) -> None:
        if self._only is None and not self._documents:
            self._only = value  # Most parts are one batch, whose terms need no second numbering.
            return
        for totals in filter(None, (self._only, value)):
            ids = self._vocabulary.add(totals.terms)
            size = len(self._vocabulary)
            for place, more in enumerate((totals.frequency, totals.occurrences)):
                if size > len(old := self._columns[place]):
                    self._columns[place] = np.zeros(2 * size, np.int64)
                    self._columns[place][: len(old)] = old
                np.add.at(self._columns[place], ids, more)
            self._documents += totals.documents
            self._tokens += totals.tokens
        self._only = None

    def result(self) -> Totals:
        frequency, occurrences = (column[: len(self._vocabulary)] for column in self._columns)
        terms = self._vocabulary.strings
        return self._only or Totals(terms, frequency, occurrences, self._documents, self._tokens)


class GroupSum:
    """Adds `GroupCounts`. Each merge waits until it doubles the size, so the work stays linear."""

    def __init__(self) -> None:
        self._parts: list[GroupCounts] = []
        self._waiting = 0

    def add(self, value: GroupCounts | None) -> None:
        if value is not None:
            self._waiting += len(value.counts.values) if self._parts else 0
            self._parts.append(value)
            if self._waiting > len(self._parts[0].counts.values):
                self.result()

    def result(self) -> GroupCounts | None:
        if len(self._parts) > 1:
            self._parts, self._waiting = [_merged(self._parts)], 0
        return self._parts[0] if self._parts else None


def _merged(parts: list[GroupCounts]) -> GroupCounts:
    keys = pd.concat([part.keys for part in parts], ignore_index=True)
    groups = find_groups(Documents(len(keys), columns=keys), list(keys.columns))
    terms, counts = merge_counts([(spelled(it.terms), Counts(it.counts, it.words)) for it in parts])
    _, documents = merge_counts(
        [(spelled(it.terms), Counts(it.documents, it.words)) for it in parts]
    )
    sums = (sum_rows(rows, groups) for rows in (counts.rows, documents.rows))
    return GroupCounts(groups.keys, groups.sum(counts.lengths), terms, *sums)


class PlainSum:
    """Adds numbers, arrays or counters."""

    def __init__(self) -> None:
        self._total: Any = None

    def add(self, value: Any) -> None:
        if value is not None:
            self._total = value if self._total is None else self._total + value

    def result(self) -> Any:
        return self._total
