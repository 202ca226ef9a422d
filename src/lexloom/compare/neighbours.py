"""The k best documents for each query.

All documents are scored in single precision, a block at a time. The best k, and a few to spare,
are then scored again in double precision, which settles their order.
"""

import numpy as np

from lexloom.compare.postings import Postings
from lexloom.compare.products import pair_products
from lexloom.core import progress
from lexloom.core.arrays import Array, check_memory, frozen
from lexloom.core.compiled import helper, kernel, unsigned
from lexloom.core.ranking import best_of_rows, clear, offer_all
from lexloom.core.rows import Rows, stack_rows
from lexloom.core.threads import run_parts

SPARE = 3

_QUERIES_AT_ONCE = 256  # They share each block of dense columns while it is in the cache.


def check_answer(queries: int, k: int) -> None:
    """Refuse a table of neighbours that cannot fit in memory."""
    check_memory(64 * queries * k, f"Listing {k:,} neighbours of {queries:,} texts", "Lower k.")


def nearest_rows(
    queries: Rows, documents: Rows, postings: Postings, k: int, allowed: Array, itself: bool
) -> Rows:
    """Give each query's `k` highest products above 0 with the `allowed` documents, best first.

    With `itself`, the queries are the documents, and none is its own neighbour.
    """
    k = min(k, max(len(documents), 1))
    check_answer(len(queries), k)
    room, allowed = k + SPARE, frozen(allowed)
    index = (postings.slots, postings.dense, postings.starts, postings.documents, postings.weights)

    def answer(first: int) -> Rows:
        part = queries.between(first, min(first + _QUERIES_AT_ONCE, len(queries)))
        scores, items = np.empty(len(part) * room), np.empty(len(part) * room, np.int32)
        scratch = (
            np.empty(len(part.values), np.int64),
            np.empty(postings.dense.shape[2], np.float32),
        )
        own = first if itself else -len(part)
        _score(
            part.values, part.columns, part.offsets, own, allowed, *index, *scratch, scores, items
        )
        offsets = np.arange(0, len(items) + 1, room)
        exact = Rows(pair_products(part, documents, items, offsets), items, offsets, len(documents))
        advance(len(part))
        return best_of_rows(exact, k)

    with progress.task("Comparing", len(queries)) as advance:
        return stack_rows(run_parts(answer, range(0, max(len(queries), 1), _QUERIES_AT_ONCE)))


@helper
def _add_columns(sums: Array, dense: Array, values: Array, terms: Array, slots: Array) -> bool:
    """Add a query's dense columns to `sums`, four in each pass; tell whether it has any."""
    slot_0 = slot_1 = slot_2 = slot_3 = waiting = 0
    weight_0 = weight_1 = weight_2 = weight_3 = np.float32(0)
    any_dense = False
    for index in range(len(terms)):
        slot = slots[unsigned(terms[index])]
        if slot >= 0:
            slot_0, slot_1, slot_2, slot_3 = slot, slot_0, slot_1, slot_2
            weight_0, weight_1, weight_2, weight_3 = (
                np.float32(values[index]),
                weight_0,
                weight_1,
                weight_2,
            )
            waiting += 1
            any_dense = True
        if waiting == 4 or (waiting and index == len(terms) - 1):
            a, b, c, d = dense[slot_0], dense[slot_1], dense[slot_2], dense[slot_3]
            for place in range(len(sums)):
                sums[place] += (weight_0 * a[place] + weight_1 * b[place]) + (
                    weight_2 * c[place] + weight_3 * d[place]
                )
            slot_0 = slot_1 = slot_2 = slot_3 = slot_0
            weight_0 = weight_1 = weight_2 = weight_3 = np.float32(0)
            waiting = 0
    return any_dense


@kernel
def _score(
    values: Array,
    terms: Array,
    offsets: Array,
    own: int,
    allowed: Array,
    slots: Array,
    dense: Array,
    starts: Array,
    documents: Array,
    weights: Array,
    cursors: Array,
    sums: Array,
    scores: Array,
    items: Array,
) -> None:
    """Fill an equal part of `scores` and `items` with each query's heap of best documents.

    The first query is document `own`. `cursors` is scratch for how far each of the queries'
    terms has got in its list, and `sums` for a block's scores.
    """
    queries = len(offsets) - 1
    clear(scores, items)
    for index in range(len(terms)):
        cursors[index] = starts[terms[index]]
    touched = True
    for block in range(len(dense)):
        first = block * len(sums)
        for query in range(queries):
            if touched:
                for place in range(len(sums)):
                    sums[place] = 0
            start, end = offsets[query], offsets[query + 1]
            touched = _add_columns(sums, dense[block], values[start:end], terms[start:end], slots)
            for index in range(start, end):
                place, stop = cursors[unsigned(index)], starts[unsigned(terms[unsigned(index)] + 1)]
                value = np.float32(values[unsigned(index)])
                while place < stop and documents[unsigned(place)] < first + len(sums):
                    sums[unsigned(documents[unsigned(place)] - first)] += (
                        value * weights[unsigned(place)]
                    )
                    place += 1
                touched |= place > cursors[unsigned(index)]
                cursors[unsigned(index)] = place
            if touched:
                heap = slice(query * (len(items) // queries), (query + 1) * (len(items) // queries))
                offer_all(sums, first, own + query, allowed, scores[heap], items[heap])
