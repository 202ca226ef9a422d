from math import log

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import lexloom as lx

TEXTS = ["a a a b c", "a b", "", "a"]


@pytest.mark.parametrize(
    ("tf", "expected"),
    [
        ("count", [3, 1]),
        ("share", [3 / 5, 1 / 5]),
        ("log", [log(4), log(2)]),
        ("sublinear", [1 + log(3), 1]),
        ("augmented", [1, 0.5 + 0.5 / 3]),
        ("binary", [1, 1]),
    ],
)
def test_term_frequencies(tf, expected):
    table = lx.Corpus(TEXTS).count(min_docs=2).tfidf(tf=tf, idf=None, norm=None).matrix.toarray()
    assert table[0] == pytest.approx(expected)
    assert table[2].sum() == table[3, 1] == 0


@pytest.mark.parametrize(
    ("idf", "expected"),
    [
        ("smooth", log(5 / 3) + 1),
        ("unsmoothed", log(2) + 1),
        ("classic", log(2)),
        ("shifted", log(3)),
        ("damped", log(4 / 3)),
        (None, 1),
    ],
)
def test_inverse_document_frequencies(idf, expected):
    matrix = lx.Corpus(TEXTS).count().tfidf(idf=idf, norm=None)
    assert matrix.idf["b"] == matrix.to_pandas().loc[1, "b"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"tf": "sublinear", "norm": "l1"}, {"sublinear_tf": True, "norm": "l1"}),
        ({"idf": "unsmoothed", "norm": None}, {"smooth_idf": False, "norm": None}),
    ],
)
def test_equal_to_scikit_learn(posts, ours, theirs):
    old, new, peer = posts.text[:2000], posts.text[-50:], TfidfVectorizer(**theirs)
    matrix = lx.Corpus(old).tokenize(pattern=r"\w\w+").lower().count().tfidf(**ours)
    assert abs(matrix.matrix - peer.fit_transform(old)).max() < 1e-9
    assert abs(matrix.transform(new).matrix - peer.transform(new)).max() < 1e-9


def test_a_row_whose_weights_are_all_zero_is_not_nan():
    assert np.array_equal(
        lx.Corpus(["a", "a"]).count().tfidf(idf="classic").similarity(), np.zeros((2, 2))
    )


def test_the_worked_example_of_share_times_classic():
    corpus = lx.Corpus(["good plain paper realli good interest", "paper interest"])
    table = corpus.count().tfidf(tf="share", idf="classic", norm=None).to_pandas()
    assert table.loc[0, "good"] == pytest.approx(0.23, abs=0.005)
