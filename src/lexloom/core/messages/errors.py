"""The errors and warnings that users meet, and the wording that they share."""

import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from types import FrameType

_gathered: ContextVar[list[str] | None] = ContextVar("gathered", default=None)


class LexloomError(Exception):
    """The base of every error that lexloom raises on purpose."""


class InputError(LexloomError, ValueError):
    """A value, an option or a file's content cannot be used."""


class InputTypeError(LexloomError, TypeError):
    """An argument is the wrong kind of object."""


class UnknownNameError(InputError, KeyError):
    """No column or document has this name."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the message in quotes.


class LineError(InputError):
    """A line of a file is at fault. The message has its number between `before` and `after`."""

    def __init__(self, before: str, line: int, after: str) -> None:
        super().__init__(f"{before} line {line:,}" + after)
        self._parts = before, line, after

    def __reduce__(self) -> tuple[object, ...]:
        return LineError, self._parts

    def further_down(self, lines: int) -> LineError:
        """Give the error of a file in which `lines` more stand above."""
        before, line, after = self._parts
        return LineError(before, line + lines, after)


class NotStreamableError(InputError, AttributeError):
    """A verb needs all documents in memory at once."""


class UnknownVerbError(LexloomError, AttributeError):
    """A verb belongs to another object, or has another name here."""


class ClusterError(LexloomError, ConnectionError):
    """A Dask cluster cannot be reached, or cannot do the work."""


class FileError(LexloomError, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A path leads nowhere."""


class TooLargeError(LexloomError, MemoryError):
    """A request is past a stated limit, or its answer cannot fit in memory."""


class MissingExtraError(LexloomError, ImportError):
    """An optional part is not installed."""


def missing_extra(extra: str, purpose: str, packages: str) -> MissingExtraError:
    """Build the error that says how to install an extra."""
    return MissingExtraError(
        f'{purpose} need the extra [{extra}]. Run pip install ".[{extra}]" in the lexloom folder, '
        f"or pip install {packages}."
    )


class LexloomWarning(UserWarning):
    """Something was passed over or guessed, and the user should know."""


def warn(message: str) -> None:
    """Issue a LexloomWarning that points at the user's own line."""
    if (gathered := _gathered.get()) is not None:
        gathered.append(message)
        return
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("lexloom.", "contextlib")):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, LexloomWarning, stacklevel=level)


@contextmanager
def gathering_warnings() -> Iterator[list[str]]:
    """Hold back this thread's warnings, which a worker could not show to the user."""
    messages: list[str] = []
    token = _gathered.set(messages)
    try:
        yield messages
    finally:
        _gathered.reset(token)


@contextmanager
def warning_once() -> Iterator[None]:
    """Give each of this thread's warnings only once, at the end of work that repeats itself."""
    with gathering_warnings() as messages:
        yield
    for message in dict.fromkeys(messages):
        warn(message)


def listing(items: Collection[object], most: int = 12) -> str:
    """Join the first items with commas and count the rest."""
    shown = ", ".join(str(item) for item in islice(items, most))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def suggestion(wanted: object, choices: Iterable[object]) -> str:
    """Give ' Did you mean "x"?' for the closest choice, or nothing if none is close."""
    from difflib import get_close_matches

    spellings = {str(choice).casefold(): choice for choice in islice(choices, 5000)}
    close = get_close_matches(str(wanted).casefold(), spellings, n=1)
    return f' Did you mean "{spellings[close[0]]}"?' if close else ""


def unknown_column(owner: str, wanted: object, columns: Collection[object]) -> UnknownNameError:
    """Build the error for a column that `owner` lacks."""
    known = f"Its columns: {listing(columns, 30)}." if len(columns) else "It has no columns."
    hint = suggestion(wanted, columns)
    return UnknownNameError(f'{owner} has no column "{wanted}".{hint} {known}')
