"""Dealing documents into parts. Documents of one unit, such as copies of a text, stay together."""

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, offsets_of, owners_of

_RUNS_A_FOLD = 10
_LARGEST_LINKED_SHARE = 0.1


def numbered(copies: Array) -> Array:
    """Number units from 0 by first appearance. Each document marked -1 is a unit of its own."""
    keys = np.where(copies < 0, -1 - np.arange(len(copies)), copies)
    return pd.factorize(keys)[0]


def strata_of(targets: Array, classes: int) -> Array:
    """Give what folds should have like shares of: a document's class, or its rarest label."""
    if targets.ndim == 1:
        return targets if classes else np.zeros(len(targets), np.int64)
    order = targets.sum(axis=0).argsort(kind="stable")
    return np.where(targets.any(axis=1), order[targets[:, order].argmax(axis=1)], classes)


def units_of(sources: Array | None, copies: Array, strata: Array) -> tuple[Array, Array]:
    """Number what must stay together, and mark the pieces that cannot.

    Those are the pieces of a stratum that has one source: it could not be both learned and tested.
    `sources` and `copies` are `numbered`, and `sources` is `None` if no document is a piece.
    """
    if sources is None or not len(sources):
        return copies, np.zeros(len(copies), bool)
    units = _linked(sources, copies)
    is_parted = _is_varied(copies, strata) & ~_is_varied(units, strata)
    return numbered(np.where(is_parted, len(units) + copies, units)), is_parted


def units_of_groups(sources: Array | None, groups: Array, strata: Array) -> tuple[Array, Array]:
    """Join the groups that share a source, and mark the pieces that are parted all the same.

    Those are in a stratum whose groups would all become one.
    """
    if sources is None:
        return groups, np.zeros(len(groups), bool)
    is_chained = _is_varied(groups, strata) & ~_is_varied(connected(groups, sources), strata)
    units = connected(groups, np.where(is_chained, -1, sources))
    return units, _is_varied(units, sources)


def connected(units: Array, keys: Array) -> Array:
    """Join the units that have a key in common, and keep their order. -1 stands for no key."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import connected_components

    count, rows = units.max(initial=-1) + 1, np.flatnonzero(keys >= 0)
    size = count + keys.max(initial=0) + 1
    links = csr_matrix((np.ones(len(rows)), (units[rows], count + keys[rows])), (size, size))
    return pd.factorize(connected_components(links, directed=False)[1][:count])[0][units]  # type: ignore[no-any-return]


def deal(units: Array, strata: Array, folds: int, seed: int = 0) -> Array:
    """Give each document's fold. Folds get like sizes, and like shares of each stratum."""
    (order, stratum), sizes = _shuffled(units, strata, seed), np.bincount(units)
    places = np.empty(len(sizes), np.int64)
    places[order] = np.arange(len(order)) % folds
    if sizes.max() * folds * 10 > len(units) and sizes.max() > 2:  # In turns would come out uneven.
        places[order] = _to_the_emptiest(sizes[order], stratum, folds)
    return places[units]


def deal_runs(units: Array, strata: Array, folds: int) -> Array:
    """Do as `deal`, but keep runs of neighbours together where a stratum has plenty.

    Rows that lie together often share a product, an author or a day. Were they parted, a model
    that recognizes the source would seem better than one that works on new sources.
    """
    stratum = strata[np.unique(units, return_index=True)[1]]
    order, sizes = stratum.argsort(kind="stable"), np.bincount(stratum)
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - offsets_of(sizes)[stratum[order]]
    runs = ranks // np.maximum(sizes // (folds * _RUNS_A_FOLD), 1)[stratum]
    return deal(numbered(runs * len(sizes) + stratum)[units], strata, folds)


def hold_out(units: Array, strata: Array, share: float, seed: int = 0) -> Array:
    """Mark about `share` of the documents of each stratum. There must be two units or more."""
    order, stratum = _shuffled(units, strata, seed)
    sizes = np.bincount(stratum)
    ranks = np.arange(len(order)) - offsets_of(sizes)[stratum]
    return leading(units, order[np.argsort((ranks + 0.5) / sizes[stratum], kind="stable")], share)


def leading(units: Array, order: Array, share: float) -> Array:
    """Mark the first units of `order`, as near to `share` of the documents as leaves some over."""
    totals = np.bincount(units)[order].cumsum()[:-1]
    return np.isin(units, order[: np.abs(totals - share * len(units)).argmin() + 1])


def _is_varied(values: Array, groups: Array) -> Array:
    """Mark the documents whose group has two values or more."""
    grouped = pd.Series(values).groupby(groups)
    return (grouped.transform("min") < grouped.transform("max")).to_numpy()


def _linked(sources: Array, copies: Array) -> Array:
    """Join the sources that have a piece in common.

    Where stock phrases would chain much of the corpus together, join only those that have most
    of their pieces in common.
    """
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import connected_components

    sizes = np.bincount(sources)
    earliest = sources[np.unique(copies, return_index=True)[1]][copies]
    shared = csr_matrix((np.ones(len(sources)), (sources, earliest)), (len(sizes),) * 2)
    units = connected_components(shared, directed=False)[1][sources]
    if np.bincount(units).max() > _LARGEST_LINKED_SHARE * len(units):
        is_most = 2 * shared.data > sizes[owners_of(shared.indptr)]
        shared.data *= is_most
        shared.eliminate_zeros()
        units = connected_components(shared, directed=False)[1][sources]
    return units  # type: ignore[no-any-return]


def _to_the_emptiest(sizes: Array, strata: Array, folds: int) -> Array:
    """Put each unit, the largest first, in the fold with the least of its stratum, then of all."""
    order, places = np.argsort(-sizes, kind="stable"), np.empty(len(sizes), np.int64)
    totals, loads = [0] * folds, [[0] * folds for _ in range(strata.max() + 1)]
    for unit, size, stratum in np.column_stack([order, sizes[order], strata[order]]).tolist():
        places[unit] = fold = min(zip(loads[stratum], totals, range(folds), strict=True))[2]
        loads[stratum][fold] += size
        totals[fold] += size
    return places


def _shuffled(units: Array, strata: Array, seed: int) -> tuple[Array, Array]:
    """Give the units by stratum, in random order inside each, and their strata."""
    stratum = strata[np.unique(units, return_index=True)[1]]
    order = np.random.default_rng(seed).permutation(len(stratum))
    order = order[stratum[order].argsort(kind="stable")]
    return order, stratum[order]
