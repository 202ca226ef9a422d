"""Classifiers: test accuracy, and the time from raw text beside a scikit-learn pipeline."""

import time
import warnings
from functools import partial
from itertools import cycle

import pyarrow.parquet as pq
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import lexloom as lx
from benchmarks.harness import DATA, at_least, race

SETS = {
    "20 Newsgroups": ("20newsgroups", "text_clean", 73, 75),
    "IMDB": ("imdb", "text", 91.5, 92.5),
    "Banking77": ("banking77", "text", 91, 92),
    "TREC-6": ("trec6", "text", 90, 93),
}
TIMED = ("20 Newsgroups", "IMDB")


def part(name, split):
    folder, column = SETS[name][:2]
    table = pq.read_table(DATA / folder / f"{split}.parquet")
    return table[column].to_pylist(), table["label"].to_pylist()


def timed(work, *arguments):
    """Give a result and its time. The peer takes seconds, so it is run only once."""
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def on_pairs(texts, labels, model):
    pairs = lx.Corpus(texts).tokenize().words().lower().ngrams(1, 2, across_gaps=True)
    return lx.train(pairs.count().tfidf(tf="sublinear"), labels, model)


def speed(name, texts, labels, tests, auto):
    vectorizer, svm = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC()
    matrix, counting = timed(vectorizer.fit_transform, texts)
    peers = {"svm": svm, "nb": MultinomialNB()}
    fits = {model: counting + timed(peer.fit, matrix, labels)[1] for model, peer in peers.items()}
    for model, peer_time in fits.items():
        ours = partial(on_pairs, texts, labels, model)
        race(f"Train {model} on 1-2-grams, {name}", ours, "scikit-learn", peer_time, 3, 8)
    race(
        f"Train auto, {name}", partial(lx.train, texts, labels), "one LinearSVC", fits["svm"], 1, 2
    )
    pipeline, posts = make_pipeline(vectorizer, svm), cycle(tests[:50])
    bulk = timed(pipeline.predict, tests)[1]
    singles = timed(lambda: [pipeline.predict([text]) for text in tests[:50]])[1] / 50
    for kind, model in {"svm": on_pairs(texts, labels, "svm"), "auto": auto}.items():
        ours = partial(model.predict, tests)
        race(f"Predict in bulk by {kind}, {name}", ours, "scikit-learn", bulk, 8, 20)
        ours = partial(lambda model: model.predict(next(posts)), model)
        race(f"Predict one text by {kind}, {name}", ours, "scikit-learn", singles, 1, 3, calls=50)


def run():
    with warnings.catch_warnings(action="ignore", category=lx.LexloomWarning):  # Empty posts.
        for name, (_, _, must, aim) in SETS.items():
            training, test = part(name, "train"), part(name, "test")
            model = lx.train(*training)
            scores = model.evaluate(*test)
            detail = f"calibration error {scores.calibration_error:.3f}"
            at_least(f"Accuracy of auto, {name}", 100 * scores.accuracy, "%", must, aim, detail)
            if name in TIMED:
                speed(name, *training, test[0], model)
