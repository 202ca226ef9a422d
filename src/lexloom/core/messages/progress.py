"""Reports of how far long work has come, which a terminal or a notebook shows as bars."""

from contextlib import AbstractContextManager, nullcontext

from lexloom.core.messages.bars import Advance as Advance
from lexloom.core.messages.bars import Bars, is_watched

_SILENT: AbstractContextManager[Advance] = nullcontext(lambda done: None)
_BARS = Bars(patience=2)


def task(label: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a task, as in `with task("Reading", len(files)) as advance: ... advance(1)`."""
    return _BARS.show(label, total) if is_watched() else _SILENT
