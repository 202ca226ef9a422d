"""A flat map on which similar documents or words lie together.

Each point is pulled toward its nearest neighbours by cosine and pushed away from a random few
others, as in LargeVis and UMAP. Points are complex numbers until the end.
"""

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.threads import one_library_thread
from lexloom.core.sparse.csr import Rows
from lexloom.explore.reduction import latent, leading
from lexloom.features.weighting import unit_rows

LANDMARKS = 3000
_DIMENSIONS = 60
_NEIGHBOURS = 12
_STRANGERS = 12
_ROUNDS = 250
_BLOCK = 1000


def plane(vectors: Rows | Array, seed: int = 0) -> Array:
    """Give each row an x and a y from -1 to 1. Nearness has a meaning; axes and wide gaps have none.

    Equal rows share a spot, and rows of zeros lie in a corner. Of more than `LANDMARKS` distinct
    rows, a sample is laid out and the rest are put beside their neighbours in it, so that time
    and memory grow in step with the rows.
    """
    # Threads would change the last digits, which the layout magnifies, and stall on busy cores.
    with one_library_thread():
        return _plane(_directions(vectors, seed), seed)


def _plane(points: Array, seed: int) -> Array:
    spots = np.zeros(len(points), np.complex64)
    filled = points.any(axis=1)
    if filled.any():
        kept = points[filled]
        whole_rows = kept.round(4).view(f"V{kept[0].nbytes}").ravel()
        _, firsts, copies = np.unique(whole_rows, return_index=True, return_inverse=True)
        # Keeping the rows' own order makes the map independent of the bytes' order.
        order = firsts.argsort()
        found = _spots(kept[firsts[order]], np.random.default_rng(seed))
        spots[filled] = _centred(found)[order.argsort()[copies]]
        spots[~filled] = -1 - 1j
    return np.column_stack([spots.real, spots.imag]).astype(np.float64)


def _directions(vectors: Rows | Array, seed: int) -> Array:
    """Give dense rows of length 1 or 0."""
    if not isinstance(vectors, Rows):
        points = np.asarray(vectors, np.float32)
    elif vectors.values.any():
        # Few documents would each keep a dimension of their own, which hides what they share.
        dimensions = min(_DIMENSIONS, max(8, len(vectors) // 4))
        points = latent(unit_rows(vectors), dimensions, seed)
    else:
        points = np.zeros((len(vectors), 1), np.float32)
    return np.ascontiguousarray(unit_vectors(points))


def _spots(points: Array, random: np.random.Generator) -> Array:
    if len(points) <= LANDMARKS:
        return _laid_out(points, random)
    sample = random.choice(len(points), LANDMARKS, replace=False)
    landmarks = _laid_out(points[sample], random)
    near = landmarks[_neighbours(points, points[sample], 3)[0]]
    # The mean of neighbours in different groups would lie in the gap between them.
    weights = 1 / (1 + np.abs(near - near[:, :1]) ** 2)
    spots: Array = (near * weights).sum(axis=1) / weights.sum(axis=1)
    spots[sample] = landmarks
    return spots


def _laid_out(points: Array, random: np.random.Generator) -> Array:
    count = len(points)
    flat = leading(points - points.mean(axis=0), 2)
    spots = 5 * _centred(flat @ np.array([1, 1j], np.complex64)[: flat.shape[1]])
    if count <= 3:  # Three points lie in a plane as they are.
        return spots
    spots += 0.05 * random.standard_normal(2 * count, np.float32).view(np.complex64)
    neighbours, cosines = _neighbours(points, points, min(_NEIGHBOURS, int(count**0.5)) + 1)
    pulls = _pulls(cosines[:, 1:])
    neighbours = neighbours[:, 1:]
    ends = neighbours.ravel()
    for step in np.linspace(0.6, 0.01, _ROUNDS, dtype=np.float32):
        toward = spots[neighbours] - spots[:, np.newaxis]
        toward *= pulls / (1 + _squared(toward))
        back = np.bincount(ends, toward.real.ravel(), count)
        back = back + 1j * np.bincount(ends, toward.imag.ravel(), count)
        away = spots - spots[random.integers(count, size=(_STRANGERS, count))]
        squares = _squared(away)
        away *= 1 / ((0.05 + squares) * (1 + squares))
        force = toward.sum(axis=1) - back + 0.5 * away.sum(axis=0) - 0.003 * spots
        spots += step * force / np.maximum(1, np.abs(force) / 2)
    return spots


def _neighbours(points: Array, among: Array, k: int) -> tuple[Array, Array]:
    """Give the positions and cosines of each point's `k` nearest, the nearest first."""
    positions, cosines = np.empty((len(points), k), np.intp), np.empty((len(points), k), np.float32)
    for first in range(0, len(points), _BLOCK):
        block = points[first : first + _BLOCK] @ among.T
        rows = np.arange(len(block))
        for rank in range(k):
            best = block.argmax(axis=1)
            positions[first + rows, rank], cosines[first + rows, rank] = best, block[rows, best]
            block[rows, best] = -2
    return positions, cosines


def _pulls(cosines: Array) -> Array:
    """Let nearer neighbours pull harder, and unrelated ones not at all."""
    behind = cosines[:, :1] - cosines
    pulls: Array = np.exp(-behind / (behind.mean(axis=1, keepdims=True) + 0.02))
    return pulls * (cosines > 0.01)


def _squared(spots: Array) -> Array:
    squares: Array = spots.real**2 + spots.imag**2
    return squares


def _centred(spots: Array) -> Array:
    """Fit the spots into the square from -1 to 1, keeping their shape."""
    middle = complex(spots.real.min() + spots.real.max(), spots.imag.min() + spots.imag.max()) / 2
    spots = spots - middle
    return spots / (max(np.abs(spots.real).max(), np.abs(spots.imag).max()) or 1)
