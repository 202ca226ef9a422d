"""Classifiers: test accuracy, and the time from raw text beside a scikit-learn pipeline."""

import warnings
from functools import partial
from itertools import cycle

import numpy as np
import pyarrow.parquet as pq
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import lexloom as lx
from benchmarks.harness import DATA, at_least, race, seconds, timed

SETS = {
    "20 Newsgroups": ("20newsgroups", "text_clean", 73, 75),
    "IMDB": ("imdb", "text", 91.5, 92.5),
    "Banking77": ("banking77", "text", 91, 92),
    "TREC-6": ("trec6", "text", 90, 93),
}
TIMED = ("20 Newsgroups", "IMDB")
TOLERANCES = (1, 0.1, 0.01, 1e-4)
MARGIN = 0.002
"""Accuracies that are this close count as equal."""


def part(name, split):
    folder, column = SETS[name][:2]
    table = pq.read_table(DATA / folder / f"{split}.parquet")
    return table[column].to_pylist(), table["label"].to_pylist()


def on_pairs(texts, labels, model):
    pairs = lx.Corpus(texts).tokenize().words().lower().ngrams(1, 2, across_gaps=True)
    return lx.train(pairs.count().tfidf(tf="sublinear"), labels, model)


def new_vectorizer():
    return TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)


def accuracy(model, texts, labels):
    return np.mean(model.predict(texts) == np.array(labels))


def fastest_equal_svm(texts, labels):
    """Give the fastest `LinearSVC` that is as accurate as ours on a fifth of the training data.

    If none is, the most accurate one sets the bar.
    """
    texts, held, labels, truth = train_test_split(texts, labels, test_size=0.2, random_state=0)
    vectorizer = new_vectorizer()
    matrix, held_matrix = vectorizer.fit_transform(texts), vectorizer.transform(held)
    peers = [LinearSVC(tol=tolerance, dual=True, random_state=0) for tolerance in TOLERANCES]
    times = {peer: seconds(partial(peer.fit, matrix, labels)) for peer in peers}
    scores = {peer: accuracy(peer, held_matrix, truth) for peer in peers}
    bar = min(accuracy(on_pairs(texts, labels, "svm"), held, truth), max(scores.values()))
    return min((peer for peer in peers if scores[peer] >= bar - MARGIN), key=times.get)


def speed(name, training, test):
    (texts, labels), tests = training, test[0]
    vectorizer, svm, bayes = new_vectorizer(), fastest_equal_svm(*training), MultinomialNB()
    matrix, counting = timed(vectorizer.fit_transform, texts)
    fits = {peer: counting + seconds(partial(peer.fit, matrix, labels)) for peer in (svm, bayes)}
    names = {svm: f"LinearSVC(tol={svm.tol:g})", bayes: "MultinomialNB"}
    scores = {peer: accuracy(make_pipeline(vectorizer, peer), *test) for peer in fits}
    models = {}
    for kind, train, peer, targets in (
        ("svm", partial(on_pairs, model="svm"), svm, (3, 8)),
        ("nb", partial(on_pairs, model="nb"), bayes, (3, 8)),
        ("auto", lx.train, svm, (1, 2)),
    ):
        models[kind], ours = timed(train, *training)
        note = f"test accuracy {accuracy(models[kind], *test):.1%} against {scores[peer]:.1%}"
        race(f"Train {kind}, {name}", ours, names[peer], fits[peer], *targets, note=note)
    pipeline, posts = make_pipeline(vectorizer, svm), cycle(tests[:50])
    bulk = seconds(partial(pipeline.predict, tests))
    singles = seconds(lambda: pipeline.predict([next(posts)]), calls=50)
    for kind in ("svm", "auto"):
        ours = partial(models[kind].predict, tests)
        race(f"Predict in bulk by {kind}, {name}", ours, "scikit-learn", bulk, 8, 20)
        ours = partial(lambda model: model.predict(next(posts)), models[kind])
        race(f"Predict one text by {kind}, {name}", ours, "scikit-learn", singles, 1, 3, calls=50)


def run():
    with warnings.catch_warnings(action="ignore", category=lx.LexloomWarning):  # Empty posts.
        for name, (_, _, must, aim) in SETS.items():
            training, test = part(name, "train"), part(name, "test")
            scores = lx.train(*training).evaluate(*test)
            detail = f"calibration error {scores.calibration_error:.3f}"
            at_least(f"Accuracy of auto, {name}", 100 * scores.accuracy, "%", must, aim, detail)
            if name in TIMED:
                speed(name, training, test)
