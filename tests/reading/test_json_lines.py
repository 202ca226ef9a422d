import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.reading.json_lines import flattened
from lexloom.reading.json_members import items_as_lines
from lexloom.reading.json_objects import json_objects, nested

KEYS = st.sampled_from(["a", "b", "é", 'q"', "a:b", "{"])
PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    PLAIN | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
RECORDS = st.lists(st.dictionaries(KEYS, VALUES, min_size=1), min_size=1, max_size=4)
PIECES = [*'{}[],:" \t\\-+.eE019', "true", "null", "NaN", "-Infinity", '"a"', "\\u00e9", "\\ud83d"]


def lines(records, **style):
    return "".join(json.dumps(record, **style) + "\n" for record in records)


@given(RECORDS, st.booleans(), st.sampled_from([(",", ":"), (" , ", "\t: ")]))
def test_any_records_come_back(records, escaped, separators):
    table = flattened(lines(records, ensure_ascii=escaped, separators=separators).encode(), "a")
    own, names = table.originals, table.columns.column_names
    cells = [(own if name in own.column_names else table.columns)[name] for name in names]
    whole = nested(type(own).from_arrays(cells, list(table.headings)))
    written = json_objects(whole.column_names, [it.combine_chunks() for it in whole.columns])
    assert list(map(json.loads, written.to_pylist())) == records


@given(VALUES, st.lists(st.tuples(st.integers(0, 60), st.integers(0, 2), st.sampled_from(PIECES))))
def test_a_line_is_valid_where_python_says_so(value, edits):
    line = json.dumps({"a": value})
    for place, dropped, piece in edits[:2]:
        line = line[:place] + piece + line[place + dropped :]
    try:
        is_valid = isinstance(json.loads(line, strict=False), dict | str)
    except ValueError:
        is_valid = False
    if is_valid:
        flattened(f"{{}}\n{line}".encode(), "a")
    else:
        with pytest.raises(lx.LexloomError, match="a: line 2 "):
            flattened(f"{{}}\n{line}".encode(), "a")


@given(st.text(st.characters(codec=None)))
def test_escapes(text):
    line = json.dumps({"text": text, "list": [text]})
    expected = lx.Corpus([json.loads(line)["text"]]).to_list()
    found = flattened(line.encode(), "a").columns
    assert found["text"].to_pylist() == json.loads(found["list"][0].as_py()) == expected


def test_columns_equal_those_of_pandas(save):
    records = [
        {"id": n, "post": {"body": f"Post {n}", "by": {"name": "ab"[n % 2], "score": n / 4}}}
        for n in range(60_000)
    ]
    path, peer = save("a.jsonl", lines(records)), pd.json_normalize(records)
    for corpus in (
        lx.read(path, text="body"),
        lx.scan(path, "post.body", batch_bytes=10**6).collect(),
    ):
        assert corpus.to_list() == peer["post.body"].tolist()
        pd.testing.assert_frame_equal(corpus.meta, peer.drop(columns="post.body"))


def test_keys_that_are_data_make_no_columns(save):
    records = [{"text": "a", "by": {"id": n}, "counts": {f"word{n}": 1}} for n in range(5000)]
    path = save("a.jsonl", lines(records))
    for corpus in (lx.read(path, "text"), lx.scan(path, "text", batch_bytes=2000).collect()):
        assert list(corpus.meta) == ["by.id", "counts"]
        assert corpus.meta["counts"][7] == '{"word7": 1}'


def test_the_end_of_a_path(save, read):
    path = save("a.jsonl", lines([{"a": {"body": "A", "b": {"body": "B"}}, "c": {"note": "C"}}]))
    assert [read(path, text=it).texts for it in ("body", "b.body", "Note")] == [["A"], ["B"], ["C"]]
    with pytest.raises(lx.LexloomError, match=r'"a.body", "c.body"'):
        read(save("b.jsonl", lines([{"a": {"body": "A"}, "c": {"body": "C"}}])), text="body")


@pytest.mark.parametrize("text", [None, "text"])
def test_a_text_in_parts(save, read, text):
    texts = [["See ", {"type": "bold", "text": "this"}], "Plain", [{"type": "link", "text": "a.b"}]]
    path = save("a.json", json.dumps({"name": "Chat", "messages": [{"text": it} for it in texts]}))
    assert read(path, text=text).texts == ["See this", "Plain", "a.b"]


def test_source_is_never_taken_for_prose(save, read):
    record = {"note": "Too slow", "log": [{"step": "A long line of many words", "n": 1}] * 9}
    assert read(save("a.jsonl", lines([record] * 3))).texts == ["Too slow"] * 3
    with pytest.raises(lx.LexloomError, match="no column of text"):
        read(save("b.jsonl", lines([{"log": record["log"]}] * 3)))


def test_rows_are_nested_again_without_the_uncleaned_text(save, tmp_path):
    records = [{"post": {"body": "Mail a@b.org", "n": 1.5}, "by": None}, {"by": {"id": 2}}]
    lx.read(save("a.jsonl", lines(records)), "body").clean(emails=True).export(tmp_path / "b.json")
    assert json.loads((tmp_path / "b.json").read_text()) == [
        {"text": "Mail", "post": {"n": 1.5}, "by": None},
        {"by": {"id": 2}},
    ]


@given(RECORDS, st.sampled_from([None, 1]), st.integers(0, 80), st.sampled_from(["", *PIECES]))
def test_a_list_is_cut_into_the_items_that_python_finds(records, indent, place, piece):
    source = json.dumps(records, indent=indent)
    source = source[: place + 1] + piece + source[place + 1 :]

    def parsed(texts):
        try:
            return repr([json.loads(text, strict=False) for text in texts])
        except ValueError:
            return None

    cut = items_as_lines(source.encode())
    items = parsed(filter(bytes.strip, cut.split(b"\n"))) if cut else None
    assert parsed([source]) == (items and f"[{items}]")


def test_a_list_under_the_wrong_suffix_is_told_the_way_out(save):
    path = save("a.jsonl", json.dumps([{"text": "a b"}], indent=1))
    with pytest.raises(lx.LexloomError, match=r'line 1 .* format="json"'):
        lx.read(path)
    assert lx.read(path, text="text", format="json").to_list() == ["a b"]
