"""A report as an Excel workbook: a summary, a sheet for each section, and the user's own rows."""

from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import Any, BinaryIO

from lexloom.core.messages.wording import shorten, visible
from lexloom.reading.results import MARK
from lexloom.reading.workbook import new_workbook, write_sheet, write_text
from lexloom.report.contents import Contents
from lexloom.report.quotes import resolved
from lexloom.report.rows import own_rows
from lexloom.report.sheet_charts import Placed, add_charts, rows_for
from lexloom.report.study import Study, opening
from lexloom.report.views import NUMBERS, SHARES, Column, Table

ROWS = "Your rows"
_NOTE_WIDTH = 125
_LONGEST_CELL = 400
_WIDEST = 70
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 12},
    "note": {"font_color": "#5A6675"},
    "header": {"bold": True, "bg_color": "#EEF3F9", "bottom": 1, "align": "left", "indent": 1},
    "number header": {"bold": True, "bg_color": "#EEF3F9", "bottom": 1, "align": "right"},
    "label": {"bold": True, "valign": "top"},
    "jump": {"font_color": "#1B63A8", "underline": 1, "valign": "top"},
    "text": {"text_wrap": True, "valign": "top", "align": "left", "indent": 1},
    "decimal": {"num_format": "0.00", "valign": "top"},
    **{kind: {"num_format": "#,##0", "valign": "top"} for kind in ("count", "bar")},
    **{kind: {"num_format": "0%", "valign": "top"} for kind in SHARES},
}


def write_report(contents: Contents, stream: BinaryIO) -> None:
    """Write a workbook in which users' text is never a formula or a link."""
    rows, about_rows = own_rows(contents.study)
    with new_workbook(stream, MARK) as book:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        summary = _Sheet(book, "Summary", styles)
        charted = []
        for section in contents.sections:
            placed = []
            for number, tables in enumerate(_alike(section.tables, contents.study)):
                name = tables[0].name.replace("-", " ").capitalize() if number else section.heading
                placed += _fill(_Sheet(book, name, styles), section.note, tables)
            charted += placed[:1]
        _summary(summary, contents, about_rows, charted[:2])
        sheet = _Sheet(book, ROWS, styles).cells
        sheet.hide_gridlines(0)
        sheet.set_row(0, None, styles["label"])
        for place, column in enumerate(rows.columns):
            sizes = [len(str(it)) for it in column[:100].to_pylist() if not isinstance(it, dict)]
            sheet.set_column(place, place, _width([len(rows.column_names[place]) + 2, *sizes]))
        write_sheet(book, sheet, rows)
        sheet.autofilter(0, 0, len(rows), rows.num_columns - 1)


class _Sheet:
    """A worksheet that is filled from the top down."""

    def __init__(self, book: Any, name: str, styles: dict[str, Any]) -> None:
        self.book, self.name, self.cells, self.styles = book, name, book.add_worksheet(name), styles
        self.row, self.widths = 0, list[int]()
        self.cells.hide_gridlines(2)
        self.cells.set_landscape()
        self.cells.fit_to_pages(1, 0)

    def set_widths(self, widths: Iterable[int]) -> None:
        self.widths = list(widths)
        for place, width in enumerate(self.widths):
            self.cells.set_column(place, place, width)

    def write(self, values: Sequence[Any], styles: Sequence[str]) -> None:
        """Add a row, as high as its wrapped text needs: not every program works that out."""
        wrapped = zip(values, styles, self.widths, strict=False)
        lines = [
            _size(it or "") // (width - 6) + 1 for it, style, width in wrapped if style == "text"
        ]
        if lines:
            self.cells.set_row(self.row, 15 * max(lines) + 2)
        for place, (value, style) in enumerate(zip(values, styles, strict=True)):
            if isinstance(value, str):
                write_text(self.cells, self.row, place, visible(value), self.styles[style])
            elif value is not None:
                self.cells.write_number(self.row, place, value, self.styles[style])
        self.row += 1

    def say(self, text: str, style: str = "note") -> None:
        for part in wrap(text, _NOTE_WIDTH, break_on_hyphens=False) or [""]:
            self.write([part], [style])

    def entry(self, label: str, text: str, target: str = "") -> None:
        self.write([label, text], ["label", "text"])
        if target:
            address = f"internal:'{target}'!A1"
            self.cells.write_url(self.row - 1, 2, address, self.styles["jump"], target)


def _summary(sheet: _Sheet, contents: Contents, about_rows: str, charted: list[Placed]) -> None:
    sheet.set_widths((28, 90, 20))
    sheet.say(shorten(contents.study.title, 100), "title")
    sheet.say(contents.size)
    sheet.say("")
    for finding, section in contents.findings:
        sheet.entry(finding.label, shorten(f"{finding}.", 2 * _LONGEST_CELL), section.heading)
    sheet.entry(ROWS, about_rows, ROWS)
    sheet.say("")
    add_charts(sheet.book, sheet.cells, sheet.row, charted)
    sheet.row += rows_for(len(charted))
    if contents.absent:
        sheet.say("Not in this report", "heading")
    for heading, reason in contents.absent:
        sheet.entry(heading, reason)


def _alike(tables: Sequence[Table], study: Study) -> list[list[Table]]:
    """Gather the tables that can share a sheet, since their wide columns are the same."""
    found: dict[tuple[int, ...], list[Table]] = {}
    for table in (_plain(table, study) for table in tables):
        wide = tuple(place for place, (_, kind) in enumerate(table.columns) if kind not in NUMBERS)
        found.setdefault(wide, []).append(table)
    return list(found.values())


def _fill(sheet: _Sheet, note: str, tables: list[Table]) -> list[Placed]:
    """Write the note, the charts and then the tables. Give the tables that have a chart."""
    sheet.set_widths(
        _width([size for it in tables if place < len(it.columns) for size in _sizes(it, place)])
        for place in range(max(len(table.columns) for table in tables))
    )
    sheet.say(sheet.name, "title")
    sheet.say(note)
    top, charted = sheet.row + 1, []
    sheet.row = top + rows_for(sum(table.chart is not None for table in tables))
    for table in tables:
        headings, kinds = zip(*table.columns, strict=True)
        if table.title:
            sheet.say(table.title, "heading")
        if table.chart:
            charted.append(Placed(table, sheet.name, sheet.row))
        sheet.write(headings, ["number header" if it in NUMBERS else "header" for it in kinds])
        for row in table.rows:
            sheet.write(row, [kind if kind in NUMBERS else "text" for kind in kinds])
        sheet.row += 1
    add_charts(sheet.book, sheet.cells, top, charted)
    return charted


def _plain(table: Table, study: Study) -> Table:
    """Spell the links out. A row gets a quote for its first one, since nothing can be clicked."""
    columns: list[Column] = []
    firsts: list[Any] = []
    for (heading, kind), cells in zip(table.columns, zip(*table.rows, strict=True), strict=True):
        if kind in ("link", "links"):
            links = cells if kind == "links" else [[cell] for cell in cells]
            firsts = firsts or [own[0] if own else None for own in links]
            cells = tuple(", ".join(link.title for link in own) for own in links)
        if kind not in NUMBERS:
            cells = tuple(cell and visible(shorten(cell, _LONGEST_CELL)) for cell in cells)
        columns.append((heading, kind, cells))
    if any(firsts) and not {"Quote", "Begins"} & dict(table.columns).keys():
        found = iter(resolved(study, list(filter(None, firsts)), 1))
        quotes = [next(iter(next(found).quotes), None) if link else None for link in firsts]
        columns.append(
            ("Quote", "text", [it and opening("".join(it[1:]), _LONGEST_CELL) for it in quotes])
        )
        columns.append(("From", "name", [it and it.source for it in quotes]))
    return Table.of(table.name, *columns, title=table.title, chart=table.chart)


def _sizes(table: Table, place: int) -> list[int]:
    heading, kind = table.columns[place]
    texts = [] if kind in NUMBERS else [row[place] or "" for row in table.rows]
    return [_size(heading), *(_size(text) + 3 for text in texts)]


def _size(text: str) -> int:
    """Give a text's width, in which a Chinese character or an emoji counts as two."""
    return (len(text) + len(text.encode(errors="replace"))) // 2


def _width(sizes: Sequence[int]) -> int:
    return min(max(*sizes, 8) + 4, _WIDEST)
