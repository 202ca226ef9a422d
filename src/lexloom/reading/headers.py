"""Naming a table's columns, and finding the one that holds the texts."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.messages.errors import InputError, listing, unknown_column
from lexloom.core.messages.spelling import option
from lexloom.reading.arrow_columns import is_text
from lexloom.reading.json_text import LOOKS_LIKE_JSON, plain_text

_TEXT_NAME = re.compile(
    r"(?:\w+[ _.-])?(?:text|body|content)s?"
    r"|(?:abstract|answer|article|comment|description|document|feedback|message|paragraph|post"
    r"|response|review|sentence|speech|transcript|tweet)s?"
)
_RICH_TEXT = re.compile(r"(?i)(?:.*[ _.-])?(?:text|body|content)")
_SAMPLE_ROWS = 2000
_CLEAR_LEAD = 3


def column_key(name: str) -> str:
    """Reduce a name to what matters when it is looked up: not its case or stray spaces."""
    return " ".join(name.split()).casefold()


def is_text_name(name: str) -> bool:
    """Tell whether this is a usual name for a column of texts."""
    return _TEXT_NAME.fullmatch(column_key(name).rpartition(".")[2]) is not None


def names_text(name: str, text: str | None) -> bool:
    """Tell whether this is the name that the user gave as `text=`, or a path that ends in it.

    With no `text`, tell whether it is a usual name.
    """
    if text is None:
        return is_text_name(name)
    return f".{column_key(name)}".endswith(f".{column_key(text)}")


def distinct_names(names: Iterable[str]) -> list[str]:
    """Trim the names, name the blank ones, and number repeats: `note`, `note_2`."""
    return numbered_repeats(
        name.strip() or f"unnamed{place}" for place, name in enumerate(names, 1)
    )


def numbered_repeats(names: Iterable[str]) -> list[str]:
    """Number the names that repeat."""
    uses: dict[str, int] = {}
    for base in names:
        name = base
        while name in uses:
            uses[base] += 1
            name = f"{base}_{uses[base]}"
        uses[name] = 1
    return list(uses)


def matching_names(names: list[str], wanted: str) -> list[str]:
    """List the columns that a user may mean by a name."""
    if wanted in names:
        found = [wanted]
    else:
        found = [name for name in names if column_key(name) == column_key(wanted)]
    if not found:  # The end of a path: the nearest to the top.
        paths = [name for name in names if names_text(name, wanted)]
        levels = min((name.count(".") for name in paths), default=0)
        found = [name for name in paths if name.count(".") == levels]
    return found


def find_column(table: pa.Table, wanted: str, owner: str) -> str:
    """Find the column that the user named."""
    names: list[str] = table.column_names
    found = matching_names(names, wanted)
    if not found:
        raise unknown_column(owner, wanted, names)
    if len(found) > 1:
        raise InputError(
            f"{owner} has the columns {_quoted(found)}. Give "
            + option("text")
            + " one of them exactly."
        )
    return found[0]


def obvious_text_column(table: pa.Table, owner: str) -> str:
    """Choose the text column by its name and its share of the prose, or list the candidates."""
    textual: list[str] = [name for name in table.column_names if _may_be_text(table[name])]
    if len(named := [name for name in textual if column_key(name) == "text"]) == 1:
        return named[0]
    textual = [name for name in textual if not _is_source(name, table[name])]
    prose = {name: _prose_size(table[name]) for name in textual}
    most = max(prose.values(), default=0)
    candidates = [name for name in textual if prose[name] * _CLEAR_LEAD >= most]
    for found in ([name for name in candidates if is_text_name(name)], candidates):
        if len(found) == 1:
            return found[0]
    if not candidates:
        raise InputError(
            f"{owner} has no column of text. Its columns: {_quoted(table.column_names)}."
        )
    raise InputError(
        f"Cannot tell which column of {owner} holds the texts: {_quoted(candidates)}. "
        "Name one, as in " + option("text", f'"{candidates[0]}"') + "."
    )


def _may_be_text(column: pa.ChunkedArray) -> bool:
    if not is_text(column):
        return bool(pa.types.is_null(column.type))
    cells = _sample(column)
    return not len(cells) or pc.any(pc.match_substring_regex(cells, r"[^\d\s.,:/+-]|^$")).as_py()


def _is_source(name: str, column: pa.ChunkedArray) -> bool:
    """Tell whether a column is mostly JSON, from which no text can be taken."""
    cells = _sample(column).cast(pa.large_string())
    source = cells.filter(pc.match_substring_regex(cells, LOOKS_LIKE_JSON))
    if 2 * len(source) <= len(cells):
        return False
    return not (_RICH_TEXT.fullmatch(name) and all(map(plain_text, source[:20].to_pylist())))


def _prose_size(column: pa.ChunkedArray) -> int:
    """Count the bytes in cells of several words. Labels, identifiers and URLs have none."""
    cells = _sample(column).cast(pa.large_string())
    prose = cells.filter(pc.match_substring_regex(cells, r"\pL.*\s\S|\S\s.*\pL|[^\x00-\x{7ff}]"))
    return int(pc.sum(pc.binary_length(prose)).as_py() or 0)


def _sample(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Take the filled cells of evenly spaced rows, or of all rows if those hold none."""
    rows = pa.array(range(0, len(column), len(column) // _SAMPLE_ROWS + 1), pa.int64())
    cells = column.take(rows).drop_null()
    return cells if len(cells) else column.drop_null()[:1]


def _quoted(names: list[str]) -> str:
    return listing([f'"{name}"' for name in names], 30)
