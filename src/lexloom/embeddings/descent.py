"""One step of logistic regression between a vector and six others, in vector instructions.

Every vector lies in one flat array of single-precision `weights` and is named by where it starts.
A vector has `strips` strips of `STRIP` numbers.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.numba_internals import (
    counting,
    span_pointer,
    variable,
)

STRIP = 8
GROUP = 6
"""Targets a step. A word and its usual five negatives fill a group, and fit in the registers."""

SATURATED = 7.29
"""The score at which the approximate logistic function reaches 1."""

RUNAWAY = 50.0
"""A score beyond this teaches nothing, which keeps too high a rate from ending in overflow."""

_STRIP = ir.VectorType(ir.FloatType(), STRIP)
_INDEX = ir.IntType(64)
_FUSED = ["contract"]


def _all(number: float) -> Any:
    return _STRIP([float(number)] * STRIP)


class _Code:
    """Writes instructions on strips of one array."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any) -> None:
        self.context, self.builder, self.kind, self.array = context, builder, kind, array

    def pointer(self, start: Any, strip: Any) -> Any:
        at = self.builder.add(start, self.builder.mul(strip, _INDEX(STRIP)))
        return span_pointer(self.context, self.builder, self.kind, self.array, at, STRIP, _STRIP)

    def read(self, start: Any, strip: Any) -> Any:
        return self.builder.load(self.pointer(start, strip), align=4, typ=_STRIP)

    def write(self, start: Any, strip: Any, value: Any) -> None:
        self.builder.store(value, self.pointer(start, strip), align=4)

    def multiply_add(self, left: Any, right: Any, rest: Any) -> Any:
        return self.builder.fadd(self.builder.fmul(left, right, flags=_FUSED), rest, flags=_FUSED)

    def pick(self, left: Any, right: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(left, right, ir.VectorType(ir.IntType(32), STRIP)(lanes))

    def bounded(self, value: Any, side: str, bound: float) -> Any:
        inside = self.builder.fcmp_ordered(side, value, _all(bound))
        return self.builder.select(inside, value, _all(bound))

    def totals(self, strips: list[Any]) -> Any:
        """Give a strip whose lane i is the sum of `strips[i]`."""

        def fold(left: Any, right: Any, lanes: list[int], apart: int) -> Any:
            partners = [lane + apart for lane in lanes]
            return self.builder.fadd(
                self.pick(left, right, lanes), self.pick(left, right, partners)
            )

        strips = strips + [_all(0)] * (STRIP - len(strips))
        while len(strips) > 2:
            pairs = zip(strips[::2], strips[1::2], strict=True)
            strips = [fold(left, right, [0, 2, 8, 10, 4, 6, 12, 14], 1) for left, right in pairs]
        return fold(strips[0], strips[1], [0, 1, 2, 3, 8, 9, 10, 11], 4)

    def logistic(self, scores: Any) -> Any:
        """Give 1 / (1 + exp(-score)) to within 0.001, by a Padé approximant of tanh."""
        score = self.bounded(self.bounded(scores, "<", SATURATED), ">", -SATURATED)
        square = self.builder.fmul(score, score)
        above = self.multiply_add(self.builder.fadd(square, _all(420)), square, _all(15120))
        below = self.multiply_add(square, _all(60), _all(6720))
        below = self.multiply_add(below, square, _all(60480))
        return self.builder.fadd(
            self.builder.fdiv(self.builder.fmul(above, score), below), _all(0.5)
        )

    def errors(self, scores: Any, rates: Any) -> Any:
        """Give |rate| * (label - logistic(score)), where a positive rate means the label 1."""
        builder = self.builder
        wanted = self.bounded(rates, ">", 0)
        minus_size = self.multiply_add(wanted, _all(-2), rates)
        sane = builder.fcmp_ordered("<", builder.fmul(scores, scores), _all(RUNAWAY**2))
        errors = self.multiply_add(minus_size, self.logistic(scores), wanted)
        return builder.select(sane, errors, _all(0))


def _descend(
    _typing: Any, weights: Any, _strips: Any, _source: Any, _sink: Any, targets: Any, rates: Any
) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        code = _Code(context, builder, weights, arguments[0])
        strips, source, sink = arguments[1:4]
        pointers = (
            span_pointer(context, builder, targets, arguments[4], _INDEX(slot), 1, _INDEX)
            for slot in range(GROUP)
        )
        starts = [builder.load(pointer, typ=_INDEX) for pointer in pointers]

        sums = [variable(builder, _all(0)) for _ in starts]
        with counting(builder, strips) as index:
            given = code.read(source, index)
            for start, total in zip(starts, sums, strict=True):
                target = code.read(start, index)
                builder.store(code.multiply_add(given, target, builder.load(total)), total)

        signed_rates = _Code(context, builder, rates, arguments[5]).read(_INDEX(0), _INDEX(0))
        errors = code.errors(code.totals([builder.load(total) for total in sums]), signed_rates)
        spread = [code.pick(errors, errors, [slot] * STRIP) for slot in range(GROUP)]
        with counting(builder, strips) as index:
            given, moved = code.read(source, index), code.read(sink, index)
            for start, error in zip(starts, spread, strict=True):
                target = code.read(start, index)
                moved = code.multiply_add(error, target, moved)
                code.write(start, index, code.multiply_add(error, given, target))
            code.write(sink, index, moved)

    return types.void(weights, types.int64, types.int64, types.int64, targets, rates), generate


def _add_scaled(
    _typing: Any, weights: Any, _strips: Any, _source: Any, _sink: Any, _factor: Any
) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        code = _Code(context, builder, weights, arguments[0])
        strips, source, sink, number = arguments[1:]
        one = builder.insert_element(_all(0), number, ir.IntType(32)(0))
        factor = code.pick(one, one, [0] * STRIP)
        with counting(builder, strips) as index:
            given, rest = code.read(source, index), code.read(sink, index)
            code.write(sink, index, code.multiply_add(factor, given, rest))

    return types.void(weights, types.int64, types.int64, types.int64, types.float32), generate


def _merge(_typing: Any, weights: Any, _strips: Any, _shared: Any, _own: Any, _base: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        code = _Code(context, builder, weights, arguments[0])
        with counting(builder, arguments[1]) as index:
            shared, own, base = (code.read(start, index) for start in arguments[2:])
            merged = builder.fadd(shared, builder.fsub(own, base))
            for start in arguments[2:]:
                code.write(start, index, merged)

    return types.void(weights, types.int64, types.int64, types.int64, types.int64), generate


merge: Callable[[Array, int, int, int, int], None] = intrinsic(_merge)
"""`(weights, strips, shared, own, base)`: set all three vectors to `shared + own - base`."""

descend: Callable[[Array, int, int, int, Array, Array], None] = intrinsic(_descend)
"""`(weights, strips, source, sink, targets, rates)`: move the `GROUP` vectors at `targets` toward
the one at `source` where their rate is positive and away where it is negative, and add the source's
own move to the vector at `sink`, which may be the source. `rates` is one strip long."""

add_scaled: Callable[[Array, int, int, int, float], None] = intrinsic(_add_scaled)
"""`(weights, strips, source, sink, factor)`: add `factor` times one vector to another."""
