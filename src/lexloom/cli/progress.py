"""Progress bars on standard error, for work that lasts and only on a terminal."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from lexloom.core.progress import Advance, shown_on
from lexloom.core.wording import visible

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

PATIENCE = 0.7
"""Seconds that a task runs before its bar appears."""


@contextmanager
def progress_shown() -> Iterator[None]:
    """Draw the tasks that are opened inside this block, if standard error is a terminal."""
    if sys.stderr.isatty():
        with shown_on(Bars().show):
            yield
    else:
        yield


class Bars:
    """One bar for each open task. They leave nothing on the screen."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    @cached_property
    def _progress(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        return progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[left]}"),
            progress.TimeRemainingColumn(),
            console=Console(file=sys.stderr),
            transient=True,
            redirect_stdout=False,
        )

    @contextmanager
    def show(self, label: str, total: int | None) -> Iterator[Advance]:
        progress = self._progress
        task = progress.add_task(
            visible(label), total=total, visible=False, left="" if total is None else "left:"
        )
        timer = threading.Timer(PATIENCE, self._reveal, [task])
        timer.daemon = True
        timer.start()
        try:
            yield lambda done: progress.advance(task, done)
        finally:
            timer.cancel()
            with self._lock:
                progress.remove_task(task)
                if not progress.tasks and progress.live.is_started:
                    progress.stop()

    def _reveal(self, task: "TaskID") -> None:
        with self._lock:
            if task in self._progress.task_ids:
                self._progress.update(task, visible=True)
                self._progress.start()
