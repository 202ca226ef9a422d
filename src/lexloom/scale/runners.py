"""Doing one piece of work on many parts, in this process."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, Protocol

from lexloom.core.compute.threads import thread_count, with_threads
from lexloom.core.messages.errors import gathering_warnings, warn
from lexloom.core.messages.progress import Advance, task

MOST_LANES = 4
"""Batches in memory at once. Further cores share the work on each."""

_reporter: ContextVar[Advance | None] = ContextVar("reporter", default=None)


class Sized(Protocol):
    """A piece of work, with its share of the progress bar."""

    @property
    def size(self) -> int: ...


class Sum(Protocol):
    """Adds up values in any order and grouping. Its result can be added to another."""

    def add(self, value: Any) -> None: ...

    def result(self) -> Any: ...


def report(done: int) -> None:
    """Say how much of a long part was just done. Raises if the job has been called off."""
    if reporter := _reporter.get():
        reporter(done)


def with_notes[Value](work: Callable[..., Value], *arguments: Any) -> tuple[Value, list[str]]:
    """Give the result of a call, and its warnings for the client to show."""
    with gathering_warnings() as notes:
        return work(*arguments), notes


def shown[Value](outcomes: Sequence[tuple[Value, list[str]]]) -> list[Value]:
    """Show the warnings of `with_notes`, and give the results."""
    for note in dict.fromkeys(note for _, notes in outcomes for note in notes):
        warn(note)
    return [value for value, _ in outcomes]


class Runner:
    """Works in threads. A value that is "held" stays with the workers: here, it is just the value."""

    is_remote = False

    @property
    def width(self) -> int:
        """The number of pieces that are worked on at once."""
        return min(thread_count(), MOST_LANES)

    def hold(self, work: Callable[..., Any], *held: Any) -> Any:
        """Call `work` on small or held values, and hold its result."""
        return work(*held)

    def share(self, value: Any) -> Any:
        """Hold a value that every part needs, so that it is sent to each worker once."""
        return value

    def fetch(self, held: Any) -> Any:
        """Give a held value."""
        return held

    def call[Value](self, work: Callable[..., Value], *held: Any) -> Value:
        """Call `work` on small or held values, and give its result."""
        return work(*held)

    def map[Value](
        self, label: str, work: Callable[..., Value], items: Sequence[Sized], *held: Any
    ) -> list[Value]:
        """Give `work(item, *held)` for each item."""
        return shown(list(self._each(label, lambda item: with_notes(work, item, *held), items)))

    def hold_each(
        self, label: str, work: Callable[..., Any], items: Sequence[Sized], *held: Any
    ) -> list[Any]:
        """Hold `work(item, *held)` for each item."""
        return list(self._each(label, lambda item: work(item, *held), items))

    def add_up(
        self,
        label: str,
        work: Callable[..., Any],
        items: Sequence[Sized],
        new_sum: Callable[[], Sum],
        *held: Any,
    ) -> Any:
        """Hold the sum of `work(item, *held)` over the items."""
        total = new_sum()
        for value in self._each(label, lambda item: work(item, *held), items):
            total.add(value)
        return total.result()

    def check_folder(self, folder: str, remedy: str) -> None:
        """Refuse a folder that the workers cannot see."""

    def _each[Value](
        self, label: str, work: Callable[[Any], Value], items: Sequence[Sized]
    ) -> Iterator[Value]:
        lanes = max(min(len(items), self.width), 1)
        threads, called_off = max(thread_count() // lanes, 1), threading.Event()

        def run(item: Sized, advance: Advance) -> Value:
            left = item.size

            def reporter(done: int) -> None:
                nonlocal left
                if called_off.is_set():
                    raise CancelledError
                advance(done := min(done, left))
                left -= done

            _reporter.set(reporter)
            with with_threads(threads):
                value = work(item)
            advance(left)
            return value

        waiting: deque[Future[Value]] = deque()
        with (
            task(label, sum(item.size for item in items)) as advance,
            ThreadPoolExecutor(lanes, "lexloom") as pool,
        ):
            try:
                for item in items:
                    waiting.append(pool.submit(run, item, advance))
                    if len(waiting) > 2 * lanes:
                        yield waiting.popleft().result()
                while waiting:
                    yield waiting.popleft().result()
            finally:
                called_off.set()
                pool.shutdown(cancel_futures=True)
