"""The formats that can be read. To add one, write a reader and list it in `READERS`."""

import re

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import one_of
from lexloom.core.messages.spelling import instead, keyword
from lexloom.reading.archives import ZIP_MAGIC
from lexloom.reading.decoding import Decoder
from lexloom.reading.delimited import read_delimited
from lexloom.reading.json_lines import read_json_lines
from lexloom.reading.layout import find_layout
from lexloom.reading.mailboxes import read_mailbox, read_message
from lexloom.reading.options import Options
from lexloom.reading.pages import read_html, read_pdf, read_word
from lexloom.reading.parquet import read_parquet
from lexloom.reading.parts import Reader, Table
from lexloom.reading.records import read_json
from lexloom.reading.spreadsheets import read_spreadsheet

_JSON = re.compile(r'\s*+(?:(?:\[\s*+)?\{\s*+"|\[\s*+".*"\s*+\]\s*+\Z)', re.DOTALL)
_WEB_PAGE = re.compile(r"\s*+<(?:!doctype html|html)\b", re.IGNORECASE)


def read_text(content: bytes, path: str, decoder: Decoder, options: Options) -> str:
    """Read a file as one document, with LF for every line ending."""
    return decoder.lines(content, path)


def read_unlabelled(content: bytes, path: str, decoder: Decoder, options: Options) -> str | Table:
    """Read a stream with no suffix to go by: a table if it names a text column, else a document."""
    return reader_by_content(content, path, options)(content, path, decoder, options)


def reader_by_content(content: bytes, path: str, options: Options) -> Reader:
    """Tell a format by a file's bytes. Its start will do for Parquet and the kinds of plain text."""
    if re.match(rb"PAR1(?:\x15|.*PAR1\Z)", content, re.DOTALL):
        return read_parquet
    if content.startswith(b"%PDF-"):
        return read_pdf
    if content.startswith(ZIP_MAGIC):
        if b"word/document.xml" in content:
            return read_word
        if b"xl/workbook.xml" in content:
            return read_spreadsheet
        raise InputError(f"{path} is a zip file. Save it with the suffix .zip, and give its path.")
    document = read_text(content, path, options.decoder(), options)
    if _JSON.match(document):
        return read_json
    if _WEB_PAGE.match(document):
        return read_html
    layout = find_layout(document[:100_000].encode(), options.text)
    is_table = layout and layout.names_text and layout.delimiter and layout.regular
    if options.texts or (is_table and layout and not layout.first.spaced):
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


def reader_named(format: str) -> Reader:
    """Find the reader for `format=`, which is a suffix with or without its dot."""
    name = format.lower().removeprefix(".") if isinstance(format, str) else format
    spelled = instead("format", keyword("input_format"))
    return READERS["." + one_of(spelled, name, [suffix[1:] for suffix in READERS])]
