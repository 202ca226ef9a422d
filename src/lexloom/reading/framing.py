"""How a large file is cut into blocks of whole records, each of which reads like a small file."""

import gzip
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa

from lexloom.core.files.remote import opened
from lexloom.core.messages.errors import LineError, TooLargeError
from lexloom.core.metadata.cells import Kind, tagged
from lexloom.core.metadata.originals import add_columns
from lexloom.reading.decoding import GZIP_MAGIC, Decoder, accessing, undecodable
from lexloom.reading.delimited import read_delimited
from lexloom.reading.finding import File
from lexloom.reading.formats import read_text
from lexloom.reading.json_lines import maps_in, read_json_lines
from lexloom.reading.layout import Layout, Row, find_layout
from lexloom.reading.options import Options
from lexloom.reading.parts import Reader, Table
from lexloom.reading.quoting import Ends, ends_in_returns, row_ends, rows_with_line_feeds
from lexloom.reading.records import read_json
from lexloom.reading.units import cut

LONGEST_RECORD = 1 << 30
HEAD_SIZE = 1 << 22
"""The bytes that a file's layout and text column are judged by."""

_RECORDS: dict[Reader, str] = {
    read_delimited: "row",
    read_json_lines: "object",
    read_json: "object",
}
_CUT_AT_LINES = ("line", "paragraph")
_BLANK_LINE = re.compile(rb"^[ \t\r]*+\n", re.MULTILINE)
_LAST_BLANK_LINE = re.compile(rb".*^[ \t\r]*+\n", re.MULTILINE | re.DOTALL)
_JSON_LINES = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{.*\}\s*?\n\s*+\{")


@dataclass(frozen=True)
class Framing:
    """What the start of a file tells about the rest."""

    record: str
    """A "line" or "paragraph" of text, a JSON "object" or a table's "row"."""
    encoding: str
    errors: str
    is_seekable: bool
    is_recoded: bool = False
    """Whether a line feed is not the byte 10, as in UTF-16, so that blocks are made UTF-8 first."""
    head: bytes = b""
    """A table's title and header, which go before every block."""
    layout: Layout | None = None
    columns: tuple[str, ...] = ()
    """Those of the texts, which every block must have."""
    maps: tuple[int, ...] = ()

    def ends(self, lines: bytes, inside: bool = False) -> Ends:
        """Find where records end in some whole lines."""
        if self.layout and self.layout.is_quoted:
            return row_ends(lines, self.layout.delimiter, self.layout.is_padded, inside)
        if self.record != "paragraph":
            return Ends(lines.find(b"\n") + 1, lines.rfind(b"\n") + 1)
        first, last = _BLANK_LINE.search(lines), _LAST_BLANK_LINE.match(lines)
        return Ends(first.end(), last.end()) if first and last else Ends(0, 0)

    def count(self, lines: bytes) -> int:
        """Count some whole lines. In plain text, a carriage return on its own ends one too."""
        if self.record in _CUT_AT_LINES and b"\r" in lines:
            return _line_feeds(lines) + lines.count(b"\r") - lines.count(b"\r\n")
        return _line_feeds(lines)

    def decoder(self) -> Decoder:
        """Give the decoder of the blocks."""
        return Decoder("utf-8" if self.is_recoded else self.encoding, self.errors)

    def without_quoting(self) -> Framing:
        """Give the framing of a table whose quotes turned out to be plain text."""
        return replace(self, layout=self.layout and replace(self.layout, is_quoted=False))

    def lines(self, file: File, size: int) -> Iterator[tuple[bytes, int]]:
        """Give all below the head as blocks of whole lines, each with the bytes read so far."""
        skip, done = len(self.head), 0
        with _unpacked(file) as (stream, raw):
            source: Any = (
                io.TextIOWrapper(stream, self.encoding, self.errors, newline="\n")
                if self.is_recoded
                else stream
            )
            try:
                while block := source.read(max(size, skip)):
                    block += whole_line(source, file)
                    block = block.encode(errors="replace") if self.is_recoded else block
                    done += _line_feeds(block) if self.is_recoded else 0
                    yield block[skip:], raw.tell()
                    skip = 0
            except UnicodeError as error:
                raise undecodable(error, self.encoding, file.shown).further_down(done) from None

    def blocks(self, file: File, size: int) -> Iterator[tuple[bytes, int]]:
        """Do as `lines`, with blocks of whole records."""
        held, inside, read = bytearray(), False, 0
        for lines, read in self.lines(file, size):
            _, last, inside, _ = self.ends(lines, inside)
            if last:
                yield b"".join([held, memoryview(lines)[:last]]), read
                held.clear()
            held += memoryview(lines)[last:]
            if len(held) > LONGEST_RECORD:
                raise too_long(file)
        if held:
            yield bytes(held), read

    def table(self, file: File, block: bytes, lines_before: int, options: Options) -> Table:
        """Read a block that has so many lines between the head and it."""
        content, path = self.head + block, file.shown
        decoder = self.decoder()
        if lines_before and not self.head and block.startswith(BOM_UTF8):
            content = BOM_UTF8 * (decoder.encoding == "utf-8") + block  # Reading takes one off.
        try:
            if self.record == "row":
                table = read_delimited(content, path, decoder, options, self.layout)
            elif self.record == "object":
                table = read_json_lines(content, path, decoder, options, self.maps)
            else:
                table = cut(decoder.lines(content, path), self.record, lines_before)
        except LineError as error:
            raise error.further_down(lines_before) from None
        for name in self.columns:
            if name not in table.columns.column_names:
                nothing = pa.nulls(len(table.columns), pa.large_string())
                absent = [(name, tagged(nothing, Kind.ABSENT))]
                originals = add_columns(table.originals or pa.table({}), absent)
                columns = table.columns.append_column(name, nothing)
                table = replace(table, columns=columns, originals=originals)
        return table


def _line_feeds(lines: bytes) -> int:
    """Count the line feeds, several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(lines, np.uint8) == ord("\n")))


def whole_line(stream: IO[Any], file: File) -> Any:
    """Read to the end of the line."""
    rest = stream.readline(LONGEST_RECORD)
    if len(rest) >= LONGEST_RECORD:
        raise too_long(file)
    return rest


def too_long(file: File) -> TooLargeError:
    """Build the error for a record that no batch can hold."""
    return TooLargeError(
        f"{file.shown} has a line, paragraph or row of over {LONGEST_RECORD / 1e9:.0f} GB, which "
        "is the limit. In a table, look for a quotation mark that is never closed."
    )


def first_bytes(file: File) -> bytes:
    """Give a file's first lines, unpacked."""
    with _unpacked(file) as (stream, _):
        return _whole_lines(stream.read(HEAD_SIZE))


def find_framing(file: File, options: Options, decoder: Decoder) -> Framing | None:
    """Look at the start of a file. Give `None` if it can only be read whole."""
    is_cut = file.reader is read_text and options.unit in _CUT_AT_LINES
    record = options.unit if is_cut else _RECORDS.get(file.reader)
    if record is None or options.unit == "message":
        return None
    with _unpacked(file) as (stream, raw):
        encoding = decoder.encoding_of(stream, file.shown)
        is_packed = stream is not raw
    is_recoded = "\n".encode(encoding) != b"\n" or encoding.startswith(("iso2022", "iso-2022"))
    framing = Framing(record, encoding, options.errors, not (is_packed or is_recoded), is_recoded)
    start = next(framing.lines(file, HEAD_SIZE), (b"",))[0]
    if b"\n" not in start or (file.reader is read_json and not _JSON_LINES.match(start)):
        return None
    if record == "object":
        return replace(framing, maps=maps_in(framing.decoder().utf8(start, file.shown)))
    return _with_layout(framing, start, file, options) if record == "row" else framing


def _with_layout(framing: Framing, start: bytes, file: File, options: Options) -> Framing | None:
    utf8 = framing.decoder().utf8(start, file.shown)
    if ends_in_returns(utf8):
        return None
    utf8 = rows_with_line_feeds(utf8)
    layout = find_layout(utf8, options.text, options.delimiter, options.header)
    if layout is None:
        return None
    above = utf8.count(b"\n", 0, layout.body)
    mark = BOM_UTF8 if start.startswith(BOM_UTF8) else b""
    head = b"".join(islice(io.BytesIO(start), above)) or mark
    if not layout.has_header:  # That row is a document, which must stay with the worker.
        blanks = [
            cell[:1] and (b" " if cell.startswith(b" ") else b"-") for cell in layout.first.typed
        ]
        layout = replace(layout, first=Row(blanks, layout.first.start, layout.first.end))
    framing = replace(framing, head=head, layout=layout)
    if framing.is_seekable or layout.needs_quotes:
        return framing
    inside = False
    for lines, _ in framing.lines(file, HEAD_SIZE):
        *_, inside, is_clean = framing.ends(lines, inside)
        if not is_clean:
            return framing.without_quoting()
    return framing.without_quoting() if inside else framing


def _whole_lines(block: bytes) -> bytes:
    """Leave out a last line that was cut, maybe inside a character. UTF-16 has NULs, and is not."""
    if len(block) < HEAD_SIZE or b"\0" in block:
        return block
    return block[: block.rfind(b"\n") + 1 or block.rfind(b" ") + 1 or None]


@contextmanager
def _unpacked(file: File) -> Iterator[tuple[Any, IO[bytes]]]:
    """Give the file's content as a stream, and the file beneath it."""
    with accessing(file.shown), opened(file.absolute) as raw:
        is_packed = raw.read(2) == GZIP_MAGIC
        raw.seek(0)
        yield gzip.GzipFile(fileobj=raw) if is_packed else raw, raw
