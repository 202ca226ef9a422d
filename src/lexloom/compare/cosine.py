"""The cosine of every pair of rows."""

import numpy as np

from lexloom.core.arrays import Array, check_memory
from lexloom.core.compiled import kernel, unsigned
from lexloom.core.rows import Rows
from lexloom.core.threads import SMALLEST_PART, run_parts, split_rows


def all_cosines(left: Rows, right: Rows) -> Array:
    """Multiply rows of length 1 into a dense table."""
    check_memory(
        8 * len(left) * len(right),
        f"A table of {len(left):,} by {len(right):,} similarities",
        "Use nearest(k=10) for each document's closest neighbours, or filter or group first.",
    )
    postings = right.transposed()
    table = np.zeros((len(left), len(right)))

    def fill(block: tuple[int, int]) -> None:
        part, out = left.between(*block), table[block[0] : block[1]]
        source = (postings.values, postings.columns, postings.offsets)
        _multiply(part.values, part.columns, part.offsets, *source, out)
        out.clip(-1, 1, out=out)  # Rounding can leave a hair over 1, which arccos would refuse.

    run_parts(fill, split_rows(left.offsets, 0, len(left), table.size // SMALLEST_PART))
    return table


@kernel
def _multiply(
    values: Array,
    terms: Array,
    offsets: Array,
    weights: Array,
    documents: Array,
    starts: Array,
    out: Array,
) -> None:
    """Add to `out` the products of rows with each term's list of (document, weight)."""
    for row in range(len(offsets) - 1):
        sums = out[row]
        for index in range(offsets[row], offsets[row + 1]):
            value, term = values[index], terms[index]
            for place in range(starts[term], starts[term + 1]):
                sums[unsigned(documents[unsigned(place)])] += value * weights[unsigned(place)]
