"""The formats that can be read. To add one, write a reader and list it in `READERS`."""

import re
from functools import partial

from lexloom.core.messages.errors import InputError
from lexloom.reading.archives import ZIP_MAGIC
from lexloom.reading.decoding import Decoder
from lexloom.reading.delimited import parse_delimited
from lexloom.reading.formulas import is_marked
from lexloom.reading.layout import Layout, find_layout
from lexloom.reading.mailboxes import read_mailbox, read_message
from lexloom.reading.pages import read_html, read_pdf, read_word
from lexloom.reading.parquet import read_parquet
from lexloom.reading.parts import Reader, Table
from lexloom.reading.records import read_json, read_json_lines
from lexloom.reading.spreadsheets import read_spreadsheet

_JSON = re.compile(r'\s*+(?:(?:\[\s*+)?\{\s*+"|\[\s*+".*"\s*+\]\s*+\Z)', re.DOTALL)
_WEB_PAGE = re.compile(r"\s*+<(?:!doctype html|html)\b", re.IGNORECASE)


def read_text(content: bytes, path: str, decoder: Decoder, text: str | None) -> str:
    """Read a file as one document, with LF for every line ending."""
    return decoder.lines(content, path)


def read_delimited(
    content: bytes, path: str, decoder: Decoder, text: str | None, layout: Layout | None = None
) -> Table:
    """Read CSV or TSV. The content settles the delimiter, whatever the suffix says."""
    if content.startswith(ZIP_MAGIC):
        raise InputError(f"{path} is an Excel or zip file under another name. Correct its suffix.")
    utf8 = decoder.utf8(content, path)
    columns, layout, headings = parse_delimited(
        utf8, path, text, marked=is_marked(content), layout=layout
    )
    convert = "decimal comma" if layout is not None and layout.delimiter == ";" else "typed"
    return Table(columns, convert, headings=tuple(headings.values()))


def read_unlabelled(
    content: bytes, path: str, decoder: Decoder, text: str | None, sheet: str | None = None
) -> str | Table:
    """Read a stream with no suffix to go by: a table if it names a text column, else a document."""
    return reader_by_content(content, path, decoder, text, sheet)(content, path, decoder, text)


def reader_by_content(
    content: bytes, path: str, decoder: Decoder, text: str | None, sheet: str | None = None
) -> Reader:
    """Tell a format by a file's bytes. Its start will do for Parquet and the kinds of plain text."""
    if re.match(rb"PAR1(?:\x15|.*PAR1\Z)", content, re.DOTALL):
        return read_parquet
    if content.startswith(b"%PDF-"):
        return read_pdf
    if content.startswith(ZIP_MAGIC):
        if b"word/document.xml" in content:
            return read_word
        if b"xl/workbook.xml" in content:
            return partial(read_spreadsheet, sheet=sheet)
        raise InputError(f"{path} is a zip file. Save it with the suffix .zip, and give its path.")
    document = read_text(content, path, Decoder(decoder.encoding), text)
    if _JSON.match(document):
        return read_json
    if _WEB_PAGE.match(document):
        return read_html
    layout = find_layout(document[:100_000].encode(), text)
    is_table = layout and layout.names_text and layout.delimiter and layout.regular
    if text is not None or (is_table and layout and not layout.first.spaced):
        return read_delimited
    return read_text


PROSE_READERS: tuple[Reader, ...] = (read_text, read_html, read_pdf, read_word)
"""Those that give one document and no table."""

READERS: dict[str, Reader] = {
    ".txt": read_text,
    ".text": read_text,
    ".md": read_text,
    ".markdown": read_text,
    ".html": read_html,
    ".htm": read_html,
    ".pdf": read_pdf,
    ".docx": read_word,
    ".eml": read_message,
    ".mbox": read_mailbox,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".xlsx": read_spreadsheet,
    ".xlsm": read_spreadsheet,
    ".xls": read_spreadsheet,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".parquet": read_parquet,
}
_SUFFIX = re.compile(r"\.[a-z0-9]*[a-z][a-z0-9]*\Z")


def reader_for(name: str) -> Reader | None:
    """Find the reader for a file's name. A name with no suffix, such as `49960`, is plain text."""
    bare = name.lower().removesuffix(".gz")
    suffix = ".mbox" if bare == "mbox" else bare[bare.rfind(".") :]  # Apple Mail's export.
    return READERS.get(suffix) or (None if _SUFFIX.match(suffix) else read_text)
