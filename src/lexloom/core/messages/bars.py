"""Progress bars for work that lasts, on a terminal or in a notebook. They leave nothing behind."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from lexloom.core.messages.wording import visible

Advance = Callable[[int], None]
"""Takes the units of work that were just done. Any thread may call it."""

_FRAME_SECONDS = 0.2


def is_watched() -> bool:
    """Tell whether this is the main thread of a program that has a terminal or a notebook."""
    if threading.current_thread() is not threading.main_thread():
        return False
    try:
        # While a bar shows, Rich stands in for standard error.
        has_screen = _in_notebook() or getattr(sys.stderr, "rich_proxied_file", sys.stderr).isatty()
    except AttributeError, ValueError:  # There is no standard error, or it is closed.
        return False
    return has_screen and not _is_worker() and os.environ.get("LEXLOOM_PROGRESS") != "0"


def _in_notebook() -> bool:
    get_shell = getattr(sys.modules.get("IPython"), "get_ipython", None)
    return get_shell is not None and hasattr(get_shell(), "kernel")


def _is_worker() -> bool:
    """The processes of a pool would draw over each other."""
    processes = sys.modules.get("multiprocessing.process")
    return processes is not None and processes.parent_process() is not None


@dataclass(eq=False)
class _Task:
    label: str
    total: int | None
    done: int = 0
    start: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.start

    def row(self) -> tuple[Any, ...]:
        from rich.progress_bar import ProgressBar
        from rich.text import Text

        figures = _clock(self.seconds)
        if self.total and self.done:
            share = min(self.done / self.total, 1)
            figures = f"{share:4.0%} {figures} left: {_clock(self.seconds * (1 / share - 1))}"
        return Text(visible(self.label)), ProgressBar(self.total, self.done, 30), Text(figures)


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


class _Terminal:
    def __init__(self) -> None:
        from rich.console import Console
        from rich.live import Live

        console = Console(file=sys.stderr)
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False
        )

    def draw(self, table: Any) -> None:
        self._live.start()
        self._live.update(table, refresh=True)

    def clear(self) -> None:
        self._live.stop()


class _Notebook:
    """Rich's own live display would need ipywidgets."""

    def __init__(self) -> None:
        self._output = sys.modules["IPython.display"].DisplayHandle()
        self._output.display({"text/plain": ""}, raw=True)

    def draw(self, table: Any) -> None:
        self._output.update(table)

    def clear(self) -> None:
        self._output.update({"text/plain": ""}, raw=True)


class Bars:
    """A bar for each task that has been open for `patience` seconds.

    One thread draws them all, and ends when no task is open, so a short task costs microseconds.
    """

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._reset()
        if hasattr(os, "register_at_fork"):  # A child would inherit the lock, but not its holder.
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._lock = threading.RLock()
        self._tasks: list[_Task] = []
        self._screen: _Terminal | _Notebook | None = None
        self._is_drawing = False

    @contextmanager
    def show(self, label: str, total: int | None) -> Iterator[Advance]:
        """Open a task."""
        task, counting = _Task(label, total), threading.Lock()

        def advance(done: int) -> None:
            with counting:
                task.done += done

        try:
            with self._lock:
                self._tasks.append(task)
                if not self._is_drawing:
                    threading.Thread(target=self._keep_drawing, daemon=True).start()
                    self._is_drawing = True
            yield advance
        finally:
            with self._lock:
                self._tasks = [other for other in self._tasks if other is not task]
                if self._screen and not self._lasting():
                    screen, self._screen = self._screen, None
                    screen.clear()

    def _lasting(self) -> list[_Task]:
        return [task for task in self._tasks if task.seconds >= self._patience]

    def _keep_drawing(self) -> None:
        while True:
            time.sleep(_FRAME_SECONDS)
            with self._lock:
                if not self._tasks:
                    self._is_drawing = False
                    return
                if tasks := self._lasting():
                    self._draw(tasks)

    def _draw(self, tasks: list[_Task]) -> None:
        from rich.table import Table

        table = Table.grid(padding=(0, 1))
        for task in tasks:
            table.add_row(*task.row())
        self._screen = self._screen or (_Notebook() if _in_notebook() else _Terminal())
        self._screen.draw(table)
