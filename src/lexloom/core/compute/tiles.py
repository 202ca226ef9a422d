"""Products of small matrices of 16-bit integers, a tile at a time.

They are exact, they need no threads of a BLAS, and processors do twice as many of them as of floats.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel
from lexloom.core.compute.lanes import aligned_zeros
from lexloom.core.compute.numba_internals import counting, span_pointer, variable, width_of

HEIGHT, WIDTH = 4, 16

_BAND = 32  # Rows that stay in the nearest cache.
_INT = ir.IntType(32)
_PAIRS = ir.VectorType(ir.IntType(16), 2 * WIDTH)
_SUMS, _FLOATS = ir.VectorType(_INT, WIDTH), ir.VectorType(ir.FloatType(), WIDTH)


def tiled(matrix: Array) -> Array:
    """Lay out a matrix with an even number of rows for `multiply`, and pad its columns."""
    padded = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % WIDTH)))
    flat = aligned_zeros(1, padded.size // 2).view(np.int16).reshape(-1)
    flat[:] = padded.reshape(len(matrix) // 2, 2, -1, WIDTH).transpose(2, 0, 3, 1).reshape(-1)
    return frozen(flat)


def _dot_pairs(builder: Any, one: Any, other: Any) -> Any:
    """LLVM knows this as one instruction."""
    wide = ir.VectorType(_INT, 2 * WIDTH)
    products = builder.mul(builder.sext(one, wide), builder.sext(other, wide))
    halves = (_SUMS(list(range(start, 2 * WIDTH, 2))) for start in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, half) for half in halves))


def _tile_of(height: int) -> Callable[[Array, int, Array, int, Array], None]:
    def define(_typing: Any, left: Any, _row: Any, right: Any, _column: Any, out: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            inputs, row, weights, column, outputs = arguments
            index = row.type

            depth, width = (
                width_of(context, builder, left, inputs),
                width_of(context, builder, out, outputs),
            )
            rows = [builder.add(row, index(place)) for place in range(height)]
            totals = [variable(builder, _SUMS(None)) for _ in rows]
            with counting(builder, builder.lshr(depth, index(1))) as pair:
                at = builder.add(builder.mul(column, depth), builder.mul(pair, index(2 * WIDTH)))
                pointer = span_pointer(context, builder, right, weights, at, 2 * WIDTH, _PAIRS)
                factors = builder.load(pointer, align=2, typ=_PAIRS)
                for own, total in zip(rows, totals, strict=True):
                    at = builder.add(builder.mul(own, depth), builder.shl(pair, index(1)))
                    pointer = span_pointer(context, builder, left, inputs, at, 2, _INT)
                    two = builder.load(pointer, align=2, typ=_INT)
                    first = builder.insert_element(_SUMS(None), two, _INT(0))
                    each = builder.bitcast(
                        builder.shuffle_vector(first, first, _SUMS(None)), _PAIRS
                    )
                    added = builder.add(builder.load(total), _dot_pairs(builder, each, factors))
                    builder.store(added, total)
            for own, total in zip(rows, totals, strict=True):
                at = builder.add(builder.mul(own, width), column)
                pointer = span_pointer(context, builder, out, outputs, at, WIDTH, _FLOATS)
                builder.store(builder.sitofp(builder.load(total), _FLOATS), pointer, align=4)

        return types.void(left, types.int64, right, types.int64, out), generate

    return intrinsic(define)  # type: ignore[no-any-return]


_tile, _strip = _tile_of(HEIGHT), _tile_of(1)


@kernel
def multiply(left: Array, rows: int, right: Array, out: Array) -> None:
    """Write the first rows of `left @ right`, and up to the next multiple of `HEIGHT`.

    `left` is int16, `right` is from `tiled`, and `out` is float32. Both tables are contiguous.
    """
    for first in range(0, rows, _BAND):
        for column in range(0, out.shape[1], WIDTH):
            for row in range(first, min(first + _BAND, rows), HEIGHT):
                _tile(left, row, right, column, out)


@helper
def multiply_row(left: Array, right: Array, columns: int, out: Array) -> None:
    """Do as `multiply` for the first row alone, and for so many columns."""
    for column in range(0, columns, WIDTH):
        _strip(left, 0, right, column, out)
