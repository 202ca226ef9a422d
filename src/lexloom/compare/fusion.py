"""Merging rankings whose scores cannot be compared."""

from collections.abc import Sequence

from lexloom.core.ranking import best_of_rows, ranks_in
from lexloom.core.rows import Rows

DEPTH = 100
"""Each ranking should be at least this long."""

_DAMPING = 60  # The constant of Cormack, Clarke and Büttcher's reciprocal rank fusion.


def fused(rankings: Sequence[Rows], k: int) -> Rows:
    """Give each query's `k` best documents by the sum of 1 / (60 + rank)."""
    first, *others = (
        rows.with_values(1 / (_DAMPING + ranks_in(rows))).to_scipy() for rows in rankings
    )
    return best_of_rows(Rows.from_scipy(sum(others, first)), k)
