"""Arithmetic on a row of scores, one for each tag, as single vector instructions.

Numba unrolls so short a loop into scalar code, because it cannot prove that the arrays are apart.
Positions count values from the start of a flat array.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from lexloom.core.arrays import Array
from lexloom.language.tagset import TAGS

WIDTH = len(TAGS)
_SCORES = ir.VectorType(ir.IntType(16), WIDTH)


def _row(context: Any, builder: Any, kind: Any, value: Any, position: Any) -> tuple[Any, Any]:
    """Give the address of the row at `position`, and its values as 16-bit numbers."""
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        for index in (position, builder.add(position, position.type(WIDTH - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    vector = ir.VectorType(ir.IntType(kind.dtype.bitwidth), WIDTH)
    address = builder.bitcast(builder.gep(array.data, [position]), vector.as_pointer())
    return address, builder.sext(builder.load(address, align=1, typ=vector), _SCORES)


def _largest(builder: Any, row: Any) -> Any:
    kind = ir.FunctionType(row.type.element, [row.type])
    name = f"llvm.vector.reduce.smax.v{WIDTH}i16"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [row])


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_SCORES(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _clear_row(_typing: Any, target: Any, _position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(_SCORES(None), _row(context, builder, target, *arguments)[0], align=1)
        return context.get_dummy_value()

    return types.void(target, types.int64), generate


def _add_row(_typing: Any, source: Any, _start: Any, target: Any, _position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, added = _row(context, builder, source, *arguments[:2])
        address, scores = _row(context, builder, target, *arguments[2:])
        builder.store(builder.add(scores, added), address, align=1)
        return context.get_dummy_value()

    return types.void(source, types.int64, target, types.int64), generate


def _best_of_row(_typing: Any, scores: Any, _position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, row = _row(context, builder, scores, *arguments)
        top, lowest = _largest(builder, row), _SCORES([-(1 << 15)] * WIDTH)
        negated_tags = _SCORES([-tag for tag in range(WIDTH)])
        is_top = builder.icmp_signed("==", row, _repeated(builder, top))
        negated = _largest(builder, builder.select(is_top, negated_tags, lowest))
        is_best = builder.icmp_signed("==", negated_tags, _repeated(builder, negated))
        second = _largest(builder, builder.select(is_best, lowest, row))
        negated, top, second = (builder.sext(v, ir.IntType(64)) for v in (negated, top, second))
        answer = [builder.neg(negated), builder.sub(top, second)]
        return context.make_tuple(builder, signature.return_type, answer)

    return types.UniTuple(types.int64, 2)(scores, types.int64), generate


clear_row: Callable[[Array, int], None] = intrinsic(_clear_row)
"""Set a row of an int16 array to zero."""

add_row: Callable[[Array, int, Array, int], None] = intrinsic(_add_row)
"""Add a row of an int8 or int16 array to a row of an int16 array."""

best_of_row: Callable[[Array, int], tuple[int, int]] = intrinsic(_best_of_row)
"""Give the first tag with the highest score, and its lead over the next best."""
