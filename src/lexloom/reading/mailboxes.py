"""Reading e-mail: each message's body, with its sender, recipients, subject and date."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

import pyarrow as pa

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.spelling import option
from lexloom.core.metadata.cells import spelled
from lexloom.reading.decoding import Decoder, with_line_feeds
from lexloom.reading.options import Options
from lexloom.reading.pages import page_text
from lexloom.reading.parts import Note, Table, parsing

_FIELDS = ("from", "to", "subject")
_SEPARATOR = re.compile(rb"^From [^\n]{0,300}?\d:\d\d[^\n]{0,60}\n(?=[\w-]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_ATTACHED = ("Attachments were not read in ", ".")
_MISLABELLED = (
    "Some bytes in ",
    " do not fit their message's declared encoding, and became \ufffd. "
    "Name the right one with " + option("encoding") + ".",
)


def read_message(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read a .eml file."""
    return replace(_table([content.removeprefix(codecs.BOM_UTF8)], path, decoder), whole=True)


def read_mailbox(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read an mbox file. The standard library's reader takes only a path, so not a zip's member."""
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    before, *messages = _SEPARATOR.split(content.removeprefix(codecs.BOM_UTF8))
    if before.strip():
        raise InputError(f'{path} is not an mbox file, which starts with a "From " line.')
    return _table([_ESCAPED_FROM.sub(rb"\1", message) for message in messages], path, decoder)


@cache
def _parser() -> Any:
    from email import headerregistry, parser, policy

    # The strict parsers of addresses and dates fail on much real mail.
    headers: Any = headerregistry.HeaderRegistry()
    for name in (*_FIELDS, "date"):
        headers.map_to_type(name, headerregistry.UnstructuredHeader)
    return parser.BytesParser(policy=policy.default.clone(header_factory=headers))


def _table(messages: list[bytes], path: str, decoder: Decoder) -> Table:
    cells: dict[str, list[str | None]] = {name: [] for name in (*_FIELDS, "body")}
    dates = []
    notes: dict[Note, None] = {}
    for number, content in enumerate(messages, 1):
        where = path if len(messages) == 1 else f"{path} (message {number:,})"
        with parsing(where, "an e-mail message"):
            message = _parser().parsebytes(content)
            if not message.keys():
                raise InputError(f"{where} has no e-mail headers. If it is text, name it .txt.")
            for name in _FIELDS:
                cells[name].append(_header(message, name, where, decoder))
            dates.append(_local_time(message["date"]))
            cells["body"].append("\n\n".join(_bodies(message, where, decoder, notes)))
    columns = {name: spelled(cells[name]) for name in _FIELDS}
    columns |= {"date": pa.array(dates, pa.timestamp("us")), "body": spelled(cells["body"])}
    return Table(pa.table(columns), text="body", notes=tuple(notes))


def _header(message: Any, name: str, where: str, decoder: Decoder) -> str | None:
    values = []
    for key, value in message.raw_items():
        if key.lower() == name:
            if not value.isascii():  # Raw bytes, for which a header declares no encoding.
                value = decoder.text(value.encode("ascii", "surrogateescape"), where)
            values.append(message.policy.header_fetch_parse(key, value).strip())
    return ", ".join(values) or None


def _local_time(header: str | None) -> datetime | None:
    """Give the time on the sender's clock. UTC would move the day."""
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(header or "").replace(tzinfo=None)
    return None


def _bodies(part: Any, where: str, decoder: Decoder, notes: dict[Note, None]) -> Iterator[str]:
    """Give the texts that a mail program shows. Of alternatives, the first filled one counts."""
    kind = part.get_content_type()
    if part.is_attachment():
        notes[_ATTACHED] = None
    elif part.is_multipart():
        for inner in part.get_payload():
            found = list(_bodies(inner, where, decoder, notes))
            yield from found
            if found and kind == "multipart/alternative":
                return
    elif kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
        body = _decoded(part, where, decoder, notes)
        if body := page_text(body) if kind == "text/html" else body.strip():
            yield body
    else:
        notes[_ATTACHED] = None


def _decoded(part: Any, where: str, decoder: Decoder, notes: dict[Note, None]) -> str:
    payload: bytes = part.get_payload(decode=True)
    if decoder.encoding or part.get_content_charset("us-ascii") in ("us-ascii", "unknown-8bit"):
        return decoder.lines(payload, where)
    try:
        body = payload.decode(part.get_content_charset(), "replace")
    except LookupError:
        raise InputError(
            f'{where} declares the unknown encoding "{part.get_content_charset()}". '
            "Name the right one, as in " + option("encoding", '"cp1252"') + "."
        ) from None
    if body.count("\ufffd") > payload.count("\ufffd".encode()):
        notes[_MISLABELLED] = None
    return with_line_feeds(body)


MAIL_READERS = (read_message, read_mailbox)
