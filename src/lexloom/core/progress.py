"""Reports of how far long work has come. Nothing is shown until a front end listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
"""Takes the units of work that were just done. Any thread may call it."""

Display = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Takes a task's label and its total units, if known, and shows the task while it is open."""

_display: ContextVar[Display | None] = ContextVar("display", default=None)
_SILENT: AbstractContextManager[Advance] = nullcontext(lambda done: None)


def task(label: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a task, as in `with task("Reading", len(files)) as advance: ... advance(1)`."""
    display = _display.get()
    return display(label, total) if display else _SILENT


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    """Send the tasks that are opened inside this block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
