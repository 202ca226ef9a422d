import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import lexloom as lx


@pytest.mark.parametrize("weigh", [lambda counts: counts, lambda counts: counts.tfidf(norm="l1")])
def test_equal_to_scikit_learn(weigh):
    matrix = weigh(lx.sample().count())
    table = matrix.similarity()
    assert np.allclose(table, cosine_similarity(matrix.matrix))
    assert list(table.index) == list(table.columns) == matrix.names
    assert table.to_numpy().max() <= 1


def test_against_other_texts(shop):
    matrix = shop.count().tfidf()
    table = matrix.similarity(["BATTERY", "unknown"])
    assert (table > 0).to_dict("list") == {0: [True, True, False, False], 1: [False] * 4}
    assert table.equals(matrix.similarity(matrix.transform(["BATTERY", "unknown"])))


def test_other_columns_are_refused(shop):
    with pytest.raises(ValueError, match="different columns"):
        shop.count().similarity(lx.Corpus("x").count())


def test_a_table_that_cannot_fit_is_refused():
    matrix = lx.Corpus([f"w{number}" for number in range(1_000_000)]).count()
    with pytest.raises(MemoryError, match="nearest"):
        matrix.similarity()
    with pytest.raises(MemoryError, match=r"\.matrix"):
        matrix.to_pandas()


def test_another_matrix_takes_this_ones_weights(shop):
    counts = shop.count()
    assert counts.tfidf().similarity(counts).equals(counts.tfidf().similarity())
    assert counts.similarity(counts.tfidf()).equals(counts.similarity())
