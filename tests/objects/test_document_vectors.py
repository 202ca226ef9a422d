import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.compare import dense

WORDS = list("abcdef")
MATRIX = np.random.default_rng(0).normal(size=(6, 5))
texts = st.lists(st.lists(st.sampled_from("aabcdefz"), max_size=5).map(" ".join), max_size=20)


@pytest.fixture(scope="module")
def vectors():
    return lx.Vectors(WORDS, MATRIX)


def bags(documents):
    return np.array(
        [[text.split().count(word) for word in WORDS] for text in documents], float
    ).reshape(-1, 6)


@given(texts, texts)
def test_weightings_follow_their_formulas(vectors, old, new):
    counts = bags(old)
    idf = np.log((1 + len(old)) / (1 + (counts > 0).sum(axis=0))) + 1
    sif = 1e-3 / (1e-3 + counts.sum(axis=0) / max(sum(len(text.split()) for text in old), 1))
    for name, weights, scale in (("mean", 1, 1), ("tfidf", idf, idf), ("sif", sif, 1)):

        def average(documents, weights=weights, scale=scale):
            totals = (bags(documents) * scale).sum(axis=1, keepdims=True)
            return (bags(documents) * weights) @ MATRIX / np.maximum(totals, 1e-9)

        projection = np.eye(5)
        if name == "sif" and counts.any(axis=1).sum() >= 10:
            direction = np.linalg.svd(average(old))[2][0]
            projection -= np.outer(direction, direction)
        embedded = vectors.embed(old, weights=name)
        assert np.allclose(embedded.matrix, average(old) @ projection, atol=1e-4)
        assert np.allclose(embedded.transform(new).matrix, average(new) @ projection, atol=1e-4)


@given(texts, st.integers(1, 25), st.sampled_from([0.3, 0.9, 1]))
def test_neighbours_and_duplicates_against_brute_force(
    monkeypatch, first_kept, vectors, documents, k, threshold
):
    monkeypatch.setattr(dense, "_CELLS_AT_ONCE", 1)
    embedded = vectors.embed(documents)
    table = embedded.similarity().to_numpy().round(6)
    found = embedded.duplicates(threshold)
    assert (
        sorted(found[["first", "second"]].to_numpy().tolist())
        == np.argwhere(np.triu(table >= threshold, 1)).tolist()
    )
    assert embedded.duplicate_groups(threshold).tolist() == first_kept(table >= threshold)
    np.fill_diagonal(table, 0)
    found = embedded.nearest(k=k)
    for query, row in enumerate(table):
        assert np.allclose(
            found.score[found["query"] == query], -np.sort(-row[row > 0])[:k], atol=2e-6
        )


def test_saving_and_other_vectors(vectors, shop, tmp_path):
    embedded = vectors.embed(
        lx.Corpus(["<b>a</b> b", "c"], names=["x", "y"]).clean(html=True), weights="tfidf"
    )
    embedded.save(tmp_path / "saved")
    again = lx.load(tmp_path / "saved")
    assert again.nearest("<i>c</i>", k=1).to_numpy().tolist() == [[0, 1, "y", 1.0]]
    assert again.similarity(embedded).equals(embedded.similarity())
    with pytest.raises(ValueError, match="not embedded alike"):
        embedded.similarity(lx.Vectors(["a"], [[1, 2, 3, 4, 5]]).embed("a"))


def test_search_by_words_meaning_and_both(tmp_path):
    texts = ["The film is great", "A movie ticket", "Rates went up"]
    lx.Index(texts[:2], vectors=lx.Vectors.pretrained()).add(texts[2:]).save(tmp_path / "index")
    index = lx.load(tmp_path / "index")
    found = {
        by: index.search("wonderful movie", by=by, k=2, snippets=True)
        for by in ("words", "meaning", None)
    }
    assert [table.document.tolist() for table in found.values()] == [[1], [0, 1], [1, 0]]
    cosines = found["meaning"].score
    assert found[None].score.tolist() == pytest.approx([0.7 + 0.3 * cosines[1] / cosines[0], 0.3])
    assert index.filter([False, True, True]).search("interest rises", k=1).document[0] == 2
    with pytest.raises(ValueError, match="no vectors"):
        lx.Index(texts).search("x", by="meaning")


def test_the_recipe_has_the_steps_on_documents():
    corpus = lx.Corpus(["cat. Dog.", "cat"], meta={"n": [1, 2]}).filter("n == 1").sentences()
    recipe = lx.Vectors(["cat"], [[1, 0]]).embed(corpus).recipe
    assert str(recipe) == "filter('n == 1').sentences().tokenize().words().embed()"
