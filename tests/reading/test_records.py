import json
from unittest import mock

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom import LexloomError
from lexloom.reading import records
from lexloom.reading.decoding import Decoder
from lexloom.reading.options import Options

FRAME = pd.DataFrame({"id": ["007", "8"], "text": ["Red fox, café", "Red hen"]})
TEXTS, RECORDS = FRAME["text"].tolist(), FRAME.to_dict("records")
ORIENTS = ("records", "columns", "index", "split", "table")


@pytest.mark.parametrize("text", [None, "Text"])
@pytest.mark.parametrize(
    "content",
    [
        *(FRAME.to_json(orient=orient) for orient in ORIENTS),
        FRAME.to_json(orient="records", lines=True),
        json.dumps(FRAME.to_dict("list"), indent=2),
        json.dumps({"data": RECORDS}),
        json.dumps({"description": "Two birds", "tags": [{"n": 1}], "data": RECORDS}),
    ],
)
def test_tables(save, read, content, text):
    found = read(save("a.json", content), text=text)
    assert (found.texts, found.meta["id"]) == (TEXTS, ["007", "8"])


@pytest.mark.parametrize("value", [TEXTS, {"texts": TEXTS}, {"texts": TEXTS, "version": 2}])
def test_strings(save, read, value):
    assert read(save("a.json", json.dumps(value))).texts == TEXTS


def test_gaps_keep_their_rows_and_other_keys_are_named(save, read):
    found = read(save("a.json", '{"n": 3, "data": [null, {"text": "a"}, {}]}'))
    assert found.texts == [None, "a", None]
    assert 'under "data"' in found.said
    assert 'not "n"' in found.said


def test_a_folder_of_one_record_a_file(tmp_path, save, read):
    for number, record in enumerate(RECORDS):
        save(f"{number}.json", json.dumps({**record, "comments": [{"text": "Nice"}]}))
    save("settings.json", '{"theme": "dark blue"}')
    save("sizes.json", "[1, 2]")
    found = read(tmp_path)
    assert found.texts == TEXTS
    assert "Passed over settings.json" in found.said
    assert "Passed over sizes.json" in found.said


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"text": "a"},\n{"text": }]', "line 3 is not valid JSON"),
        ("[1, 2]", "no list of objects"),
        (json.dumps({"train": RECORDS, "test": RECORDS}), "several keys: train, test"),
        ("[]", "no documents"),
    ],
)
def test_errors(save, read, content, message):
    with pytest.raises(LexloomError, match=message):
        read(save("a.json", content))


VALUES = ["1", "2.5", '"a"', '"2024-01-02"', "null", "true", "[1]", "NaN", '"\\udc00"', '"é\\n"']
VALUES += [
    str(2**53 + 1),
    str(2**64),
    '1} {"a": 1',
    '1,"b": 2',
    '1,"a": 2',
    "1}\nnull\n{",
    "1}\n\n{",
]


@given(st.sampled_from(VALUES[:7]), st.lists(st.sampled_from(VALUES), max_size=3))
def test_arrow_reads_what_python_does(usual, others):
    def outcome(sample_bytes):
        with mock.patch.object(records, "_SAMPLE_BYTES", sample_bytes):
            try:
                table = records.read_json_lines(
                    content, "a.jsonl", Decoder("utf-8"), Options()
                ).columns
            except lx.LexloomError as error:
                return str(error)
        return table.schema, repr(table.to_pylist())

    content = "".join(f'{{"a": {value}}}\r\n' for value in [usual] * 3 + others).encode()
    assert outcome(5) == outcome(10_000)


def test_ascii_with_a_control_code_is_no_guess(read, save):
    assert read(save("a.jsonl", '{"text": "a\x7fb"}\n' * 9), text="text").said == ""
