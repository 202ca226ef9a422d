"""All that lexloom uses of Numba beyond its documented interface. Its test names what has changed."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import numba
from llvmlite import ir
from numba.core import cgutils, serialize
from numba.core.caching import FunctionCache, NullCache
from numba.core.compiler import CompileResult

# Kernels never allocate: their callers hand in every array. That lets reference counting
# (_nrt) be off, which makes them both run and compile sooner.
KERNEL_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}
HELPER_OPTIONS = {**KERNEL_OPTIONS, "no_cpython_wrapper": True}


class Store(Protocol):
    """Keeps a function's compiled code, under a key for each signature and kind of machine."""

    def read(self, key: str) -> bytes | None: ...
    def write(self, key: str, code: bytes) -> None: ...


def use_store(compiled: Any, store: Store) -> None:
    """Have a function from `numba.njit` load and save its code there."""
    compiled._cache = _Cache(store)


def cache_folder(function: Callable[..., Any]) -> str | None:
    """Choose as Numba does: NUMBA_CACHE_DIR, or beside the source, or the user's cache folder."""
    try:
        return str(FunctionCache(function).cache_path)
    except RuntimeError:
        return None


class _Cache(NullCache):  # type: ignore[misc]
    def __init__(self, store: Store) -> None:
        self._store = store

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (code := self._store.read(_key(signature, context))) is None:
            return None
        # Numba would first import all of its compiler and build its runtime for counting
        # references, which kernels do not use. That is a third of a short run.
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Addresses hold in this process alone.
            code = serialize.dumps(compiled._reduce())
            self._store.write(_key(signature, compiled.target_context), code)


def _key(signature: Any, context: Any) -> str:
    return repr((signature, context.codegen().magic_tuple(), numba.config.BOUNDSCHECK))


def span_pointer(
    context: Any, builder: Any, kind: Any, array: Any, index: Any, count: int, value: Any
) -> Any:
    """In an intrinsic, point to `count` elements of an array as one value of an LLVM type."""
    view = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck and count:
        for end in (index, builder.add(index, index.type(count - 1))):
            cgutils.do_boundscheck(context, builder, end, view.nitems)
    return builder.bitcast(builder.gep(view.data, [index]), value.as_pointer())


def size_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """In an intrinsic, give the number of an array's elements."""
    return context.make_array(kind)(context, builder, array).nitems


def width_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """In an intrinsic, give the number of a table's columns."""
    return builder.extract_value(context.make_array(kind)(context, builder, array).shape, 1)


def variable(builder: Any, initial: Any) -> Any:
    """In an intrinsic, point to a value that a loop may change."""
    return cgutils.alloca_once_value(builder, initial)


@contextmanager
def counting(builder: Any, stop: Any, start: Any = None) -> Iterator[Any]:
    """In an intrinsic, repeat the block's instructions for each index of a range."""
    with cgutils.for_range(builder, stop, start=start) as loop:
        yield loop.index


def call_llvm(builder: Any, name: str, result: Any, arguments: Sequence[Any]) -> Any:
    """In an intrinsic, call one of LLVM's own functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def as_tuple(builder: Any, values: Sequence[Any]) -> Any:
    """In an intrinsic, join values of one type."""
    return cgutils.pack_array(builder, values)
