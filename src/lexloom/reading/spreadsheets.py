"""Reading one sheet of an Excel workbook, by the rules of a CSV file."""

import io
import re
from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa

from lexloom.core.messages.errors import InputError, TooLargeError, listing, suggestion, warn
from lexloom.core.messages.spelling import option
from lexloom.core.metadata.cells import Kind, tagged
from lexloom.reading.archives import ZIP_MAGIC, Archive, repacked
from lexloom.reading.binary_workbooks import OLE_MAGIC, measure
from lexloom.reading.decoding import Decoder, most_unpacked, past_expansion
from lexloom.reading.delimited import Parsed, parse_delimited
from lexloom.reading.headers import column_key, names_text
from lexloom.reading.layout import MOST_TITLE_LINES
from lexloom.reading.options import Options
from lexloom.reading.parts import Table, parsing

ALWAYS_ALLOWED_CELLS = 20_000_000
_KIND = "an Excel workbook"
_REMEDY = "Delete the stray cells far from the table (Ctrl+End finds them)."
_KINDS: dict[type, int] = defaultdict(
    int,
    {
        int: Kind.NUMBER,
        float: Kind.NUMBER,
        bool: Kind.TRUTH,
        date: Kind.DATE,
        datetime: Kind.TIMESTAMP,
        time: Kind.TIME,
        timedelta: Kind.DURATION,
    },
)
_FILLED_CELL = re.compile(
    rb"""<(?:\w++:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})(?>[^<>]*+)(?<!/)>(?!</)"""
)
_UNPLACED_CELL = re.compile(rb"<(?:\w++:)?c(?![^<>]*?\sr\s*=)[\s/>]")
_ROW = re.compile(rb"""<(?:\w++:)?row\b(?:[^<>]*?\sr\s*=\s*["'](\d{1,12}))?""")
_SHARED_TEXT = re.compile(rb"<(?:\w++:)?si[\s/>]")
_SHARED_CELL = re.compile(rb"""["']s["'][^<>]{0,200}+>\s*+<(?:\w++:)?v\b[^<>]*+>\s*+(\d{1,12})""")
_NO_RESULT = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*+><f[^<>]*+>(?:[^<>]*+</f>)?(?:</c>|<v ?/>|<v></v>)'
)
# Calamine takes an empty text for a blank cell. Where that would lose a row, a noncharacter stands in.
_LONE_EMPTY_TEXT = re.compile(
    rb'(<row r="\d+"><c r="\w+" t="inlineStr"><is><t>)(?=</t></is></c></row>)'
)
_EMPTY = "\ufdd0"
_WHOLE_NUMBER = re.compile(rb'<c (r="\w+") s="(\d+)"(?: t="n")?><v>(\d{1,15})</v>')


def read_spreadsheet(content: bytes, path: str, decoder: Decoder, options: Options) -> Table:
    """Read the named sheet, or else the one that is likeliest to hold the texts."""
    import python_calamine as calamine

    text, sheet = options.text, options.sheet
    with parsing(path, _KIND):
        if content.startswith(OLE_MAGIC):
            _check_binary(content, path)
        stream = _prepared(content, path) if content.startswith(ZIP_MAGIC) else io.BytesIO(content)
        try:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        except calamine.PasswordError:
            raise InputError(f"{path} needs a password. Save a copy without one.") from None
        sheets = [it for it in book.sheets_metadata if it.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [it.name for it in sheets]
        hidden = {it.name for it in sheets if it.visible != calamine.SheetVisibleEnum.Visible}
        chosen, best, filled = None, (False, False, -1), []
        for name in names if sheet is None else [_find_sheet(names, sheet, path)]:
            found = book.get_sheet_by_name(name, load_merged_cells=False)
            if found.start:
                filled.append(name)
                named = _names_text(found.to_python(nrows=MOST_TITLE_LINES + 1), text)
                merit = (name not in hidden, named, 0 if named else found.height)
                if merit > best:
                    chosen, best = found, merit
        if chosen is None:
            return Table(pa.table({}))
        others = [f'"{name}"' for name in filled if name != chosen.name]
        lines, kinds = [], []
        for row in chosen.to_python(preserve_errors=True):
            lines.append("\t".join(map(_typed, row)))
            if len(lines[-1]) >= len(row):  # It holds more than tabs.
                kinds.append(bytes(map(_KINDS.__getitem__, map(type, row))))
    content = "\n".join([*lines, ""]).encode()
    parsed = parse_delimited(content, path, replace(options, delimiter="\t"))
    rest = f", not {listing(others, 5)}. Choose one with " + option("sheet") + "."
    return Table(
        parsed.columns,
        "typed",
        notes=((f'Read only sheet "{chosen.name}" of ', rest),) if others else (),
        headings=tuple(parsed.headings.values()),
        originals=_originals(parsed, kinds),
    )


def _originals(parsed: Parsed, kinds: list[bytes]) -> pa.Table | None:
    """Give the cells their kinds again. The table is the last of the sheet's filled rows."""
    table, layout, places = parsed
    if not (layout and len(table)) or len(layout.first.typed) != len(kinds[0]):
        return None
    grid = np.frombuffer(b"".join(kinds[-len(table) :]), np.uint8).reshape(len(table), -1)
    columns = [
        tagged(column, grid[:, place]) if grid[:, place].any() else column
        for place, column in zip(places, table.columns, strict=True)
    ]
    return pa.table(columns, table.column_names)


def _names_text(rows: list[list[Any]], text: str | None) -> bool:
    return any(names_text(str(cell), text) for row in rows for cell in row)


def _find_sheet(names: list[str], wanted: str, path: str) -> str:
    found = [name for name in names if name == wanted]
    found += [name for name in names if column_key(name) == column_key(wanted)]
    if not found:
        hint = suggestion(wanted, names)
        raise InputError(f'{path} has no sheet "{wanted}".{hint} Its sheets: {listing(names)}.')
    return found[0]


def _typed(cell: Any) -> str:
    """Spell a cell as a quoted CSV cell."""
    if isinstance(cell, str):
        return '"' + cell.removeprefix(_EMPTY).replace('"', '""') + '"' if cell else ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, timedelta):
        days, rest = divmod(abs(cell), timedelta(days=1))
        hours, minutes = str(rest).split(":", 1)
        return f"{'-' * (cell.days < 0)}{24 * days + int(hours)}:{minutes}"
    return str(getattr(cell, "value", cell))  # An error such as #N/A has its spelling in `value`.


def _check_binary(content: bytes, path: str) -> None:
    cells, text = measure(content)
    if text > most_unpacked(len(content)):
        raise past_expansion(path)
    if cells > max(ALWAYS_ALLOWED_CELLS, len(content)):
        raise TooLargeError(
            f"{path} has nearly empty sheets of {cells:,} cells, which is past the limit. {_REMEDY}"
        )


def _prepared(content: bytes, path: str) -> io.BytesIO:
    parts = Archive(content, path).parts(_KIND)
    if "xl/workbook.xml" not in parts:
        raise InputError(f"{path} is not {_KIND}. Save it as .xlsx or CSV.")
    widths = _padded_styles(parts.get("xl/styles.xml", b"<none/>"))

    def pad(cell: re.Match[bytes]) -> bytes:
        width = widths.get(int(cell[2]))
        return b'<c %b t="str"><v>%b</v>' % (cell[1], cell[3].zfill(width)) if width else cell[0]

    # A text is stored once, however many cells repeat it.
    shared = b"".join(it for name, it in parts.items() if "sharedstrings" in name.lower())
    sizes = dict(enumerate(map(len, _SHARED_TEXT.split(shared)[1:])))
    longest = max(sizes.values(), default=0)
    room = most_unpacked(len(content))
    for name, part in parts.items():
        if b"sheetData" in part:
            _check_extent(part, path)
            if b"</f>" in part and _NO_RESULT.search(part):
                warn(
                    f"{path} has formulas with no saved result, which are read as empty cells. "
                    "Open it in Excel or LibreOffice, and save it again."
                )
            places = _SHARED_CELL.findall(part)
            unusual = max(part.count(b'"s"') + part.count(b"'s'") - len(places), 0)
            room -= sum(sizes.get(int(place), 0) for place in places) + unusual * longest
            if room < 0:
                raise past_expansion(path)
            if b"<t></t>" in part:
                part = _LONE_EMPTY_TEXT.sub(rb"\1" + _EMPTY.encode(), part)
            parts[name] = _WHOLE_NUMBER.sub(pad, part) if widths else part
    return repacked(parts)


def _padded_styles(styles: bytes) -> dict[int, int]:
    """Find the styles that show 7 as 007, with their widths. Calamine gives no number formats."""
    root = ElementTree.fromstring(styles)
    widths = {
        format.get("numFmtId"): len(code)
        for format in root.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("0{2,30}", code := format.get("formatCode", ""))
    }
    formats = (style.get("numFmtId") for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {place: widths[format] for place, format in enumerate(formats) if format in widths}


def _check_extent(sheet: bytes, path: str) -> None:
    """Calamine fills the whole rectangle, and ends the process if memory runs out."""
    letters, height = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    width = max(map(_column_number, letters), default=0)
    if _UNPLACED_CELL.search(sheet):  # Such a cell or row follows the one before it.
        pieces = _ROW.split(sheet)
        numbers, rows = pieces[1::2], pieces[::2]
        height = max([height, *map(int, filter(None, numbers))]) + numbers.count(None)
        width += max(len(_UNPLACED_CELL.findall(row)) for row in rows)
    if width * height > max(ALWAYS_ALLOWED_CELLS, len(sheet)):
        raise TooLargeError(
            f"{path} has a nearly empty sheet of {height:,} rows by {width:,} columns, which is "
            f"past the limit. {_REMEDY}"
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
