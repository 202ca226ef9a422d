"""Each generic algorithm that lexloom has its own code for, beside the library's on equal input."""

import io
from functools import partial

import lxml.html
import numpy as np
from matplotlib.figure import Figure
from selectolax.lexbor import LexborHTMLParser
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import LabelBinarizer, normalize
from sklearn.svm import LinearSVC
from wordcloud import WordCloud

import lexloom as lx
from benchmarks.cleaning import as_page
from benchmarks.harness import at_most, column, process_seconds, race, timed
from lexloom.core.sparse.csr import Rows
from lexloom.explore.kmeans import kmeans
from lexloom.explore.themes import find_topics, topic_weights
from lexloom.learn.descent import Descent


def html():
    pages = list(map(as_page, column("Wikipedia")[:200]))
    peers = {
        "lxml": lambda text: lxml.html.fromstring(text).text_content(),
        "selectolax": lambda text: LexborHTMLParser(text).text(),
    }
    for name, texts in {"reviews": column("IMDB train"), "pages": pages}.items():
        ours = partial(lambda texts: lx.Corpus(texts).clean(html=True).to_list(), texts)
        for peer, parse in peers.items():
            theirs = partial(lambda parse, texts: list(map(parse, texts)), parse, texts)
            race(f"Text of HTML {name}", ours, peer, theirs)


def topics(name, matrix):
    rows = Rows.from_scipy(matrix)

    def ours():
        found = find_topics(rows, 10, 0)
        return topic_weights(rows, found), found

    def theirs():
        # scikit-learn's default tolerance would take longer for hardly a smaller error.
        model = NMF(10, init="nndsvd", tol=1e-2, random_state=0)
        return model.fit_transform(matrix), model.components_

    def explained(weights, parts):
        gain = 2 * (weights * (matrix @ parts.T)).sum()
        return (gain - (weights.T @ weights * (parts @ parts.T)).sum()) / matrix.power(2).sum()

    (own, time), (other, peer) = timed(ours), timed(theirs)
    note = f"explains {explained(*own):.2%} against {explained(*other):.2%}"
    race(f"NMF, {name}", time, "scikit-learn", peer, note=note)


def clusters(name, matrix):
    points = normalize(TruncatedSVD(100, random_state=0).fit_transform(matrix))
    for some, starts in ((points, 2), (points[:2000], 10)):
        own, time = timed(kmeans, some, 20, 0)
        other, peer = timed(KMeans(20, n_init=starts, random_state=0).fit, some)
        fits = [(some @ it.T).max(axis=1).mean() for it in (own, normalize(other.cluster_centers_))]
        note = "mean cosine {:.3f} against {:.3f}".format(*fits)
        race(f"k-means, {len(some):,} of {name}", time, "scikit-learn", peer, note=note)


def svm(name, matrix, labels):
    targets = LabelBinarizer(neg_label=-1).fit_transform(labels)
    ours = partial(Descent(1).fit, Rows.from_scipy(matrix), np.arange(len(labels)), targets)
    theirs = partial(LinearSVC(tol=Descent.tolerance, dual=True).fit, matrix, labels)
    race(f"Linear SVM, {name}", ours, "liblinear", theirs, 2)


def cloud():
    table = lx.Corpus(column("IMDB train")).tokenize().words().lower().frequencies(top=100)
    counts = dict(zip(table["term"], table["count"], strict=True))

    def ours():
        figure = Figure(figsize=(8, 5))
        lx.plot.cloud(counts, ax=figure.subplots())
        figure.savefig(io.BytesIO(), format="raw")

    theirs = lambda: WordCloud(width=800, height=500).fit_words(counts).to_image()  # noqa: E731
    race("Word cloud", ours, "wordcloud", theirs)


def import_time():
    code = "import numba, pandas, scipy.sparse"
    alone, more = (process_seconds("-c", code + it) for it in ("", ", sklearn.decomposition"))
    at_most("Importing scikit-learn's NMF", more - alone, " s")


def run():
    import_time()
    html()
    for name, text in (("20 Newsgroups", "text_clean"), ("IMDB train", "text")):
        vectorizer = TfidfVectorizer(stop_words="english", max_features=10_000, dtype=np.float32)
        matrix = vectorizer.fit_transform(column(name, text))
        topics(name, matrix)
        clusters(name, matrix)
        svm(name, matrix, column(name, "label"))
    cloud()
