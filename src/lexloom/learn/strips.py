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


def _solve_strip(
    _typing: Any,
    targets: Any,
    curvatures: Any,
    duals: Any,
    biases: Any,
    steps: Any,
    slopes: Any,
    _ridge: Any,
    _is_hinge: Any,
    lanes: Any,
) -> Any:
    kinds, width = (targets, curvatures, duals, biases, steps, slopes), lanes.count

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        places = [
            _strip_at(context, builder, kind, array, ir.IntType(32)(0), width)
            for kind, array in zip(kinds, arguments, strict=False)
        ]
        target, curvature, old, bias, score, slope = (builder.load(at, align=4) for at in places)
        zeros, penalty = target.type(None), builder.fmul(old, spread(builder, arguments[6], width))
        gradient = builder.fadd(builder.fsub(builder.fadd(score, bias), target), penalty)
        new = builder.fsub(old, builder.fdiv(gradient, curvature))
        is_past = builder.fcmp_ordered("<=", builder.fmul(new, target), zeros)
        new = builder.select(arguments[7], builder.select(is_past, zeros, new), new)
        step, moved = builder.fsub(new, old), builder.fcmp_ordered("!=", new, old)
        squared = builder.select(moved, builder.fmul(gradient, gradient), zeros)
        slope = builder.select(builder.fcmp_ordered(">", squared, slope), squared, slope)
        for value, at in zip((new, builder.fadd(bias, step), step, slope), places[2:], strict=True):
            builder.store(value, at, align=4)
        bits = builder.bitcast(moved, ir.IntType(width))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(*kinds, types.float32, types.boolean, lanes), generate


solve_strip: Callable[..., bool] = intrinsic(_solve_strip)
"""`(targets, curvatures, duals, biases, steps, slopes, ridge, is_hinge, lanes)`: take one row's step
of dual coordinate descent, and tell whether anything moved. `steps` comes with the row's scores and
leaves with the changes of its duals, and `slopes` keeps the highest squared gradients."""

add_strip: Callable[[Array, int, Array, int, float, Lanes], None] = intrinsic(_add_strip)
"""`(target, to, source, at, by, lanes)`: add strip `at` of `source`, times `by`, to strip `to`."""

add_product: Callable[[Array, Array, int, Array, float, Lanes], None] = intrinsic(_add_product)
"""`(target, scales, at, steps, by, lanes)`: add `scales[at] * steps * by` to strip `at`."""

sum_strips: Callable[[Array, Array, Array, bool, Array, Lanes], None] = intrinsic(_sum_strips)
"""`(strips, columns, values, squared, out, lanes)`: sum each column's strip times its value, or
times the square of that."""
