"""All pairs of rows whose cosine reaches a threshold, without trying every pair.

With terms in order from rare to common, a row's prefix is as many as leave the rest a length
below `_REST` times the threshold. Take two rows: the terms that are not in both prefixes all lie
in the rest of one of them, and so add less than that to the cosine. Only pairs whose prefixes
make up the difference can qualify, and lists of rare terms find those quickly.
"""

import numpy as np

from lexloom.compare.postings import Postings
from lexloom.compare.products import pair_products
from lexloom.core import progress
from lexloom.core.arrays import Array, check_memory
from lexloom.core.compiled import kernel, unsigned
from lexloom.core.numbering import renumber
from lexloom.core.phrases import places_of
from lexloom.core.ranking import where_true
from lexloom.core.rows import Rows, stack_rows
from lexloom.core.strings import Strings
from lexloom.core.threads import run_parts
from lexloom.core.vocabulary import Vocabulary

ROUNDING = 1e-12
"""A cosine this close below the threshold reaches it."""

_REST = 0.92
_SINGLE_PRECISION = 1e-3
_ROWS_AT_ONCE = 2048


class PairBudget:
    """Counts the pairs that all threads have found, and stops before memory runs out."""

    def __init__(self) -> None:
        self._sizes: list[int] = []

    def spend(self, pairs: int) -> None:
        """Note more pairs."""
        self._sizes.append(pairs)
        total = sum(self._sizes)
        remedy = "Raise the threshold, or use nearest(k=10). For many equal texts, use duplicate_groups()."
        check_memory(96 * total, f"Listing {total:,} or more pairs", remedy)


def similar_pairs(rows: Rows, threshold: float) -> Rows:
    """Give for each row of length 1 the earlier rows whose cosine with it is at least `threshold`."""
    prefixes = _prefixes(rows, _REST * threshold)
    lists = Postings.of(prefixes, dense_share=np.inf)
    needed, budget = (1 - _REST) * threshold * (1 - _SINGLE_PRECISION), PairBudget()

    def find(first: int) -> Rows:
        last = min(first + _ROWS_AT_ONCE, len(rows))
        scratch = (np.zeros(last), np.empty(last + 1, np.int32), np.full(last, -1, np.int32))
        partners = np.empty(4 * last + (1 << 16), np.int32)
        found: list[Rows] = []
        while first < last or not found:
            part, offsets = prefixes.between(first, last), np.zeros(last - first + 1, np.int64)
            source = (
                part.values,
                part.columns,
                part.offsets,
                lists.starts,
                lists.documents,
                lists.weights,
            )
            done = _candidates(*source, first, needed, *scratch, partners, offsets)
            offsets = offsets[: done + 1]
            chosen = partners[: offsets[-1]]
            cosines = pair_products(rows.between(first, first + done), rows, chosen, offsets)
            found.append(
                where_true(
                    Rows(cosines, chosen, offsets, len(rows)), cosines >= threshold - ROUNDING
                )
            )
            budget.spend(len(found[-1].values))
            advance(done)
            first += done
        return stack_rows(found)

    with progress.task("Finding duplicates", len(rows)) as advance:
        return stack_rows(run_parts(find, range(0, max(len(rows), 1), _ROWS_AT_ONCE)))


def equal_rows(rows: Rows) -> Array:
    """Number the rows so that equal ones, but for the empty, share a number."""
    rows = Rows(rows.values.copy(), rows.columns.copy(), rows.offsets, rows.width)
    rows.sort_in_place()
    # Rows that rounding keeps apart here are still found as pairs.
    cells = np.column_stack([rows.columns, rows.values.astype(np.float64).view(np.int64)])
    return Vocabulary.of(Strings(cells.reshape(-1).view(np.uint8), rows.offsets * 16))[1]


def _prefixes(rows: Rows, rest: float) -> Rows:
    ranks = places_of(rows.column_sizes().argsort(kind="stable"), rows.width)
    ranked = Rows(rows.values.copy(), np.empty_like(rows.columns), rows.offsets, rows.width)
    renumber(rows.columns, ranks, ranked.columns)
    ranked.sort_in_place()
    offsets = np.zeros_like(rows.offsets)
    _keep_prefixes(ranked.values, ranked.columns, ranked.offsets, rest * rest, offsets)
    return Rows(ranked.values[: offsets[-1]], ranked.columns[: offsets[-1]], offsets, rows.width)


@kernel
def _keep_prefixes(values: Array, columns: Array, offsets: Array, rest: float, ends: Array) -> None:
    """Move to the front each row's values but its last ones, whose squares sum to under `rest`."""
    size = 0
    for row in range(len(offsets) - 1):
        end, total = offsets[row + 1], 0.0
        while end > offsets[row] and total + values[end - 1] ** 2 < rest:
            end -= 1
            total += values[end] ** 2
        for index in range(offsets[row], end):
            values[size], columns[size] = values[index], columns[index]
            size += 1
        ends[row + 1] = size


@kernel
def _candidates(
    values: Array,
    terms: Array,
    offsets: Array,
    starts: Array,
    documents: Array,
    weights: Array,
    first: int,
    needed: float,
    sums: Array,
    touched: Array,
    stamps: Array,
    partners: Array,
    ends: Array,
) -> int:
    """List for each prefix, from row `first` on, the earlier rows that it has `needed` with.

    Gives the number of rows done before `partners` might overflow. `sums` starts as zeros.
    """
    size = 0
    for row in range(len(offsets) - 1):
        if size + first + row > len(partners):
            return row
        count = 0
        for index in range(offsets[row], offsets[row + 1]):
            for place in range(starts[terms[index]], starts[terms[index] + 1]):
                other = documents[unsigned(place)]
                if other >= first + row:
                    break
                touched[unsigned(count)] = other
                count += stamps[unsigned(other)] != first + row
                stamps[unsigned(other)] = first + row
                sums[unsigned(other)] += values[index] * weights[unsigned(place)]
        for place in range(count):
            other = touched[place]
            partners[unsigned(size)] = other
            size += sums[unsigned(other)] >= needed
            sums[unsigned(other)] = 0
        ends[row + 1] = size
    return len(offsets) - 1
