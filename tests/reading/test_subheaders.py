import csv
import io
import warnings

import pytest

import lexloom as lx

NAMES = ["StartDate", "Progress", "ResponseId", "Q1", "Q2"]
QUESTIONS = ["Start Date", "Progress", "Response ID", "Rate us", "Tell us what you would change."]
IDS = [f'{{"ImportId":"QID{n}"}}' for n in range(5)]
ANSWERS = [
    ["2024-03-01 09:00:00", "100", "R_1", "4", "The app crashes when I pay."],
    ["2024-03-02 10:30:00", "100", "R_2", "5", "Nothing, it works well."],
]
MONKEY = [
    ["Respondent ID", "Start Date", "How did we do?", "What could we do better?"],
    ["", "", "Response", "Open-Ended Response"],
    ["1181", "2024-03-01", "Good", ANSWERS[0][-1]],
    ["1182", "2024-03-02", "Poor", ANSWERS[1][-1]],
]
TEXTS = [row[-1] for row in ANSWERS]


def as_csv(rows, **style):
    file = io.StringIO()
    csv.writer(file, **style).writerows(rows)
    return file.getvalue()


def scanned(path, **options):
    with warnings.catch_warnings(action="ignore"):
        return lx.scan(path, batch_bytes=30, **options).collect().to_list()


@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize(
    "rows", [[NAMES, QUESTIONS, IDS, *ANSWERS], [NAMES, QUESTIONS, *ANSWERS], MONKEY]
)
def test_only_answers_are_documents(save, read, workbook, rows, is_named):
    text = rows[0][-1] if is_named else None
    for path in (
        save("a.csv", as_csv(rows)),
        save("a.tsv", as_csv(rows, delimiter="\t").encode("utf-16")),
        save("a.xlsx", workbook(Answers=rows)),
    ):
        found = read(path, text=text)
        assert found.texts == scanned(path, text=text) == TEXTS
        assert {it.kind for it in found.frame.dtypes} >= {"i", "M"}
        assert "for its header" in found.said
        assert len(read(path, text=rows[0][-1], header=0).texts) == len(rows) - 1


@pytest.mark.parametrize(
    "first",
    [
        ["NA", "n/a", "Why is it so slow?"],
        ["", "", "Response"],
        ["five", "2", "text"],
        ["five", "", "Is it any good?"],
    ],
)
def test_an_odd_first_answer_stays(save, read, first):
    rows = [["stars", "age", "text"], first, ["4", "31", "Fine"], ["1", "45", "Too slow"]]
    assert read(save("a.csv", as_csv(rows))).texts == [first[-1], "Fine", "Too slow"]


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        ("id,text\n1,a b,\n2,c d,\n", {}, ["a b", "c d"]),
        ('id;text\r\n1;"a;b";\r\n2;;\r\n', {}, ["a;b", ""]),
        ("id,text\n1,a\rb\n2,c\n", {}, ["a\rb", "c"]),
        ("text\na\rb\nc\n", {}, ["a\rb", "c"]),
        ("id,text\r1,a\r2,c\r", {}, ["a", "c"]),
        ("1,text,The app crashes\n2,image,It is slow\n", {}, ["The app crashes", "It is slow"]),
        ("0,text,The app crashes\n1,text,It is slow\n", {}, ["The app crashes", "It is slow"]),
        ("0,text\n5,a b\n7,c d\n", {}, ["a b", "c d"]),
        ("text\na b\n", {"header": None}, ["text", "a b"]),
        ("1,2\n3,a b\n", {"header": 0, "text": "2"}, ["a b"]),
        ("x,y\n\nid,note\nkey,what\n1,a b\n", {"header": [1, 2]}, ["a b"]),
        ("id~note\n1~a, b; c\n2~d, e; f\n", {"delimiter": "~"}, ["a, b; c", "d, e; f"]),
        ("a,b;note\n1,2;c d\n", {"delimiter": ";", "text": "note"}, ["c d"]),
        ("n\tnote\n1\ta, b\n", {"delimiter": "tab"}, ["a, b"]),
        ("title,body\nA,B\n,C\nD, \n", {"text": ["title", "body"]}, ["A\n\nB", "C", "D"]),
        (
            '{"a":"A","b":{"c":"B"}}\n{"a":"C"}\n' * 2,
            {"text": ["a", "c"], "format": "jsonl"},
            ["A\n\nB", "C"] * 2,
        ),
        ("id,text\n1,a\n", {"format": "txt", "unit": "line"}, ["id,text", "1,a"]),
    ],
)
def test_layouts_and_overruling_them(save, read, content, options, texts):
    path = save("a.csv", content)
    assert [it or "" for it in read(path, **options).texts] == texts
    with warnings.catch_warnings(action="ignore"):
        assert lx.scan(path, batch_bytes=5, **options).collect().to_list() == texts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": 9}, "header=9 is past the first 2 filled rows"),
        ({"header": "first"}, "header cannot be"),
        ({"delimiter": "::"}, "one ASCII character"),
        ({"format": "cvs"}, "Did you mean"),
        ({"errors": "skip"}, "errors cannot be"),
        ({"text": []}, "a list of them"),
    ],
)
def test_bad_options(save, read, options, message):
    with pytest.raises(lx.LexloomError, match=message):
        read(save("a.csv", "id,text\n1,a\n"), **options)
