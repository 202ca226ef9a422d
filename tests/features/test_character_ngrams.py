from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import lexloom as lx


@given(st.lists(st.text("abé😀 ", max_size=30), max_size=4), st.integers(1, 5), st.integers(0, 2))
def test_equal_to_scikit_learns_char_wb(tiny_blocks, texts, low, more):
    analyze = CountVectorizer(analyzer="char_wb", ngram_range=(low, low + more)).build_analyzer()
    grams = lx.Corpus(texts).tokenize("whitespace").char_ngrams(low, low + more)
    assert list(map(Counter, grams.to_lists())) == [Counter(analyze(text)) for text in texts]


def test_dropped_tokens_give_none_and_offsets_are_the_words():
    table = (
        lx.Corpus("the Ox!").tokenize().words().lower().drop_stopwords().char_ngrams(3).to_pandas()
    )
    assert table.to_numpy().tolist() == [[0, " ox", 4, 6], [0, "ox ", 4, 6]]
