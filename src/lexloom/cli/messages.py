"""Notes and errors on standard error, in the command line's own terms."""

import io
import logging
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from lexloom.core.messages.errors import LexloomWarning
from lexloom.core.messages.spelling import Message
from lexloom.core.messages.wording import visible


def worded(problem: object, flags: Collection[str]) -> str:
    """Give an error's or a warning's message, with flags if the running command has all it names."""
    message = problem.args[0] if isinstance(problem, Exception) and problem.args else problem
    if isinstance(message, Message) and all(flag in flags for flag in message.flags):
        return message.shell
    return str(problem)


def say(message: str) -> None:
    """Print one line on standard error."""
    with suppress(OSError):  # With nobody left to tell, the work itself still counts.
        print(visible(message), file=sys.stderr, flush=True)


def tolerate_any_encoding() -> None:
    """Print an escape, not a traceback, for a character that a console's code page lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def notes_shown(flags: Collection[str]) -> Iterator[None]:
    """Print the library's warnings and log notices as plain notes, each of them once."""
    seen: set[str] = set()

    def note(message: object, *origin: object, **more: object) -> None:
        if str(message) not in seen:
            seen.add(str(message))
            say(f"Note: {worded(message, flags)}")

    class Notices(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(record.getMessage())

    logger, handler = logging.getLogger("lexloom"), Notices(logging.WARNING)
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings(action="always", category=LexloomWarning):
            warnings.showwarning = note
            yield
    finally:
        logger.removeHandler(handler)
