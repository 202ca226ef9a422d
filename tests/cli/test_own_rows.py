"""Users' rows come back as they were, from every verb that writes them."""

import csv
import io
import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import lexloom as lx
from lexloom.reading.results import is_result

pytestmark = pytest.mark.filterwarnings("ignore::lexloom.LexloomWarning")

TEXTS = ["The cat likes food.\r\nMuch.", "A dog barks  at <b>night</b>", None, "Hens lay eggs"]
SHEET = [
    ["", "price", " Review ", "day", "ok", "n", "n", "prediction", "name", "id", "change", "when"],
    ["0", "1.50", TEXTS[0], "13/02/2024", "TRUE", "1", " 7", "a", "x", "9" * 18, "-1.0", ""],
    [
        "1",
        "2.00",
        TEXTS[1],
        "01/03/2024",
        "FALSE",
        "",
        "8",
        "",
        "y",
        "1",
        "2.5",
        "2024-01-02T03:04Z",
    ],
    ["2", "", "", "", "true", "3", "9", "c", "z", "2", "1e-05", "2024-01-02T05:04:00+00:00"],
    ["3", "3.25", TEXTS[3], "02/03/2024", "", "-4", "", "d", "w", "3", "", ""],
]
RECORDS = [
    '{"id":12345678901234567890123,"review":"The cat likes food.\\r\\nMuch.","at":'
    '"2024-01-02T03:04:05Z","price":1.50,"user":{"tags": [2.50, null]},"any":"7","n":1}',
    '{"review":"A dog barks","at":"2024-01-02T03:04:05.120Z","price":2,"any":7,"n":null}',
    '{"id":2,"review":null,"price":1e3,"user":{},"any":true," a ":[]}',
    '{"id":3,"at":null,"price":null,"any":["x"],"n":9007199254740993}',
    '{"review":404,"any":0.1234567890123456789012}',
]
EXPORTED = [it.replace('"review"', '"text"').replace('" a "', '"a"') for it in RECORDS]
COMMANDS = [
    "predict model.lexloom",
    "predict model.lexloom --batch-bytes 60",
    "topics -k 2 --rows --clean html",
    "duplicates --unique --clean html",
    "sentiment --clean html",
    "export",
    "scan",
    "saved",
]


@pytest.fixture(params=COMMANDS)
def rewrite(request, run):
    def write(source, target):
        if request.param == "export":
            lx.read(source, text="review").export(target)
        elif request.param == "scan":
            lx.scan(source, text="review", batch_bytes=60).export(target)
        elif request.param == "saved":
            lx.read(source, text="review").save("corpus.lexloom")
            lx.load("corpus.lexloom").export(target)
        else:
            lx.train(lx.Corpus(["cat food", "dog barks"]), ["a", "b"], "nb").save("model.lexloom")
            outcome = run(*request.param.split(), source, "--text", "review", "-o", target)
            assert outcome.status == 0, outcome.err
        return Path(target)

    write.exports = " " not in request.param
    return write


def own(rewrite, rows, place):
    """Put the texts back in their place. `export` writes them first, after any names, as `text`."""
    if not rewrite.exports:
        return rows
    start = rows[0].index("text")
    return [[*row[start + 1 :][:place], row[start], *row[start + 1 + place :]] for row in rows]


def save_sheet(rows, name="in.csv", **dialect):
    with Path(name).open("w", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return name


def cells(path):
    """Give the rows of any format, with the header."""
    if path.suffix == ".xlsx":
        return (
            CalamineWorkbook.from_path(path)
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
    if path.suffix in (".csv", ".tsv"):
        text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
        return list(csv.reader(text, delimiter="," if path.suffix == ".csv" else "\t"))
    if path.suffix == ".parquet":
        records = pq.read_table(path).to_pylist()
    elif path.suffix == ".json":
        records = json.loads(path.read_text(), parse_float=str)
    else:
        records = [json.loads(line, parse_float=str) for line in path.read_text().splitlines()]
    return [list(records[0]), *(list(record.values()) for record in records)]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
def test_csv_cells_keep_their_spelling(rewrite, suffix):
    def shown(cell):
        return (
            ""
            if cell is None
            else f"{cell:g}"
            if suffix == "xlsx" and type(cell) is float
            else str(cell)
        )

    header, *rows = own(rewrite, cells(rewrite(save_sheet(SHEET), f"out.{suffix}")), 2)
    assert [list(map(shown, row[:12])) for row in rows] == SHEET[1:]
    repeat = "n_2" if suffix in ("json", "jsonl", "parquet") else "n"
    assert rewrite.exports or header[:12] == [*SHEET[0][:6], repeat, *SHEET[0][7:]]
    assert header.count("prediction") == 1
    if suffix not in ("csv", "tsv"):
        assert [row[5] or None for row in rows] == [1, None, 3, -4]


def test_decimal_commas(rewrite):
    rows = [["review", "price"], ["cat food", "-4,50"], ["dog barks", "12,0"], ["hens lay", ""]]
    found = cells(rewrite(save_sheet(rows, delimiter=";"), "out.csv"))
    assert [row[:2] for row in own(rewrite, found, 0)[1:]] == rows[1:]


def test_json_records_keep_their_values_and_keys(rewrite):
    Path("in.jsonl").write_text("\n".join(RECORDS))
    lines = rewrite("in.jsonl", "out.jsonl").read_text().splitlines()
    records = EXPORTED if rewrite.exports else RECORDS
    keys = {key for record in records for key in json.loads(record)}
    for line, record in zip(lines, records, strict=True):
        found, wanted = (json.loads(it, parse_float=str.encode) for it in (line, record))
        assert repr(sorted(it for it in found.items() if it[0] in keys)) == repr(
            sorted(wanted.items())
        )


def test_json_in_other_formats():
    Path("in.json").write_text(f"[{','.join(EXPORTED)}]")
    corpus = lx.read("in.json", text="text")
    for suffix in ("csv", "xlsx", "parquet", "json"):
        corpus.export(f"out.{suffix}")
    assert json.loads(Path("out.json").read_text()) == json.loads(Path("in.json").read_text())
    assert cells(Path("out.csv"))[1][2:5] == [
        "2024-01-02T03:04:05Z",
        "1.50",
        '{"tags": [2.50, null]}',
    ]
    mixed = ["7", 7.0, True, '["x"]', "0.1234567890123456789012"]
    assert repr([row[5] for row in cells(Path("out.xlsx"))[1:]]) == repr(mixed)
    table = pq.read_table("out.parquet").to_pydict()
    assert table["user"][0] == {"tags": [2.5, None]}
    assert table["price"] == [1.5, 2, 1000, None, None]
    assert table["n"] == [1, None, None, 9007199254740993, None]
    assert table["id"][0] == "12345678901234567890123"


def test_long_json_lines_keep_gaps_and_fractions():
    forms = [
        '{"text":"a \\"n\\":null, b\\\\","x":1.50,"n":null,"é":"k"}',
        '{"x":2,"n":5}',
        '{"text":null,"x":null,"é":null}',
        '{"text":"c","x":-1E+2,"ok":true}',
        "{}",
    ]
    plain = "\n".join(forms * 500) + "\n"
    Path("in.jsonl").write_text(plain.replace('"é":', '"\\u00e9" : ').replace("5}", "5 }"))
    lx.read("in.jsonl", text="text").export("out.jsonl")
    assert Path("out.jsonl").read_text("utf-8") == plain


def test_excel_cells_keep_their_kinds(rewrite):
    rows = [
        ["zip", "review", "any", "at", "ok"],
        ["12345", "The cat likes food.", 1.5, date(2024, 2, 13), True],
        ["54321", "A dog barks", "1.50", datetime(2024, 2, 13, 8, 30), False],
        ["11111", 404.0, time(8, 30), timedelta(hours=26), "TRUE"],
    ]
    formats = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd h:mm", time: "h:mm", timedelta: "[h]:mm"}
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "A title")
        for row, values in zip((2, 3, 5, 6), rows, strict=True):
            for place, value in enumerate(values):
                style = book.add_format({"num_format": formats.get(type(value), "General")})
                sheet.write(row, place, value, style)
    found = own(rewrite, cells(rewrite("in.xlsx", "out.xlsx")), 1)
    assert repr([row[:5] for row in found[1:]]) == repr(rows[1:])
    assert own(rewrite, cells(rewrite("in.xlsx", "out.csv")), 1)[1][2:5] == [
        "1.5",
        "2024-02-13",
        "TRUE",
    ]
    found = own(rewrite, cells(rewrite("in.xlsx", "out.json")), 1)
    assert found[3][1:5] == [404, "08:30:00", "26:00:00", "TRUE"]


def test_parquet_keeps_its_types(rewrite):
    moment = datetime(2024, 2, 13, tzinfo=UTC)
    table = pa.table(
        {
            "small": pa.array([1, None, 3, 4], pa.int8()),
            "review": pa.array(TEXTS, pa.string()),
            "note": pa.array(["a", "", None, "2024-01-01"], pa.string()),
            "single": pa.array([0.1, None, float("inf"), 2], pa.float32()),
            "money": pa.array([Decimal("1.50"), None, 2, 3], pa.decimal128(9, 2)),
            "day": [date(1, 1, 1), None, date(2024, 2, 13), None],
            "at": pa.array([moment, None, moment, moment], pa.timestamp("ms", "Asia/Tokyo")),
            "clock": [time(8, 30), None, None, None],
            "size": pa.DictionaryArray.from_arrays([1, 0, None, 1], ["s", "l"], ordered=True),
            "tags": pa.array([[1], [], None, [None]], pa.list_(pa.int16())),
            "user": [{"a": 1}, None, {"a": None}, {"a": 2}],
            "bytes": [b"\xff", None, b"", b"a"],
        }
    )
    pq.write_table(table, "in.parquet")
    found, wanted = pq.read_table(rewrite("in.parquet", "out.parquet")), pq.read_table("in.parquet")
    if rewrite.exports:
        found = found.rename_columns({"text": "review"}).select(wanted.column_names)
    assert found.select(range(12)).schema == wanted.schema
    assert found.select(range(12)).to_pylist() == wanted.to_pylist()
    for suffix in ("csv", "xlsx", "jsonl"):
        assert cells(rewrite("in.parquet", f"out.{suffix}"))[1][6].startswith("2024-02-13 09:00:00")


def test_a_parquet_map_streams():
    pairs = pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int32()))
    pq.write_table(pa.table({"text": ["a", "b"], "map": pairs}), "in.parquet")
    lx.scan("in.parquet", text="text").export("out.parquet")
    assert pq.read_table("out.parquet").equals(pq.read_table("in.parquet"))


def exported(corpus, *names):
    corpus.export("out.csv")
    header, *rows = cells(Path("out.csv"))
    return [[row[header.index(name)] for row in rows] for name in names]


def test_cells_stay_in_step_with_typed_metadata():
    corpus = lx.read(save_sheet(SHEET), text="review")
    assert corpus.meta["price"].sum() == 6.75
    kept = corpus.filter(corpus.meta["day"] > "2024-02-20")
    assert exported(kept, "price", "name_2", "name") == [["2.00", "3.25"], ["y", "w"], ["1", "3"]]
    assert exported(corpus.split(0.25, time=[1, 9, 2, 3])[1], "price") == [["2.00"]]
    assert exported(kept.with_meta(price=[0.5, 1]), "price", "ok") == [["0.5", "1"], ["FALSE", ""]]
    assert exported(lx.Corpus(kept, language="de"), "price") == [["2.00", "3.25"]]
    assert exported(kept.chunks(3), "price")[0][:2] == ["2.00", "2.00"]
    assert exported(kept.clean(html=True), "text")[0][0] == "A dog barks at night"
    parts = [kept, lx.Corpus(["new"], meta={"price": [7]}), kept.with_meta(price="free")]
    assert exported(lx.concat(parts), "price") == [["2.00", "3.25", "7", "free", "free"]]
    assert exported(lx.concat([kept, kept]).drop_duplicates(), "price") == [["2.00", "3.25"]]
    assert exported(lx.scan("in.csv", text="review").collect(), "price")[0][0] == "1.50"


def test_a_users_column_named_document_is_kept():
    corpus = lx.read(save_sheet([["document", "text"], ["1.50", "a b"]]))
    assert exported(corpus.chunks(1), "document_2", "document") == [["1.50"] * 2, ["0"] * 2]
    assert not is_result("out.csv")


def test_files_of_several_formats():
    Path("b.jsonl").write_text('{"Price":"2.50","text":"b","at":"2024-01-02T03:04:05Z"}\n')
    Path("c.txt").write_text("c")
    sources = [save_sheet([["text", "price"], ["a", "1.50"]]), "b.jsonl", "c.txt"]
    for corpus in (lx.read(sources), lx.scan(sources, batch_bytes=20)):
        found = exported(corpus, "text", "price", "at")
        assert found == [list("abc"), ["1.50", "2.50", ""], ["", "2024-01-02T03:04:05Z", ""]]


def test_a_cleaned_text_is_no_longer_nested():
    Path("in.jsonl").write_text('{"text":["a", "b"]}\n{"text":null}\n{"text":"c"}\n')
    lx.read("in.jsonl").clean(punctuation=True).export("out.json")
    assert cells(Path("out.json"))[1:] == [["a\nb"], [None], ["c"]]


def test_files_hold_no_category_of_rows_that_were_left_out():
    owners = pa.array(["public", "secret"]).dictionary_encode()
    teams = pa.ListArray.from_arrays([0, 1, 2], owners)
    pq.write_table(pa.table({"text": ["a", "b"], "owner": owners, "team": teams}), "in.parquet")
    kept = lx.read("in.parquet").filter([True, False])
    kept.save("kept.lexloom")
    kept.export("kept.parquet")
    assert b"secret" not in Path("kept.lexloom").read_bytes() + Path("kept.parquet").read_bytes()


def test_formulas_are_guarded_in_mixed_columns(run):
    Path("in.jsonl").write_text('{"text":"a b","x":"=1+1"}\n{"text":"c d","x":-1.50}\n')
    assert exported(lx.read("in.jsonl"), "x") == [["'=1+1", "-1.50"]]
    assert "-1.50" in run("duplicates", "in.jsonl", "--unique", terminal=True).out
