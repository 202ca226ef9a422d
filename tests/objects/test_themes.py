import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import normalized_mutual_info_score

import lexloom as lx

CORPUS = lx.concat([lx.sample(), lx.Corpus([""], names=["empty"], meta={"subject": ["none"]})])


def counts():
    return CORPUS.tokenize().words().lower().drop_stopwords().count()


@pytest.fixture(
    scope="module",
    params=[
        lambda: counts().topics(6),
        lambda: counts().bm25().cluster(6),
        lambda: lx.Vectors.pretrained().embed(CORPUS).cluster(6),
    ],
)
def make(request):
    return request.param


def test_the_samples_subjects_are_found_again(make):
    themes = make()
    assigned = themes.assignments
    assert assigned.isna().tolist() == [False] * 72 + [True]
    assert (
        normalized_mutual_info_score(CORPUS.meta["subject"][:72], assigned[:72].astype(int)) > 0.75
    )
    assert assigned.value_counts().sort_index().is_monotonic_decreasing
    assert assigned.equals(make().assignments)
    assert themes.terms.groupby(assigned.name).size().tolist() == [10] * 6
    typical = themes.typical(2)
    assert assigned[typical.document].tolist() == typical[assigned.name].tolist()
    assert list(themes.to_pandas())[:2] == ["subject", assigned.name]


def test_shares_add_up(make):
    themes = make()
    assert themes.shares().sum() == pytest.approx(1)
    by_subject = themes.shares("subject")
    assert np.allclose(by_subject.drop("none").sum(axis=1), 1)
    assert by_subject.loc["none"].isna().all()
    dated = themes.with_meta(day=pd.date_range("2024-01-01", periods=73))
    assert dated.shares("day", period="month").index.astype(str).tolist() == [
        "2024-01",
        "2024-02",
        "2024-03",
    ]


def test_new_texts_and_saving(make, tmp_path):
    themes = make()
    themes.save(tmp_path / "saved")
    loaded = lx.load(tmp_path / "saved")
    assert repr(loaded) == repr(themes)
    assert loaded.transform(CORPUS).assignments.equals(themes.assignments)
    assert np.allclose(
        loaded.transform(CORPUS.to_list()[5]).scores, themes.scores.iloc[[5]], atol=1e-5
    )


@pytest.mark.parametrize("verb", ["topics", "cluster"])
def test_tiny_corpora(verb):
    for texts, k in ((["a"], 1), (["a", "a", "a"], 2), (["red fox", "red fox", "blue sea"], 2)):
        assert getattr(lx.Corpus(texts).count(), verb)(k).assignments.notna().all()
    with pytest.raises(ValueError, match="Lower k"):
        getattr(lx.Corpus(["a", "b", ""]).count(), verb)(3)


def test_clusters_of_vectors_are_named_by_the_documents_own_words(tmp_path):
    vectors = lx.Vectors(["card", "cardinal", "loan", "lone"], [[9, 1], [1, 0], [1, 9], [0, 1]])
    texts = ["Card!", "card", "card", "loan", "loan"]
    for data in (texts, lx.Tokens.from_lists([text.strip("!")] for text in texts)):
        vectors.embed(data).cluster(2).save(tmp_path / "clusters.lexloom")
        assert lx.load(tmp_path / "clusters.lexloom").labels.tolist() == ["card", "loan"]


def test_a_word_that_has_a_vector_only_with_its_capital_names_a_cluster():
    vectors = lx.Vectors(["Paris", "rain"], [[1, 0], [0, 1]])
    tokens = lx.Corpus(["Paris", "Paris", "Paris", "Rain", "rain"]).tokenize()
    assert vectors.embed(tokens).cluster(2).labels.tolist() == ["paris", "rain"]


def test_a_saved_part_is_named_by_the_terms_that_it_still_has(tmp_path):
    topics = lx.sample().tokenize().words().lower().drop_stopwords().count().topics(3)
    topics.head(3).save(tmp_path / "part.lexloom")
    terms = lx.load(tmp_path / "part.lexloom").top_terms(3)["term"]
    assert len(terms)
    assert set(terms) <= set(lx.sample().head(3).count().terms)
