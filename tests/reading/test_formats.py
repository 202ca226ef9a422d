import gzip
import io
import json
import sys

import pandas as pd
import pytest

from lexloom import LexloomError

FRAME = pd.DataFrame({"id": ["007", "8"], "text": ["Red fox, café", "Red hen"], "n": [1, 2]})
FILES = {
    "a.csv": FRAME.to_csv(index=False).encode(),
    "a.TSV": FRAME.to_csv(index=False, sep="\t").encode(),
    "a.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "a.parquet": FRAME.astype({"id": "category"}).to_parquet(),
}


def pipe(monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    return "-"


@pytest.mark.parametrize("name", FILES)
def test_plain_packed_and_piped(save, read, monkeypatch, name):
    content = FILES[name]
    packed = save(name + ".gz", gzip.compress(content))
    for source in (save(name, content), packed, pipe(monkeypatch, content)):
        found = read(source)
        assert (found.texts, found.names) == (FRAME["text"].tolist(), None)
        assert found.meta == {"id": ["007", "8"], "n": [1, 2]}


def test_piped_prose_is_one_document(read, monkeypatch):
    found = read(pipe(monkeypatch, b"Well, text, then.\nOne, two, three."))
    assert (found.texts, found.names) == (["Well, text, then.\nOne, two, three."], ["stdin"])


def test_a_txt_file_is_a_table_when_a_column_is_named(save, read):
    assert read(save("a.txt", "id\tsaid\r\n1\tHi\r\n".encode("utf-16")), text="said").texts == [
        "Hi"
    ]


def test_json_values_lose_nothing(save, read):
    content = (
        '{"text": "a\u2028b \\ud83d", "id": 123456789012345678901, "x": 1, "s": "7", "o": {"k": 1}}\n'
        '\n{"id": 1, "x": "one"}\n'
    )
    found = read(save("a.jsonl", content), text="text")
    assert found.texts == ["a\u2028b \ufffd", None]
    assert found.meta == {
        "id": ["123456789012345678901", "1"],
        "x": ["1", "one"],
        "s": ["7", None],
        "o.k": [1, None],
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.jsonl", "[1]\n", "line 1 must be an object"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"a": ' + "[" * 100_000, "nested too deeply"),
        ("a.jsonl", "\n".join(json.dumps({f"k{n}": 1}) for n in range(5000)), "different keys"),
        ("a.parquet", FILES["a.parquet"][:-20], "a.parquet is damaged"),
        ("a.csv", b"PK\x03\x04", "Excel"),
        ("a.csv", "", "no documents"),
        ("a.csv", "id,text\n", "no documents"),
        ("a.png", "", "lexloom reads .txt"),
    ],
    ids=range(10),
)
def test_errors(save, read, name, content, message):
    with pytest.raises(LexloomError, match=message):
        read(save(name, content))


@pytest.mark.parametrize(
    ("name", "module"), [("a.pdf", "pypdf"), ("a.docx", "docx"), ("a.srt", "webvtt")]
)
def test_without_the_extra(tmp_path, save, read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=r"\[documents\]"):
        read(save(name, "content"))
    save("b.txt", "words")
    found = read(tmp_path)
    assert found.names == ["b.txt"]
    assert f"Passed over {name}" in found.said
    assert "[documents]" in found.said
