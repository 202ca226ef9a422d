from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.compare import dense

VECTORS = lx.Vectors(list("bcdeg"), np.random.default_rng(0).normal(size=(5, 3)))
texts = st.lists(st.lists(st.sampled_from("bcdefg"), max_size=5).map(" ".join), max_size=9)


def table_of(found, queries, documents):
    scores = np.zeros((queries, documents))
    scores[found["query"], found.document] = found.score
    return scores


@given(texts, texts, st.sampled_from([0, 0.3, 1]), st.integers(1, 300), st.sampled_from([1, 30]))
def test_scores_follow_the_formula_for_any_k_and_where(documents, queries, weight, k, copies):
    documents = ["b f", *documents] * copies  # Enough copies give a term a dense column.
    index, shape = lx.Index(documents, vectors=VECTORS), (len(queries), len(documents))
    expected = np.zeros(shape)
    for by, share in (("words", 1 - weight), ("meaning", weight)):
        scores = table_of(index.search(queries, by=by, k=len(index)), *shape)
        expected += share * scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-30)
    for allowed in (np.ones(len(index), bool), np.arange(len(index)) % 2 == 1):
        found = index.search(queries, k=k, meaning=weight, where=allowed)
        assert np.allclose(found.score, expected[found["query"], found.document])
        assert allowed[found.document].all()
        for query, scores in enumerate(expected[:, allowed]):
            best = np.sort(scores[scores > 0])[::-1][:k]
            assert found.score[found["query"] == query].tolist() == pytest.approx(best, abs=1e-5)


def test_queries_in_several_blocks(monkeypatch):
    index, queries = lx.Index(["b c", "c d", "e"], vectors=VECTORS), list("bcdefg") * 7
    whole = index.search(queries)
    monkeypatch.setattr(dense, "_CELLS_AT_ONCE", 1)
    assert index.search(queries).equals(whole)


def test_weak_vectors_leave_the_best_match_first():
    corpus = lx.sample()
    words, queries = corpus.count().terms, [" ".join(text.split()[:6]) for text in corpus]
    noise = lx.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 2)))
    index = lx.Index(corpus, vectors=noise)
    assert index.search(queries, k=1).document.equals(
        index.search(queries, k=1, by="words").document
    )


def test_meaning_only_settles_ties_where_a_document_has_every_word():
    index = lx.Index(["b c", "d e", "c"], vectors=VECTORS)._but(_meaning_weight=0.3)
    queries = ["b c b", "b d", "b zzz", "zzz", ""]
    found = index.search(queries)
    for place, weight in enumerate([0.02, 0.3, 0.3]):
        wanted = index.search(queries, meaning=weight).query(f"query == {place}")
        assert found.query(f"query == {place}").score.tolist() == wanted.score.tolist()
    assert not found.equals(index.search(queries, meaning=0.3))


def test_a_query_that_only_one_side_knows():
    index = lx.Index(["b", "f"], vectors=lx.Vectors(["b", "g"], [[1, 0], [1, 1]]))
    found = index.search(["f", "g", "zzz", ""])
    assert found.to_numpy().tolist() == [[0, 1, 1, 0.98], [1, 1, 0, 0.02]]


def test_an_index_of_format_1_fuses_ranks_unless_given_a_weight():
    index = lx.load(Path(__file__).parents[1] / "saved" / "format-1" / "index-vectors.lexloom")
    assert index.add("fog").search("cold rain", k=1).score[0] < 2 / 60
    assert index.search("cold rain", k=1, meaning=0.3).score[0] > 0.9


@pytest.mark.parametrize(
    ("vectors", "options", "message"),
    [
        (VECTORS, {"meaning": 1.5}, "from 0 to 1"),
        (VECTORS, {"meaning": True}, "from 0 to 1"),
        (VECTORS, {"meaning": 0.5, "by": "words"}, "Leave out either"),
        (None, {"meaning": 0.5}, "no vectors"),
    ],
)
def test_a_weight_that_cannot_apply_is_refused(vectors, options, message):
    with pytest.raises(lx.LexloomError, match=message):
        lx.Index(["b"], vectors=vectors).search("b", **options)
