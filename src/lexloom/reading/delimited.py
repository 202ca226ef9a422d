"""Parsing CSV and TSV strictly: every cell is text, and every row is accounted for."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lexloom.core.compute.threads import run_parts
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
from lexloom.reading.quoting import RETURN, line_blocks, row_ends, rows_with_line_feeds
from lexloom.reading.subheaders import NUMBER

_LARGEST_BLOCK = 1 << 30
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
    if RETURN in content:
        table = pa.table(list(map(_with_returns, table.columns)), names=table.column_names)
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
    """Give cuts between blocks of rows, or None if a stray quote would swallow rows in Arrow."""
    cuts, inside = [layout.first.start], False
    for start, end in line_blocks(content, layout.first.start):
        ends = row_ends(memoryview(content)[start:end], layout.delimiter, inside=inside)
        if not ends.is_clean:
            return None
        inside = ends.inside
        # Arrow would take a block's first U+FEFF for a BOM.
        if ends.last and end < len(content) and not content.startswith(BOM_UTF8, start + ends.last):
            cuts.append(start + ends.last)
    return None if inside else [*cuts, len(content)]


def _split(content: bytes, cuts: list[int], layout: Layout, quoted: bool) -> pa.Table | None:
    """Parse with Arrow, or give None if some row has the wrong number of cells."""
    if layout.delimiter is None:
        return _lines(content[cuts[0] :], quoted)
    names = [str(place) for place in range(layout.width)]
    parsing = pyarrow.csv.ParseOptions(
        delimiter=layout.delimiter,
        quote_char='"' if quoted else False,
        newlines_in_values=True,
        ignore_empty_lines=False,
    )
    converting = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.large_string()),
        null_values=[""],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
        check_utf8=False,
    )

    def parse(span: tuple[int, int]) -> pa.Table:
        # Cutting blocks itself, Arrow reads them twice, and drops the LF of a quoted CRLF at a cut.
        size = min(span[1] - span[0] + 1, _LARGEST_BLOCK)
        reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=size)
        body = pa.BufferReader(pa.py_buffer(content)[span[0] : span[1]])
        return pyarrow.csv.read_csv(body, reading, parsing, converting)

    with suppress(pa.ArrowInvalid):
        return pa.concat_tables(run_parts(parse, pairwise(cuts)))
    return None


def _lines(body: bytes, quoted: bool) -> pa.Table:
    """Split a lone column. Arrow's parser needs a delimiter, and the texts may hold any."""
    quotes = rb"(?:%b)?" % QUOTED if quoted else b""
    lines = re.findall(rb"(%b[^\n]*+)\n" % quotes, body.removesuffix(b"\n") + b"\n")
    cells = [
        line[1:-1].replace(b'""', b'"') if quoted and line.startswith(b'"') else line or None
        for line in lines
    ]
    return pa.table({"0": pa.array(cells, pa.large_binary()).view(pa.large_string())})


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


def _with_returns(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    chunks = [chunk.view(pa.large_binary()) for chunk in cells.chunks]
    mended = pc.replace_substring(pa.chunked_array(chunks, pa.large_binary()), RETURN, b"\r")
    return mended.cast(pa.large_string())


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
        start = words.partition(b"\n")[0].decode(errors="ignore").strip(' ,;\t|"')[:60]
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
