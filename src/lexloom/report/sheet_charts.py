"""A workbook's native charts, which follow its cells."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lexloom.report.views import SHARES, Table

MOST_BARS = 15
_WIDTH, _HEIGHT, _GAP, _ROW = 520, 400, 20, 20  # Pixels.
_ACROSS = 2
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9")
_BY_MEANING = {
    **dict.fromkeys(("Negative", "Blamed"), "#D55E00"),
    **dict.fromkeys(("Positive", "Praised"), "#0072B2"),
    "Neutral": "#C3CCD7",
}
_KINDS = {
    "bar": {"type": "bar"},
    "stacked": {"type": "bar", "subtype": "stacked"},
    "line": {"type": "line"},
}
_GRID = {"visible": True, "line": {"color": "#DDE3EA"}}


class Placed(NamedTuple):
    """A table of plain cells that has a chart, with its sheet's name and its header's row."""

    table: Table
    sheet: str
    row: int


def rows_for(charts: int) -> int:
    """Give the number of rows that so many charts cover."""
    return -(-charts // _ACROSS) * (_HEIGHT + _GAP) // _ROW


def add_charts(book: Any, sheet: Any, row: int, tables: Sequence[Placed]) -> None:
    """Draw tables side by side, from a row down."""
    for number, placed in enumerate(tables):
        down, across = divmod(number, _ACROSS)
        options = {
            "x_offset": across * (_WIDTH + _GAP),
            "description": placed.table.title or placed.sheet,
        }
        sheet.insert_chart(row + rows_for(down * _ACROSS), 0, _chart(book, placed), options)


def _chart(book: Any, placed: Placed) -> Any:
    table, sheet, top = placed
    assert table.chart is not None
    is_line, headings = table.chart.kind == "line", [heading for heading, _ in table.columns]
    rows, chart = (
        table.rows[: None if is_line else MOST_BARS],
        book.add_chart(_KINDS[table.chart.kind]),
    )
    for heading, usual in zip(table.chart.headings, _COLOURS, strict=False):
        place, colour = headings.index(heading, 1), _BY_MEANING.get(heading, usual)
        paint = {"fill": {"color": colour}, "border": {"color": colour}}
        look = {
            "line": {"color": colour, "width": 2},
            "marker": {"type": "circle", "size": 4, **paint},
        }
        # A name is given as a cell, since a string that starts with = would be a formula.
        series = {
            "name": [sheet, top, place],
            "categories": [sheet, top + 1, 0, top + len(rows), 0],
            "categories_data": [row[0] for row in rows],
            "values_data": ["" if row[place] is None else row[place] for row in rows],
            "values": [sheet, top + 1, place, top + len(rows), place],
        }
        chart.add_series(series | (look if is_line else {**paint, "gap": 40}))
    is_share = table.columns[place][1] in SHARES
    values = {
        "min": 0,
        "major_gridlines": _GRID,
        "line": {"none": True},
        "num_format": "0%" if is_share else "General",
    }
    values |= {"max": 1} if is_share and table.chart.kind == "stacked" else {}
    names = {"num_font": {"size": 9}} | ({} if is_line else {"reverse": True, "interval_unit": 1})
    # XlsxWriter calls a bar chart's axis of values x.
    (chart.set_y_axis if is_line else chart.set_x_axis)(values)
    (chart.set_x_axis if is_line else chart.set_y_axis)(names)
    title = (table.title or sheet) + f": the first {len(rows)}" * (len(rows) < len(table.rows))
    chart.set_title({"name": title, "name_font": {"size": 12}})
    chart.set_legend({"position": "bottom", "none": len(table.chart.headings) == 1 and not is_line})
    chart.set_size({"width": _WIDTH, "height": _HEIGHT})
    return chart
