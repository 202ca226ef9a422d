"""From a list of texts to a TF-IDF matrix."""

import sys
from functools import partial

import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

import lexloom as lx
from benchmarks.harness import added_memory, at_most, column, race, seconds


def words(texts):
    return lx.Corpus(texts).count().tfidf().matrix


def pairs(texts):
    tokens = lx.Corpus(texts).tokenize().words().lower()
    return tokens.ngrams(1, 2, across_gaps=True).count().tfidf().matrix


def sklearn_tfidf(texts, longest=1):
    return TfidfVectorizer(ngram_range=(1, longest)).fit_transform(texts)


def polars_counts(texts):
    terms = pl.col("text").str.to_lowercase().str.extract_all(r"\w\w+")
    frame = pl.LazyFrame({"text": texts}).with_row_index().select("index", terms)
    return frame.explode("text").group_by("index", "text").len().collect()


def check_agreement(texts):
    """With scikit-learn's rule for tokens, the matrices must be equal."""
    tokens = lx.Corpus(texts).tokenize(pattern=r"\w\w+").lower()
    for longest in (1, 2):
        ours = tokens.ngrams(1, longest).count().tfidf().matrix
        assert abs(ours - sklearn_tfidf(texts, longest)).max() < 1e-12
    assert tokens.count().matrix.nnz == len(polars_counts(texts).drop_nulls())


def run():
    check_agreement(column("20 Newsgroups")[:2000])
    for corpus in ("20 Newsgroups", "IMDB", "Wikipedia"):
        texts = column(corpus)
        ours = seconds(partial(words, texts))
        race(f"TF-IDF, {corpus}", ours, "scikit-learn", partial(sklearn_tfidf, texts), 18, 30)
        race(f"TF-IDF, {corpus}", ours, "Polars group-by", partial(polars_counts, texts), 2)
        peer = partial(sklearn_tfidf, texts, 2)
        race(f"TF-IDF of 1-2-grams, {corpus}", partial(pairs, texts), "scikit-learn", peer, 8, 20)
    one_text()
    growth()
    if sys.platform == "linux":
        size = sum(len(text.encode()) for text in column("Wikipedia"))
        at_most(
            "Peak memory over text size, Wikipedia",
            added_memory(words, "Wikipedia") / size,
            "x",
            5,
            3,
        )


def one_text():
    texts, text = column("20 Newsgroups")[:5000], "The battery died in a week, and I want a refund."
    ours, peer = lx.Corpus(texts).count().tfidf(), TfidfVectorizer().fit(texts)
    sides = (lambda: ours.transform(text).matrix, "scikit-learn", lambda: peer.transform([text]))
    race("transform of one short text", *sides, must=1, aim=2, calls=500)


def growth():
    """Ten times the input should take ten times as long, whatever its shape."""
    book, messages = "\n\n".join(column("IMDB")[:15_000]), column("SMS") * 60
    for name, small, large in (
        ("one huge document", [book], [book * 10]),
        ("millions of tiny documents", messages, messages * 10),
    ):
        ratio = seconds(partial(words, large)) / seconds(partial(words, small))
        at_most(f"Time at ten times the size, {name}", ratio, "x", 13)
