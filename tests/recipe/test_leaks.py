"""A saved file holds nothing that was pruned or filtered out."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import lexloom as lx

SECRET = "zebrax"


def corpus():
    """Give the sample, and two more documents that `keep` leaves out."""
    texts = [*lx.sample(), f"Mail {SECRET}@example.org, {SECRET} dough.", f"Bake {SECRET} dough."]
    meta = {
        "subject": pd.Categorical([*lx.sample().meta["subject"], SECRET, SECRET]),
        "keep": [True] * 72 + [False] * 2,
        "number": range(74),
    }
    return lx.Corpus(texts, names=[*map(str, range(73)), SECRET], meta=meta)


def words():
    return corpus().tokenize().words().lower()


def joined():
    table = words().collocations()
    assert f"{SECRET} dough" in table["term"].tolist()
    return words().join_phrases(table)


def kept():
    return words().count().filter("keep")


def vectors():
    known = lx.sample().count().terms
    return lx.Vectors(known, np.random.default_rng(0).normal(size=(len(known), 8)))


def embedded():
    return vectors().embed(corpus(), weights="sif")


def scan(path, texts):
    texts.export(path / "in.csv")
    return lx.scan(path / "in.csv", text="text")


def bare():
    return lx.Corpus(corpus().to_list())


def reloaded(value, path):
    value.save(path / "again.lexloom")
    return lx.load(path / "again.lexloom")


MAKERS = {
    "min_docs": lambda path: bare().count(min_docs=3),
    "max_terms": lambda path: bare().tokenize().ngrams(1, 2).count(max_terms=20).tfidf(),
    "transform": lambda path: bare().count(min_docs=3).transform("dough"),
    "scan": lambda path: scan(path, bare()).count(min_docs=3).tfidf(),
    "corpus": lambda path: corpus().filter("keep"),
    "sentences": lambda path: corpus().sentences().filter("keep"),
    "tokens": lambda path: corpus().tokenize().lemmatize().filter("keep"),
    "n-grams": lambda path: words().ngrams(1, 2).filter("keep"),
    "ready tokens": lambda path: lx.Tokens.from_lists([["a"], [SECRET]]).filter([True, False]),
    "index": lambda path: lx.Index(corpus(), vectors=vectors()).filter("keep"),
    "matrix": lambda path: kept(),
    "phrases": lambda path: words().ngrams(2).count().bm25().filter("keep"),
    "split": lambda path: words().count().split(time="number")[0],
    "grouped": lambda path: kept().group("subject").tfidf(),
    "loaded": lambda path: reloaded(words().count(), path).filter("keep"),
    "its transform": lambda path: kept().transform("dough"),
    "its scan": lambda path: kept().transform(scan(path, lx.sample())),
    "its topics": lambda path: kept().topics(3),
    "topics": lambda path: words().count().topics(3).filter("keep"),
    "joined tokens": lambda path: joined().stem().filter("keep"),
    "joined, then counted": lambda path: joined().filter("keep").count().group("subject"),
    "joined matrix": lambda path: joined().ngrams(1, 2).count().filter("keep").transform("dough"),
    "joined topics": lambda path: joined().count().topics(3).filter("keep"),
    "joined index": lambda path: lx.Index(joined().filter("keep")),
    "index of joined": lambda path: reloaded(lx.Index(joined()), path).filter("keep"),
    "joined vectors": lambda path: vectors().embed(joined()).filter("keep"),
    "joined word2vec": lambda path: joined().filter("keep").word2vec(dimensions=4),
    "joined model": lambda path: lx.train(joined().count().filter("keep"), "subject", "nb"),
    "vectors": lambda path: embedded().filter("keep"),
    "vectors' scan": lambda path: embedded().filter("keep").transform(scan(path, lx.sample())),
    "clusters": lambda path: embedded().cluster(3).filter("keep"),
    "model of vectors": lambda path: lx.train(embedded().filter("keep"), "subject"),
    "regressor": lambda path: lx.train(kept(), "number", regression=True),
} | {
    model: lambda path, model=model: lx.train(kept(), "subject", model)
    for model in ("auto", "nb", "knn")
}


def saved_bytes(value, path):
    value.save(path)
    lx.load(path)
    return b"".join(file.read_bytes() for file in (path.iterdir() if path.is_dir() else [path]))


@pytest.mark.parametrize("name", MAKERS)
def test_what_was_left_out_is_not_saved(name, tmp_path):
    assert SECRET.encode() not in saved_bytes(MAKERS[name](tmp_path), tmp_path / "out.lexloom")


def test_what_was_kept_is_saved(tmp_path):
    assert SECRET.encode() in saved_bytes(bare().count(min_docs=2), tmp_path / "out.lexloom")
    assert SECRET in reloaded(kept().transform(SECRET), tmp_path).terms
    listed = words().count(vocabulary=["dough", SECRET]).filter("keep")
    assert reloaded(listed, tmp_path).terms == listed.terms


@pytest.mark.parametrize("rows", [1, 30, 72])
def test_the_phrases_that_stay_give_the_same_rows(rows, tmp_path):
    matrix = joined().stem().count(min_docs=2).head(rows)
    again = reloaded(matrix, tmp_path).transform(corpus().head(rows))
    assert (again.matrix != matrix.matrix).nnz == 0


def test_all_learned_phrases_may_go(tmp_path):
    tokens = lx.Tokens.from_lists([["good", "bread"], [SECRET, "left", "a", SECRET, "left"]])
    first = tokens.join_phrases(tokens.collocations()).head(1)
    assert SECRET.encode() not in saved_bytes(first, tmp_path / "out.lexloom")
    assert reloaded(first, tmp_path).count().transform([["good"]]).matrix.sum() == 1


def test_phrases_that_the_user_listed_stay(tmp_path):
    listed = words().join_phrases([f"{SECRET} dough"]).filter("keep").count()
    assert reloaded(listed, tmp_path).recipe[3].phrases == (f"{SECRET} dough",)


@pytest.mark.parametrize(
    "make",
    [
        lambda: words().count().topics(3),
        lambda: vectors().embed(corpus()).cluster(3),
        embedded,
        lambda: joined().count(),
    ],
)
def test_words_that_cannot_be_traced_are_told_of(make, tmp_path):
    loaded = reloaded(make(), tmp_path)
    with pytest.warns(lx.LexloomWarning, match="may hold words of the documents that were left"):
        loaded.filter("keep").save(tmp_path / "out.lexloom")
    for quiet in (loaded.head(74), loaded.transform(["dough", "soil"]).head(1)):
        quiet.save(tmp_path / "out.lexloom")


def test_loaded_topics_keep_no_term_that_they_are_not_made_of(tmp_path):
    topics = reloaded(lx.Corpus([*lx.sample(), SECRET]).count().topics(3), tmp_path).head(72)
    with pytest.warns(lx.LexloomWarning, match="may hold words"):
        assert SECRET.encode() not in saved_bytes(topics, tmp_path / "out.lexloom")


def test_a_document_without_a_label_leaves_no_word(tmp_path):
    with pytest.warns(lx.LexloomWarning, match="without a label"):
        model = lx.train(words(), [*lx.sample().meta["subject"], None, None], "svm")
    assert SECRET.encode() not in saved_bytes(model, tmp_path / "out.lexloom")


@pytest.mark.parametrize(
    "kind",
    [
        "string[pyarrow]",
        "category",
        pd.ArrowDtype(pa.string()),
        pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string())),
    ],
)
@pytest.mark.parametrize("part", [slice(0, 2), slice(3, 5)])
def test_a_slice_of_a_users_table(kind, part, tmp_path):
    column = pd.Series(["a", "b", SECRET, "c", "d", SECRET], dtype=kind)[part]
    made = lx.Corpus(column, names=column, meta={"note": column})
    assert SECRET.encode() not in saved_bytes(made, tmp_path / "out.lexloom")


def test_the_parts_of_a_split_still_fit_together(tmp_path):
    training, test = lx.sample().tokenize().lower().ngrams(1, 2).count().tfidf().split()
    model = lx.train(training, "subject", "svm")
    loaded_training, loaded_test, loaded_model = (
        reloaded(it, tmp_path) for it in (training, test, model)
    )
    assert (loaded_test.matrix != test.matrix).nnz == 0
    assert loaded_test.similarity(loaded_training).equals(test.similarity(training))
    expected = model.probabilities(lx.sample().split()[1])
    for own in (model, loaded_model, lx.train(loaded_training, "subject", "svm")):
        for given in (test, loaded_test, lx.sample().split()[1]):
            assert np.allclose(own.probabilities(given), expected, atol=1e-4)
    with pytest.raises(lx.LexloomError, match="different columns"):
        loaded_test.similarity(lx.sample().count())


def test_a_model_shows_no_placeholder():
    model = lx.train(lx.sample().count().split(0.5)[0], "subject", "nb")
    assert not model.top_terms(1000)["term"].str.contains("unused").any()
