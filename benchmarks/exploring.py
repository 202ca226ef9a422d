"""Collocations, kwic and clusters."""

from functools import partial
from statistics import mean

import nltk
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

import lexloom as lx
from benchmarks.harness import at_least, at_most, column, race, seconds

SEEDS = range(3)


def nltk_collocations(lists):
    finder = nltk.BigramCollocationFinder.from_documents(lists)
    finder.apply_freq_filter(2)
    return finder.score_ngrams(nltk.BigramAssocMeasures.likelihood_ratio)


def clusters(texts, seed):
    counts = lx.Corpus(texts).tokenize().words().lower().drop_stopwords().count()
    return counts.cluster(20, seed=seed).assignments.fillna(-1).to_numpy(int)


def sklearn_clusters(texts, seed):
    """The recipe of scikit-learn's example on clustering text."""
    weights = TfidfVectorizer(max_df=0.5, min_df=5, stop_words="english").fit_transform(texts)
    points = normalize(TruncatedSVD(100, random_state=seed).fit_transform(weights))
    return KMeans(20, max_iter=100, n_init=1, random_state=seed).fit_predict(points)


def run():
    lists = lx.Corpus(column("IMDB train")).tokenize().words().lower().to_lists()
    ours = lambda: lx.Tokens.from_lists(lists).collocations()  # noqa: E731
    race(
        "Collocations from token lists, IMDB train",
        ours,
        "NLTK",
        partial(nltk_collocations, lists),
        20,
    )
    tokens = lx.Corpus(column("Wikipedia")).tokenize()
    for pattern in ("algebra", "water", "united states", "democra*"):
        hits = f"{len(tokens.kwic(pattern)):,} hits"
        at_most(
            f"kwic({pattern!r}), Wikipedia",
            seconds(partial(tokens.kwic, pattern)),
            " s",
            0.2,
            detail=hits,
        )
    texts, labels = column("20 Newsgroups", "text_clean"), column("20 Newsgroups", "label")
    mine, theirs = (
        mean(normalized_mutual_info_score(labels, side(texts, seed)) for seed in SEEDS)
        for side in (clusters, sklearn_clusters)
    )
    at_least(
        "Clusters' NMI, 20 Newsgroups",
        mine,
        "",
        round(theirs, 3),
        detail=f"scikit-learn {theirs:.3f}",
    )
    race(
        "Clusters from raw text",
        partial(clusters, texts, 0),
        "scikit-learn",
        partial(sklearn_clusters, texts, 0),
        3,
    )
