"""Which terms set groups of documents apart, and how well a theme's terms go together."""

from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.sparse.csr import Rows


def distinctive(rows: Rows, groups: Array, k: int) -> Array:
    """Score each term for each group: p log(p / q), for its shares p of the group and q of all.

    Shares are of documents. A document in the group -1 is in none.
    """
    owners = rows.spread(groups)
    cells = (owners * rows.width + rows.columns)[owners >= 0]
    counts = np.bincount(cells, minlength=k * rows.width).reshape(k, rows.width)
    sizes = np.bincount(groups[groups >= 0], minlength=k)[:, np.newaxis]
    own, overall = counts / sizes.clip(1), counts.sum(axis=0) / sizes.sum().clip(1)
    ratios = np.log(own.clip(1e-12) / overall.clip(1e-12)) if np.count_nonzero(sizes) > 1 else 1
    return (own * ratios).clip(min=0).astype(np.float32)  # type: ignore[no-any-return]


def npmi(rows: Rows, themes: list[Array], smoothing: float = 0) -> Array:
    """Give each theme's mean NPMI over the pairs of its columns, by the documents that have both.

    It runs from -1 for terms that never meet, through 0 for chance, to 1 for terms that never part.
    `smoothing` is added to the documents that were seen with a pair, and to those that chance gives.
    """
    has_term: Any = (rows.to_scipy() != 0).tocsc().astype(np.float64)
    means, size = np.full(len(themes), np.nan), max(len(rows), 1)
    for place, columns in enumerate(themes):
        if len(columns) > 1:
            both = (has_term[:, columns].T @ has_term[:, columns]).toarray()
            first, second = np.triu_indices(len(columns), 1)
            joint = ((both[first, second] + smoothing) / size).clip(max=1)
            chance = (both[first, first] * both[second, second] / size + smoothing) / size
            with np.errstate(divide="ignore", invalid="ignore"):
                scores = np.log(joint / chance) / -np.log(joint)
            means[place] = np.select([joint == 0, joint == 1], [-1, 1], scores).mean()
    return means
