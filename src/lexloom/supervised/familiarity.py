"""How like a classifier's training texts a new one is, and how like each other new ones are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, check_vector, owners_of
from lexloom.core.messages.options import number
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.features.weighting import unit_rows
from lexloom.learn.committee import Task
from lexloom.learn.folds import deal, numbered, strata_of
from lexloom.recipe.blocks import Block
from lexloom.recipe.encoding import Embedded

_FOLDS = 10
_ENOUGH_COSINES = 300
_DOCUMENTS, _DOCUMENTS_A_CLASS = 2000, 20
_CELLS_AT_ONCE = 1 << 22
_POOL = 10  # Times as many doubtful texts are looked at as are asked for.


@dataclass(frozen=True, eq=False)
class Centroids(Savable, saved_as="Centroids"):
    """The mean of each class in one block of features, at length 1."""

    rows: Rows
    usual: Array
    """The cosines of held-out training texts with their nearest centroid, in order."""

    def familiarity(self, block: Block, data: Counts | Embedded) -> Array:
        """Give the share of the training texts that are no nearer to a class than each of these."""
        cosines = _nearest(_points(block, data), self.rows.to_scipy())
        return np.searchsorted(self.usual, cosines, "right") / len(self.usual) * (cosines > 0)

    def _validate(self) -> None:
        check_vector(self.usual, np.float64)
        require(len(self.usual) and len(self.rows))


def telling_block(blocks: Sequence[Block]) -> int:
    """Find the block that best tells what a text is about: vectors, or else the first of words."""
    return next((place for place, block in enumerate(blocks) if block.count is None), 0)


def centroids_of(parts: Sequence[tuple[Block, Any]], task: Task) -> Centroids | None:
    """Learn the centroids from some of the documents. With one example a class there are none."""
    block, data = parts[telling_block([block for block, _ in parts])]
    strata = strata_of(task.targets, task.classes)
    sizes, random = np.bincount(strata), np.random.default_rng(0)
    wanted = np.maximum(_DOCUMENTS * sizes / len(strata), _DOCUMENTS_A_CLASS)
    some = np.flatnonzero(random.random(len(strata)) < (wanted / sizes.clip(1))[strata])
    points, strata = _points(block, data.take(some)), strata[some]
    folds = deal(numbered(task.units[some]), strata, _FOLDS)
    usual: list[float] = []
    for fold in np.unique(folds):
        is_held = (folds == fold) & np.isin(strata, strata[folds != fold])
        if is_held.any() and len(usual) < _ENOUGH_COSINES:
            usual += _nearest(points[is_held], _means(points[~is_held], strata[~is_held])).tolist()
    return Centroids(Rows.from_scipy(_means(points, strata)), np.sort(usual)) if usual else None


def is_unfamiliar(familiarity: Array | None, least: float | None) -> Any:
    """Mark the texts that fall below a user's limit, if there is one."""
    if familiarity is None or least is None:
        return False
    hint = "It is the share of texts like the training ones that may be left out too, such as 0.05."
    return familiarity < number("min_familiarity", least, 0, 1, hint)


def varied(doubts: Array, copies: Array, block: Block, data: Counts | Embedded, k: int) -> Array:
    """Pick `k` distinct texts among the most doubtful, each standing for many that no other does."""
    is_filled = data.lengths > 0 if isinstance(data, Counts) else data.matrix.any(axis=1)
    firsts = np.unique(copies, return_index=True)[1]
    firsts = firsts[is_filled[firsts]]
    pool = firsts[np.argsort(-doubts[firsts], kind="stable")[: max(min(_POOL * k, _DOCUMENTS), k)]]
    if len(pool) <= k:
        return pool
    points = _points(block, data.take(pool))
    cosines = points @ points.T
    cosines = (cosines if isinstance(cosines, np.ndarray) else cosines.toarray()).astype(np.float32)
    covered = np.zeros(len(pool), np.float32)
    picks: list[int] = []
    for _ in range(k):
        gains = np.maximum(cosines - covered, 0) @ doubts[pool].astype(np.float32)
        gains[picks] = -1
        picks.append(int(gains.argmax()))
        covered = np.maximum(covered, cosines[picks[-1]])
    return pool[picks]


def _points(block: Block, data: Counts | Embedded) -> Any:
    """Give rows of length 1, dense or sparse. One is shorter by the part of its text that is unknown."""
    if isinstance(data, Embedded):
        return unit_vectors(data.matrix)
    rows = unit_rows(block.rows(data))
    known = np.bincount(owners_of(data.rows.offsets), data.rows.values, len(rows))
    return rows.to_scipy(rows.values * rows.spread(np.minimum(known / data.lengths.clip(1), 1)))


def _means(points: Any, strata: Array) -> Any:
    from scipy.sparse import csr_matrix

    members = csr_matrix((np.ones(len(strata)), (strata, np.arange(len(strata)))))
    return unit_rows(Rows.from_scipy(csr_matrix(members @ points))).to_scipy()


def _nearest(points: Any, centroids: Any) -> Array:
    columns = centroids.T.toarray() if isinstance(points, np.ndarray) else centroids.T.tocsr()
    cosines, step = np.zeros(points.shape[0]), max(_CELLS_AT_ONCE // centroids.shape[0], 1)
    for first in range(0, len(cosines), step):
        table = points[first : first + step] @ columns
        cosines[first : first + step] = (
            table if isinstance(table, np.ndarray) else table.toarray()
        ).max(axis=1)
    return cosines.round(6)
