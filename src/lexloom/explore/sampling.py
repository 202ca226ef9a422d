"""Picking what to show where there is too much."""

import numpy as np

from lexloom.core.compute.arrays import Array


def evenly_spaced(count: int, most: int) -> Array:
    """Pick up to `most` of `count` positions, from the first to the last.

    >>> evenly_spaced(9, 3).tolist(), evenly_spaced(2, 3).tolist()
    ([0, 4, 8], [0, 1])
    """
    return np.linspace(0, count - 1, min(most, count)).round().astype(np.intp)
