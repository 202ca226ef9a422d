import pytest

TEXTS = ["Good, very good", "Too slow"]
BODY = '1,"Good, very good",5\n2,Too slow,1\n'
CLEAN = "id,remark,stars\n" + BODY


@pytest.mark.parametrize("text", [None, "remark"])
@pytest.mark.parametrize(
    "title",
    [
        "Survey\n",
        "Survey\n\n",
        "Survey,,\n,,\n",
        "Survey, May 2024\n",
        "Survey, May, 2024\nDraft\n",
        '"Survey, May",,\n',
        "Made by,Sales\nWeek,12\n\n",
        "# exported; do not edit\n",
        "sep=,\n",
        "Comments\n",
    ],
)
def test_a_title_is_skipped_and_reported(save, read, title, text):
    found = read(save("a.csv", title + CLEAN), text=text)
    assert (found.texts, found.meta) == (TEXTS, {"id": [1, 2], "stars": [5, 1]})
    assert "title line" in found.said


@pytest.mark.parametrize("text", [None, "remark"])
@pytest.mark.parametrize("mark", ";\t|")
def test_other_delimiters(save, read, mark, text):
    content = "id_remark\n1_Good, very good\n2_Too slow\n".replace("_", mark)
    assert read(save("a.csv", content), text=text).texts == TEXTS


def test_the_sniffer_settles_a_header_that_holds_two_delimiters(save, read):
    content = "id;size,cm;remark\n1;2,5;Good food\n2;3;Too slow\n3;4;Just fine\n4;1,5;So so\n"
    found = read(save("a.csv", content))
    assert found.meta == {"id": [1, 2, 3, 4], "size,cm": [2.5, 3, 4, 1.5]}


@pytest.mark.parametrize("header", ["text\n", "Remarks\n", ""])
@pytest.mark.parametrize(
    "texts",
    [
        ["Good, very good.", "Slow, too slow."],
        ["Good, very good.", "Fine", "One, two, three"],
        ["It was good.", "Slow; too slow", "Cheap; too cheap"],
        ["1,000 people came to see it.", "It was fine.", "We left, sadly.", "So it goes."],
        ["It was good.", "comment", "Fine, thanks"],
    ],
)
def test_a_lone_column_keeps_its_commas(save, read, header, texts):
    assert read(save("a.csv", header + "\n".join(texts))).texts == texts


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        'ham,"Good, very good"\nham,Too slow\n',
        "2024-01-01\tGood, very good\n2024-01-02\tToo slow\n",
    ],
)
def test_no_header(save, read, content):
    found = read(save("a.csv", content))
    assert found.texts == TEXTS
    assert "no header" in found.said


def test_text_settles_whether_there_is_a_header(save, read):
    path = save("a.csv", "a,Tell us more.\nb,Too slow\n")
    assert read(path, text="tell us more.").texts == ["Too slow"]
    path = save("b.csv", "a,Good\nb,Bad\n")
    assert read(path, text="column2").texts == ["Good", "Bad"]


@pytest.mark.parametrize(
    "header", [",remark,stars", "0,1,2", "2023,remark,2024", "id,How was your stay with us?,n"]
)
def test_unusual_headers(save, read, header):
    assert read(save("a.csv", f"{header}\n{BODY}")).texts == TEXTS


@pytest.mark.parametrize(
    "texts", [["Can I pay by card?", "Is it free?"], ["From: me " * 50 + ":)", "Too slow"]]
)
def test_no_header_above_questions_or_long_texts(save, read, texts):
    assert read(save("a.csv", f"a,{texts[0]}\nb,{texts[1]}\n")).texts == texts


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("ham,See you\nspam,Win cash now\n", "See you"),
        ("Great product\nToo slow\n", "Great product"),
        ("Good content\nToo slow\n", "Good content"),
        ("NA,Good food\n2,Too slow\n", "Good food"),
    ],
)
def test_a_first_row_that_could_be_either_is_never_dropped_silently(save, read, content, first):
    path = save("a.csv", content)
    said = read(path).said
    assert "for a header, so it is not a document" in said
    assert "header=None" in said
    assert first in str(read(path, header=None, text="column1"))
