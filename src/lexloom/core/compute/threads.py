"""Running work on all cores."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.compute.limits import usable_cores
from lexloom.core.messages.options import whole_number

SMALLEST_PART = 1 << 17
"""Fewer bytes or tokens than this are done sooner than a thread starts."""

_limit: int | None = None
_share: ContextVar[int | None] = ContextVar("share", default=None)


def set_threads(count: int | None) -> None:
    """Cap the cores that lexloom uses; `None` lifts the cap. Results do not depend on it.

    >>> lx.set_threads(1)
    >>> lx.set_threads(None)
    """
    global _limit
    _limit = None if count is None else whole_number("The number of threads", count)


@contextmanager
def with_threads(count: int) -> Iterator[None]:
    """Give the work that this thread starts only its share of the cores."""
    token = _share.set(count)
    try:
        yield
    finally:
        _share.reset(token)


def one_library_thread() -> AbstractContextManager[object]:
    """Keep BLAS and OpenMP to one thread, on which their sums are repeatable."""
    return _libraries(len(sys.modules)).limit(limits=1)  # type: ignore[no-any-return]


@lru_cache(1)
def _libraries(modules: int) -> Any:
    """Finding them takes milliseconds, so it is done again only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def thread_count() -> int:
    """Give the number of threads to use."""
    return _share.get() or _limit or usable_cores()


def split_rows(offsets: Array, first: int, last: int, parts: int) -> list[tuple[int, int]]:
    """Cut the rows from `first` to `last` into at most `parts` ranges with about as many values."""
    if parts <= 1 or last - first <= 1:
        return [(first, last)]
    marks = np.linspace(offsets[first], offsets[last], parts + 1)[1:-1].astype(np.int64)
    cuts = np.searchsorted(offsets, marks).clip(first, last).tolist()
    return list(pairwise(sorted({first, *cuts, last})))


def share_rows(offsets: Array) -> list[tuple[int, int]]:
    """Cut all rows into one range a thread."""
    return split_rows(offsets, 0, len(offsets) - 1, _threads_for(int(offsets[-1])))


def split_range(size: int) -> list[slice]:
    """Cut `size` values into one slice a thread."""
    parts = _threads_for(size)
    return [slice(size * part // parts, size * (part + 1) // parts) for part in range(parts)]


def _threads_for(size: int) -> int:
    return min(size // SMALLEST_PART, thread_count()) if size >= 2 * SMALLEST_PART else 1


def run_parts[Part, Result](work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """Do `work` on each part, in threads if there are several, and keep the order."""
    parts = list(parts)
    if len(parts) <= 1 or thread_count() == 1:
        return [work(part) for part in parts]
    # A pool that outlived the call would hang after fork.
    pool = ThreadPoolExecutor(min(len(parts), thread_count()), "lexloom")
    try:
        results = list(pool.map(work, parts))
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()
    return results
