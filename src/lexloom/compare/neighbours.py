"""The k best documents for each query.

All documents are scored in single precision, a block at a time. The best k, and a few to spare,
are then scored again in double precision, which settles their order.
"""

import numpy as np

from lexloom.compare.postings import BLOCK, Postings
from lexloom.compare.products import pair_products
from lexloom.core import progress
from lexloom.core.arrays import Array, check_memory, frozen
from lexloom.core.compiled import helper, kernel, prefetch, unsigned
from lexloom.core.lanes import LANES, weighted_sum
from lexloom.core.ranking import best_of_rows, clear, offer_all
from lexloom.core.rows import Rows, stack_rows
from lexloom.core.threads import run_parts, thread_count

SPARE = 3

_QUERIES_AT_ONCE = 256  # They share each block of dense columns while it is in the large cache,
_TILE = 32  # and so many share each strip of it while that is in the small one.


def check_answer(queries: int, k: int) -> None:
    """Refuse a table of neighbours that cannot fit in memory."""
    if queries * k > 1 << 20:
        check_memory(64 * queries * k, f"Listing {k:,} neighbours of {queries:,} texts", "Lower k.")


def nearest_rows(
    queries: Rows, documents: Rows, postings: Postings, k: int, allowed: Array, itself: bool
) -> Rows:
    """Give each query's `k` highest products above 0 with the `allowed` documents, best first.

    With `itself`, the queries are the documents, and none is its own neighbour.
    """
    count, k = len(queries), min(k, max(len(allowed), 1))
    check_answer(count, k)
    room, allowed = k + SPARE, frozen(allowed)
    step = _TILE if count <= _TILE else max(min(_QUERIES_AT_ONCE, -(-count // thread_count())), 1)

    def answer(first: int) -> Rows:
        part = queries.between(first, min(first + step, count))
        size, stored = len(part), len(part.values)
        scores, items = np.empty(size * room), np.empty(size * room, np.int32)
        sums = np.empty(
            (min(size, _TILE), BLOCK + LANES // 4), np.float32
        )  # Padded off one cache set.
        scratch = (np.empty(3 * stored + size, np.int64), np.empty(stored, np.float32), sums)
        own = first if itself else -size
        _score(
            part.values,
            part.columns,
            part.offsets,
            own,
            allowed,
            *postings,
            *scratch,
            scores,
            items,
        )
        offsets = np.arange(0, len(items) + 1, room)
        exact = pair_products(part, documents, items, offsets)
        return best_of_rows(Rows(exact, items, offsets, len(allowed)), k)

    def answer_and_report(first: int) -> Rows:
        best = answer(first)
        advance(len(best))
        return best

    if count <= step:
        return answer(0)
    with progress.task("Comparing", count) as advance:
        return stack_rows(run_parts(answer_and_report, range(0, count, step)))


@helper
def _sort_terms(
    values: Array,
    terms: Array,
    offsets: Array,
    slots: Array,
    starts: Array,
    notes: Array,
    factors: Array,
) -> None:
    """Put each query's dense terms first, and note their slots, or else where their lists lie."""
    stored = len(terms)
    for query in range(len(offsets) - 1):
        front, back = offsets[query], offsets[query + 1]
        for index in range(offsets[query], offsets[query + 1]):
            term = terms[index]
            if slots[term] >= 0:
                notes[front], factors[front] = slots[term] * LANES, values[index]
                front += 1
            else:
                back -= 1
                notes[stored + 2 * back], notes[stored + 2 * back + 1] = (
                    starts[term],
                    starts[term + 1],
                )
                factors[back] = values[index]
        notes[3 * stored + query] = front


@helper
def _add_lists(
    sums: Array, first: int, cursors: Array, factors: Array, documents: Array, weights: Array
) -> bool:
    """Follow lists through the block that starts at document `first`; tell whether any is in it."""
    touched = False
    for index in range(len(factors)):
        prefetch(documents, cursors[unsigned(2 * index)])
        prefetch(weights, cursors[unsigned(2 * index)])
    for index in range(len(factors)):
        start, stop = cursors[unsigned(2 * index)], cursors[unsigned(2 * index + 1)]
        place, factor = start, factors[index]
        while place < stop and documents[unsigned(place)] - first < BLOCK:
            sums[unsigned(documents[unsigned(place)] - first)] += factor * weights[unsigned(place)]
            place += 1
        cursors[unsigned(2 * index)] = place
        touched |= place > start
    return touched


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
    notes: Array,
    factors: Array,
    sums: Array,
    scores: Array,
    items: Array,
) -> None:
    """Fill an equal part of `scores` and `items` with each query's heap of best documents.

    The first query is document `own`. `notes`, `factors` and `sums` are scratch.
    """
    queries, stored = len(offsets) - 1, len(terms)
    cursors, splits = notes[stored:], notes[3 * stored :]
    clear(scores, items)
    _sort_terms(values, terms, offsets, slots, starts, notes, factors)
    for first in range(0, len(allowed), BLOCK):
        strips = min(BLOCK // LANES, len(dense) - first // LANES)
        for tile in range(0, queries, _TILE):
            last = min(tile + _TILE, queries)
            for strip in range(strips):
                columns = dense[unsigned(first // LANES + strip)]
                for query in range(tile, last):
                    begin, end = offsets[unsigned(query)], splits[unsigned(query)]
                    row = sums[unsigned(query - tile)]
                    weighted_sum(columns, notes, factors, begin, end, row, strip * LANES)
            for query in range(tile, last):
                split, end, row = splits[query], offsets[query + 1], sums[query - tile]
                lists = cursors[2 * split : 2 * end]
                touched = _add_lists(row, first, lists, factors[split:end], documents, weights)
                if touched or split > offsets[query]:
                    room = len(items) // queries
                    heap = slice(query * room, (query + 1) * room)
                    offer_all(
                        row[: strips * LANES],
                        first,
                        own + query,
                        allowed,
                        scores[heap],
                        items[heap],
                    )
