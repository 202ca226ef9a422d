"""The decorators that compile loops, and the machine instructions that Numba lacks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.kernel_cache import keep_on_disk
from lexloom.core.compute.numba_internals import (
    HELPER_OPTIONS,
    KERNEL_OPTIONS,
    call_llvm,
    span_pointer,
)

_OPTIONS = {"nogil": True, "error_model": "numpy"}

if TYPE_CHECKING:

    def unsigned(value: int) -> int: ...
    def signed(value: int) -> int: ...
else:
    # An unsigned index skips Numba's test for a negative one. Mixing the two in arithmetic
    # gives a float, so convert last.
    unsigned, signed = np.uint64, np.int64


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop on its first call, and keep the code on disk where a folder is writable."""
    compiled = numba.njit(**_OPTIONS, **KERNEL_OPTIONS)(function)
    keep_on_disk(compiled)
    return cast(Function, compiled)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Have a function compiled into each kernel that calls it. Python runs it as it is.

    Under `njit`, it would be compiled again for every constant that it is given.
    """
    return cast(
        Function, register_jitable(forceinline=True, **_OPTIONS, **HELPER_OPTIONS)(function)
    )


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

    return types.void(data, types.int64, types.uint64), generate


def _prefetcher(for_writing: bool) -> Any:
    def prefetch(_typing: Any, array: Any, _index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values, index = arguments
            pointer = span_pointer(context, builder, array, values, index, 0, ir.IntType(8))
            number = ir.IntType(32)
            all_caches, as_data = number(3), number(1)
            hints = [number(int(for_writing)), all_caches, as_data]
            call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), [pointer, *hints])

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
