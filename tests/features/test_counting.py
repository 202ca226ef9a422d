from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import lexloom as lx
from lexloom.core.sparse import csr

documents = st.lists(st.lists(st.sampled_from("aAbBcé!"), max_size=15), min_size=1, max_size=8)


@given(documents, documents, st.booleans())
def test_against_counter(tiny_blocks, lists, new, binary):
    def expected(tokens):
        counts = Counter(token.lower() for token in tokens)
        return [min(counts[term], 1) if binary else counts[term] for term in matrix.terms]

    lists = [*lists, ["a"]]
    matrix = lx.Tokens.from_lists(lists).words().lower().count(binary=binary)
    assert matrix.terms == sorted({token.lower() for tokens in lists for token in tokens} - {"!"})
    assert matrix.matrix.toarray().tolist() == list(map(expected, lists))
    assert matrix.document_frequency.tolist() == (matrix.matrix.toarray() > 0).sum(axis=0).tolist()
    assert matrix.transform(new).matrix.toarray().tolist() == list(map(expected, new))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"min_docs": 3, "max_share": 0.3}, {"min_df": 3, "max_df": 0.3}),
        (
            {"min_share": 0.01, "max_docs": 200, "binary": True},
            {"min_df": 0.01, "max_df": 200, "binary": True},
        ),
    ],
)
def test_equal_to_scikit_learn(posts, ours, theirs):
    texts = posts.text[:800]
    peer = CountVectorizer(ngram_range=(1, 2), **theirs)
    expected = peer.fit_transform(texts)
    matrix = lx.Corpus(texts).tokenize(pattern=r"\w\w+").lower().ngrams(1, 2).count(**ours)
    assert matrix.terms == peer.get_feature_names_out().tolist()
    assert (matrix.matrix != expected).nnz == 0
    assert (matrix.transform(posts.text[-99:]).matrix != peer.transform(posts.text[-99:])).nnz == 0


def test_the_published_numbers_of_terms(posts):
    sizes = [
        lx.Corpus(posts[name]).tokenize(pattern=r"\w\w+").lower().count().shape[1]
        for name in ("text", "text_clean")
    ]
    assert sizes == [130_107, 101_631]


def test_a_missing_text_keeps_its_row():
    matrix = lx.Corpus(["red fox", None, float("nan"), "red hen"]).count()
    assert (matrix.terms, matrix.lengths.tolist()) == (["fox", "hen", "red"], [2, 0, 0, 2])


def test_single_letters_and_digits_count():
    assert lx.Corpus(["x y", "y 7"]).count().terms == ["7", "x", "y"]


def test_max_terms_breaks_ties_by_term():
    matrix = lx.Corpus(["z z d c b"]).count(max_terms=3)
    assert (matrix.terms, matrix.dropped_terms) == (["b", "c", "z"], ["d"])


def test_a_vocabulary_keeps_its_order_and_names_what_never_occurs():
    with pytest.warns(lx.LexloomWarning, match="never occur.*: Fox"):
        matrix = lx.Corpus(["red fox", "hen"]).count(vocabulary=["red", "Fox", "hen"])
    assert matrix.to_pandas().to_dict("list") == {"red": [1, 0], "Fox": [0, 0], "hen": [0, 1]}
    assert matrix.tfidf(idf="classic").idf["Fox"] == 0


def test_indices_widen_past_32_bits(monkeypatch):
    assert lx.Corpus(["a b c"]).count().matrix.indices.dtype == np.int32
    monkeypatch.setattr(csr, "LARGEST_INT32", 2)
    matrix = lx.Corpus(["a b c"]).count().tfidf().matrix
    assert matrix.indices.dtype == matrix.indptr.dtype == np.int64
    assert (matrix @ matrix.T)[0, 0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lx.Corpus([]).count(), "corpus is empty"),
        (lambda: lx.Corpus(["", " "]).count(), "every document is empty"),
        (lambda: lx.Corpus(["?!"]).count(), r"words\(\) left none"),
        (
            lambda: lx.Corpus(["tea", "milk"]).tokenize().ngrams(2).count(),
            r"ngrams\(.*\) left none",
        ),
        (
            lambda: lx.Corpus(["the"]).tokenize().drop_stopwords().lower().count(),
            r"drop_stopwords\(\) left",
        ),
        (lambda: lx.Corpus(["a", "b"]).count(min_docs=2), r"count\(min_docs=2\) leaves no terms"),
        (lambda: lx.Corpus(["a"]).count(min_docs=0.5), "use min_share"),
        (lambda: lx.Corpus(["a"]).count(max_share=5), "use max_docs"),
        (lambda: lx.Corpus(["a"]).count(vocabulary=["a", "b", "a"]), '"a" twice'),
        (lambda: lx.Corpus(["a"]).count(vocabulary=["a"], min_docs=1), "leave out min_docs"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
