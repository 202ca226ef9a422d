"""Finding a delimited file's delimiter and header row.

Sniffers take ragged rows, and texts that hold commas, for a title to skip. So a delimiter is a
candidate only if the first rows make a table with it, and the sniffer chooses among those.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.spelling import option
from lexloom.core.messages.wording import counted
from lexloom.reading.headers import column_key, names_text
from lexloom.reading.subheaders import NUMBER, further_rows

QUOTED = rb'"(?>[^"]*+(?:""[^"]*+)*)"'
DELIMITERS = ",;\t|"
MOST_TITLE_LINES = 20
_SAMPLE_ROWS = 60
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_NAME = 300
_NUMBERED_COLUMN = re.compile(r"column\d+")


@dataclass(frozen=True)
class Row:
    """One record: its cells as typed, quotes and all, and its place in the file's bytes."""

    typed: list[bytes]
    start: int
    end: int

    @property
    def cells(self) -> list[str]:
        """The start of each cell, which is enough to judge it by."""
        return [cell[:1000].decode(errors="ignore").strip().strip('"') for cell in self.typed]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.typed)

    @property
    def spaced(self) -> bool:
        """Whether a space follows each delimiter, as it follows a comma in prose."""
        later = [cell for cell in self.typed[1:] if cell]
        return bool(later) and all(cell.startswith(b" ") for cell in later)


@dataclass(frozen=True)
class Layout:
    """Where a table starts and how to split it. A lone column has no delimiter."""

    delimiter: str | None
    first: Row
    has_header: bool
    names_text: bool
    regular: bool = True
    is_quoted: bool = True
    """False if the quotes elsewhere in the file are known to be plain text."""
    further: tuple[Row, ...] = ()
    """The rows under the first that belong to the header too."""
    trails: bool = False
    """Whether every row but the header ends in one more delimiter."""

    @property
    def body(self) -> int:
        """Where the documents start."""
        return (self.first, *self.further)[-1].end if self.has_header else self.first.start

    @property
    def width(self) -> int:
        return len(self.first.typed) + self.trails

    @property
    def needs_quotes(self) -> bool:
        """Whether a stray quote is a fault. The other kinds of file often have no quoting at all."""
        return self.delimiter in (",", ";")

    @property
    def is_padded(self) -> bool:
        """Whether spaces were typed after each delimiter, as in `1, "Yes, please"`."""
        return self.first.spaced and self.needs_quotes


def rows(
    content: bytes, delimiter: str | None, start: int = 0, quoted: bool = True
) -> Iterator[Row]:
    """Split records as a CSV parser does, keeping their places. Lines end in LF."""
    stop = re.escape((delimiter or "").encode()) + rb"\n"
    quotes = rb"(?: *+%b)?" % QUOTED if quoted else b""
    cell = re.compile(rb"(%b[^%b]*+)([%b]|\Z)" % (quotes, stop, stop))
    typed = []
    for match in cell.finditer(content, start):
        if start == len(content):
            return
        typed.append(match[1])
        if match[2] in (b"\n", b""):
            yield Row(typed, start, match.end())
            typed, start = [], match.end()


def find_layout(
    content: bytes,
    text: str | None,
    delimiter: str | None = None,
    header: tuple[int, ...] | None = None,
) -> Layout | None:
    """Work out what the user has not said from the first rows, or give None if there are none."""
    filled = re.search(rb"[^ ,;\t|\n]", content)
    start = content.rfind(b"\n", 0, filled.start()) + 1 if filled else len(content)
    lines = _head(content, None, start)
    if not lines:
        return None
    heads = {mark: _head(content, mark, start) for mark in delimiter or DELIMITERS}
    if header is None:
        found = [_table(head, mark, text, bool(delimiter)) for mark, head in heads.items()]
    elif max(header, default=0) < len(lines):
        found = [
            _as_told(head, mark, text, header, bool(delimiter)) for mark, head in heads.items()
        ]
    else:
        raise InputError(
            option("header", max(header))
            + f" is past the first {counted(len(lines), 'filled row')}, "
            "where a header must be. They are counted from 0."
        )
    tables = [table for table in found if table]
    if not tables:
        return (
            _lone_column(lines, text)
            if header is None
            else _as_told(lines, None, text, header, True)
        )
    best = max(map(_merit, tables))
    tables = [table for table in tables if _merit(table) == best]
    return tables[0] if len(tables) == 1 else _sniffed(content, tables)


def _merit(table: Layout) -> tuple[bool, bool, bool, int]:
    return table.names_text, table.regular, not table.first.spaced, -table.first.start


def _sniffed(content: bytes, tables: list[Layout]) -> Layout:
    import clevercsv

    head = content[tables[0].first.start :][:20_000].rpartition(b"\n")[0]
    sample = re.sub(QUOTED, b"cell", head).decode(errors="ignore")
    choices = {table.delimiter or "": table for table in tables}
    dialect = clevercsv.Detector().detect(sample, delimiters=list(choices))
    return choices.get(dialect.delimiter or "", tables[0]) if dialect else tables[0]


def _head(content: bytes, delimiter: str | None, start: int) -> list[Row]:
    # Excel can save a million empty rows under a short table.
    scanned = islice(rows(content, delimiter, start), 50 * _SAMPLE_ROWS)
    return list(islice((row for row in scanned if row.filled), _SAMPLE_ROWS))


def _as_told(
    head: list[Row], delimiter: str | None, text: str | None, header: tuple[int, ...], is_sure: bool
) -> Layout | None:
    """Take the `header` rows for the header, if the delimiter makes a table of them."""
    top, last = min(header, default=0), max(header, default=0)
    if last >= len(head) or (delimiter and len(head[top].typed) < 2):
        return None
    first, below = head[top], head[last + 1 :]
    trails = bool(header) and _trails(first, below)
    regular = 2 * sum(len(row.typed) == len(first.typed) + trails for row in below) >= len(below)
    if not (is_sure or (regular and not (first.spaced and not header))):
        return None
    further, named = tuple(head[top + 1 : last + 1]), _names_text(first, text)
    return Layout(delimiter, first, bool(header), named, regular, further=further, trails=trails)


def _trails(first: Row, below: list[Row]) -> bool:
    width = len(first.typed) + 1
    return bool(below) and all(len(it.typed) == width and not it.typed[-1].strip() for it in below)


def _table(head: list[Row], delimiter: str, text: str | None, is_sure: bool) -> Layout | None:
    """Find a table of several columns: under a title if there is one, else from the first row."""
    if not head:
        return None
    for place in (_title_length(head, text), 0):
        first, below = head[place], head[place + 1 :]
        if len(first.typed) < 2:
            continue
        trails = _trails(first, below)
        below = [replace(row, typed=row.typed[:-1]) for row in below] if trails else below
        is_overruled = text is not None and _NUMBERED_COLUMN.fullmatch(text)
        more = 0 if is_overruled else further_rows(first.cells, [row.cells for row in below])
        further, below = tuple(below[:more]), below[more:]
        named, header = _names_text(first, text), bool(more) or _is_header(first, below, text)
        matching = sum(len(row.typed) == len(first.typed) for row in below)
        regular = 2 * matching >= len(below)
        if place and not (header and (named or (matching and regular))):
            continue
        if first.spaced and delimiter != "\t" and not is_sure:
            listed = header or NUMBER.fullmatch(first.cells[0])
            if not ((named and regular) or (listed and matching == len(below) and not place)):
                continue
        if is_sure or header or regular or not any(row.spaced for row in below):
            trails = trails and header
            return Layout(delimiter, first, header, named, regular, further=further, trails=trails)
    return None


def _title_length(head: list[Row], text: str | None) -> int:
    """Count the rows above the header: lone cells, prose, or a narrow block set off by a gap."""
    for place, row in enumerate(head[: MOST_TITLE_LINES + 1]):
        above = head[:place]
        if row.filled < 2 and not (len(row.typed) > 1 and _names_text(row, text)):
            continue
        if any(earlier.filled > 1 and _names_text(earlier, text) for earlier in above):
            break
        set_off = bool(above) and above[-1].end < row.start
        if all(
            earlier.filled < 2
            or (earlier.spaced and not row.spaced)
            or (earlier.filled < row.filled and (set_off or _names_text(row, text)))
            for earlier in above
        ) and (_names_text(row, text) or not _may_be_title(row, head[place + 1 :], text)):
            return place
    return 0


def _may_be_title(row: Row, below: list[Row], text: str | None) -> bool:
    """Tell whether a row of several cells is narrower than a header that follows it."""
    return any(
        (later.filled > row.filled or (row.spaced and later.filled > 1 and not later.spaced))
        and (row.spaced or _names_text(later, text) or before.end < later.start)
        and _is_header(later, below[place + 1 :], text)
        for place, (before, later) in enumerate(zip([row, *below], below[:5], strict=False))
    )


def _lone_column(lines: list[Row], text: str | None) -> Layout:
    for line in lines[:MOST_TITLE_LINES]:
        set_off = line is lines[0] or any(above.end == line.start - 1 for above in lines)
        if _names_text(line, text) and (text or set_off):
            return Layout(None, line, has_header=True, names_text=True)
    return Layout(None, lines[0], _is_header(lines[0], lines[1:], text), names_text=False)


def _names_text(row: Row, text: str | None) -> bool:
    return any(names_text(cell, text) for cell in row.cells)


def _is_header(row: Row, below: list[Row], text: str | None) -> bool:
    """Tell names from data by comparing each cell with the cells under it."""
    if text is not None and (_names_text(row, text) or _NUMBERED_COLUMN.fullmatch(text)):
        return _names_text(row, text)
    cells = row.cells
    numbers = [(place, it) for place, it in enumerate(cells) if NUMBER.fullmatch(it)]
    # pandas writes 0, 1, 2 for columns that have no names.
    are_names = all(it == str(place) or _YEAR.fullmatch(it) for place, it in numbers)
    has_name = "text" in map(column_key, cells)
    if cells == [str(place) for place in range(len(cells))] or (has_name and not numbers):
        return True
    others = [other.cells for other in below if len(other.typed) == len(cells)]
    if has_name and are_names and not any("text" in other for other in others):
        return True
    looks_like_data = False
    for place, cell in enumerate(cells):
        under = [other[place] for other in others if other[place] and other != cells]
        are_numbers = bool(under) and all(map(NUMBER.fullmatch, under))
        if NUMBER.fullmatch(cell):
            looks_like_data |= not _YEAR.fullmatch(cell) or any(map(_YEAR.fullmatch, under))
        elif cell and are_numbers:
            return True
        elif cell in under or _is_prose(cell, under):
            looks_like_data = True
    return not looks_like_data


def _is_prose(cell: str, under: list[str]) -> bool:
    """Tell a text from a name. A survey's question is a name, unless questions follow it."""
    words = len(cell.split())
    if len(cell) > _LONGEST_NAME or cell.endswith(("。", "！")):
        return True
    if cell.endswith("?"):
        return 4 * sum(other.endswith("?") for other in under) > len(under)
    if cell.endswith((":", ")", "]")):
        return False
    return words > 4 or (words > 1 and cell.endswith((".", "!")))
