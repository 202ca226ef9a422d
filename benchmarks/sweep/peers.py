"""The usual Python way to do each job that takes more than a line."""

import pickle
import re
from collections import Counter

import bm25s
import nltk
import numpy as np
import pandas as pd
import simplemma
import Stemmer
from sklearn.feature_extraction import text as sk
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def chunked(text):
    words = text.split()
    return [" ".join(words[start : start + 100]) for start in range(0, len(words), 100)]


def nltk_lemmas(s):
    lemmatize = nltk.WordNetLemmatizer().lemmatize
    tagged = nltk.pos_tag_sents(s.token_lists)
    return [[lemmatize(word, "v" if tag[0] == "V" else "n") for word, tag in it] for it in tagged]


def russian_lemmas(s):
    lemmatize = simplemma.Lemmatizer().lemmatize  # Its cache must not outlast a run.
    return [[lemmatize(word, "ru") for word in words] for words in s.lists]


def nltk_collocations(s):
    finder = nltk.BigramCollocationFinder.from_documents(s.lists)
    finder.apply_freq_filter(2)
    return finder.score_ngrams(nltk.BigramAssocMeasures.likelihood_ratio)


def spans(s):
    pattern = re.compile(r"\w+|[^\w\s]")
    rows = (
        (n, it[0], *it.span()) for n, text in enumerate(s.texts) for it in pattern.finditer(text)
    )
    return pd.DataFrame(rows, columns=["document", "token", "start", "end"])


def measures(text):
    words = re.findall(r"\w+", text.lower())
    return (
        len(words),
        len(set(words)),
        len(nltk.sent_tokenize(text)),
        len(re.findall("[aeiou]+", text)),
    )


def frequencies(lists):
    counts = Counter(word for words in lists for word in words)
    documents = Counter(word for words in lists for word in set(words))
    return pd.DataFrame([(word, n, documents[word]) for word, n in counts.most_common()])


def top_terms(s):
    return [row.indices[np.argsort(-row.data)[:10]] for row in s.sparse]


def neighbours(matrix):
    return NearestNeighbors(n_neighbors=11, metric="cosine", n_jobs=-1).fit(matrix).kneighbors()


def close_pairs(s):
    finder = NearestNeighbors(radius=0.1, metric="cosine", n_jobs=-1)
    return finder.fit(s.sparse).radius_neighbors()


def bm25s_index(s):
    index = bm25s.BM25()
    index.index(bm25s_words(s.texts), show_progress=False)
    return index


def bm25s_words(texts):
    return bm25s.tokenize(texts, stemmer=Stemmer.Stemmer("english"), show_progress=False)


def bm25s_search(s):
    index = s.__dict__.get("bm25s") or s.__dict__.setdefault("bm25s", bm25s_index(s))
    return index.retrieve(bm25s_words(s.queries), k=min(10, len(s.texts)), show_progress=False)


def svm():
    return make_pipeline(sk.TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(tol=0.1))


def pickled(name):
    def work(s):
        (s.folder / "saved.pickle").write_bytes(pickle.dumps(getattr(s, name)))
        return pickle.loads((s.folder / "saved.pickle").read_bytes())

    return work
