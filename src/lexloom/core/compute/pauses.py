"""Explaining the pauses for compiling."""

import logging
import os
import time
from typing import Any

from numba.core import event

_PATIENCE, _GAP = 1, 5  # Seconds.


class Notice(event.Listener):  # type: ignore[misc]
    """Speaks once in each spell of compiling that lasts, while the wait is still ahead."""

    def __init__(self) -> None:
        self._start = self._latest = -float("inf")
        self._is_given = False

    def on_start(self, happening: Any) -> None:
        if (happening.data["dispatcher"].py_func.__module__ or "").startswith("lexloom."):
            self.go_on()

    def go_on(self) -> None:
        """Note that the user is waiting."""
        if (now := time.monotonic()) - self._latest > _GAP:
            self._start, self._is_given = now, False
        self._latest = now
        if now - self._start > _PATIENCE and not self._is_given:
            self._is_given = True
            if os.environ.get("LEXLOOM_PROGRESS") != "0":
                logging.getLogger("lexloom").warning(
                    "Compiling this feature for this computer, which happens once. "
                    'To do all of them now, run "lexloom compile".'
                )

    def on_end(self, happening: Any) -> None:
        self._latest = time.monotonic()


NOTICE = Notice()
event.register("numba:compile", NOTICE)
