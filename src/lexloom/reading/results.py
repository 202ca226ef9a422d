"""Recognizing what lexloom's commands wrote, which must not come back as documents."""

import io
import json
import re
import zipfile
from codecs import BOM_UTF8
from contextlib import suppress
from typing import BinaryIO

from lexloom.core.files.remote import opened
from lexloom.reading.archives import ZIP_MAGIC

REPORT_SIGNATURE = b'<meta name="generator" content="lexloom'
_SIGNATURES = (
    {"term", "count", "documents", "share"},
    {"document", "token", "start", "end"},
    {"document", "term", "value"},
    {"rank", "document", "score"},
    {"first", "second", "score"},
    {"left", "keyword", "right"},
    {"share", "terms", "typical"},
    {"topic_terms", "topic_score"},
    {"cluster_terms", "cluster_score"},
    {"prediction", "known"},
)
_FIRST_ROW = 1 << 16
_QUOTED_NAME = re.compile(r'"(\w+)"[,\t\r\n]')
_SHEET_NAME = re.compile(r"<t>(\w+)</t>")
_WORD_VECTORS = re.compile(rb"\d+ \d+\n\S+(?: -?\d\.\d[\d.e+-]*+| -?\de-\d+){2}")


def is_result(path: str, content: bytes | None = None) -> bool:
    """Tell whether a file is a report, or a table with the columns of a command's output."""
    # Reading the file will say what is wrong with it, and damage can surface as any error.
    with (
        suppress(Exception),
        opened(path) if content is None else io.BytesIO(content) as file,
    ):
        if REPORT_SIGNATURE in file.read(500):
            return True
        file.seek(0)
        names = _names(file)
        return names[:1] == ["_document"] or any(map(set(names).issuperset, _SIGNATURES))
    return False


def is_word_vectors(content: bytes) -> bool:
    """Tell whether a text file is in word2vec's format."""
    return _WORD_VECTORS.match(content) is not None


def _names(file: BinaryIO) -> list[str]:
    line = file.readline(_FIRST_ROW)
    if line.startswith(b"PAR1"):
        import pyarrow.parquet

        return list(pyarrow.parquet.read_schema(file).names)
    if line.startswith(ZIP_MAGIC):
        archive = zipfile.ZipFile(file)
        info = archive.getinfo("xl/worksheets/sheet1.xml")
        if info.compress_type != zipfile.ZIP_DEFLATED:
            return []
        with archive.open(info) as sheet:
            return _SHEET_NAME.findall(
                sheet.read(_FIRST_ROW).decode("latin-1").partition("</row>")[0]
            )
    row = line.removeprefix(BOM_UTF8).decode("latin-1").removeprefix("[")
    if row.startswith('{"_document":'):  # Too wide a record to parse from its start.
        return ["_document"]
    if row.startswith("{"):
        return list(json.JSONDecoder().raw_decode(row)[0])
    return _QUOTED_NAME.findall(row) if row.startswith('"') else []
