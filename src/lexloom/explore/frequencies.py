"""Tables of the commonest and the most distinctive terms."""

import numpy as np
import pandas as pd

from lexloom.core.arrays import Array, owners_of
from lexloom.core.groups import Groups
from lexloom.core.phrases import Terms, distinct, spelled
from lexloom.core.ranking import best_of_rows, ranks_in
from lexloom.core.rows import Counts, Rows
from lexloom.core.stream import Stream
from lexloom.features.counting import Tally
from lexloom.features.grouping import sum_rows
from lexloom.features.weighting import TF, weigh


def term_column(terms: Terms, indices: Array) -> pd.Series:
    """Spell some terms as a column of a table."""
    return spelled(terms.take(indices)).to_arrow().to_pandas()  # type: ignore[no-any-return]


def frequency_table(
    stream: Stream, word_counts: Array, groups: Groups | None, top: int | None
) -> pd.DataFrame:
    """List terms with their counts, documents and shares of `word_counts`, most frequent first."""
    terms, places = distinct(stream.forms, stream.hidden == 0, ordered=True)
    tally = Tally(stream.ids, stream.offsets, places, len(terms))
    if groups is None:
        counts, documents, totals = (
            tally.totals(),
            tally.frequency(),
            word_counts.sum(keepdims=True),
        )
        rows = Rows(
            counts, np.arange(len(terms), dtype=np.int32), np.array([0, len(terms)]), len(terms)
        )
    else:
        cells = tally.arrange(np.arange(len(terms)), len(terms)).rows
        rows = _sorted(sum_rows(cells, groups))
        documents = _sorted(sum_rows(cells.with_values(np.ones_like(cells.values)), groups)).values
        totals = groups.sum(word_counts)
    owners = owners_of(rows.offsets)
    order = np.lexsort((-rows.values, owners))
    order = order[(rows.values[order] > 0) & (ranks_in(rows) <= (top or len(order)))]
    columns = {
        "term": term_column(terms, rows.columns[order]),
        "count": rows.values[order],
        "documents": documents[order],
        "share": rows.values[order] / totals[owners[order]],
    }
    table = pd.DataFrame(columns)
    return table if groups is None else groups.before(table, owners[order])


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
