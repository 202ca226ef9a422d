"""How far a share of a sample may be from that of all."""

from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array

_Z = 1.959964


def wilson(shares: Any, sizes: Any) -> tuple[Any, Any]:
    """Give Wilson's 95% interval for shares of samples of these sizes. Of none, it is 0 to 1.

    >>> from lexloom.core.compute.intervals import wilson
    >>> [round(float(end), 3) for end in wilson(1 / 3, 9)]
    [0.121, 0.646]
    """
    shares = np.clip(shares, 0, 1)
    centres = (sizes * shares + _Z**2 / 2) / (sizes + _Z**2)
    reaches = _Z * np.sqrt(sizes * shares * (1 - shares) + _Z**2 / 4) / (sizes + _Z**2)
    return np.clip(centres - reaches, 0, shares), np.clip(centres + reaches, shares, 1)


def clustered_wilson(counts: Array, lengths: Array, groups: Array) -> tuple[Array, Array]:
    """Do as `wilson` for each group's share of words, from documents' counts by term and lengths.

    A word comes in bursts, so the sample counts as smaller by how much documents differ (Kish, 1965).
    """
    totals, squares = np.zeros((2, groups.max(initial=0) + 1, counts.shape[1]))
    np.add.at(totals, groups, counts)
    sizes = np.bincount(groups, lengths, len(totals))[:, np.newaxis]
    shares = totals / sizes.clip(1)
    np.add.at(squares, groups, np.square(counts - shares[groups] * lengths[:, np.newaxis]))
    return wilson(shares, sizes / (squares / (sizes * shares * (1 - shares)).clip(1e-9)).clip(1))
