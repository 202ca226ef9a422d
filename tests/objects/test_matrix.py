import multiprocessing
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lexloom as lx


def fit(corpus):
    return corpus.tokenize().words().lower().drop_stopwords().ngrams(1, 2).count(min_docs=2).tfidf()


def test_transform_of_the_training_texts_is_the_matrix():
    corpus = lx.sample()
    matrix = fit(corpus)
    for texts in (corpus, corpus.tokenize(), corpus.to_list()):
        assert np.array_equal(matrix.transform(texts).matrix.toarray(), matrix.matrix.toarray())
    assert matrix.transform(corpus).meta.equals(corpus.meta)


def test_transform_gives_a_row_for_each_input_whatever_picked_the_training_rows(shop):
    matrix = shop.chunks(2).filter([True] * 6 + [False]).group("town").count()
    assert matrix.transform(["battery died soon after", "", None]).lengths.tolist() == [4, 0, 0]
    assert matrix.transform([]).shape == (0, matrix.shape[1])


def test_what_scipy_does_to_one_matrix_does_not_reach_another():
    counts = lx.Corpus(["z z y a", "b z"]).count()
    weights, before = counts.tfidf(), counts.tfidf().to_pandas()
    counts.matrix.sort_indices()
    counts.matrix.data[:] = 0
    assert np.array_equal(weights.matrix.toarray(), before)


def test_group_adds_counts(shop):
    grouped = shop.count().group("town")
    assert grouped.to_pandas().equals(shop.group("town").count().to_pandas())
    assert (
        grouped.tfidf(tf="share")
        .to_pandas()
        .equals(shop.group("town").count().tfidf(tf="share").to_pandas())
    )


def test_weighting_twice_or_grouping_weights_is_an_error(shop):
    with pytest.raises(ValueError, match="already weighted"):
        shop.count().tfidf().tfidf()
    with pytest.raises(ValueError, match=r"group\(\) before tfidf"):
        shop.count().tfidf().group("town")
    with pytest.raises(ValueError, match='Did you mean "sublinear"'):
        shop.count().tfidf(tf="sublinar")


def test_sparsity():
    assert lx.Corpus(["a b", "a"]).count().sparsity == 0.25


def test_results_do_not_depend_on_the_number_of_threads(posts, tmp_path):
    saved = set()
    for threads in (1, 2, 7):
        lx.set_threads(threads)
        try:
            fit(lx.Corpus(posts.text[:1500])).save(tmp_path / "matrix")
        finally:
            lx.set_threads(None)
        saved.add((tmp_path / "matrix").read_bytes())
    assert len(saved) == 1


def test_32_threads_share_one_fitted_matrix():
    texts = lx.sample().to_list()
    expected, matrix = fit(lx.sample()).matrix.toarray(), fit(lx.sample())
    with ThreadPoolExecutor(32) as pool:
        rows = pool.map(lambda text: matrix.transform(text).matrix.toarray()[0], texts * 8)
    assert np.array_equal(list(rows), np.tile(expected, (8, 1)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_fork():
    texts = lx.sample().to_list() * 40
    matrix = fit(lx.Corpus(texts))
    expected = matrix.transform(texts).matrix

    def child():
        os._exit(int((matrix.transform(texts).matrix != expected).nnz > 0))

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


def test_pickling_for_other_processes():
    matrix = fit(lx.sample())
    expected = matrix.transform(lx.sample()).to_pandas()
    assert pickle.loads(pickle.dumps(matrix)).transform(lx.sample()).to_pandas().equals(expected)
