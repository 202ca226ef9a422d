"""Parsing CSV and TSV strictly: every cell is text, and every row is accounted for."""

import re
from functools import reduce
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.messages.errors import InputError, LineError, listing, warn
from lexloom.core.messages.spelling import instead, option
from lexloom.core.messages.wording import counted
from lexloom.reading.archives import ZIP_MAGIC
from lexloom.reading.decoding import Decoder
from lexloom.reading.formulas import is_marked, unguard
from lexloom.reading.headers import distinct_names, is_text_name
from lexloom.reading.layout import QUOTED, Layout, find_layout, rows
from lexloom.reading.options import Options
from lexloom.reading.parts import Table
from lexloom.reading.quoting import line_blocks, row_ends, rows_with_line_feeds
from lexloom.reading.splitting import split_cells
from lexloom.reading.subheaders import NUMBER

_WHOLE_CELL = re.compile(QUOTED + rb'|(?!").*', re.DOTALL)


class Parsed(NamedTuple):
    """A table of strings, and how its file was laid out."""

    columns: pa.Table
    layout: Layout | None
    headings: dict[int, str]
    """Each column's place and name in the file."""


def read_delimited(
    content: bytes, path: str, decoder: Decoder, options: Options, layout: Layout | None = None
) -> Table:
    """Read CSV or TSV. The content settles the delimiter, whatever the suffix says."""
    if content.startswith(ZIP_MAGIC):
        raise InputError(f"{path} is an Excel or zip file under another name. Correct its suffix.")
    utf8 = decoder.utf8(content, path)
    columns, layout, headings = parse_delimited(
        utf8, path, options, marked=is_marked(content), layout=layout
    )
    convert = "decimal comma" if layout is not None and layout.delimiter == ";" else "typed"
    return Table(columns, convert, headings=tuple(headings.values()))


def parse_delimited(
    content: bytes,
    path: str,
    options: Options,
    *,
    marked: bool = False,
    layout: Layout | None = None,
) -> Parsed:
    """Read UTF-8 `content` as columns of strings. A cell left empty is missing.

    A piece of a large file comes with the file's head before it, and with its `layout`.
    """
    content = rows_with_line_feeds(content, is_piece=layout is not None)
    layout = layout or find_layout(content, options.text, options.delimiter, options.header)
    if layout is None:
        return Parsed(pa.table({}), None, {})
    table = _parse(content, layout, path)
    if marked:
        table = pa.table([unguard(column) for column in table.columns], names=table.column_names)

    names = [f"column{place + 1}" for place in range(table.num_columns)]
    if layout.has_header:
        names = [column[0].as_py() or "" for column in table.columns]
        above = rows(content[: layout.body], layout.delimiter, layout.first.start)
        table = table[sum(1 for _ in above) if layout.further else 1 :]
    if options.header is None:
        _report_guesses(content, layout, names, path, options.text)
    # Spreadsheets save columns that were only ever formatted.
    used = [
        place
        for place, column in enumerate(table.columns)
        if column.null_count < len(column) or (layout.has_header and names[place].strip())
    ]
    table = table.rename_columns(distinct_names(names)).select(used)
    return Parsed(_without_empty_rows(table, path), layout, {place: names[place] for place in used})


def _parse(content: bytes, layout: Layout, path: str) -> pa.Table:
    if layout.trails:
        end = layout.first.end - 1
        content = b"".join(
            [content[:end], (layout.delimiter or "").encode(), memoryview(content)[end:]]
        )
    if layout.is_padded:
        content = _without_padding(content, layout)
    cuts = _row_blocks(content, layout) if layout.is_quoted else None
    table = _split(content, cuts, layout, quoted=True) if cuts else None
    if table is not None:
        return table
    quoted = bool(cuts) or layout.needs_quotes
    if not quoted:
        warn(
            f"The quotation marks in {path} do not enclose whole cells, so they were kept as text."
        )
        start = layout.first.start
        content = content[:start] + content[start:].replace(b"\r\n", b"\n")
    content = _checked_rows(content, layout, path, quoted)
    table = _split(content, [0, len(content)], layout, quoted)
    if table is None:
        raise InputError(f"{path} cannot be split into rows. Save it again as CSV.")
    return table


def _without_padding(content: bytes, layout: Layout) -> bytes:
    mark, start = (layout.delimiter or "").encode(), layout.first.start
    padding = rb"((?<![^ \n%b])%b)|(?<=%b) +" % (mark, QUOTED, mark)
    return content[:start] + re.sub(padding, rb"\1", content[start:])


def _row_blocks(content: bytes, layout: Layout) -> list[int] | None:
    """Give cuts between blocks of rows, or None if a stray quote would swallow rows."""
    cuts, inside = [layout.first.start], False
    for start, end in line_blocks(content, layout.first.start):
        ends = row_ends(memoryview(content)[start:end], layout.delimiter, inside=inside)
        if not ends.is_clean:
            return None
        inside = ends.inside
        if ends.last and end < len(content):
            cuts.append(start + ends.last)
    return None if inside else [*cuts, len(content)]


def _split(content: bytes, cuts: list[int], layout: Layout, quoted: bool) -> pa.Table | None:
    columns = split_cells(content, cuts, layout.delimiter, layout.width, quoted)
    return columns and pa.table(columns, [str(place) for place in range(len(columns))])


def _checked_rows(content: bytes, layout: Layout, path: str, quoted: bool) -> bytes:
    """Name the first faulty row. If there is none, give the rows with blank ones made empty."""
    width, kept = layout.width, []
    for row in rows(content, layout.delimiter, layout.first.start, quoted):
        if quoted and not all(_WHOLE_CELL.fullmatch(cell.rstrip(b" ")) for cell in row.typed):
            fault = "has a quotation mark that does not enclose a whole cell"
            remedy = 'Put quotes around the cell, and double each one inside it ("").'
        elif row.filled and len(row.typed) != width:
            fault = f"has {counted(len(row.typed), 'cell')}, but the first row has {width}"
            remedy = f"Give it {width}, with quotes around any that holds {layout.delimiter!r}."
        else:
            kept.append(content[row.start : row.end] if row.filled else b"\n")
            continue
        line = content.count(b"\n", 0, row.start) + 1
        raise LineError(f"{path}:", line, f" {fault}. {remedy}")
    return b"".join(kept)


def _report_guesses(
    content: bytes, layout: Layout, names: list[str], path: str, text: str | None
) -> None:
    _report_title(content[: layout.first.start], path)
    if layout.further:
        start = next(filter(None, layout.further[0].cells), "")[:60]
        warn(
            f"Took {counted(len(layout.further), 'more row')} of {path} for its header, starting "
            f'with "{start}". If the header is one row, give ' + option("header", 0) + "."
        )
    elif not layout.has_header:
        warn(
            f"{path} seems to have no header, so its first row is a document and its columns "
            f"are {listing(names, 4)}. If that row is a header, give " + option("header", 0) + "."
        )
    elif text is None:
        _report_header(names, path)


def _report_title(title: bytes, path: str) -> None:
    if words := title.strip(b" ,;\t|\n"):
        start = words.partition(b"\n")[0].decode().strip(' ,;\t|"')[:60]
        lines = counted(title.count(b"\n"), "title line")
        warn(f'Skipped {lines} above the header of {path}, starting with "{start}".')


def _report_header(names: list[str], path: str) -> None:
    """Short texts look just like names. Only a usual name of one word, not "Good content", is sure."""
    is_named = any(is_text_name(name) and len(name.split()) == 1 for name in names)
    if not is_named or any(map(NUMBER.fullmatch, names)):
        shown = listing([f'"{name.strip()[:40]}"' for name in names], 4)
        warn(
            f"Took the first row of {path} ({shown}) for a header, so it is not a document. "
            "If it is one, give " + instead("header=None", option("header", "none")) + "."
        )


def _without_empty_rows(table: pa.Table, path: str) -> pa.Table:
    if not table.num_columns or not all(column.null_count for column in table.columns):
        return table
    kept = table.filter(reduce(pc.or_, (column.is_valid() for column in table.columns)))
    if len(kept) < len(table):
        warn(f"Skipped {counted(len(table) - len(kept), 'empty row')} in {path}.")
    return kept
