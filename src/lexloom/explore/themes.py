"""Finding what documents are about: topics by NMF, and clusters by k-means."""

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.spelling import Message, keyword
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.dense_products import times_dense
from lexloom.explore.kmeans import kmeans
from lexloom.explore.reduction import latent

_ENOUGH_DOCUMENTS = 20
_ENOUGH_TERMS = 20
_TOPIC_TERMS = 10_000
_CLUSTER_TERMS = 30_000
_DOCUMENTS = 30_000
_DOCUMENTS_A_CLUSTER = 100
_TOPIC_ROUNDS = 80
_SETTLED = 3e-3
_LATENT_DIMENSIONS = 118  # With the spare ones, two strips of lanes.
_REFINEMENTS = 15
_MIXING_ROUNDS = 40
_NEAR = 0.3


def telling_columns(rows: Rows, for_topics: bool) -> Array:
    """Pick the terms that can group documents: in two or more of them, and in at most half."""
    frequency = rows.column_sizes()
    chosen = np.flatnonzero((frequency >= 2) & (frequency <= len(rows) / 2))
    if len(rows) < _ENOUGH_DOCUMENTS or len(chosen) < _ENOUGH_TERMS:
        chosen = np.flatnonzero(frequency)
    most = _TOPIC_TERMS if for_topics else _CLUSTER_TERMS
    return np.sort(chosen[np.argsort(-frequency[chosen], kind="stable")[:most]]).astype(np.int32)


def check_enough(k: int, documents: int, what: str) -> None:
    """Refuse more groups than there are documents to put in them."""
    if k > documents:
        raise InputError(
            f"{k:,} {what} need at least as many documents with terms, but there are {documents:,}. "
            + ("Lower " + keyword("k") + ", or cut long texts up with ")
            + Message("chunks().", "--chunks.", "--chunks")
        )


def find_topics(rows: Rows, k: int, seed: int, anchors: Array) -> Array:
    """Give each topic's weights on the columns, with length 1.

    This is scikit-learn's method, coordinate descent from an NNDSVD start, on products that are
    several times as quick. The terms of each of the `anchors` stay in one of the first topics.
    """
    filled = np.flatnonzero(lengths_of(rows.offsets))
    check_enough(k, len(filled), "topics")
    rows = rows.take(_some_of(filled, _DOCUMENTS, seed))
    columns = rows.transposed()
    weights, topics = _start(rows, columns, k, seed)
    if len(anchors):
        weights, topics = _with_anchors(weights, topics, rows, anchors)
    has_seeds = weights[: len(anchors)] > 0
    for _ in range(_TOPIC_ROUNDS):
        before = topics.copy()
        _improve(weights, times_dense(rows, topics.T).T, topics @ topics.T)
        weights[: len(anchors)] *= has_seeds  # Or a rare theme would fill up with others.
        _improve(topics, times_dense(columns, weights.T).T, weights @ weights.T)
        _hold(topics, anchors)
        if np.abs(topics - before).sum() < _SETTLED * topics.sum():
            break
    return unit_vectors(topics)


def topic_weights(rows: Rows, topics: Array) -> Array:
    """Give the mix of topics, none negative, that comes closest to each row.

    Every row gets the same rounds, so it does not matter which rows come together.
    """
    overlaps, pull = topics @ topics.T, times_dense(rows, topics.T).T.copy()
    weights = np.zeros_like(pull)
    for _ in range(_MIXING_ROUNDS):
        _improve(weights, pull, overlaps)
    return weights.T.copy()


def _start(rows: Rows, columns: Rows, k: int, seed: int) -> tuple[Array, Array]:
    """Take of each pair of singular vectors the side, positive or negative, that has more weight."""
    left = unit_vectors(latent(rows, k, seed).T)
    right = times_dense(columns, left.T).T
    sizes = [
        np.linalg.norm(np.maximum(s * left, 0), axis=1)
        * np.linalg.norm(np.maximum(s * right, 0), axis=1)
        for s in (1, -1)
    ]
    signs = np.where(sizes[0] >= sizes[1], np.float32(1), np.float32(-1))[:, np.newaxis]
    weights, topics = np.zeros((k, len(rows)), np.float32), np.zeros((k, rows.width), np.float32)
    weights[: len(left)] = np.maximum(signs * left, 0)
    topics[: len(left)] = np.maximum(signs * right, 0)
    return weights, topics


def _with_anchors(weights: Array, topics: Array, rows: Rows, anchors: Array) -> tuple[Array, Array]:
    """Start the first topics at their seed words, in place of those that are most like them."""
    kept = list(range(len(topics)))
    for likeness in anchors @ unit_vectors(topics).T:
        kept.remove(max(reversed(kept), key=likeness.__getitem__))
    seeded = times_dense(rows, anchors.T).T
    return np.vstack([seeded, weights[kept]]), np.vstack([anchors, topics[kept]])


def _hold(topics: Array, anchors: Array) -> None:
    """Keep each seed word out of other topics, and among the top terms of its own."""
    if len(anchors):
        is_seed, seeded = anchors > 0, topics[: len(anchors)]
        # A seed weighs at least as much as its topic's best other term.
        floors = np.where(is_seed, 0, seeded).max(axis=1, keepdims=True).clip(1e-6)
        own = np.where(is_seed, np.maximum(seeded, floors), 0)
        topics[:, is_seed.any(axis=0)] = 0
        seeded += own


def _improve(factor: Array, pull: Array, overlaps: Array) -> None:
    """Set each topic's row of one factor to its best values, none negative, given the rest."""
    pull = np.ascontiguousarray(pull)
    for topic in np.flatnonzero(overlaps.diagonal() > 0):
        slope = pull[topic] - np.einsum("t,tn->n", overlaps[topic], factor)
        factor[topic] = np.maximum(factor[topic] + slope / overlaps[topic, topic], 0)


def find_centres(points: Array, k: int, seed: int, anchors: Array) -> Array:
    """Give the unit centres of k-means on dense rows of length 1. The first are the `anchors`."""
    filled = np.flatnonzero(points.any(axis=1))
    check_enough(k, len(filled), "clusters")
    some = points[_some_of(filled, max(_DOCUMENTS, _DOCUMENTS_A_CLUSTER * k), seed)]
    return kmeans(some, k, seed, anchors)


def anchors_near(points: Array, seeds: Array) -> Array:
    """Move each seed's vector halfway to the rows that lie near it, if any do.

    Near is by the rows' own spread, since the cosines of some models are all high.
    """
    cosines = points @ seeds.T
    floors = np.median(cosines[points.any(axis=1)], axis=0)
    is_near = cosines >= floors + _NEAR * (1 - floors)
    return unit_vectors(seeds + unit_vectors(is_near.T.astype(np.float32) @ points))


def _some_of(rows: Array, most: int, seed: int) -> Array:
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def find_term_centres(rows: Rows, k: int, seed: int, anchors: Array) -> Array:
    """Cluster in a latent space, where related words meet, then refine by the terms themselves."""
    rows = rows.take(np.flatnonzero(lengths_of(rows.offsets)))
    check_enough(k, len(rows), "clusters")
    points = unit_vectors(latent(rows, min(_LATENT_DIMENSIONS, max(10 * k, 10)), seed))
    points[~points.any(axis=1), 0] = 1
    starts = points[:0]
    if len(anchors):  # A seeded cluster stays at the documents that have its words.
        likeness = times_dense(rows, anchors.T)
        starts = unit_vectors(likeness.T @ points)
        anchors = unit_vectors(anchors + unit_vectors(times_dense(rows.transposed(), likeness).T))
    labels = (points @ find_centres(points, k, seed, starts).T).argmax(axis=1)
    for _ in range(_REFINEMENTS):
        cells = rows.spread(labels * rows.width) + rows.columns
        centres = unit_vectors(np.bincount(cells, rows.values, k * rows.width).reshape(k, -1))
        centres[: len(anchors)] = anchors
        labels, before = times_dense(rows, centres.T).argmax(axis=1), labels
        if (labels != before).mean() < 0.002:
            break
    return centres
