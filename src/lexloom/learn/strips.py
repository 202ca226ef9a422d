"""A sparse row times the weights of several classes, as one machine instruction a term.

A strip holds one term's weights side by side. Its width is the length of the tuple `lanes`, which
the compiler knows. Numba's own loop over so few numbers spends most of its time starting up.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.lanes import spread
from lexloom.core.compute.numba_internals import (
    counting,
    size_of,
    span_pointer,
    variable,
)

Lanes = tuple[int, ...]


def _strip_at(context: Any, builder: Any, kind: Any, array: Any, place: Any, width: int) -> Any:
    start = builder.mul(builder.zext(place, ir.IntType(64)), ir.IntType(64)(width))
    strip = ir.VectorType(ir.FloatType(), width)
    return span_pointer(context, builder, kind, array, start, width, strip)


def _add_strip(
    _typing: Any, target: Any, _to: Any, source: Any, _at: Any, _by: Any, lanes: Any
) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        to = _strip_at(context, builder, target, arguments[0], arguments[1], lanes.count)
        at = _strip_at(context, builder, source, arguments[2], arguments[3], lanes.count)
        step = builder.fmul(builder.load(at, align=4), spread(builder, arguments[4], lanes.count))
        builder.store(builder.fadd(builder.load(to, align=4), step), to, align=4)

    return types.void(target, types.int32, source, types.int32, types.float32, lanes), generate


def _add_product(
    _typing: Any, target: Any, scales: Any, _at: Any, steps: Any, _by: Any, lanes: Any
) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        to = _strip_at(context, builder, target, arguments[0], arguments[2], lanes.count)
        scale = _strip_at(context, builder, scales, arguments[1], arguments[2], lanes.count)
        step = _strip_at(context, builder, steps, arguments[3], ir.IntType(32)(0), lanes.count)
        product = builder.fmul(builder.load(scale, align=4), builder.load(step, align=4))
        product = builder.fmul(product, spread(builder, arguments[4], lanes.count))
        builder.store(builder.fadd(builder.load(to, align=4), product), to, align=4)

    return types.void(target, scales, types.int32, steps, types.float32, lanes), generate


def _sum_strips(
    _typing: Any, strips: Any, columns: Any, values: Any, _squared: Any, out: Any, lanes: Any
) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def read(kind: Any, array: Any, index: Any, value: Any) -> Any:
            return builder.load(
                span_pointer(context, builder, kind, array, index, 1, value), typ=value
            )

        zero, width = ir.IntType(32)(0), lanes.count
        total = variable(builder, ir.VectorType(ir.FloatType(), width)(None))
        size = size_of(context, builder, columns, arguments[1])
        with counting(builder, size) as index:
            column = read(columns, arguments[1], index, ir.IntType(32))
            value = read(values, arguments[2], index, ir.FloatType())
            value = builder.select(arguments[3], builder.fmul(value, value), value)
            strip = _strip_at(context, builder, strips, arguments[0], column, width)
            product = builder.fmul(builder.load(strip, align=4), spread(builder, value, width))
            builder.store(builder.fadd(builder.load(total), product), total)
        to = _strip_at(context, builder, out, arguments[4], zero, width)
        builder.store(builder.load(total), to, align=4)

    return types.void(strips, columns, values, types.boolean, out, lanes), generate


add_strip: Callable[[Array, int, Array, int, float, Lanes], None] = intrinsic(_add_strip)
"""`(target, to, source, at, by, lanes)`: add strip `at` of `source`, times `by`, to strip `to`."""

add_product: Callable[[Array, Array, int, Array, float, Lanes], None] = intrinsic(_add_product)
"""`(target, scales, at, steps, by, lanes)`: add `scales[at] * steps * by` to strip `at`."""

sum_strips: Callable[[Array, Array, Array, bool, Array, Lanes], None] = intrinsic(_sum_strips)
"""`(strips, columns, values, squared, out, lanes)`: sum each column's strip times its value, or
times the square of that."""
