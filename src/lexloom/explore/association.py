"""How far counts are from chance, and collocations."""

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.text.phrases import WORD_ID, Phrases, distinct, spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.frequencies import term_column
from lexloom.features.counting import term_totals
from lexloom.features.ngrams import lined_up


def signed_g2(both: Array, row: Array, column: Array | float, total: float) -> Array:
    """Give G² of 2 by 2 tables from one cell and its margins; negative if that cell is below chance."""
    both, row = both.astype(float), row.astype(float)
    cells = (both, row - both, column - both, total - row - column + both)
    margins = (
        row * column,
        row * (total - column),
        (total - row) * column,
        (total - row) * (total - column),
    )
    g2 = np.zeros(len(both))
    for observed, product in zip(cells, margins, strict=True):
        ratio = np.divide(
            observed * total, product, out=np.ones(len(both)), where=(observed > 0) & (product > 0)
        )
        g2 += observed * np.log(ratio)
    return 2 * np.maximum(g2, 0) * np.sign(both * total - margins[0])  # type: ignore[no-any-return]


def collocation_table(stream: Stream, min_count: int, by: str, top: int | None) -> pd.DataFrame:
    """List the pairs of neighbours that occur more often than chance has it."""
    words, word_of_entry = distinct(stream.forms, stream.hidden == 0, ordered=True)
    singles = term_totals(stream.ids, word_of_entry, len(words)).astype(float)
    members, counts = _common_pairs(stream, word_of_entry, min_count)
    (first, second), total = singles[members].T, singles.sum()
    scores = {
        "log_likelihood": signed_g2(counts, first, second, total),
        "pmi": np.log2(counts * total / (first * second)),
    }
    order = np.flatnonzero(scores["pmi"] > 0)
    order = order[np.lexsort((-counts[order], -scores[by][order]))][:top]
    columns = {name: values[order] for name, values in scores.items()}
    pool = Strings(
        members.view(np.uint8).ravel(), np.arange(len(members) + 1) * 2 * WORD_ID.itemsize
    )
    terms = term_column(Phrases(spelled(words), pool), order)
    return pd.DataFrame({"term": terms, "count": counts[order], **columns})


def _common_pairs(stream: Stream, word_of_entry: Array, min_count: int) -> tuple[Array, Array]:
    """Give, in order, the pairs of neighbouring words that occur often enough, and their counts.

    Sorting them is quicker than numbering them in a hash table, which would outgrow the cache.
    """
    lines, _ = lined_up(stream, word_of_entry, 2, 2, False)
    keys = np.concatenate(
        [(words[:-1].astype(np.int64) << 32 | words[1:])[reach[:-1] == 2] for words, reach in lines]
    )
    keys.sort()
    edges = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [len(keys) > 0]]))
    counts = lengths_of(edges)
    chosen = np.flatnonzero(counts >= min_count)
    return keys[edges[chosen]].astype(">i8").view(WORD_ID).reshape(-1, 2), counts[chosen]
