"""The formats that can be read. To add one, write a reader and list it in `READERS`."""

import re

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import one_of
from lexloom.core.messages.spelling import instead, keyword, option
from lexloom.reading.archives import ZIP_MAGIC
from lexloom.reading.books import read_book
from lexloom.reading.chats import NOT_A_CHAT, read_chat
from lexloom.reading.decoding import Decoder
from lexloom.reading.delimited import read_delimited
from lexloom.reading.json_lines import read_json_lines
from lexloom.reading.layout import find_layout
from lexloom.reading.mailboxes import MAIL_READERS, read_mailbox, read_message
from lexloom.reading.office import read_open_document, read_word
from lexloom.reading.options import Options
from lexloom.reading.parquet import read_parquet
from lexloom.reading.parts import NoDocumentsError, Reader, Table
from lexloom.reading.pdfs import read_pdf
from lexloom.reading.records import read_json
from lexloom.reading.rtf import RTF_MAGIC, read_rtf
from lexloom.reading.spreadsheets import read_spreadsheet
from lexloom.reading.subtitles import SUBTITLES, read_subtitles
from lexloom.reading.web_pages import read_html

_JSON = re.compile(r'\s*+(?:(?:\[\s*+)?\{\s*+"|\[\s*+".*"\s*+\]\s*+\Z)', re.DOTALL)
_WEB_PAGE = re.compile(r"\s*+<(?:!doctype html|html)\b", re.IGNORECASE)


def read_text(content: bytes, path: str, decoder: Decoder, options: Options) -> str | Table:
    """Read a file as one document, with LF for every line ending, or as a chat's messages."""
    text = decoder.lines(content, path)
    return read_chat(text, path) if options.unit == "message" else text


def read_unlabelled(content: bytes, path: str, decoder: Decoder, options: Options) -> str | Table:
    """Read a stream with no suffix to go by: a table if it names a text column, else a document."""
    return reader_by_content(content, path, options)(content, path, decoder, options)


def reader_by_content(content: bytes, path: str, options: Options) -> Reader:
    """Tell a format by a file's bytes. Its start will do for Parquet and the kinds of plain text."""
    if re.match(rb"PAR1(?:\x15|.*PAR1\Z)", content, re.DOTALL):
        return read_parquet
    if content.startswith(b"%PDF-"):
        return read_pdf
    if content.startswith(RTF_MAGIC):
        return read_rtf
    if content.startswith(ZIP_MAGIC):
        if b"mimetypeapplication/vnd.oasis.opendocument.text" in content[:100]:
            return read_open_document
        if b"META-INF/container.xml" in content:
            return read_book
        if b"word/document.xml" in content:
            return read_word
        if b"xl/workbook.xml" in content:
            return read_spreadsheet
        raise InputError(f"{path} is a zip file. Save it with the suffix .zip, and give its path.")
    if options.unit == "message":
        return read_text
    document = options.decoder().lines(content, path)
    if SUBTITLES.match(document):
        return read_subtitles
    if _JSON.match(document):
        return read_json
    if _WEB_PAGE.match(document):
        return read_html
    layout = find_layout(document[:100_000].encode(), options.text)
    is_table = layout and layout.names_text and layout.delimiter and layout.regular
    if options.texts or (is_table and layout and not layout.first.spaced):
        return read_delimited
    return read_text


def check_unit(reader: Reader, path: str, options: Options) -> None:
    """Pass over a file that cannot hold messages, such as one that was sent in a chat."""
    if options.unit == "message" and reader not in (read_text, read_unlabelled, *MAIL_READERS):
        raise NoDocumentsError(
            f"{path} is not a chat. Leave out " + option("unit", '"message"') + ".", NOT_A_CHAT
        )


EXTRA_READERS: tuple[Reader, ...] = (read_pdf, read_word, read_subtitles)
"""Those that need the extra [documents]."""

PROSE_READERS: tuple[Reader, ...] = (
    *EXTRA_READERS,
    *(read_text, read_html, read_rtf, read_open_document, read_book),
)
"""Those that give one document, unless `unit=` cuts it up."""

READERS: dict[str, Reader] = {
    ".txt": read_text,
    ".text": read_text,
    ".md": read_text,
    ".markdown": read_text,
    ".html": read_html,
    ".htm": read_html,
    ".pdf": read_pdf,
    ".docx": read_word,
    ".odt": read_open_document,
    ".rtf": read_rtf,
    ".epub": read_book,
    ".vtt": read_subtitles,
    ".srt": read_subtitles,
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
