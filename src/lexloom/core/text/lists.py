"""Turning rows of ids into Python lists, by calling the interpreter from a kernel."""

import gc
from typing import Any, TypeVar

from numba.core.types import ExternalFunction, intc, intp, void

from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import kernel, unsigned

Value = TypeVar("Value")

# These belong to CPython's stable interface. An object is passed as its address, which is its id.
_take_gil = ExternalFunction("PyGILState_Ensure", intc())
_release_gil = ExternalFunction("PyGILState_Release", void(intc))
_item = ExternalFunction("PyList_GetItem", intp(intp, intp))
_append = ExternalFunction("PyList_Append", intc(intp, intp))
_clear_error = ExternalFunction("PyErr_Clear", void())


def as_lists(values: list[Value], ids: Array, offsets: Array) -> list[list[Value]]:
    """List `values[id]` for each row of `ids`.

    >>> import numpy as np
    >>> as_lists(["a", "b"], np.array([1, 1, 0], np.int32), np.array([0, 2, 2, 3]))
    [['b', 'b'], [], ['a']]
    """
    lists = _empty_lists(len(offsets) - 1)
    if not _fill(id(lists), id(values), frozen(ids), frozen(offsets)):
        raise MemoryError
    return lists


def _empty_lists(count: int) -> list[list[Any]]:
    """Make lists to fill. The garbage collector would search the whole heap again and again meanwhile."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        return [[] for _ in range(count)]
    finally:
        if was_on:
            gc.enable()


@kernel
def _fill(lists: int, values: int, ids: Array, offsets: Array) -> bool:
    """Append each row's values to its list; tell whether there was memory for all."""
    state, failed = _take_gil(), 0
    for row in range(len(offsets) - 1):
        own = _item(lists, row)
        for index in range(offsets[row], offsets[row + 1]):
            failed |= _append(own, _item(values, ids[unsigned(index)]))
        if failed:
            _clear_error()
            break
    _release_gil(state)
    return not failed
