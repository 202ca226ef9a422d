"""Adding up the rows of each group."""

import numpy as np

from lexloom.core.groups import Groups
from lexloom.core.rows import Rows


def sum_rows(rows: Rows, groups: Groups) -> Rows:
    """Give one row a group."""
    order, offsets = groups.members()
    membership = Rows(
        np.ones(len(order), rows.values.dtype), order.astype(np.int32), offsets, len(rows)
    )
    return Rows.from_scipy(membership.to_scipy() @ rows.to_scipy(rows.values))
