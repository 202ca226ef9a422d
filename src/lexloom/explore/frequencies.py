"""Tables of the commonest and the most distinctive terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, owners_of
from lexloom.core.metadata.groups import Groups
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.sparse.ranking import best_of_rows, ranks_in
from lexloom.core.text.phrases import Terms, distinct, spelled
from lexloom.core.text.stream import Stream
from lexloom.features.counting import Tally
from lexloom.features.grouping import sum_rows
from lexloom.features.weighting import TF, weigh


def term_column(terms: Terms, indices: Array) -> pd.Series:
    """Spell some terms as a column of a table."""
    return spelled(terms.take(indices)).to_arrow().to_pandas()  # type: ignore[no-any-return]


@dataclass(frozen=True)
class GroupCounts:
    """How often each group has each of the sorted terms, and in how many documents."""

    keys: pd.DataFrame | None
    """The values that define each group, or `None` if all documents are one."""
    words: Array
    terms: Terms
    counts: Rows
    documents: Rows

    @classmethod
    def of_all(cls, words: int, terms: Terms, counts: Array, documents: Array) -> GroupCounts:
        """Take the totals of each term."""
        size = len(terms)
        row = Rows(counts, np.arange(size, dtype=np.int32), np.array([0, size]), size)
        return cls(None, np.array([words]), terms, row, row.with_values(documents))

    @classmethod
    def of(cls, stream: Stream, word_counts: Array, groups: Groups | None) -> GroupCounts:
        """Count tokens."""
        terms, places = distinct(stream.forms, stream.hidden == 0, ordered=True)
        tally = Tally(stream.ids, stream.offsets, places, len(terms))
        if groups is None:
            return cls.of_all(int(word_counts.sum()), terms, tally.totals(), tally.frequency())
        cells = tally.arrange(np.arange(len(terms)), len(terms)).rows
        documents = sum_rows(cells.with_values(np.ones_like(cells.values)), groups)
        return cls(groups.keys, groups.sum(word_counts), terms, sum_rows(cells, groups), documents)

    def table(self, top: int | None) -> pd.DataFrame:
        """List terms with their counts, documents and shares of the words, most frequent first."""
        rows, documents = self.counts, self.documents
        if self.keys is not None:
            rows, documents = _sorted(rows), _sorted(documents)
        owners = owners_of(rows.offsets)
        order = np.lexsort((-rows.values, owners))
        order = order[(rows.values[order] > 0) & (ranks_in(rows) <= (top or len(order)))]
        columns = {
            "term": term_column(self.terms, rows.columns[order]),
            "count": rows.values[order],
            "documents": documents.values[order],
            "share": rows.values[order] / self.words[owners[order]],
        }
        table = pd.DataFrame(columns)
        if self.keys is None:
            return table
        return Groups(np.arange(len(self.keys)), self.keys).before(table, owners[order])


def distinctive_terms(
    counts: Counts, idf: Array, terms: Terms, names: pd.Index, k: int
) -> pd.DataFrame:
    """List each document's `k` terms with the highest count times `idf`, scaled to length 1."""
    best = best_of_rows(counts.rows.with_values(weigh(counts, TF["count"], idf, "l2")), k)
    columns = {
        "document": names[owners_of(best.offsets)],
        "rank": ranks_in(best),
        "term": term_column(terms, best.columns),
        "score": best.values,
    }
    return pd.DataFrame(columns)


def _sorted(rows: Rows) -> Rows:
    return Rows.from_scipy(rows.to_scipy().sorted_indices())
