"""Arithmetic on strips of numbers, which the compiler keeps in registers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.numba_internals import (
    counting,
    span_pointer,
    variable,
)

LANES = 64
FEW_LANES = 16
BYTE_LANES = 32

_STRIP = ir.VectorType(ir.FloatType(), LANES)


def aligned_zeros(height: int, width: int) -> Array:
    """Give a table that starts at a cache line, so that no read of a strip straddles two."""
    spare = np.zeros(height * width + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + height * width].reshape(height, width)


def spread(builder: Any, number: Any, width: int = LANES) -> Any:
    """In an intrinsic, repeat a number in every lane."""
    strip = ir.VectorType(number.type, width)
    one = builder.insert_element(strip(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), width)(None))


def _weighted_sum(width: int) -> Callable[[Array, Array, Array, int, int, Array, int], None]:
    strip_type = ir.VectorType(ir.FloatType(), width)

    def define(
        _typing: Any,
        strips: Any,
        places: Any,
        factors: Any,
        _first: Any,
        _last: Any,
        out: Any,
        _at: Any,
    ) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            def read(kind: Any, array: Any, index: Any, value: Any, count: int = 1) -> Any:
                pointer = span_pointer(context, builder, kind, array, index, count, value)
                return builder.load(pointer, align=1, typ=value)

            total = variable(builder, strip_type(None))
            with counting(builder, arguments[4], start=arguments[3]) as index:
                place = read(places, arguments[1], index, ir.IntType(64))
                factor = spread(builder, read(factors, arguments[2], index, ir.FloatType()), width)
                if strips.dtype == types.uint8:
                    levels = read(
                        strips, arguments[0], place, ir.VectorType(ir.IntType(8), width), width
                    )
                    strip = builder.uitofp(levels, strip_type)
                else:
                    strip = read(strips, arguments[0], place, strip_type, width)
                product = builder.fmul(factor, strip, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
            target = span_pointer(
                context, builder, out, arguments[5], arguments[6], width, strip_type
            )
            builder.store(builder.load(total), target, align=4)

        return types.void(
            strips, places, factors, types.int64, types.int64, out, types.int64
        ), generate

    return intrinsic(define)  # type: ignore[no-any-return]


def _lanes_above(_typing: Any, values: Any, _at: Any, bound: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def strip_of(kind: Any, value: Any) -> Any:
            if kind == types.float32:
                return spread(builder, value)
            pointer = span_pointer(context, builder, kind, value, arguments[1], LANES, _STRIP)
            return builder.load(pointer, align=4, typ=_STRIP)

        left, right = strip_of(values, arguments[0]), strip_of(bound, arguments[2])
        return builder.bitcast(builder.fcmp_ordered(">", left, right), ir.IntType(LANES))

    return types.int64(values, types.int64, bound), generate


def _bytes_among(_typing: Any, data: Any, _at: Any, _one: Any, _other: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        byte, kind = ir.IntType(8), ir.VectorType(ir.IntType(8), BYTE_LANES)
        pointer = span_pointer(context, builder, data, arguments[0], arguments[1], BYTE_LANES, kind)
        strip = builder.load(pointer, align=1, typ=kind)
        one, other = (
            builder.icmp_unsigned("==", strip, spread(builder, builder.trunc(it, byte), BYTE_LANES))
            for it in arguments[2:]
        )
        bits = builder.bitcast(builder.or_(one, other), ir.IntType(BYTE_LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(data, types.int64, types.int64, types.int64), generate


def _lowest_lane(_typing: Any, _lanes: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


def _count_bits(_typing: Any, _bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


weighted_sum = _weighted_sum(LANES)
"""`(strips, places, factors, first, last, out, at)`: write to `out[at : at + LANES]` the sum, for i
from `first` to `last`, of `factors[i]` times the strip that starts at `places[i]`. Strips may be bytes."""

narrow_sum = _weighted_sum(FEW_LANES)
"""Do the same for strips of `FEW_LANES`."""

lanes_above: Callable[[Array, int, Any], int] = intrinsic(_lanes_above)
"""`(values, at, bound)`: give a bit for each value above `bound` in the strip that starts at `at`.
The bound is one number, or an array with one for each value."""

bytes_among: Callable[[Array, int, int, int], int] = intrinsic(_bytes_among)
"""`(data, at, one, other)`: give a bit for each of `BYTE_LANES` bytes that is one of the two."""

lowest_lane: Callable[[int], int] = intrinsic(_lowest_lane)
"""Give the place of the lowest bit that is set."""

count_bits: Callable[[int], int] = intrinsic(_count_bits)
"""Give the number of bits that are set."""
