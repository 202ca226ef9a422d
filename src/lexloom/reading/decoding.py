"""From a file on disk to its bytes, and from bytes to text."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import pyarrow as pa

from lexloom.core.files.remote import is_url, opened
from lexloom.core.messages.errors import (
    FileError,
    InputError,
    InputTypeError,
    LineError,
    MissingFileError,
    TooLargeError,
    listing,
    warn,
)
from lexloom.core.messages.spelling import option
from lexloom.reading.arrow_columns import as_one_cell

STANDARD_INPUT = "-"
# Text shrinks about 4 times under gzip, and the most repetitive tables about 30 times.
MOST_EXPANSION = 200
ALWAYS_UNPACKED = 256 << 20
GZIP_MAGIC = b"\x1f\x8b"
_UTF8 = ("ascii", "utf-8", "utf-8-sig")


def load(path: str, shown: str | None = None) -> bytes:
    """Read all of a file or of standard input, unpacked if it is gzip."""
    with accessing(shown or path):
        if path == STANDARD_INPUT:
            content = sys.stdin.buffer.read()
        else:
            with opened(path) if is_url(path) else io.FileIO(path) as file:
                content = file.read()
    if content.startswith(GZIP_MAGIC):
        return unpack_gzip(content, shown or path, most_unpacked(len(content)))
    return content


@contextmanager
def accessing(path: str) -> Iterator[None]:
    """Explain why a file could not be read or unpacked."""
    try:
        yield
    except FileError:
        raise
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file ({error}). Get a new copy.") from error
    except FileNotFoundError as error:
        raise MissingFileError(f"{path} leads to no file. Restore it or remove it.") from error
    except OSError as error:
        remedy = "Check that you may open it and that no other program has locked it."
        raise FileError(f"Cannot read {path}: {error.strerror or error}. {remedy}") from error


def most_unpacked(size: int) -> int:
    """Give the most bytes that a packed file of this size may unpack to."""
    return max(ALWAYS_UNPACKED, MOST_EXPANSION * size)


def past_expansion(path: str) -> TooLargeError:
    """Build the error for a file that unpacks to more than `most_unpacked`."""
    return TooLargeError(
        f"{path} unpacks to over {MOST_EXPANSION} times its size, which is the "
        "limit. If you trust the file, unpack it first."
    )


def with_line_feeds(text: str) -> str:
    """Put LF for every line ending."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unpack_gzip(packed: bytes, path: str, most: int) -> bytes:
    """Unpack gzip to at most `most` bytes."""
    unpacked = io.BytesIO()
    with accessing(path), gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
        while block := file.read(1 << 20):
            if unpacked.tell() + len(block) > most:
                raise past_expansion(path)
            unpacked.write(block)
    return unpacked.getvalue()


def _detect(content: bytes) -> str | None:
    import chardet

    verdict = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=max(len(content), 1),
        prefer_superset=False,
    )
    return verdict["encoding"] and verdict["encoding"].lower()


def _decode(content: bytes, encoding: str, path: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise undecodable(error, encoding, path) from None


def undecodable(error: UnicodeError, encoding: str, path: str) -> LineError:
    """Build the error that names the line with the bytes at fault."""
    before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
    remedy = ". If it is a text file and not damaged, name its encoding, as in "
    remedy += option("encoding", '"cp1252"') + "."
    return LineError(f"{path} is not {encoding} text: see", before.count(b"\n") + 1, remedy)


@dataclass
class Decoder:
    """Decodes the files of one read, and remembers which encodings were guessed."""

    encoding: str | None = None
    errors: str = "strict"
    guesses: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.encoding is None:
            return
        if not isinstance(self.encoding, str):
            raise InputTypeError(f'encoding must be a name like "utf-8", not {self.encoding!r}.')
        try:
            "".encode(self.encoding)
        except LookupError, ValueError:
            raise InputError(
                f'There is no encoding "{self.encoding}". Common ones: utf-8, utf-16, cp1252.'
            ) from None
        self.encoding = codecs.lookup(self.encoding).name

    def text(self, content: bytes, path: str) -> str:
        """Decode a file, without its BOM."""
        return _decode(content, self.encoding_of(content, path), path)

    def lines(self, content: bytes, path: str) -> str:
        """Decode a file, with LF for every line ending."""
        return with_line_feeds(self.text(content, path))

    def utf8(self, content: bytes, path: str) -> bytes:
        """Give a file as valid UTF-8 without a BOM, copying it only if it must change."""
        encoding = self.encoding_of(content, path)
        if encoding in ("utf-8", "utf-8-sig") or (encoding == "ascii" and not self.encoding):
            with suppress(pa.ArrowInvalid):  # Decoding will name the line.
                as_one_cell(content, pa.large_string()).validate(full=True)
                return content.removeprefix(codecs.BOM_UTF8)
        return _decode(content, encoding, path).encode(errors="replace")

    def encoding_of(self, content: bytes, path: str) -> str:
        """Give the encoding that the user named, or else the one that these bytes seem to have."""
        encoding = self.encoding or _detect(content)
        if encoding is None:
            raise InputError(
                f"{path} is not text, or holds many control codes. If it is text, name its "
                "encoding, as in " + option("encoding", '"utf-8"') + "."
            )
        if not (self.encoding or encoding.startswith(("ascii", "utf-")) or content.isascii()):
            self.guesses.append(f"{path} as {encoding}")
        return encoding

    def for_batch(self, contents: list[bytes]) -> Decoder:
        """Ask chardet about many small files at once: a call costs more than reading one file.

        UTF-16 with no BOM can pass for UTF-8 among other files, so a NUL rules the batch out.
        """
        if self.encoding or len(contents) < 2:
            return self
        joined = b"\n".join([b"", *contents, b""])
        return Decoder("utf-8") if b"\0" not in joined and _detect(joined) in _UTF8 else self

    def report(self) -> None:
        """Name the guesses in one message."""
        if self.guesses:
            warn(
                f"Not UTF-8, so the encoding is a guess: read {listing(self.guesses, 5)}. "
                "If letters look wrong, name the right one with " + option("encoding") + "."
            )
