"""The k best documents for each query.

All documents are scored in single precision, a block at a time. The best k, and a few to spare,
are then scored again in double precision, which settles their order.

A lone query spends its time waiting for memory, so it first tries coarse weights, a quarter of the
size. They are rounded up, which shows whether a document that was passed over could have counted.
"""

import numpy as np

from lexloom.compare.postings import BLOCK, Postings
from lexloom.compare.products import multiply_row, row_table
from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.compute.compiled import helper, kernel, prefetch, unsigned
from lexloom.core.compute.lanes import LANES, weighted_sum
from lexloom.core.compute.threads import run_parts, thread_count
from lexloom.core.messages import progress
from lexloom.core.sparse.csr import Rows, stack_rows
from lexloom.core.sparse.ranking import clear, offer_all, rank_row

SPARE = 3

_SINGLE_PRECISION = 1e-4
_PADDED_BLOCK = BLOCK + LANES // 4  # So that the queries' sums fall in different cache sets.
_AHEAD = 3  # Lists that are on their way from memory.
_LINE = 16  # Places of a list in a cache line.
_FEW_COLUMNS = 6  # Queries with fewer dense terms gain nothing by sharing strips.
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
    `allowed` is read-only.
    """
    count, k = len(queries), min(k, max(len(allowed), 1))
    check_answer(count, k)
    if count <= _TILE:
        return _answer(queries, documents, postings, k, allowed, 0 if itself else -count)[0]
    step = min(_QUERIES_AT_ONCE, -(-count // thread_count()))

    def answer(first: int) -> Rows:
        part = queries.between(first, min(first + step, count))
        best, _ = _answer(part, documents, postings, k, allowed, first if itself else -step)
        advance(len(best))
        return best

    with progress.task("Comparing", count) as advance:
        return stack_rows(run_parts(answer, range(0, count, step)))


def nearest_by_bounds(
    query: Rows, documents: Rows, coarse: Postings, k: int, allowed: Array
) -> Rows | None:
    """Do as `nearest_rows` for one query, or give `None` if coarse weights leave the answer open.

    The query has the documents' weighting, so none of its common terms weighs less than 0.
    """
    k = min(k, len(allowed))
    best, passed_over = _answer(query, documents, coarse, k, allowed, -1, 2 * SPARE + k // 8)
    last = best.values[-1] if len(best.values) == k else 0
    return best if last >= passed_over * (1 + _SINGLE_PRECISION) else None


def _answer(
    queries: Rows,
    documents: Rows,
    postings: Postings,
    k: int,
    allowed: Array,
    own: int,
    spare: int = SPARE,
) -> tuple[Rows, float]:
    """Answer some queries on one thread. The first of them is document `own`.

    Also give a rough score that no document which was passed over exceeds.
    """
    count, stored, room = len(queries), len(queries.values), k + spare
    sums = np.empty((min(count, _TILE), _PADDED_BLOCK), np.float32)
    scores, items = np.empty(count * (k + room)), np.empty(count * (k + room), np.int32)
    offsets = np.empty(count + 1, np.int64)
    scratch = (np.empty(3 * stored + count, np.int64), np.empty(stored, np.float32), sums)
    size, passed_over = _search(
        queries.values,
        queries.columns,
        queries.offsets,
        own,
        k,
        documents.values,
        documents.columns,
        documents.offsets,
        allowed,
        *postings,
        *scratch,
        *row_table(stored),
        scores,
        items,
        offsets,
    )
    return Rows(scores[:size], items[:size], offsets, len(allowed)), passed_over


@helper
def _sort_terms(
    values: Array,
    terms: Array,
    offsets: Array,
    slots: Array,
    stride: int,
    unit: float,
    starts: Array,
    notes: Array,
    factors: Array,
) -> None:
    """Put each query's dense terms first, and note where their columns or their lists lie."""
    stored = len(terms)
    for query in range(len(offsets) - 1):
        front, back = offsets[query], offsets[query + 1]
        for index in range(offsets[query], offsets[query + 1]):
            term = terms[index]
            if slots[term] >= 0:
                notes[front], factors[front] = slots[term] * stride, values[index] * unit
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
def _add_columns(sums: Array, dense: Array, places: Array, factors: Array) -> None:
    """Add up one query's columns, coarse or not, each from end to end."""
    for document in range(len(sums)):
        sums[document] = 0
    for index in range(len(places)):
        column, factor = dense[places[index] :], factors[index]
        for document in range(len(sums)):
            sums[document] += factor * np.float32(column[document])


@helper
def _add_lists(
    sums: Array,
    first: int,
    part: float,
    cursors: Array,
    factors: Array,
    documents: Array,
    weights: Array,
) -> bool:
    """Follow lists through the block that starts at document `first`; tell whether any is in it.

    The block holds about this `part` of what is left of each list.
    """
    touched = False
    for index in range(-_AHEAD, len(factors)):
        coming = index + _AHEAD
        if coming < len(factors):
            start, stop = cursors[unsigned(2 * coming)], cursors[unsigned(2 * coming + 1)]
            for place in range(start, start + int((stop - start) * part) + _LINE, _LINE):
                prefetch(documents, place)
                prefetch(weights, place)
        if index < 0:
            continue
        start, stop = cursors[unsigned(2 * index)], cursors[unsigned(2 * index + 1)]
        place, factor = start, factors[index]
        while place < stop and documents[unsigned(place)] - first < BLOCK:
            sums[unsigned(documents[unsigned(place)] - first)] += factor * weights[unsigned(place)]
            place += 1
        cursors[unsigned(2 * index)] = place
        touched |= place > start
    return touched


@helper
def _score(
    offsets: Array,
    own: int,
    allowed: Array,
    dense: Array,
    stride: int,
    documents: Array,
    weights: Array,
    notes: Array,
    factors: Array,
    sums: Array,
    scores: Array,
    items: Array,
) -> None:
    """Fill an equal part of `scores` and `items` with each query's heap of best documents."""
    queries, stored = len(offsets) - 1, len(factors)
    cursors, splits = notes[stored:], notes[3 * stored :]
    common = 0
    for query in range(queries):
        common += splits[query] - offsets[query]
    by_columns = queries == 1 or common < _FEW_COLUMNS * queries
    clear(scores, items)
    for first in range(0, len(allowed), BLOCK):
        strips = min(BLOCK // LANES, (stride - first) // LANES)
        part = min(BLOCK / (len(allowed) - first), 1)
        for tile in range(0, queries, _TILE):
            last = min(tile + _TILE, queries)
            for strip in range(0 if by_columns else strips):
                columns = dense[first + strip * LANES :]
                for query in range(tile, last):
                    begin, end = offsets[unsigned(query)], splits[unsigned(query)]
                    row = sums[unsigned(query - tile)]
                    weighted_sum(columns, notes, factors, begin, end, row, strip * LANES)
            for query in range(tile, last):
                begin, split, end = offsets[query], splits[query], offsets[query + 1]
                row = sums[0 if by_columns else query - tile][: strips * LANES]
                if by_columns:
                    _add_columns(row, dense[first:], notes[begin:split], factors[begin:split])
                lists = cursors[2 * split : 2 * end]
                touched = _add_lists(
                    row, first, part, lists, factors[split:end], documents, weights
                )
                if touched or split > begin:
                    room = len(items) // queries
                    heap = slice(query * room, (query + 1) * room)
                    offer_all(row, first, own + query, allowed, scores[heap], items[heap])


@kernel
def _search(
    values: Array,
    terms: Array,
    offsets: Array,
    own: int,
    k: int,
    document_values: Array,
    document_terms: Array,
    document_offsets: Array,
    allowed: Array,
    slots: Array,
    dense: Array,
    stride: int,
    unit: float,
    starts: Array,
    documents: Array,
    weights: Array,
    notes: Array,
    factors: Array,
    sums: Array,
    table_keys: Array,
    table_values: Array,
    scores: Array,
    items: Array,
    ends: Array,
) -> tuple[int, float]:
    """Write each query's best to `scores` and `items`, and their offsets to `ends`.

    Give their number, and the highest rough score that a document left out of a heap can have.
    The heaps lie after the first `k` places a query. `notes` to `table_values` are scratch.
    """
    queries = len(offsets) - 1
    rough, found = scores[queries * k :], items[queries * k :]
    _sort_terms(values, terms, offsets, slots, stride, unit, starts, notes, factors)
    _score(
        offsets, own, allowed, dense, stride, documents, weights, notes, factors, sums, rough, found
    )
    rows, table = (document_values, document_terms, document_offsets), (table_keys, table_values)
    size, passed_over, ends[0] = 0, 0.0, 0
    for query in range(queries):
        room, asked = len(found) // queries, slice(offsets[query], offsets[query + 1])
        heap, best = slice(query * room, (query + 1) * room), slice(size, size + k)
        passed_over = max(passed_over, rough[query * room])
        multiply_row(values[asked], terms[asked], rows, found[heap], table, rough[heap])
        size += rank_row(rough[heap], found[heap], scores[best], items[best])
        ends[query + 1] = size
    return size, passed_over
