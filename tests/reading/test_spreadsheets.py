import io
import zipfile
from datetime import datetime

import pandas as pd
import pytest

import lexloom as lx

HEADER = ["id", "remark", "stars"]
ROWS = [[1, 'Good, "very"\tgood\nfood', 4.5], [2, "Too slow", 1]]
TEXTS = [row[1] for row in ROWS]


@pytest.mark.parametrize("text", [None, " Remark"])
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, *ROWS], ""),
        ([["Survey, May"], [], HEADER, *ROWS], "title line"),
        ([["Made by", "Sales"], [], HEADER, *ROWS], "title line"),
        ([[], *([None, *row] for row in [HEADER, *ROWS])], ""),
        ([HEADER, ROWS[0], [], ROWS[1]], "1 empty row"),
    ],
)
def test_the_rules_of_csv(save, read, workbook, rows, message, text):
    found = read(save("a.xlsx", workbook(One=rows)), text=text)
    assert (found.texts, found.meta) == (TEXTS, {"id": [1, 2], "stars": [4.5, 1]})
    assert message in found.said


@pytest.mark.parametrize("rows", [ROWS, [[text] for text in ["It was good, really.", *TEXTS]]])
def test_no_header(save, read, workbook, rows):
    found = read(save("a.xlsx", workbook(One=rows)))
    assert (len(found.texts), found.texts[-2:]) == (len(rows), TEXTS)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("007", "007"),
        ((7, "000"), "007"),
        ("NA", "NA"),
        (123456789012345, 123456789012345),
        (True, True),
        ((datetime(2024, 2, 1), "dd/mm/yyyy"), pd.Timestamp("2024-02-01")),
        ((datetime(2024, 2, 1, 9, 30), "m/d/yy h:mm"), pd.Timestamp("2024-02-01 09:30")),
    ],
)
def test_values(save, read, workbook, cell, value):
    found = read(save("a.xlsx", workbook(One=[["text", "x"], ["Hi", cell]])))
    assert found.meta == {"x": [value]}


def test_sheets(save, read, workbook, monkeypatch):
    content = workbook(Blank=[], May=[["text"], ["One"]], June=[["text"], ["Two"]])
    path = save("a.xlsx", content)
    assert read(path).texts == ["One"]
    assert 'Read only sheet "May"' in read(path).said
    assert 'not "June". Choose one with sheet=' in read(path).said
    found = read(path, sheet="june", text="text")
    assert (found.texts, found.said) == (["Two"], "")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-", sheet="June").texts == ["Two"]
    with pytest.raises(lx.LexloomError, match='Did you mean "June"'):
        read(path, sheet="Jume")
    with pytest.raises(lx.LexloomError, match="for Excel files"):
        read(save("a.txt", "words"), sheet="May")


@pytest.mark.parametrize("suffix", ["xlsx", "json"])
def test_an_export_reads_back(tmp_path, read, suffix):
    texts = ["=1+1", "'quoted", " a\r\nb\x01 _x0041_ ", "<r>é</r>", "007"]
    meta = {"id": ["007", "8", "NA", "1", "2"], "n": [1, 2, 3, 4, 10**17], "x": [0.1, 2, 3, 4, 5]}
    meta["day"] = list(pd.date_range("2024-01-30", periods=5))
    lx.Corpus(texts, meta=meta).export(tmp_path / f"a.{suffix}")
    found = read(tmp_path / f"a.{suffix}")
    assert (found.texts, found.meta) == (texts, meta)


def test_damage_is_named(save, read, workbook):
    for content in (workbook(One=ROWS)[:-40], b"", b"id,text\n1,Hi\n"):
        with pytest.raises(lx.LexloomError, match=r"a\.xlsx is damaged or not an Excel"):
            read(save("a.xlsx", content))


def test_a_far_cell_that_is_only_formatted_does_not_count(save, read, workbook, zipped):
    with zipfile.ZipFile(io.BytesIO(workbook(One=[HEADER, *ROWS]))) as book:
        far = b'<row r="90000"><c r="XFC90000" s="0"/><c r="XFD90000"></c></row></sheetData>'
        parts = {name: book.read(name).replace(b"</sheetData>", far) for name in book.namelist()}
    assert read(save("a.xlsx", zipped(parts))).texts == TEXTS


@pytest.mark.parametrize("header", [HEADER, ["id", "text", "stars"]])
def test_a_cover_sheet_is_not_taken_for_the_table(save, read, workbook, header):
    found = read(save("a.xlsx", workbook(Cover=[["Made in May"]], Data=[header, *ROWS])))
    assert found.texts == TEXTS
    assert 'not "Cover"' in found.said


def test_formulas_with_no_saved_result(save, read, workbook, zipped):
    saved = workbook(One=[["id", "text"], [1, '="a"&"b"']])
    with zipfile.ZipFile(io.BytesIO(saved)) as book:
        parts = {it: book.read(it).replace(b"<v>0</v>", b"<v></v>") for it in book.namelist()}
    assert "formulas with no saved result" in read(save("a.xlsx", zipped(parts)), text="text").said
    assert "formulas" not in read(save("b.xlsx", saved), text="text").said


def test_short_dates(save, read):
    found = read(save("a.csv", "day,text\n31-Jul-18,a\n1-Aug-99,b\n"))
    assert [str(day.date()) for day in found.meta["day"]] == ["2018-07-31", "1999-08-01"]
