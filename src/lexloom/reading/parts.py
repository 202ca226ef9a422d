"""What a reader makes of one file: a document, a table, or a reason to pass it over."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa

from lexloom.core.messages.errors import InputError, LexloomError
from lexloom.reading.decoding import Decoder
from lexloom.reading.options import Options

Note = tuple[str, str]
"""What a message says before a file's path, and after it."""


@dataclass(frozen=True)
class Table:
    """A file's rows. `convert` names what gives metadata its types, once all files are joined."""

    columns: pa.Table
    convert: str | None = None
    text: str | None = None
    """The column of texts, where the format fixes it."""
    whole: bool = False
    """The one row is the whole file, and takes its name."""
    doubtful: bool = False
    """It may be settings, so it counts only if the user named the file."""
    notes: tuple[Note, ...] = ()
    """Files with the same note share one message."""
    headings: tuple[str, ...] = ()
    """The names of the first columns as the file has them, which may be blank or repeat."""
    originals: pa.Table | None = None
    """Those columns, by name, whose cells `columns` does not hold as they were."""


Reader = Callable[[bytes, str, Decoder, Options], str | Table]
"""Takes a file's bytes, its path, the decoder and the user's options; gives a document or rows."""


class NoDocumentsError(InputError):
    """A sound file holds nothing to read. In a folder it is passed over, with the reason."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


@contextmanager
def parsing(path: str, kind: str) -> Iterator[None]:
    """Name the file if a parser fails. Damage can surface as nearly any error, or a Rust panic."""
    try:
        yield
    except LexloomError, Warning, MemoryError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:
        cause = str(error).partition("\n")[0].rstrip(".")[:200] or type(error).__name__
        raise InputError(f"{path} is damaged or not {kind} ({cause}). Get a new copy.") from error
