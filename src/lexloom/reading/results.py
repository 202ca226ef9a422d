"""Marking what lexloom's commands write, so that it does not come back as documents.

No mark changes what a program reads from the file.
"""

import io
import re
import zipfile
from codecs import BOM_UTF8
from contextlib import suppress
from typing import BinaryIO

from lexloom.core.files.remote import opened
from lexloom.reading.archives import ZIP_MAGIC

REPORT_SIGNATURE = b'<meta name="generator" content="lexloom'
MARK = "lexloom result"
"""A workbook's category, and a key of a Parquet file's metadata."""
JSON_MARK = "\t"
"""Stands before the first record."""

_FIRST_ROW = 1 << 16
_BARE = r"[A-Za-z_]++"
_MARKED_HEADER = re.compile(
    rb'%b(?=.*?"[^",\s]++")(?:"[^"]*+"[,\t]?)*+%b(?:[,\t]"|\r?\n)' % (BOM_UTF8, _BARE.encode())
)
_MARKED_JSON = re.compile(rb'\[?%b\{"' % JSON_MARK.encode())
_WORD_VECTORS = re.compile(rb"\d+ \d+\n\S+(?: -?\d\.\d[\d.e+-]*+| -?\de-\d+){2}")


def header_cells(names: list[str], is_result: bool) -> list[str]:
    """Quote the names of a CSV file. A result's mark is that one plain name has no quotes.

    >>> header_cells(["a b", "term", "count"], True)
    ['"a b"', 'term', '"count"']
    """
    cells = ['"' + name.replace('"', '""') + '"' for name in names]
    plain = (place for place, name in enumerate(names) if re.fullmatch(_BARE, name))
    if is_result and (place := next(plain, None)) is not None:
        cells[place] = names[place]
    return cells


def is_result(path: str, content: bytes | None = None) -> bool:
    """Tell whether a file is a report, or a table that bears the mark."""
    # Reading the file will say what is wrong with it, and damage can surface as any error.
    with (
        suppress(Exception),
        opened(path) if content is None else io.BytesIO(content) as file,
    ):
        return _is_marked(file)
    return False


def is_word_vectors(content: bytes) -> bool:
    """Tell whether a text file is in word2vec's format."""
    return _WORD_VECTORS.match(content) is not None


def _is_marked(file: BinaryIO) -> bool:
    start = file.read(_FIRST_ROW)
    if start.startswith(b"PAR1"):
        import pyarrow.parquet

        return MARK.encode() in (pyarrow.parquet.read_schema(file).metadata or ())
    if start.startswith(ZIP_MAGIC):
        archive = zipfile.ZipFile(file)
        info = archive.getinfo("docProps/core.xml")
        with archive.open(info) as properties:
            is_safe = info.compress_type == zipfile.ZIP_DEFLATED
            return is_safe and MARK.encode() in properties.read(_FIRST_ROW)
    is_report = REPORT_SIGNATURE in start[:500]
    return is_report or bool(_MARKED_JSON.match(start) or _MARKED_HEADER.match(start))
