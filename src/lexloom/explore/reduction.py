"""The main directions of sparse rows: latent semantic analysis."""

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.dense_products import times_dense

_SPARE = 10
_ROUNDS = 4


def latent(rows: Rows, dimensions: int, seed: int = 0) -> Array:
    """Give each row's coordinates along the leading singular vectors, by a randomized SVD."""
    columns = rows.transposed()
    width = min(dimensions + _SPARE, *rows.shape)
    basis = np.random.default_rng(seed).standard_normal((rows.width, width), np.float32)
    for _ in range(_ROUNDS):
        basis = _orthonormal(times_dense(columns, _orthonormal(times_dense(rows, basis))))
    return leading(times_dense(rows, basis), dimensions)


def leading(points: Array, dimensions: int) -> Array:
    """Turn dense points so that their widest spread about the origin comes first, and cut the rest."""
    directions = np.linalg.eigh((points.T @ points).astype(np.float64))[1][:, ::-1][:, :dimensions]
    turned = points @ directions.astype(np.float32)
    if not turned.size:
        return turned
    return turned * np.sign(turned[np.abs(turned).argmax(axis=0), np.arange(turned.shape[1])])  # type: ignore[no-any-return]


def _orthonormal(tall: Array) -> Array:
    """Give a basis of the columns' span. Going by their small Gram matrix is far quicker than QR."""
    values, vectors = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    solid = values > values.max(initial=0) * 1e-7
    return np.ascontiguousarray(
        tall @ (vectors[:, solid] / np.sqrt(values[solid])).astype(np.float32)
    )
