import json

import pandas as pd
import pytest

from lexloom import LexloomError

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


def test_ascii_with_a_control_code_is_no_guess(read, save):
    assert read(save("a.jsonl", '{"text": "a\x7fb"}\n' * 9), text="text").said == ""


def comment(text):
    return {"snippet": {"videoId": "v1", "topLevelComment": {"snippet": {"textOriginal": text}}}}


@pytest.mark.parametrize("text", [None, "textOriginal"])
def test_nested_records(save, read, text):
    page = {"kind": "list", "pageInfo": {"total": 2}, "items": list(map(comment, TEXTS))}
    found = read(save("a.json", json.dumps(page)), text=text)
    assert (found.texts, found.meta) == (TEXTS, {"snippet.videoId": ["v1", "v1"]})
    assert read(save("b.json", json.dumps([page, page])), text=text).texts == TEXTS * 2


@pytest.mark.parametrize("text", [None, "body", "data.body"])
def test_records_two_levels_down(save, read, text):
    children = [{"kind": "t1", "data": {"body": it, "ups": 3}} for it in TEXTS]
    listing = {"kind": "Listing", "data": {"after": None, "children": children}}
    found = read(save("a.json", json.dumps(listing)), text=text)
    assert (found.texts, found.meta["data.ups"]) == (TEXTS, [3, 3])
    assert 'under "data.children"' in found.said
