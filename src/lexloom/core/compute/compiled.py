"""The decorators that compile loops, and the machine instructions that Numba lacks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.kernel_cache import keep_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate: their callers hand in every array. That lets reference counting
# (_nrt) be off, which makes them both run and compile sooner.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

if TYPE_CHECKING:

    def unsigned(value: int) -> int: ...
    def signed(value: int) -> int: ...
else:
    # An unsigned index skips Numba's test for a negative one. Mixing the two in arithmetic
    # gives a float, so convert last.
    unsigned, signed = np.uint64, np.int64


def kernel(function: Function) -> Function:
    """Compile a loop on its first call, and keep the code on disk where a folder is writable."""
    compiled = numba.njit(**_OPTIONS)(function)
    keep_on_disk(compiled)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(
        Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    )


def span_pointer(
    context: Any, builder: Any, kind: Any, array: Any, index: Any, count: int, value: Any
) -> Any:
    """In an intrinsic, point to `count` elements of an array as one value of an LLVM type."""
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck and count:
        for end in (index, builder.add(index, index.type(count - 1))):
            cgutils.do_boundscheck(context, builder, end, view.nitems)
    return builder.bitcast(builder.gep(view.data, [index]), value.as_pointer())


def _eight_bytes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return span_pointer(
        context, builder, signature.args[0], arguments[0], arguments[1], 8, ir.IntType(64)
    )


def _read_eight(_typing: Any, data: Any, _position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _eight_bytes(context, builder, signature, arguments)
        return builder.load(pointer, align=1, typ=ir.IntType(64))

    return types.uint64(data, types.int64), generate


def _write_eight(_typing: Any, data: Any, _position: Any, _value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _eight_bytes(context, builder, signature, arguments), align=1)
        return context.get_dummy_value()

    return types.void(data, types.int64, types.uint64), generate


def _prefetcher(for_writing: bool) -> Any:
    def prefetch(_typing: Any, array: Any, _index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values, index = arguments
            pointer = span_pointer(context, builder, array, values, index, 0, ir.IntType(8))
            number = ir.IntType(32)
            kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
            function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            all_caches, as_data = number(3), number(1)
            builder.call(function, [pointer, number(int(for_writing)), all_caches, as_data])
            return context.get_dummy_value()

        return types.void(array, types.int64), generate

    return intrinsic(prefetch)


read_eight: Callable[[Array, int], int] = intrinsic(_read_eight)
"""Read `data[position : position + 8]` as one little-endian unsigned number."""

write_eight: Callable[[Array, int, int], None] = intrinsic(_write_eight)
"""Write what `read_eight` reads."""

prefetch: Callable[[Array, int], None] = _prefetcher(for_writing=False)
"""Start to bring `array[index]` into the processor's cache."""

claim: Callable[[Array, int], None] = _prefetcher(for_writing=True)
"""Do as `prefetch`, and take the cache line from the other cores."""
