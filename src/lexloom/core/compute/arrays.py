"""Flat arrays cut into rows by offsets: row i is `values[offsets[i] : offsets[i + 1]]`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexloom.core.compute.limits import free_memory
from lexloom.core.messages.errors import InputError, TooLargeError

Array = NDArray[Any]


def offsets_of(lengths: Array) -> Array:
    """Give the offsets of rows with these lengths."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def lengths_of(offsets: Array) -> Array:
    """Give the length of each row."""
    return offsets[1:] - offsets[:-1]


def owners_of(offsets: Array) -> Array:
    """Give the row of each value."""
    return np.arange(len(offsets) - 1).repeat(lengths_of(offsets))


def enlarged(array: Array, size: int) -> Array:
    """Copy an array to the start of a larger one."""
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


def frozen(array: Array) -> Array:
    """Give a view that cannot be written to."""
    view = array.view()
    view.setflags(write=False)
    return view


def check_vector(array: object, dtype: type[np.generic], length: int | None = None) -> None:
    """Refuse an array of the wrong type or shape before a kernel sees it."""
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.ndim != 1:
        raise InputError(f"expected a flat array of {np.dtype(dtype)}")
    if length is not None and len(array) != length:
        raise InputError(f"expected {length:,} values, not {len(array):,}")


def check_offsets(offsets: Array, total: int) -> None:
    """Refuse offsets that do not rise from 0 to `total`."""
    check_vector(offsets, np.int64)
    if not len(offsets) or offsets[0] or offsets[-1] != total or (offsets[1:] < offsets[:-1]).any():
        raise InputError("offsets do not fit their values")


def check_indices(indices: Array, size: int, least: int = 0) -> None:
    """Refuse indices that point outside an array of `size` values."""
    if len(indices) and not least <= indices.min() <= indices.max() < size:
        raise InputError("an index points outside its array")


def check_memory(size: int, what: str, remedy: str) -> None:
    """Refuse at once to build `what`, of `size` bytes, if this process cannot hold it."""
    if size < 1 << 27:
        return
    free = free_memory()
    if size > free:
        raise TooLargeError(
            f"{what} needs {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. "
            + remedy
        )
