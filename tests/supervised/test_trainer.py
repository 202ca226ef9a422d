"""`lx.train` and `lx.cross_validate`, on every kind of data."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

import lexloom as lx
from lexloom.supervised.trainer import Trainer

CORPUS = lx.sample()
TRAINING, TEST = CORPUS.split(0.5, stratify="subject")
VECTORS = lx.Vectors(
    CORPUS.count().terms, CORPUS.count().group("subject").tfidf().matrix.T.toarray()
)
FORMS = {
    "cleaned": lambda corpus: corpus.clean(digits=True),
    "tokens": lambda corpus: corpus.tokenize().stem().drop_stopwords(),
    "counts": lambda corpus: corpus.clean(html=True).count(min_docs=2),
    "bm25": lambda corpus: corpus.count().bm25(),
    "vectors": lambda corpus: VECTORS.embed(corpus, weights="tfidf"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["auto", "knn", "svm"])
def test_every_kind_of_data(form, name, tmp_path):
    lx.train(FORMS[form](TRAINING), "subject", name).save(tmp_path / "m")
    model = lx.load(tmp_path / "m")
    assert model.evaluate(TEST, "subject").accuracy > 0.5
    assert len(model.explain("the dough and flour"))
    assert lx.cross_validate(FORMS[form](CORPUS), "subject", name, folds=2).accuracy > 0.5


def test_ready_tokens():
    tokens = lx.Tokens.from_lists(
        [["New York", word] for word in "abc"] + [["York", "a"], ["York"]]
    )
    labels = [1, 1, 1, 2, 2]
    assert lx.train(tokens, labels).evaluate([["New York"], ["York"]], [1, 2]).accuracy == 1
    assert lx.cross_validate(tokens, labels, "nb").accuracy >= 0.8


@pytest.mark.parametrize(
    ("name", "settings", "peer"),
    [
        ("nb", {"alpha": 0.01}, MultinomialNB(alpha=0.01)),
        ("knn", {"k": 1}, KNeighborsClassifier(1, metric="cosine")),
        ("logistic", {"C": 1}, LogisticRegression(tol=1e-6)),
    ],
)
@pytest.mark.parametrize("classes", [2, 5])
def test_named_models_equal_scikit_learns(name, settings, peer, classes):
    counts, labels = TRAINING.count().tfidf(), np.arange(36) % 7 % classes
    expected = peer.fit(counts.matrix, labels).predict(counts.transform(TEST).matrix)
    assert lx.train(counts, labels, name, **settings).predict(TEST).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("stop_list", "accuracy", "macro_f1"), [([], 0.64604, 0.62038), ("sklearn", 0.65268, 0.62688)]
)
def test_the_published_naive_bayes_scores(posts, data, stop_list, accuracy, macro_f1):
    test = pd.read_parquet(data / "20newsgroups" / "test.parquet")
    words = lx.Corpus(posts["text_clean"]).tokenize(pattern=r"\w\w+").lower()
    model = lx.train(words.drop_stopwords(stop_list).count(), posts["label"], "nb", alpha=0.01)
    scores = model.evaluate(test["text_clean"], test["label"])
    assert (round(scores.accuracy, 5), round(scores.macro_f1, 5)) == (accuracy, macro_f1)


def test_the_disputed_federalist_papers_are_madisons(data, monkeypatch):
    monkeypatch.setenv("LEXLOOM_DATA", str(data))
    names = runpy.run_path(Path(__file__).parents[2] / "examples" / "federalist.py")
    assert names["verdicts"]["prediction"].tolist() == ["Madison"] * 12


def test_threads_change_nothing(request):
    labels = np.arange(72) % 18
    lx.set_threads(1)
    alone = lx.train(CORPUS, labels).probabilities(TEST)
    lx.set_threads(None)
    request.getfixturevalue("tiny_blocks")
    assert lx.train(CORPUS, labels).probabilities(TEST).equals(alone)


@pytest.mark.parametrize("form", [lambda corpus: corpus, lambda corpus: corpus.count().tfidf()])
@pytest.mark.parametrize("by", [None, np.arange(144)])
def test_copies_do_not_leak(form, by):
    labels = np.tile(np.random.default_rng(0).integers(0, 2, 72), 2)
    twice = form(lx.Corpus(CORPUS.to_list() * 2))
    assert lx.cross_validate(twice, labels, "knn", k=1, by=by).accuracy < 0.7


def test_groups_are_held_out_whole():
    assert lx.cross_validate(CORPUS, "subject", "nb", by="subject").accuracy == 0


@pytest.mark.parametrize("form", ["counts", "vectors"])
def test_each_fold_learns_its_own_terms(form, monkeypatch):
    learned, fit = [], Trainer.fit_features

    def spy(trainer, fitted, source, *rest):
        learned.append(
            fitted[0][0].steps[-1]
            == FORMS[form](CORPUS.filter(CORPUS.meta.index.isin(source.names))).recipe.replayed[-1]
        )
        return fit(trainer, fitted, source, *rest)

    monkeypatch.setattr(Trainer, "fit_features", spy)
    lx.cross_validate(FORMS[form](CORPUS), "subject", "svm", folds=3)
    assert learned == [True] * 3


def test_a_matrix_without_texts_says_so():
    with pytest.warns(lx.LexloomWarning, match="no longer have their texts"):
        assert lx.cross_validate(CORPUS.count().tfidf().transform(CORPUS), "subject").accuracy > 0.8


@pytest.mark.filterwarnings("ignore:These classes have only one")
@pytest.mark.parametrize("name", ["auto", "nb", "knn", "svm", "logistic"])
@pytest.mark.parametrize("texts", [["good", "bad"], ["the", "of"], ["good", "bad"] * 30])
def test_the_least_data(name, texts):
    assert lx.train(texts, texts, name).predict(texts).tolist() == texts


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["", " "] * 2, {}, "no terms"),
        (list("abcd"), {"model": "bayes"}, "Choose 'auto'"),
        (list("abcd"), {"alpha": 1}, 'belongs to model "nb"'),
        (list("abcd"), {"model": "knn", "k": 0}, "1 or more"),
        (list("abcd"), {"model": "svm", "C": 0}, "C must be"),
        (lx.Vectors(["a", "b"], [[1], [-1]]).embed(list("abab")), {"model": "nb"}, "negative"),
    ],
)
def test_errors(texts, options, message):
    with pytest.raises(lx.LexloomError, match=message):
        lx.train(texts, [0, 1, 0, 1], **options)


def books_with_chance_labels(count):
    """Only its own name, which no other book has, tells a book's label."""
    chance = np.random.default_rng(0)
    books = [
        " ".join(f"n{book} w{word}" for word in chance.integers(0, 300, 100))
        for book in range(count)
    ]
    return lx.Corpus(books, meta={"label": np.arange(count) % 2}).chunks(20)


@pytest.mark.parametrize("form", [lambda chunks: chunks, lx.Corpus.count])
def test_validation_keeps_the_pieces_of_one_text_together(form):
    training, test = books_with_chance_labels(30).split(stratify="label")
    model = lx.train(form(training), "label", vectors=False)  # Sub-words see a name's last digit.
    assert model.choice["validation"].max() < 0.7
    assert model.predictions(test)["confidence"].mean() < 0.6


def test_validation_parts_the_pieces_if_a_class_has_only_one_text():
    assert lx.train(books_with_chance_labels(2), "label").choice["validation"].max() == 1
