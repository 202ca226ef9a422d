"""The bytes of a vector file, a block at a time, so that it is never in memory whole."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexloom.core.messages.errors import FileError, InputError, TooLargeError
from lexloom.core.messages.progress import Advance, task
from lexloom.reading.decoding import ALWAYS_UNPACKED, MOST_EXPANSION, detect

LONGEST_RECORD = 16 << 20
"""The most bytes that one word and its vector may take."""

_FIRST_BLOCK, _LARGEST_BLOCK = 1 << 16, 1 << 21


class Source:
    """Reads a plain or gzipped file."""

    def __init__(self, path: Path, file: io.BufferedReader, advance: Advance) -> None:
        self.path = path
        self.size = os.fstat(file.fileno()).st_size
        self.damage: str | None = None
        """Why the content ended early. That is an error only for a reader that needs more."""
        self.packed = file.peek(2).startswith(b"\x1f\x8b")
        self._file, self._advance = file, advance
        self._stream = gzip.GzipFile(fileobj=file) if self.packed else file
        self._block, self._given, self._reported = _FIRST_BLOCK, 0, 0
        self._decoder: codecs.IncrementalDecoder | None = None
        self._waiting = self._next_block()

    def as_text(self) -> None:
        """Take a BOM off, and go on in UTF-8 if the digits are wider than a byte. Call it first."""
        encoding = detect(io.BytesIO(self._waiting))
        if encoding and encoding.startswith(("utf-16", "utf-32")):
            self._decoder = codecs.getincrementaldecoder(encoding)()
        self._waiting = self._recoded(self._waiting).removeprefix(codecs.BOM_UTF8)

    def read(self) -> bytes:
        """Give the next block, or nothing at the end. Blocks start small, for a small `limit`."""
        block, self._waiting = self._waiting, b""
        return block or self._next_block()

    def put_back(self, content: bytes) -> None:
        """Make `content` the start of the next block."""
        self._waiting = content + self._waiting

    def read_lines(self) -> bytes:
        """Give whole lines. Only a line past `LONGEST_RECORD` or the file's last lacks its end."""
        block = self.read()
        while len(block) <= LONGEST_RECORD:
            if end := block.rfind(b"\n") + 1:
                self.put_back(block[end:])
                return block[:end]
            more = self._next_block()
            if not more:
                return b"" if self.damage else block
            block += more
        return block

    def error(self, place: str, problem: str) -> InputError:
        """Build the error for a place such as "line 3"."""
        return InputError(f"{self.path}, {place}: {problem}")

    def _next_block(self) -> bytes:
        pieces, size = [], 0
        try:
            # Unlike read, read1 hands over what comes before the damage.
            while size < self._block and not self.damage:
                if not (piece := self._stream.read1(self._block - size)):
                    break
                pieces.append(piece)
                size += len(piece)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            self.damage = f"the gzip file is cut short or damaged ({error}). Get a new copy."
        self._block = min(2 * self._block, _LARGEST_BLOCK)
        self._count(size)
        return self._recoded(b"".join(pieces))

    def _recoded(self, block: bytes) -> bytes:
        try:
            return self._decoder.decode(block).encode() if self._decoder else block
        except UnicodeError as error:
            raise InputError(f"{self.path} is damaged ({error}). Get a new copy.") from None

    def _count(self, size: int) -> None:
        self._given += size
        if not self.size:  # A pipe has neither a size nor a position.
            return
        if self.packed and self._given > max(ALWAYS_UNPACKED, MOST_EXPANSION * self.size):
            raise TooLargeError(
                f"{self.path} unpacks to over {MOST_EXPANSION} times its size, which is the "
                "limit. If you trust the file, unpack it first."
            )
        position = self._file.tell()
        self._advance(position - self._reported)
        self._reported = position


@contextmanager
def opened(path: Path) -> Iterator[Source]:
    """Open a vector file, and report the progress through it."""
    try:
        with path.open("rb") as file, task("Reading vectors", path.stat().st_size) as advance:
            yield Source(path, file, advance)
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> FileError:
    """Build the error for a file that the system would not hand over."""
    remedy = "Check that it is there, that you may open it and that no other program has locked it."
    return FileError(f"Cannot read {error.filename or path}: {error.strerror or error}. {remedy}")
