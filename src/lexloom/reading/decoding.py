"""From a file on disk to its bytes, and from bytes to text."""

import codecs
import gzip
import io
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse
from typing import IO

import numpy as np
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
from lexloom.core.messages.options import one_of
from lexloom.core.messages.spelling import option
from lexloom.core.text.strings import Strings

STANDARD_INPUT = "-"
# Text shrinks about 4 times under gzip, and the most repetitive tables about 30 times.
MOST_EXPANSION = 200
ALWAYS_UNPACKED = 256 << 20
GZIP_MAGIC = b"\x1f\x8b"
MOST_ASCII = 1 << 28
"""A file that is ASCII this far is taken for UTF-8."""

_ERRORS = ("strict", "replace", "ignore", "backslashreplace")
# On a few words these pass for a Windows code page, whose curly quotes they would then garble.
_RARE = frozenset(f"iso8859-{part}" for part in (3, 4, 10, 13, 14, 15, 16))
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BETWEEN_WORDS = bytes.maketrans(b'\t\n\r",;<>', b" " * 8)  # None is part of a wider character.
_SHIFT = b"\x1b$"  # ISO-2022 is ASCII with such escapes.
_BLOCK, _TELLING_BLOCKS = 1 << 16, 4
_SHOWN, _FEWEST_WORDS = 8192, 4


class NotTextError(InputError):
    """A file's bytes are no text in any encoding."""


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


def detect(stream: IO[bytes]) -> str | None:
    """Guess the encoding of a file, or give `None` if it is not text."""
    return _encoding_of(_telling_bytes(stream))


@lru_cache(8)  # All ASCII files show the same bytes, and a call takes longer than reading one.
def _encoding_of(shown: bytes) -> str | None:
    import chardet

    verdict = chardet.detect(
        shown,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=_RARE,
        max_bytes=_SHOWN,
        prefer_superset=True,
        compat_names=False,
    )
    return verdict["encoding"] and codecs.lookup(verdict["encoding"]).name


def _telling_bytes(stream: IO[bytes]) -> bytes:
    """Choose what the detector sees: the commoner half of the words that are more than ASCII.

    A damaged word is a rare one, so it does not speak for the file. Encodings agree on the ASCII
    words, which would drown the others out: only a few go along, to show the language.
    """
    head = block = stream.read(_BLOCK)
    if b"\0" in head[:_SHOWN] or head.startswith(_MARKS):
        return head  # Wide characters do not part at a byte.
    words: list[bytes] = []
    rest, wanted = b"", _TELLING_BLOCKS
    for _ in range(MOST_ASCII // _BLOCK):
        if not (block.isascii() and rest.isascii()):
            whole, _, rest = (rest + (block or b" ")).translate(_BETWEEN_WORDS).rpartition(b" ")
            words += whole.split()
            wanted -= 1
        if not (block and wanted):
            break
        block = stream.read(_BLOCK)
    telling = list(filterfalse(bytes.isascii, words))
    if not telling:
        return rest or (head if _SHIFT in head else b"")
    counts, first = Counter(telling), words.index(telling[0])
    telling.sort(key=lambda word: (-counts[word], -len(word), word))
    commoner = dict.fromkeys(telling[: max(len(telling) // 2, _FEWEST_WORDS)])
    around = filter(bytes.isascii, words[max(first - 5, 0) : first + 15])
    return b" ".join([*(word[:30] for word in around), *commoner, b""])


def _in_blocks(content: bytes) -> Strings:
    """Cut bytes after some line feeds, so that threads can share them."""
    starts = range(_BLOCK, len(content), _BLOCK)
    cuts = [content.find(b"\n", start, start + _BLOCK) + 1 for start in starts]
    offsets = np.array([0, *filter(None, cuts), len(content)], np.int64)
    return Strings(np.frombuffer(content, np.uint8), offsets)


def undecodable(error: UnicodeError, encoding: str, path: str) -> LineError:
    """Build the error that names the line with the bytes at fault."""
    before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
    remedy = ". If only that line is damaged, give " + option("errors", '"replace"')
    remedy += ". Otherwise name the file's encoding, as in " + option("encoding", '"cp1252"') + "."
    line = before.decode(encoding, "replace").count("\n") + 1
    return LineError(f"{path} is not {encoding} text: see", line, remedy)


@dataclass
class Decoder:
    """Decodes the files of one read, and remembers which encodings were guessed."""

    encoding: str | None = None
    errors: str = "strict"
    guesses: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        one_of("errors", self.errors, _ERRORS)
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
        return self._decode(content, self.encoding_of(io.BytesIO(content), path), path)

    def lines(self, content: bytes, path: str) -> str:
        """Decode a file, with LF for every line ending."""
        return with_line_feeds(self.text(content, path))

    def utf8(self, content: bytes, path: str) -> bytes:
        """Give a file as valid UTF-8 without a BOM, copying it only if it must change."""
        encoding = self.encoding_of(io.BytesIO(content), path)
        if encoding == "utf-8":
            with suppress(pa.ArrowInvalid):  # Decoding will name the line.
                _in_blocks(content).validate()
                return content.removeprefix(codecs.BOM_UTF8)
        return self._decode(content, encoding, path).encode(errors="replace")

    def encoding_of(self, stream: IO[bytes], path: str) -> str:
        """Give the encoding that the user named, or else the one that the file seems to have."""
        encoding = self.encoding or detect(stream)
        if encoding is None:
            raise NotTextError(
                f"{path} is not text, or holds many control codes. If it is text, name its "
                "encoding, as in " + option("encoding", '"utf-8"') + "."
            )
        if not (self.encoding or encoding.startswith("utf-")):
            self.guesses.append(f"{path} as {encoding}")
        return encoding.removesuffix("-sig")

    def report(self) -> None:
        """Name the guesses in one message."""
        if self.guesses:
            warn(
                f"Not UTF-8, so the encoding is a guess: read {listing(self.guesses, 5)}. "
                "If letters look wrong, name the right one with " + option("encoding") + "."
            )

    def _decode(self, content: bytes, encoding: str, path: str) -> str:
        try:
            return content.decode(encoding, self.errors).removeprefix("\ufeff")
        except UnicodeError as error:
            raise undecodable(error, encoding, path) from None
