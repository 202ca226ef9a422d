"""How far counts are from chance: collocations and key terms."""

import numpy as np
import pandas as pd

from lexloom.core.arrays import Array, check_memory, lengths_of
from lexloom.core.errors import InputError
from lexloom.core.groups import Groups
from lexloom.core.phrases import WORD_ID, Phrases, Terms, distinct, spelled
from lexloom.core.rows import Counts
from lexloom.core.stream import Stream
from lexloom.core.strings import Strings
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


def key_terms(
    counts: Counts,
    groups: Groups,
    target: object,
    terms: Terms,
    is_everywhere: Array,
    top: int | None,
) -> pd.DataFrame:
    """Set one group, or each in turn, against the rest. `counts` has a row for each group."""
    if np.count_nonzero(counts.lengths) < 2:
        raise InputError("Key terms need at least two groups that have words.")
    rows, total = counts.rows, int(counts.lengths.sum())
    overall = np.bincount(rows.columns, rows.values, rows.width).astype(np.int64)

    def table_of(group: int) -> pd.DataFrame:
        row, inside = rows.between(group, group + 1), np.zeros(rows.width, np.int64)
        inside[row.columns] = row.values
        return _keyness_table(
            inside, overall, int(counts.lengths[group]), total, terms, is_everywhere, top
        )

    if target is not None:
        group = groups.position(target)
        if not counts.lengths[group]:
            raise InputError(f"The group {target!r} has no words.")
        return table_of(group)
    filled = np.flatnonzero(counts.lengths)
    check_memory(
        80 * len(filled) * min(top or rows.width, rows.width),
        "Listing every group's terms",
        "Give a target, or top=.",
    )
    tables = list(map(table_of, filled.tolist()))
    return groups.before(
        pd.concat(tables, ignore_index=True), filled.repeat(list(map(len, tables)))
    )


def _keyness_table(
    inside: Array,
    overall: Array,
    size: int,
    total: int,
    terms: Terms,
    is_everywhere: Array,
    top: int | None,
) -> pd.DataFrame:
    """Set a group's counts, of its `size` tokens, against the rest; the most overused term first."""
    seen = np.flatnonzero(overall if top is None else inside)
    target, reference = inside[seen], overall[seen] - inside[seen]
    g2 = signed_g2(target, overall[seen], size, total)
    order = np.argsort(-g2, kind="stable")
    special = np.flatnonzero(~is_everywhere[seen[order]] & (g2[order] > 0))
    if len(special):  # A word of every document may be overused, but does not head the list.
        order[: special[0] + 1] = np.roll(order[: special[0] + 1], 1)
    order = order if top is None else order[g2[order] > 0][:top]
    target, reference = target[order], reference[order]
    ratio = np.maximum(target, 0.5) / size / (np.maximum(reference, 0.5) / (total - size))
    columns = {
        "g2": g2[order],
        "log_ratio": np.log2(ratio),
        "target": target,
        "reference": reference,
    }
    return pd.DataFrame({"term": term_column(terms, seen[order]), **columns})
