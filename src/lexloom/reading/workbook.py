"""Writing a table as an Excel workbook."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from math import isfinite
from traceback import clear_frames
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.files.scratch import Scratch, using_temporary_folder
from lexloom.core.messages.errors import TooLargeError
from lexloom.core.messages.progress import task
from lexloom.core.metadata.cells import TAGGED
from lexloom.reading.arrow_columns import flat, is_text
from lexloom.reading.casting import sheet_value

MOST_ROWS = 1_048_575  # The header takes one more.
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits.
_REMEDY = "Write a .csv or .parquet file instead."


def write_workbook(table: pa.Table, stream: BinaryIO, category: str = "") -> None:
    """Write a workbook of one sheet."""
    with new_workbook(stream, category) as book:
        write_sheet(book, book.add_worksheet(), table)


def write_sheet(book: Any, sheet: Any, table: pa.Table) -> None:
    """Fill a sheet in which text is never a formula or a link, and nothing is cut."""
    _check_shape(table)
    names = table.column_names
    whole = (column.combine_chunks() for column in table.columns)
    columns = [column if column.type == TAGGED else flat(column) for column in whole]
    _check_lengths("the header", pa.array(names, pa.string()))
    for name, column in zip(names, columns, strict=True):
        if is_text(texts := flat(column)):
            _check_lengths(f'column "{name}"', texts)

    with task("Writing", len(table)) as advance:
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(names):
            write_text(sheet, 0, place, name)
        writers = [_cell_writer(book, sheet, place, column) for place, column in enumerate(columns)]
        row = 0
        for batch in pa.table(columns, names=names).to_batches(4096):
            for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                row += 1
                for write, value in zip(writers, values, strict=True):
                    if value is not None:
                        write(row, value)
            advance(len(batch))


@contextmanager
def new_workbook(stream: BinaryIO, category: str = "") -> Iterator[Any]:
    """Give a workbook whose rows wait in a temporary folder, which goes whatever happens."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Zipped in memory, so that a failure before the last write is the temporary folder's.
    packed = io.BytesIO()
    with Scratch() as folder, using_temporary_folder():
        book = Workbook(packed, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        book.set_properties({"category": category} if category else {})
        try:
            yield book
            book.close()
        except FileCreateError as error:
            cause = error.args[0]
            clear_frames(cause.__traceback__)  # Its open ZipFile would complain when Python ends.
            raise cause from None
        finally:
            # After a failure these are open and hold rows, and Windows deletes no open file.
            for sheet in book.worksheets():
                for file in filter(None, (sheet.fh, sheet.row_data_fh)):
                    with suppress(OSError):
                        file.close()
    stream.write(packed.getbuffer())


def _check_shape(table: pa.Table) -> None:
    sizes = [("rows", len(table), MOST_ROWS), ("columns", table.num_columns, MOST_COLUMNS)]
    for unit, size, most in sizes:
        if size > most:
            raise TooLargeError(f"Excel holds {most:,} {unit}; this table has {size:,}. {_REMEDY}")


def _check_lengths(where: str, cells: pa.Array) -> None:
    for row in pc.indices_nonzero(pc.greater(pc.binary_length(cells), LONGEST_CELL)).to_pylist():
        length = len(cells[row].as_py().encode("utf-16-le")) // 2  # Excel counts an emoji twice.
        if length > LONGEST_CELL:
            raise TooLargeError(
                f"An Excel cell holds {LONGEST_CELL:,} characters; cell {row + 1:,} of {where} "
                f"has {length:,}. {_REMEDY}"
            )


def write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    """Write a cell that stays text, in a format if one is given."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would paste such a string into the sheet as XML. In pieces, it is escaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)


def _cell_writer(book: Any, sheet: Any, place: int, column: pa.Array) -> Callable[[int, Any], None]:
    """Choose how a column's cells are written. A value that Excel would alter goes in as text."""
    kind = column.type
    if kind == TAGGED:
        return _mixed_writer(book, sheet, place)
    if is_text(column):
        return lambda row, value: write_text(sheet, row, place, value)
    if pa.types.is_boolean(kind):
        return lambda row, value: sheet.write_boolean(row, place, value)
    if pa.types.is_temporal(kind):
        clock = " hh:mm:ss" if pa.types.is_timestamp(kind) else ""
        style = book.add_format({"num_format": "yyyy-mm-dd" + clock})
        sheet.set_column(place, place, 11 + len(clock))  # Too narrow a date shows as ####.

        def write_date(row: int, value: date) -> None:
            if value.year > 1900 and getattr(value, "tzinfo", None) is None:
                sheet.write_datetime(row, place, value, style)
            else:
                sheet.write_string(row, place, str(value))

        return write_date

    def write_number(row: int, value: float) -> None:
        if isfinite(value) if isinstance(value, float) else abs(value) < _LARGEST_EXACT:
            sheet.write_number(row, place, value)
        else:
            sheet.write_string(row, place, str(value))

    return write_number


def _mixed_writer(book: Any, sheet: Any, place: int) -> Callable[[int, Any], None]:
    """Write cells that each have their own kind."""
    writers: dict[type, Callable[[int, Any], None]] = {}

    def writer_for(value: Any) -> Callable[[int, Any], None]:
        if not isinstance(value, time | timedelta):
            return _cell_writer(book, sheet, place, pa.array([0 if type(value) is int else value]))
        style = book.add_format({"num_format": "h:mm:ss" if type(value) is time else "[h]:mm:ss"})
        return lambda row, value: sheet.write_datetime(row, place, value, style)

    def write(row: int, cell: dict[str, Any]) -> None:
        spelling, kind = cell.values()
        if spelling is not None:
            value = sheet_value(spelling, kind)
            if type(value) not in writers:
                writers[type(value)] = writer_for(value)
            writers[type(value)](row, value)

    return write
