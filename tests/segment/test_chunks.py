import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx


@given(st.lists(st.text("ab \n“.-茶", max_size=40), max_size=4), st.integers(1, 5))
def test_chunks_are_full_slices_that_lose_nothing(texts, size):
    chunks = lx.Corpus(texts).chunks(size)
    lengths = chunks.tokenize().words().lengths
    for number, text in enumerate(texts):
        own = chunks.meta["document"] == number
        pieces = chunks.filter(own).to_list()
        assert all(piece in text for piece in pieces)
        assert "".join("".join(pieces).split()) == "".join(text.split())
        assert (lengths[own].iloc[:-1] == size).all()
        assert (lengths[own] <= size).all()


def test_chunks_inherit_metadata_and_keep_a_column_of_the_same_name():
    corpus = lx.Corpus(["a b c"], names=["x"], meta={"document": ["mine"]})
    assert corpus.chunks(words=2).meta.to_dict("list") == {
        "start": [0, 4],
        "end": [3, 5],
        "document": ["x", "x"],
        "document_2": ["mine"] * 2,
    }


def test_a_warning_is_not_cut_in_two():
    text = "Adults may take two a day. Children must not take this drug. Ask first."
    assert lx.Corpus(text).chunks(8, sentences=True).to_list() == [
        "Adults may take two a day.",
        "Children must not take this drug. Ask first.",
    ]


def test_words_overlap_and_no_chunk_is_only_a_repeat():
    assert lx.Corpus("a b c d e f g").chunks(3, overlap=1).to_list() == ["a b c", "c d e", "e f g"]


def test_a_long_sentence_stays_whole_but_a_transcript_is_cut():
    corpus = lx.Corpus(["Go. One " + "two " * 30 + "three. Stop.", "so " * 1001])
    sizes = [len(it.split()) for it in corpus.chunks(20, sentences=True)]
    assert sizes == [1, 32, 1, *[20] * 50, 1]


@given(
    st.lists(st.lists(st.integers(1, 9), max_size=9), max_size=3),
    st.integers(1, 12),
    st.integers(0, 11),
)
def test_sentences_are_packed_as_in_plain_python(texts, size, overlap):
    overlap, expected = overlap % size, []
    sentences = [[f"“Été{' ça' * (words - 1)}!”" for words in text] for text in texts]
    for sizes, own in zip(texts, sentences, strict=True):
        done = 0
        while done < len(own):
            first = last = done
            while first and sum(sizes[first - 1 : done]) <= min(overlap, size - sizes[done]):
                first -= 1
            while last == done or (last < len(own) and sum(sizes[first : last + 1]) <= size):
                last += 1
            expected.append(" ".join(own[first:last]))
            done = last
    corpus = lx.Corpus(list(map(" ".join, sentences)))
    chunks = corpus.chunks(size, overlap=overlap, sentences=True)
    assert chunks.to_list() == expected
    rows = chunks.meta.itertuples()
    assert [corpus[it.document][it.start : it.end] for it in rows] == expected


def test_offsets_give_way_to_a_column_of_subtitles():
    with pytest.warns(lx.LexloomWarning, match='"_start"'):
        meta = lx.Corpus(["a b"], meta={"start": [7.5]}).chunks(1).meta
    assert (meta["start"].tolist(), meta["_start"].tolist()) == ([7.5, 7.5], [0, 2])


def test_an_overlap_that_would_never_move_on():
    with pytest.raises(ValueError, match="less than a chunk's 5 words"):
        lx.Corpus("a").chunks(5, overlap=5)


def test_scripts_without_spaces_are_cut_between_their_words():
    corpus = lx.Corpus("วันนี้อากาศดีมากเราไปเที่ยวทะเลกัน", language="th")
    words = corpus.tokenize()[0]
    assert corpus.chunks(5).to_list() == ["".join(words[:5]), "".join(words[5:])]


def test_chunks_do_not_repeat_the_columns_that_were_joined(tmp_path):
    (tmp_path / "in.csv").write_text("id,title,text\n007,Red fox,It ran far\n")
    lx.read(tmp_path / "in.csv", text=["title", "text"]).chunks(3).export(tmp_path / "out.csv")
    table = lx.read(tmp_path / "out.csv", text="text").to_pandas()
    assert list(table) == ["text", "document", "id", "start", "end", "_cut_from"]
    assert table["id"].tolist() == ["007", "007"]
