"""The product of every pair of rows, which is their cosine if they have length 1."""

import numpy as np

from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.compute.compiled import kernel, unsigned
from lexloom.core.compute.threads import SMALLEST_PART, run_parts, split_rows
from lexloom.core.sparse.csr import Rows


def check_table(height: int, width: int, remedy: str, cell_bytes: int = 8) -> None:
    """Refuse a table of all pairs that cannot fit in memory."""
    check_memory(cell_bytes * height * width, f"A table of {height:,} by {width:,} texts", remedy)


def all_products(left: Rows, right: Rows) -> Array:
    """Multiply rows into a dense table."""
    postings = right.transposed()
    table = np.zeros((len(left), len(right)))

    def fill(block: tuple[int, int]) -> None:
        part, out = left.between(*block), table[block[0] : block[1]]
        source = (postings.values, postings.columns, postings.offsets)
        _multiply(part.values, part.columns, part.offsets, *source, out)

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
