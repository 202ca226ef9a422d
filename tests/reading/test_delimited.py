import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexloom import LexloomError

CLEAN = 'id,text\n1,"Say ""hi"",\nthen go"\n2,NA\n3,007\n#4,null\n'
TEXTS = ['Say "hi",\nthen go', "NA", "007", "null"]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN,
        CLEAN.replace("NA\n", "NA\r\n"),
        CLEAN.replace("id,text", " id , TEXT "),
        CLEAN.replace("id,", "id, ").replace("1,", "1, ").replace("2,", "2, "),
        CLEAN.encode("utf-16"),
    ],
)
def test_forms_of_one_file(save, read, content):
    found = read(save("a.csv", content), text="text")
    assert (found.texts, found.meta, found.said) == (TEXTS, {"id": ["1", "2", "3", "#4"]}, "")


@pytest.mark.parametrize("inside", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_line_break_in_a_cell_stays_as_it_is(save, read, ending, inside):
    content = CLEAN.replace("\n", ending).replace(f"{ending}then", f"{inside}then")
    found = read(save("a.csv", content), text="text")
    assert (found.texts, found.said) == ([f'Say "hi",{inside}then go', *TEXTS[1:]], "")


def test_crlf_ends_rows_between_stray_quotes(save, read):
    found = read(save("a.tsv", 'id\ttext\r\n1\t"a\r\n2\tb"\r\n3\t"c" d\r\n'), text="text")
    assert found.texts == ['"a', 'b"', '"c" d']


@pytest.mark.parametrize("lead", ["", ",\n", " \n\n"])
def test_a_header_may_start_with_a_blank_name(save, read, lead):
    assert read(save("a.csv", f"{lead},text\n0,hello there\n")).texts == ["hello there"]


@pytest.mark.parametrize("empty", ["", ",", "   ", ",,,"])
def test_empty_rows_are_reported(save, read, empty):
    found = read(save("a.csv", CLEAN.replace("NA\n", f"NA\n{empty}\n")), text="text")
    assert found.texts == TEXTS
    assert "1 empty row" in found.said


@pytest.mark.parametrize("text", [None, "text"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "5,a,b\n", "line 7 has 3 cells"),
        (CLEAN + "5\n", "line 7 has 1 cell,"),
        ("id,text\n1,Good, yes\n2,Bad, no\n", "line 2 has 3 cells"),
        ("id,text\nx,a,b\ny,c,d\n", "line 2 has 3 cells"),
        ("Title\n\nid,text\n1,a\n2,b,c\n", "line 5 has 3 cells"),
        ('id,text\n1,"open\n2,b\n', "line 2 has a quotation mark"),
        ('id,text\n1,"open\n2,"b"\n', "line 2 has a quotation mark"),
        ('id,text\n1,"Great" she said\n', "line 2 has a quotation mark"),
    ],
)
def test_a_faulty_row_is_named(save, read, content, message, text):
    with pytest.raises(LexloomError, match=message):
        read(save("a.csv", content), text=text)


def test_unquoted_tsv_keeps_its_quotation_marks(save, read):
    found = read(save("a.tsv", 'id\ttext\n1\t"Go, he said\n2\t"No" I said\n'), text="text")
    assert found.texts == ['"Go, he said', '"No" I said']


def test_a_very_long_cell(save, read):
    book = "word, word\n" * 400_000
    assert read(save("a.csv", f'id,text\n1,"{book}"\n2,b\n'), text="text").texts == [book, "b"]


def test_blank_and_repeated_column_names(save, read):
    found = read(save("a.csv", ",text,n,n,,\n0,a,1,2,,\n"), text="text")
    assert found.meta == {"unnamed1": [0], "n": [1], "n_2": [2]}


@given(
    st.lists(st.text('ab ,;|\t"\n#é', min_size=1), min_size=1, max_size=8), st.sampled_from(",;\t")
)
def test_reads_what_pandas_writes(save, read, texts, mark):
    frame = pd.DataFrame({"id": range(len(texts)), "said": texts})
    content = frame.to_csv(index=False, sep=mark, lineterminator="\n")
    assert read(save("a.csv", content), text="said").texts == texts


@given(st.text('ab1 ,;\t"\n\r', max_size=30), st.sampled_from([None, "a"]))
def test_any_content_is_read_or_refused_clearly(save, read, content, text):
    try:
        assert read(save("a.csv", content), text=text).texts
    except LexloomError as error:
        assert "a.csv" in str(error)  # noqa: PT017


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("corpus", ["20newsgroups/test", "sms_spam/all", "banking77/test"])
def test_real_corpora(data, save, read, corpus, mark):
    frame = pd.read_parquet(data / f"{corpus}.parquet")[:1500]
    path = save("a.csv", frame.to_csv(index=False, sep=mark, lineterminator="\n"))
    assert read(path).texts == frame["text"].tolist()


def test_a_quoted_crlf_survives_at_any_place(save, read, monkeypatch):
    path = save("a.csv", "id,text\n" + '1,"aaaa\r\nb"\n' * 5)
    for size in range(13, 40):
        monkeypatch.setattr("lexloom.reading.quoting.BLOCK", size)
        assert read(path, text="text").texts == ["aaaa\r\nb"] * 5
