import io
import warnings
import zipfile
from types import SimpleNamespace

import pytest
import xlsxwriter

from lexloom.reading.documents import read_documents


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file under the test's folder, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read():
    """Read into plain lists, with all messages joined in `said`."""

    def run(source, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found = read_documents(source, **options)
        frame = found.meta
        meta = {} if frame is None else frame.astype(object).where(frame.notna(), None)
        return SimpleNamespace(
            texts=found.texts if isinstance(found.texts, list) else found.texts.to_pylist(),
            names=found.names,
            meta={name: column.tolist() for name, column in meta.items()},
            frame=frame,
            said="\n".join(str(warning.message) for warning in caught),
        )

    return run


@pytest.fixture
def zipped():
    """Pack a dictionary of names and contents."""

    def pack(members, method=zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", method) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return packed.getvalue()

    return pack


@pytest.fixture
def workbook():
    """Build an Excel file from each sheet's rows. A tuple is a value and its number format."""

    def build(**sheets):
        packed = io.BytesIO()
        with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for row, cells in enumerate(rows):
                    for place, cell in enumerate(cells):
                        value, shown = cell if isinstance(cell, tuple) else (cell, None)
                        sheet.write(
                            row, place, value, shown and book.add_format({"num_format": shown})
                        )
        return packed.getvalue()

    return build


@pytest.fixture
def read_everywhere(save, read, zipped, monkeypatch):
    """Give the one text that a file has on disk, in a zip and in a pipe, with no message."""

    def run(name, content):
        content = content if isinstance(content, bytes) else content.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        sources = (save(name, content), save("a.zip", zipped({name: content})), "-")
        ((text, said),) = {(*found.texts, found.said) for found in map(read, sources)}
        assert not said
        return text

    return run
