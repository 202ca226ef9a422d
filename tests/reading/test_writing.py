import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom import LexloomError
from lexloom.reading import writing
from lexloom.reading.writing import write_stream, write_table

FRAME = pd.DataFrame(
    {
        "text": ["=café", 'a "b"\r\nc', None],
        "id": ["007", "NA", "-"],
        "count": pd.array([-1, None, 2**60 + 1], "Int64"),
        "share": [0.1 + 0.2, 1e-20, None],
        "good": [True, False, True],
        "day": pd.to_datetime(["1789-04-30", "2024-01-02", None]),
    }
)


def streamed(frame, format):
    stream = io.BytesIO()
    write_stream(frame, stream, format)
    return stream.getvalue()


@pytest.mark.parametrize("suffix", [".csv", ".TSV", ".parquet", ".jsonl"])
def test_round_trip(tmp_path, read, suffix):
    write_table(FRAME, tmp_path / f"a{suffix}")
    found = read(tmp_path / f"a{suffix}", text="text")
    assert found.texts == ["=café", 'a "b"\r\nc', None]
    pd.testing.assert_frame_equal(found.frame, FRAME.drop(columns="text"), check_exact=True)


def test_only_files_have_a_bom(tmp_path):
    frame = pd.DataFrame({"term": ["é"], "n": [1]})
    write_table(frame, tmp_path / "a.csv")
    assert streamed(frame, "csv") == '"term","n"\n"é",1\n'.encode()
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbf" + streamed(frame, "csv")


@given(st.lists(st.tuples(st.text(), st.floats(allow_nan=False, allow_infinity=False))))
def test_json_is_exact(monkeypatch, rows):
    monkeypatch.setattr(writing, "_BATCH_CELLS", 2)
    frame = pd.DataFrame(rows, columns=['"a"', "b"])
    records = frame.to_dict("records")
    assert json.loads(streamed(frame, "json"), parse_int=float) == records
    lines = streamed(frame, "jsonl").splitlines()
    assert [json.loads(line, parse_int=float) for line in lines] == records


def test_unusual_columns():
    frame = pd.DataFrame(
        {
            "mixed": pd.Series([1, "\ud800"], dtype=object),
            "list": [[1], []],
            "month": pd.period_range("2024-01", periods=2, freq="M"),
            "sparse": pd.arrays.SparseArray([0, float("inf")]),
        }
    )
    assert json.loads(streamed(frame, "json")) == [
        {"mixed": "1", "list": [1], "month": "2024-01", "sparse": 0},
        {"mixed": "\ufffd", "list": [], "month": "2024-02", "sparse": None},
    ]


@pytest.mark.parametrize(
    ("name", "message"), [("a.xls", "xlsx"), ("a.json", "one name"), ("in.csv", "input file")]
)
def test_errors_leave_nothing(tmp_path, save, name, message):
    source = save("in.csv", "kept")
    with pytest.raises(LexloomError, match=message):
        write_table(pd.DataFrame([[1, 2]], columns=["a", "a"]), tmp_path / name, inputs=[source])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_a_wide_table_of_numbers_is_written_like_a_narrow_one():
    numbers = pd.DataFrame([[0.1, float("nan"), -2.5] * 30, [1e-20, 3.0, 0.0] * 30])
    numbers.insert(0, "name", ['a "b"\nc', "d"])
    pipe = io.BytesIO()
    write_stream(numbers, pipe, "csv")
    assert pd.read_csv(io.BytesIO(pipe.getvalue())).equals(numbers.rename(columns=str))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
@pytest.mark.parametrize("meta", [False, True])
@pytest.mark.parametrize("texts", [["a b", "", "c d"], ["", "a b", ""]])
def test_an_empty_text_keeps_its_row(tmp_path, suffix, meta, texts):
    stars = {"stars": [5 if text else None for text in texts]} if meta else None
    lx.Corpus(texts, meta=stars).export(tmp_path / f"out.{suffix}")
    assert lx.read(tmp_path / f"out.{suffix}", text="text").to_list() == texts
