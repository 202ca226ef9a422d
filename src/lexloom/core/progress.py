"""Reports of how far long work has come, which a terminal or a notebook shows as bars."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from lexloom.core.bars import Advance as Advance
from lexloom.core.bars import Bars, is_watched

Display = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Takes a task's label and its total units, if known, and shows the task while it is open."""

_display: ContextVar[Display | None] = ContextVar("display", default=None)
_SILENT: AbstractContextManager[Advance] = nullcontext(lambda done: None)
_BARS = Bars(patience=2)


def task(label: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a task, as in `with task("Reading", len(files)) as advance: ... advance(1)`."""
    if display := _display.get():
        return display(label, total)
    return _BARS.show(label, total) if is_watched() else _SILENT


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    """Send the tasks that are opened inside this block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
