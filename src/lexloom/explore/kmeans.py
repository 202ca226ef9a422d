"""Spherical k-means, with all of its starts in each pass over the points.

scikit-learn's takes milliseconds to set up each start, and most of a second to import.
"""

from functools import partial

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.compiled import kernel
from lexloom.core.compute.threads import run_parts

_FEW_POINTS = 3000
_ROUNDS = 50
_SETTLED = 1e-4
_BLOCK = 2048  # Fixed, so that the sums do not depend on the number of threads.
_BLOCKS_AT_ONCE = 16


def kmeans(points: Array, k: int, seed: int, anchors: Array | None = None) -> Array:
    """Give `k` centres of length 1 for single-precision rows of length 1: the best of some starts.

    The first centres are the `anchors`, which stay where they are.
    """
    anchors = points[:0] if anchors is None else anchors
    starts = 10 if len(points) < _FEW_POINTS else 2
    centres = _spread_out(points, k, starts, np.random.default_rng(seed), anchors)
    blocks = [points[first : first + _BLOCK] for first in range(0, len(points), _BLOCK)]
    fits, moving = np.full(starts, -np.inf), np.arange(starts)
    for _ in range(_ROUNDS):
        add_up, sums = partial(_cluster_sums, centres[moving]), np.zeros_like(centres[moving])
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            sums += sum(run_parts(add_up, blocks[first : first + _BLOCKS_AT_ONCE]))
        lengths = np.linalg.norm(sums, axis=2, keepdims=True)
        # A centre without points stays where it is.
        centres[moving] = np.divide(sums, lengths, out=centres[moving], where=lengths > 0)
        centres[:, : len(anchors)] = anchors
        before, fits[moving] = fits[moving], lengths.sum(axis=(1, 2))
        moving = moving[fits[moving] - before > _SETTLED * fits[moving]]
        if not len(moving):
            break
    return unit_vectors(centres[fits.argmax()])


def _spread_out(
    points: Array, k: int, starts: int, random: np.random.Generator, anchors: Array
) -> Array:
    """Pick each start's centres by greedy k-means++: the best of a few far points, `k` times."""
    picks, each = np.zeros((starts, k), np.int64), np.arange(starts)
    picks[:, 0] = random.integers(len(points), size=starts)
    gaps = (1 - points[picks[:, 0]] @ points.T).clip(min=0)
    if len(anchors):
        gaps[:] = (1 - (anchors @ points.T).max(axis=0)).clip(min=0)
    for place in range(max(len(anchors), 1), k):
        ladders = gaps.cumsum(axis=1, dtype=np.float64)
        draws = random.random((starts, 2 + int(np.log(k)))) * ladders[:, -1:]
        candidates = np.array(list(map(np.searchsorted, ladders, draws, strict=True)))
        theirs = 1 - (points[candidates.ravel()] @ points.T).reshape(*candidates.shape, -1)
        np.clip(theirs, 0, gaps[:, np.newaxis], out=theirs)
        best = theirs.sum(axis=2).argmin(axis=1)
        picks[:, place], gaps = candidates[each, best], theirs[each, best]
    centres = points[picks]
    centres[:, : len(anchors)] = anchors
    return centres


def _cluster_sums(centres: Array, points: Array) -> Array:
    """Add up, for each start, the points that are closest to each of its centres."""
    cosines = points @ centres.reshape(-1, points.shape[1]).T
    sums = np.zeros_like(centres)
    _add_points(points, cosines.reshape(len(points), len(centres), -1).argmax(axis=2), sums)
    return sums


@kernel
def _add_points(points: Array, closest: Array, sums: Array) -> None:
    """Add each point to `sums[start, closest[point, start]]`, for every start."""
    for row in range(len(points)):
        for start in range(len(sums)):
            point, total = points[row], sums[start, closest[row, start]]
            for column in range(len(point)):
                total[column] += point[column]
