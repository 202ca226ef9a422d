"""Arithmetic on a row of scores, one for each tag, in vector registers.

Numba unrolls so short a loop into scalar code, because it cannot prove that the arrays are apart.
Positions count values from the start of a flat array.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.numba_internals import (
    as_tuple,
    call_llvm,
    counting,
    span_pointer,
    variable,
)

WIDTH = 48
"""The room in a row. A model may have fewer tags."""

_LANES = 16  # LLVM takes a vector apart if its size is no power of two, so a row is several.
_STARTS = range(0, WIDTH, _LANES)
_VECTOR = ir.VectorType(ir.IntType(16), _LANES)
_POSITION = ir.IntType(64)


def _addresses(context: Any, builder: Any, kind: Any, value: Any, position: Any) -> list[Any]:
    """Give the address of each vector of the row at `position`."""
    vector = ir.VectorType(ir.IntType(kind.dtype.bitwidth), _LANES)
    positions = (builder.add(position, position.type(start)) for start in _STARTS)
    return [span_pointer(context, builder, kind, value, at, _LANES, vector) for at in positions]


def _load(context: Any, builder: Any, kind: Any, value: Any, position: Any) -> list[Any]:
    vector = ir.VectorType(ir.IntType(kind.dtype.bitwidth), _LANES)
    addresses = _addresses(context, builder, kind, value, position)
    return [builder.sext(builder.load(at, align=1, typ=vector), _VECTOR) for at in addresses]


def _largest(builder: Any, vectors: list[Any]) -> Any:
    name = f"llvm.vector.reduce.smax.v{_LANES}i16"
    merged = reduce(lambda a, b: builder.select(builder.icmp_signed(">", a, b), a, b), vectors)
    return call_llvm(builder, name, _VECTOR.element, [merged])


def _equal(builder: Any, vectors: list[Any], value: Any) -> list[Any]:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    repeated = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _LANES)(None))
    return [builder.icmp_signed("==", vector, repeated) for vector in vectors]


def _summing(onto_target: bool) -> Callable[[Array, Array, int, int, Array, int], None]:
    def define(
        _typing: Any, source: Any, starts: Any, _first: Any, _last: Any, target: Any, _position: Any
    ) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            rows, positions, first, last, *output = arguments
            zeros = [_VECTOR(None) for _ in _STARTS]
            initial = _load(context, builder, target, *output) if onto_target else zeros
            totals = [variable(builder, vector) for vector in initial]
            with counting(builder, last, start=first) as index:
                at = span_pointer(context, builder, starts, positions, index, 1, _POSITION)
                start = builder.load(at, typ=_POSITION)
                row = _load(context, builder, source, rows, start)
                for total, vector in zip(totals, row, strict=True):
                    builder.store(builder.add(builder.load(total), vector), total)
            addresses = _addresses(context, builder, target, *output)
            for total, address in zip(totals, addresses, strict=True):
                builder.store(builder.load(total), address, align=1)

        return types.void(source, starts, types.int64, types.int64, target, types.int64), generate

    return intrinsic(define)  # type: ignore[no-any-return]


def _best_of_row(_typing: Any, scores: Any, _position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row, lowest = _load(context, builder, scores, *arguments), _VECTOR([-(1 << 15)] * _LANES)
        negated_tags = [_VECTOR([-start - lane for lane in range(_LANES)]) for start in _STARTS]
        top = _largest(builder, row)
        tops = zip(_equal(builder, row, top), negated_tags, strict=True)
        negated = _largest(builder, [builder.select(is_top, tags, lowest) for is_top, tags in tops])
        bests = zip(_equal(builder, negated_tags, negated), row, strict=True)
        second = _largest(
            builder, [builder.select(is_best, lowest, part) for is_best, part in bests]
        )
        negated, top, second = (builder.sext(v, ir.IntType(64)) for v in (negated, top, second))
        answer = [builder.neg(negated), builder.sub(top, second)]
        return as_tuple(builder, answer)

    return types.UniTuple(types.int64, 2)(scores, types.int64), generate


sum_rows = _summing(onto_target=False)
"""Write the sum of the int8 or int16 rows at `starts[first:last]` to a row of an int16 array."""

add_rows = _summing(onto_target=True)
"""Do as `sum_rows`, but add to the row."""

best_of_row: Callable[[Array, int], tuple[int, int]] = intrinsic(_best_of_row)
"""Give the first tag with the highest score, and its lead over the next best."""
