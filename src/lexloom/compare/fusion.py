"""Ranking documents by their words and their meaning at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexloom.compare.dense import DenseSpace, blocks, rescored
from lexloom.compare.neighbours import SPARE, check_answer
from lexloom.compare.postings import Postings
from lexloom.compare.spaces import SparseSpace
from lexloom.core.compute.arrays import Array, frozen, owners_of
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import run_parts, share_rows
from lexloom.core.sparse.csr import Rows, stack_rows
from lexloom.core.sparse.ranking import best_of_rows, best_of_table, ranks_in

DEPTH = 100
"""For fusing by rank, each ranking should be at least this long."""

FOR_TIES = 0.02
"""A weight of meaning that only settles near ties, and adds the documents that share no word."""

_DAMPING = 60  # The constant of Cormack, Clarke and Büttcher's reciprocal rank fusion.

_Csr = tuple[Array, Array, Array]
"""The values, columns and offsets of `Rows`."""


def fused_by_rank(rankings: Sequence[Rows], k: int) -> Rows:
    """Give each query's `k` best documents by the sum of 1 / (60 + rank)."""
    first, *others = (
        rows.with_values(1 / (_DAMPING + ranks_in(rows))).to_scipy() for rows in rankings
    )
    return best_of_rows(Rows.from_scipy(sum(others, first)), k)


def fused_by_score(
    documents: tuple[SparseSpace, DenseSpace],
    queries: tuple[SparseSpace, DenseSpace],
    weight: float,
    k: int,
    allowed: Array | None,
    lengths: Array | None = None,
) -> Rows:
    """Give each query's `k` best documents by a weighted mean of the two spaces' scores.

    Each score is first divided by the query's best, and a negative cosine counts as 0. All
    documents are scored, so no score depends on `k` or on which are `allowed`. Given the queries'
    `lengths` in words, meaning only settles ties for a query whose best document has them all.
    """
    (words, meanings), (asked, asked_meanings) = documents, queries
    check_answer(len(asked), min(k, len(words)))
    best, weights = words.nearest(asked, 1), np.full(len(asked), weight)
    if lengths is not None:
        answered = owners_of(best.offsets)
        has_term = words.rows.take(best.columns).to_scipy() != 0
        found_words = asked.rows.take(answered).to_scipy().multiply(has_term) @ np.ones(
            asked.rows.width
        )
        weights[answered[found_words == lengths[answered]]] = min(weight, FOR_TIES)
    scales = _scales(best, 1 - weights)
    scaled, parts = asked.rows.with_values(asked.rows.values * asked.rows.spread(scales)), []
    for first, block in blocks(asked_meanings.matrix, len(meanings)):
        terms, table = scaled.between(first, first + len(block)), block @ meanings.matrix.T
        closest = best_of_rows(rescored(block, meanings.matrix, best_of_table(table, 1 + SPARE)), 1)
        scales = _scales(closest, weights[first : first + len(block)])
        _blend_into(table, scales, terms, words.postings)
        found = rescored(block, meanings.matrix, best_of_table(table, k + SPARE, allowed))
        exact = np.maximum(found.values, 0) * found.spread(scales)
        exact += _products(terms, words.rows, found)
        parts.append(best_of_rows(found.with_values(exact.round(9)), k))
    return stack_rows(parts)


def _scales(best: Rows, weights: Array) -> Array:
    """Give the factor that turns each row's one score into its weight, or 0 if it has none."""
    scales, scored = np.zeros(len(best)), owners_of(best.offsets)
    scales[scored] = weights[scored] / best.values
    return scales


def _blend_into(cosines: Array, scales: Array, queries: Rows, postings: Postings) -> None:
    source: Any = (cosines, scales, *_arrays(queries), *postings)
    parts = share_rows(np.arange(len(cosines) + 1) * (cosines.shape[1] // 8))
    run_parts(lambda part: _blend(*source + part), parts)


def _products(queries: Rows, documents: Rows, found: Rows) -> Array:
    """Multiply each query with each of the documents found for it, in double precision."""
    products, query = np.empty(len(found.columns)), np.zeros(queries.width)
    _multiply(_arrays(queries), _arrays(documents), _arrays(found), query, products)
    return products


def _arrays(rows: Rows) -> _Csr:
    return frozen(rows.values), frozen(rows.columns), frozen(rows.offsets)


@kernel
def _blend(
    table: Array,
    scales: Array,
    values: Array,
    terms: Array,
    offsets: Array,
    slots: Array,
    dense: Array,
    stride: int,
    step: int,
    unit: float,
    starts: Array,
    stops: Array,
    documents: Array,
    weights: Array,
    first: int,
    last: int,
) -> None:
    """Scale the positive cosines of the queries `first` to `last`, and add their terms' scores."""
    for row in range(first, last):
        sums, scale = table[row], np.float32(scales[row])
        for document in range(len(sums)):
            sums[document] = max(sums[document], np.float32(0)) * scale
        for index in range(offsets[row], offsets[row + 1]):
            value, term = np.float32(values[index]), terms[index]
            if slots[term] >= 0:
                column = dense[slots[term] * stride :]
                for document in range(len(sums)):
                    sums[document] += value * column[document]
            for place in range(starts[term], stops[term]):
                sums[unsigned(documents[unsigned(place)])] += value * weights[unsigned(place)]


@kernel
def _multiply(queries: _Csr, documents: _Csr, found: _Csr, query: Array, products: Array) -> None:
    """Fill `products` for the cells of `found`. `query` has a zero for each term."""
    (values, terms, offsets), (weights, columns, starts) = queries, documents
    _, hits, edges = found
    for row in range(len(edges) - 1):
        for index in range(offsets[row], offsets[row + 1]):
            query[terms[index]] = values[index]
        for hit in range(edges[row], edges[row + 1]):
            products[hit] = 0
            for index in range(starts[hits[hit]], starts[hits[hit] + 1]):
                products[hit] += query[columns[index]] * weights[index]
        for index in range(offsets[row], offsets[row + 1]):
            query[terms[index]] = 0
