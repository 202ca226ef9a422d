"""The k best documents for each query.

All documents are scored in single precision. The best k, and a few to spare, are then scored
again in double precision, which settles their order.

A query that shares few columns with others spends its time waiting for memory, so it first tries
coarse weights, a quarter of the size. They are rounded up, which shows whether a document that was
passed over could have counted.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from lexloom.compare.postings import BLOCK, Postings
from lexloom.compare.products import multiply_row, row_table
from lexloom.compare.scoring import NO_MIRROR, TILE, Heaps, score, tile_for
from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.compute.compiled import kernel
from lexloom.core.compute.threads import run_parts, thread_count
from lexloom.core.messages import progress
from lexloom.core.sparse.csr import Rows, stack_rows
from lexloom.core.sparse.ranking import rank_row, rows_of_table

SPARE = 3

_SINGLE_PRECISION = 1e-4
_QUERIES_AT_ONCE = 256  # They share each block of dense columns while it is in the large cache.


def check_answer(queries: int, k: int) -> None:
    """Refuse a table of neighbours that cannot fit in memory."""
    if queries * k > 1 << 20:
        check_memory(64 * queries * k, f"Listing {k:,} neighbours of {queries:,} texts", "Lower k.")


def nearest_rows(
    queries: Rows,
    documents: Rows,
    postings: Postings,
    coarse: Callable[[], Postings | None],
    k: int,
    allowed: Array,
) -> Rows:
    """Give each query's `k` highest products above 0 with the `allowed` documents, best first.

    The queries have the documents' weighting, so with `coarse` weights none is negative.
    `allowed` is read-only.
    """
    count, k = len(queries), min(k, max(len(allowed), 1))
    check_answer(count, k)

    def best_of(asked: Rows, weights: Postings, spare: int, tile: int) -> tuple[Heaps, Array]:
        heaps = Heaps.empty(len(asked), k + spare)
        score(asked, weights, allowed, heaps, tile)
        return _settled(asked, documents, heaps, k)

    def answer(asked: Rows) -> Rows:
        tile = tile_for(asked, postings)
        if tile > 1 or not (rough := coarse()):
            return rows_of_table(*best_of(asked, postings, SPARE, tile)[0], len(allowed))
        best, doubtful = best_of(asked, rough, 2 * SPARE + k // 8, tile)
        if len(doubtful):
            again = best_of(asked.take(doubtful), postings, SPARE, tile)[0]
            best.scores[doubtful], best.items[doubtful] = again
        return rows_of_table(*best, len(allowed))

    if count <= TILE:
        return answer(queries)
    with progress.task("Comparing", count) as advance:

        def answer_part(part: slice) -> Rows:
            best = answer(queries.between(part.start, part.stop))
            advance(len(best))
            return best

        return stack_rows(run_parts(answer_part, _parts(0, count)))


def nearest_others(rows: Rows, postings: Postings, k: int, allowed: Array) -> Rows:
    """Do as `nearest_rows` for the documents themselves. None is its own neighbour.

    A product of two blocks serves both, which halves the work.
    """
    count, k = len(rows), min(k, max(len(rows), 1))
    check_answer(count, k)
    heaps, tile = Heaps.empty(count, k + SPARE), tile_for(rows, postings)
    asked = Rows(rows.values.copy(), rows.columns.copy(), rows.offsets, rows.width)
    asked.sort_in_place()  # So a sum is the same from either side, and ties stay ties.

    def compare(lists: Postings, block: slice, share: tuple[list[slice], Heaps]) -> None:
        parts, mirror = share
        for part in parts:
            queries = asked.between(part.start, part.stop)
            score(queries, lists, allowed, heaps.cut(part), tile, part.start, block, mirror)
            advance(len(queries))

    def settle(part: slice) -> Rows:
        best = _settled(rows.between(part.start, part.stop), rows, heaps.cut(part), k)[0]
        return rows_of_table(*best, count)

    blocks = [slice(first, min(first + BLOCK, count)) for first in range(0, count, BLOCK)]
    with progress.task("Comparing", sum(block.stop for block in blocks)) as advance:
        for block, lists in zip(blocks, postings.by_block(rows, blocks), strict=True):
            with_block = partial(compare, lists, block)
            if earlier := _parts(0, block.start):
                threads = min(thread_count(), len(earlier))
                mirrors = [Heaps.empty(BLOCK, k + SPARE) for _ in range(threads)]
                run_parts(with_block, [(earlier[n::threads], it) for n, it in enumerate(mirrors)])
                heaps.cut(block).fill_from(mirrors)
            run_parts(with_block, [([it], NO_MIRROR) for it in _parts(block.start, block.stop)])
    return stack_rows(run_parts(settle, _parts(0, count) or [slice(0, 0)]))


def _parts(first: int, last: int) -> list[slice]:
    step = min(_QUERIES_AT_ONCE, max(TILE, -((first - last) // thread_count())))
    return [slice(start, min(start + step, last)) for start in range(first, last, step)]


def _settled(queries: Rows, documents: Rows, heaps: Heaps, k: int) -> tuple[Heaps, Array]:
    """Give the `k` best of each heap in order, and the queries for which that may not be all."""
    shape = len(queries), k
    best, doubtful = Heaps(np.empty(shape), np.empty(shape, np.int32)), np.empty(len(queries), int)
    count = _settle(
        queries.values,
        queries.columns,
        queries.offsets,
        documents.values,
        documents.columns,
        documents.offsets,
        *row_table(len(queries.values)),
        *heaps,
        *best,
        doubtful,
    )
    return best, doubtful[:count]


@kernel
def _settle(
    values: Array,
    terms: Array,
    offsets: Array,
    document_values: Array,
    document_terms: Array,
    document_offsets: Array,
    table_keys: Array,
    table_values: Array,
    rough: Array,
    found: Array,
    scores: Array,
    items: Array,
    doubtful: Array,
) -> int:
    """Score each query's heap, in `rough` and `found`, exactly, and write its best.

    List the queries whose last place could belong to a document outside the heap; give their number.
    """
    rows, table = (document_values, document_terms, document_offsets), (table_keys, table_values)
    count = 0
    for query in range(len(scores)):
        asked, passed_over = slice(offsets[query], offsets[query + 1]), rough[query, 0]
        multiply_row(values[asked], terms[asked], rows, found[query], table, rough[query])
        rank_row(rough[query], found[query], scores[query], items[query])
        doubtful[count] = query
        count += scores[query, -1] < passed_over * (1 + _SINGLE_PRECISION)
    return count
