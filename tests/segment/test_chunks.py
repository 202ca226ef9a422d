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
        "document": ["x", "x"],
        "document_2": ["mine"] * 2,
    }
