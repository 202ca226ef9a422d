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

from lexloom.core.messages.errors import InputError, listing, warn
from lexloom.core.messages.spelling import option
from lexloom.core.metadata.cells import spelled
from lexloom.reading.decoding import Decoder, with_line_feeds
from lexloom.reading.options import Options
from lexloom.reading.parts import Note, Table, parsing
from lexloom.reading.web_pages import page_text

_FIELDS = ("from", "to", "subject")
# A "From " line that has neither a date nor a header after it is a body's, which was not escaped.
_SEPARATOR = re.compile(
    rb"^From (?:[^\n]*+\n(?=[!-9;-~]++:(?!//))|(?:\S++ ++\w{3} \w{3} [ \d]\d \d\d:[^\n]*+|-?\r?)\n)",
    re.MULTILINE,
)
_WORD_LABEL = re.compile(r"(?<==\?)[\w.:-]++(?=\?[BbQq]\?)")
_DELETED_BITS = {"x-mozilla-status": 0x8, "x-mozilla-status2": 0x200000}
_DELETED = ("Left out the messages that are marked as deleted in ", ".")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_ATTACHED = ("Attachments were not read in ", ".")
_MISLABELLED = (
    "Some bytes in ",
    " do not fit their message's declared encoding, and became \ufffd. "
    "Name the right one with " + option("encoding") + ".",
)


def read_message(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read a .eml file."""
    notes: dict[Note, None] = {}
    with parsing(path, "an e-mail message"):
        message = _parser().parsebytes(content.removeprefix(codecs.BOM_UTF8))
        if not message.keys():
            raise InputError(f"{path} has no e-mail headers. If it is text, name it .txt.")
        return replace(_table([_row(message, path, decoder, notes)], notes), whole=True)


def read_mailbox(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read an mbox file. The standard library's reader takes only a path, so not a zip's member."""
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    before, *messages = _SEPARATOR.split(content.removeprefix(codecs.BOM_UTF8))
    if before.strip():
        raise InputError(f'{path} is not an mbox file, which starts with a "From " line.')
    rows, failures = [], {}
    notes: dict[Note, None] = {}
    for number, raw in enumerate(messages, 1):
        where = f"{path} (message {number:,})"
        try:
            with parsing(where, "an e-mail message"):
                message = _parser().parsebytes(_ESCAPED_FROM.sub(rb"\1", raw))
                if _is_deleted(message):
                    notes[_DELETED] = None
                else:
                    rows.append(_row(message, where, decoder, notes))
        except InputError as error:
            failures[number] = error.with_traceback(None)
    if first := next(iter(failures.values()), None):
        if not rows:
            raise first
        warn(f"Left out message {listing(failures, 5)} of {path}. " + first.args[0])
    return _table(rows, notes)


@cache
def _parser() -> Any:
    from email import headerregistry, parser, policy

    # The strict parsers of addresses and dates fail on much real mail.
    headers: Any = headerregistry.HeaderRegistry()
    for name in (*_FIELDS, "date"):
        headers.map_to_type(name, headerregistry.UnstructuredHeader)
    return parser.BytesParser(policy=policy.default.clone(header_factory=headers))


def _is_deleted(message: Any) -> bool:
    """Thunderbird only marks a message, until its folder is compacted."""
    with suppress(ValueError):
        return any(int(message.get(name, "0"), 16) & bit for name, bit in _DELETED_BITS.items())
    return False


def _row(message: Any, where: str, decoder: Decoder, notes: dict[Note, None]) -> dict[str, Any]:
    row = {name: _header(message, name, where, decoder) for name in _FIELDS}
    body = "\n\n".join(_bodies(message, where, decoder, notes))
    return {**row, "date": _local_time(message["date"]), "body": body}


def _table(rows: list[dict[str, Any]], notes: dict[Note, None]) -> Table:
    columns = {name: spelled(row[name] for row in rows) for name in _FIELDS}
    columns["date"] = pa.array([row["date"] for row in rows], pa.timestamp("us"))
    columns["body"] = spelled(row["body"] for row in rows)
    return Table(pa.table(columns), text="body", notes=tuple(notes))


def _codec(label: str) -> str | None:
    """Give the codec that browsers take a label for, or Python's for one that they do not read."""
    import webencodings

    with suppress(LookupError, ValueError):
        found = webencodings.lookup(label)
        if found and found.name != "replacement":
            label = "gb18030" if found.name == "gbk" else found.codec_info.name
        b"-".decode(label, "replace")
        return label
    return None


def _header(message: Any, name: str, where: str, decoder: Decoder) -> str | None:
    values = []
    for key, value in message.raw_items():
        if key.lower() == name:
            if not value.isascii():  # Raw bytes, for which a header declares no encoding.
                value = decoder.text(value.encode("ascii", "surrogateescape"), where)
            value = _WORD_LABEL.sub(lambda label: _codec(label[0]) or "utf-8", value)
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
    codec = _codec(part.get_content_charset(""))
    if decoder.encoding or not codec:
        return decoder.lines(payload, where)
    if codec == "utf-16-le" and payload.startswith(codecs.BOM_UTF16_BE):
        codec = "utf-16-be"
    body = payload.decode(codec, "replace").removeprefix("\ufeff")
    if body.count("\ufffd") > payload.count("\ufffd".encode()):
        notes[_MISLABELLED] = None
    return with_line_feeds(body)


MAIL_READERS = (read_message, read_mailbox)
