import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.text.phrases import spelled
from lexloom.features import phrase_tree
from lexloom.features.phrase_tree import PhraseTree

TEXTS = st.lists(
    st.lists(st.sampled_from(["a", "the", "fox", "é", "x-y", ",", "\n\n"]), max_size=12).map(
        " ".join
    ),
    max_size=4,
)


@given(
    TEXTS,
    TEXTS,
    st.integers(1, 3),
    st.integers(0, 2),
    st.sampled_from([True, False]),
    st.booleans(),
)
def test_counts_equal_those_of_transform(
    tiny_blocks, monkeypatch, old, new, low, more, across, binary
):
    monkeypatch.setattr(phrase_tree, "_BLOCK", 5)
    grams = (
        lx.Corpus([*old, "a red fox"])
        .tokenize()
        .words()
        .ngrams(low, low + more, across_gaps=across)
    )
    matrix, stream = (
        grams.count(binary=binary, max_terms=12),
        lx.Corpus(new).tokenize().words()._stream,
    )
    found = PhraseTree(spelled(matrix._count.terms)).count(stream, low, low + more, across, binary)
    expected = matrix.transform(new)
    assert np.array_equal(found.rows.to_scipy().toarray(), expected.matrix.toarray())
    assert found.lengths.tolist() == expected.lengths.tolist()


def test_tokens_with_spaces_take_the_general_route():
    grams = lx.Tokens.from_lists([["New York", "wins"], ["York", "wins"]] * 2).ngrams(2)
    lists = [["New York", "wins"], ["New", "York wins"], ["York", "wins"]]
    assert lx.train(grams, [1, 2] * 2, "nb").predict(lists).tolist() == [1, 1, 2]
