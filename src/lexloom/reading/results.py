"""Recognizing what lexloom's commands wrote, which must not come back as documents."""

import re
from contextlib import suppress
from pathlib import Path

_SIGNATURES = (
    {"term", "count", "documents", "share"},
    {"document", "token", "start", "end"},
    {"document", "term", "value"},
    {"rank", "document", "score"},
    {"first", "second", "score"},
    {"left", "keyword", "right"},
    {"share", "terms", "typical"},
    {"_document"},
)
_QUOTED_NAME = re.compile(r'"(\w+)"[,:\t\r\n]')


def is_result(path: str) -> bool:
    """Tell whether a table has the columns of one of the commands' outputs."""
    with suppress(OSError), Path(path).open("rb") as file:
        line = file.readline(2000)
        if line.startswith(b"PAR1"):
            import pyarrow.parquet

            with suppress(ValueError):
                return _fits(set(pyarrow.parquet.read_schema(file).names))
        return _fits(set(_QUOTED_NAME.findall(line.decode("latin-1"))))
    return False  # Reading the file will say what is wrong with it.


def _fits(names: set[str]) -> bool:
    return any(signature <= names for signature in _SIGNATURES)
