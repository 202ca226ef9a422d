"""Each public verb, beside the usual Python tool for its job."""

import re
import sys
from collections import Counter
from typing import Any, NamedTuple

import lxml.html
import matplotlib.pyplot as plt
import nltk
import numpy as np
import pandas as pd
import Stemmer
from gensim.models import Word2Vec
from rapidfuzz import distance, fuzz, process
from sklearn import cluster, decomposition, feature_selection
from sklearn.feature_extraction import text as sk
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import cross_val_score, train_test_split

import lexloom as lx
import lexloom.sklearn as ours
from benchmarks.duplicates import peer as minhash_flags
from benchmarks.sweep.peers import (
    bm25s_index,
    bm25s_search,
    chunked,
    close_pairs,
    frequencies,
    measures,
    neighbours,
    nltk_collocations,
    nltk_lemmas,
    pickled,
    russian_lemmas,
    spans,
    svm,
    top_terms,
)
from benchmarks.sweep.stages import anew


class Job(NamedTuple):
    """Two functions of `Stages`. A peer whose time is linear is timed on a part, and scaled up."""

    name: str
    ours: Any
    peer_name: str
    peer: Any
    is_linear: bool = True
    shared: tuple = (3_000_000, 4000)
    """If it is not linear, both sides get the first documents, up to so many characters and so many."""
    fewest: int = 1
    most_bytes: float = np.inf
    """Past this, the result would not fit in memory."""
    languages: tuple = ()


NUMBER = re.compile(r"\d+")
STOP = sk.ENGLISH_STOP_WORDS
ENGLISH, STEMMED = {"languages": ("en",)}, {"languages": ("en", "ru", "hi")}
LISTED, MANY = {"most_bytes": 2e8}, {"fewest": 50}
LEARNED = {"is_linear": False, "fewest": 50}


def each(work, source="texts"):
    return lambda s: list(map(work, getattr(s, source)))


def without(test):
    return lambda s: [[word for word in words if test(word)] for words in s.lists]


def cleaned(**options):
    return lambda s: s.corpus.clean(**options)


def substituted(pattern):
    return each(lambda text: " ".join(re.sub(pattern, " ", text).split()))


def styled(style):
    return lambda s: s.corpus.tokenize(style).to_lists()


def round_trip(name):
    def work(s):
        getattr(s, name).save(s.folder / "saved.lexloom")
        return lx.load(s.folder / "saved.lexloom")

    return work


def table_file(s, suffix):
    """Give the input as a file, written once."""
    path = s.folder / f"{len(s.texts)}-{s.size}.{suffix}"
    if suffix not in vars(s):
        WRITERS[suffix](s.frame, path)
        setattr(s, suffix, path)  # A call that adds to the stages is not timed.
    return path


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: frame.to_parquet(path),
}
READERS = {
    "csv": pd.read_csv,
    "jsonl": lambda path: pd.read_json(path, lines=True),
    "parquet": pd.read_parquet,
}


def file_jobs(suffix):
    yield Job(
        f"read {suffix}",
        lambda s: lx.read(table_file(s, suffix), text="text"),
        "pandas",
        lambda s: READERS[suffix](table_file(s, suffix)),
    )
    yield Job(
        f"export {suffix}",
        lambda s: s.corpus.export(s.folder / f"out.{suffix}"),
        "pandas",
        lambda s: WRITERS[suffix](s.frame, s.folder / f"out.{suffix}"),
    )


def drawn(axes):
    axes.figure.savefig(Nowhere(), format="png")
    plt.close(axes.figure)


def fitted_axes():
    """Give axes that make room for their labels, as lexloom's do."""
    return plt.subplots(layout="constrained")[1]


class Nowhere:
    write = seek = flush = staticmethod(lambda *anything: 0)


def word_cloud(s):
    from wordcloud import WordCloud

    cloud = WordCloud(width=1200, height=700).generate_from_frequencies(
        Counter(word for words in s.lists for word in words)
    )
    return drawn(plt.subplots()[1].imshow(cloud).axes)


JOBS = [
    *(job for suffix in WRITERS for job in file_jobs(suffix)),
    Job(
        "Corpus", lambda s: lx.Corpus(s.texts), "pandas", lambda s: pd.Series(s.texts, dtype="str")
    ),
    Job("to_list", lambda s: s.corpus.to_list(), "pandas", lambda s: s.frame["text"].tolist()),
    Job(
        "filter",
        lambda s: s.corpus.filter({"side": 0}),
        "pandas",
        lambda s: s.frame[s.frame["side"].isin([0])],
    ),
    Job(
        "filter by a condition",
        lambda s: s.corpus.filter("side < 1"),
        "pandas",
        lambda s: s.frame.query("side < 1"),
    ),
    Job(
        "group",
        lambda s: s.corpus.group("side"),
        "pandas",
        lambda s: s.frame.groupby("side")["text"].agg("\n\n".join),
    ),
    Job(
        "concat",
        lambda s: lx.concat([s.corpus] * 2),
        "pandas",
        lambda s: pd.concat([s.frame] * 2, ignore_index=True),
    ),
    Job(
        "split",
        lambda s: s.corpus.split(stratify="side"),
        "scikit-learn",
        lambda s: train_test_split(s.frame, stratify=s.sides, test_size=0.2),
        **MANY,
    ),
    Job("save, load texts", round_trip("corpus"), "pickle", pickled("frame")),
    Job(
        "clean html",
        cleaned(html=True),
        "lxml",
        each(lambda text: lxml.html.fromstring(f"<p>{text}").text_content()),
    ),
    Job(
        "clean urls, emails",
        cleaned(urls=True, emails=True),
        "re",
        substituted(r"https?://\S+|\S+@\S+"),
    ),
    Job(
        "clean digits, punctuation",
        cleaned(digits=True, punctuation=True),
        "re",
        substituted(r"[^\w\s]|\d"),
    ),
    Job(
        "clean accents",
        cleaned(accents=True),
        "scikit-learn",
        each(lambda text: " ".join(sk.strip_accents_unicode(text).split())),
    ),
    Job(
        "clean mail, gutenberg",
        cleaned(mail=True, gutenberg=True),
        "re",
        substituted(r"(?m)^>.*|\*\*\* START.*"),
    ),
    Job("sentences", lambda s: s.corpus.sentences(), "NLTK", each(nltk.sent_tokenize)),
    Job("chunks", lambda s: s.corpus.chunks(100), "str.split", each(chunked)),
    Job("measure", lambda s: s.corpus.measure("statistics"), "NLTK, re", each(measures)),
    Job("statistics", lambda s: s.corpus.statistics(), "NLTK, re", each(measures)),
    Job("tokenize", lambda s: s.corpus.tokenize(), "re", each(re.compile(r"\w+|[^\w\s]").findall)),
    Job("tokenize treebank", styled("treebank"), "NLTK", each(nltk.word_tokenize), **LISTED),
    Job("tokenize wordpunct", styled("wordpunct"), "NLTK", each(nltk.wordpunct_tokenize), **LISTED),
    Job("tokenize tweet", styled("tweet"), "NLTK", each(nltk.TweetTokenizer().tokenize), **LISTED),
    Job("tokenize whitespace", styled("whitespace"), "str.split", each(str.split), **LISTED),
    Job(
        "tokenize pattern",
        lambda s: s.corpus.tokenize(pattern=r"\w\w+").to_lists(),
        "re",
        each(re.compile(r"\w\w+").findall),
        **LISTED,
    ),
    Job(
        "from_lists, count",
        lambda s: lx.Tokens.from_lists(s.lists).count(),
        "scikit-learn",
        lambda s: sk.CountVectorizer(analyzer=list).fit_transform(s.lists),
        **LISTED,
    ),
    Job("tokens to_pandas", lambda s: s.tokens.to_pandas(), "re, pandas", spans, **LISTED),
    Job(
        "words, lower",
        lambda s: s.tokens.words().lower(),
        "a loop",
        each(lambda tokens: [it.lower() for it in tokens if it.isalnum()], "token_lists"),
    ),
    Job(
        "drop_stopwords",
        lambda s: s.words.drop_stopwords("sklearn"),
        "a loop",
        without(lambda word: word not in STOP),
    ),
    Job(
        "keep, drop",
        lambda s: s.words.keep(min_length=2).drop(pattern=NUMBER),
        "a loop",
        without(lambda word: len(word) > 1 and not NUMBER.fullmatch(word)),
    ),
    Job(
        "stem",
        lambda s: s.words.stem(),
        "PyStemmer",
        lambda s: list(map(Stemmer.Stemmer(s.language).stemWords, s.lists)),
        **STEMMED,
    ),
    Job(
        "tag",
        lambda s: s.tokens.tag(),
        "NLTK",
        lambda s: nltk.pos_tag_sents(s.token_lists),
        **ENGLISH,
    ),
    Job("lemmatize", lambda s: s.tokens.lemmatize(), "NLTK", nltk_lemmas, **ENGLISH),
    Job(
        "lemmatize Russian",
        lambda s: s.words.lemmatize(),
        "simplemma",
        russian_lemmas,
        languages=("ru",),
    ),
    Job(
        "ngrams, count",
        lambda s: s.words.ngrams(1, 2).count(),
        "scikit-learn",
        lambda s: sk.CountVectorizer(ngram_range=(1, 2)).fit_transform(s.texts),
    ),
    Job(
        "char_ngrams, count",
        lambda s: s.words.char_ngrams(3).count(),
        "scikit-learn",
        lambda s: sk.CountVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit_transform(s.texts),
    ),
    Job("frequencies", lambda s: s.words.frequencies(), "Counter", lambda s: frequencies(s.lists)),
    Job(
        "frequencies by",
        lambda s: s.words.frequencies("side"),
        "Counter",
        lambda s: [frequencies(s.lists[side::2]) for side in (0, 1)],
    ),
    Job(
        "kwic",
        lambda s: s.tokens.kwic(s.word),
        "NLTK",
        lambda s: nltk.Text([it for tokens in s.token_lists for it in tokens]).concordance_list(
            s.word, lines=sys.maxsize
        ),
    ),
    Job("collocations", lambda s: s.words.collocations(), "NLTK", nltk_collocations),
    Job(
        "join_phrases",
        lambda s: s.words.join_phrases(s.queries[:20]),
        "NLTK",
        lambda s: list(
            map(nltk.MWETokenizer([it.lower().split() for it in s.queries[:20]]).tokenize, s.lists)
        ),
    ),
    Job(
        "lookup",
        lambda s: s.words.lookup({"stop": STOP}),
        "a loop",
        lambda s: pd.DataFrame([sum(map(STOP.__contains__, words)) for words in s.lists]),
    ),
    Job(
        "word2vec",
        lambda s: s.words.word2vec(min_count=1, epochs=1),
        "gensim",
        lambda s: Word2Vec(s.lists, min_count=1, epochs=1, sg=1, workers=2),
        **MANY,
        **LISTED,
    ),
    Job(
        "count, tfidf",
        lambda s: lx.Corpus(s.texts).count().tfidf().matrix,
        "scikit-learn",
        lambda s: sk.TfidfVectorizer().fit_transform(s.texts),
    ),
    Job(
        "tfidf",
        lambda s: anew(s.counts).tfidf().matrix,
        "scikit-learn",
        lambda s: sk.TfidfTransformer().fit_transform(s.sparse_counts),
    ),
    Job(
        "bm25",
        lambda s: anew(s.counts).bm25().matrix,
        "scikit-learn's TF-IDF",
        lambda s: sk.TfidfTransformer().fit_transform(s.sparse_counts),
    ),
    Job(
        "transform",
        lambda s: s.weights.transform(s.texts).matrix,
        "scikit-learn",
        lambda s: s.vectorizer.transform(s.texts),
    ),
    Job(
        "matrix group",
        lambda s: s.counts.group("side"),
        "SciPy",
        lambda s: [s.sparse_counts[s.sides == side].sum(axis=0) for side in (0, 1)],
    ),
    Job(
        "matrix filter",
        lambda s: s.counts.filter({"side": 0}),
        "SciPy",
        lambda s: s.sparse_counts[s.sides == 0],
    ),
    Job(
        "save, load matrix",
        round_trip("weights"),
        "pickle",
        lambda s: (pickled("sparse")(s), pickled("vectorizer")(s)),
    ),
    Job("top_terms", lambda s: s.weights.top_terms(), "NumPy", top_terms),
    Job(
        "keyness",
        lambda s: s.counts.keyness("side", 0),
        "scikit-learn's chi2",
        lambda s: feature_selection.chi2(s.sparse_counts, s.sides)[0].argsort(),
        fewest=2,
    ),
    Job(
        "similarity",
        lambda s: anew(s.weights).similarity(),
        "scikit-learn",
        lambda s: cosine_similarity(s.sparse),
        is_linear=False,
    ),
    Job(
        "nearest",
        lambda s: anew(s.weights).nearest(),
        "scikit-learn",
        lambda s: neighbours(s.sparse),
        **LEARNED,
    ),
    Job(
        "duplicates",
        lambda s: anew(s.weights).duplicates(0.9),
        "scikit-learn",
        close_pairs,
        **LEARNED,
    ),
    Job(
        "drop_duplicates",
        lambda s: s.corpus.drop_duplicates(),
        "rensa",
        lambda s: minhash_flags(s.texts),
    ),
    Job(
        "topics",
        lambda s: anew(s.weights).topics(5),
        "scikit-learn",
        lambda s: decomposition.NMF(5).fit_transform(s.sparse),
        **LEARNED,
    ),
    Job(
        "cluster",
        lambda s: anew(s.weights).cluster(5),
        "scikit-learn",
        lambda s: cluster.KMeans(5, random_state=0).fit(s.sparse),
        **LEARNED,
    ),
    Job(
        "coordinates",
        lambda s: anew(s.weights).coordinates(),
        "scikit-learn's SVD",
        lambda s: decomposition.TruncatedSVD(50).fit_transform(s.sparse),
        **LEARNED,
    ),
    Job("Index", lambda s: lx.Index(s.corpus), "bm25s", bm25s_index),
    Job("Index.add", lambda s: s.index.add(s.texts[:1]), "bm25s, anew", bm25s_index),
    Job("search", lambda s: s.index.search(s.queries), "bm25s", bm25s_search, is_linear=False),
    Job(
        "embed",
        lambda s: s.vectors.embed(s.corpus),
        "model2vec",
        lambda s: s.static_model(s.texts),
        **ENGLISH,
    ),
    Job(
        "vectors nearest",
        lambda s: anew(s.embedded).nearest(),
        "scikit-learn",
        lambda s: neighbours(s.dense),
        **LEARNED,
        **ENGLISH,
    ),
    Job(
        "vectors cluster",
        lambda s: anew(s.embedded).cluster(5),
        "scikit-learn",
        lambda s: cluster.KMeans(5, random_state=0).fit(s.dense),
        **LEARNED,
        **ENGLISH,
    ),
    Job(
        "train svm",
        lambda s: lx.train(s.corpus, "side", "svm"),
        "scikit-learn",
        lambda s: svm().fit(s.texts, s.sides),
        **LEARNED,
    ),
    Job(
        "train auto",
        lambda s: lx.train(s.corpus, "side"),
        "scikit-learn's one SVM",
        lambda s: svm().fit(s.texts, s.sides),
        **LEARNED,
    ),
    Job(
        "cross_validate",
        lambda s: lx.cross_validate(s.corpus, "side", "svm", folds=3),
        "scikit-learn",
        lambda s: cross_val_score(svm(), s.texts, s.sides, cv=3),
        **LEARNED,
    ),
    Job(
        "predict",
        lambda s: s.model.predictions(s.texts),
        "scikit-learn",
        lambda s: s.pipeline.predict(s.texts),
        fewest=4,
    ),
    Job(
        "levenshtein",
        lambda s: lx.levenshtein(s.lines, s.lines[::-1]),
        "RapidFuzz",
        lambda s: process.cdist(
            s.lines, s.lines[::-1], scorer=distance.Levenshtein.distance, workers=-1
        ),
        is_linear=False,
    ),
    Job(
        "hamming",
        lambda s: lx.hamming(s.lines[0], s.lines[-1]),
        "a loop",
        lambda s: sum(map(str.__ne__, s.lines[0], s.lines[-1], strict=True)),
        is_linear=False,
    ),
    Job(
        "jaccard",
        lambda s: lx.jaccard(s.queries, s.queries),
        "NLTK",
        lambda s: [
            [nltk.jaccard_distance(a, b) for a in sets]
            for sets in [[{*it.split(), ""} for it in s.queries]]
            for b in sets
        ],
        is_linear=False,
    ),
    Job(
        "match",
        lambda s: lx.match(s.queries, s.lines),
        "RapidFuzz",
        lambda s: [
            process.extractOne(it, s.lines, scorer=fuzz.ratio, processor=str.lower)
            for it in s.queries
        ],
        is_linear=False,
    ),
    Job("sent_tokenize", each(lx.sent_tokenize), "NLTK", each(nltk.sent_tokenize), is_linear=False),
    Job("word_tokenize", each(lx.word_tokenize), "NLTK", each(nltk.word_tokenize), is_linear=False),
    Job(
        "pos_tag",
        lambda s: lx.pos_tag(s.token_lists[0][:999]),
        "NLTK",
        lambda s: nltk.pos_tag(s.token_lists[0][:999]),
        is_linear=False,
        **ENGLISH,
    ),
    Job(
        "plot.frequencies",
        lambda s: drawn(lx.plot.frequencies(s.words)),
        "pandas",
        lambda s: drawn(frequencies(s.lists).head(25).plot.barh(0, 1, ax=fitted_axes())),
        is_linear=False,
    ),
    Job(
        "plot.cloud",
        lambda s: drawn(lx.plot.cloud(s.words)),
        "wordcloud",
        word_cloud,
        is_linear=False,
    ),
    Job(
        "CountVectorizer",
        lambda s: ours.CountVectorizer().fit_transform(s.texts),
        "scikit-learn",
        lambda s: sk.CountVectorizer().fit_transform(s.texts),
    ),
    Job(
        "TfidfVectorizer",
        lambda s: ours.TfidfVectorizer().fit_transform(s.texts),
        "scikit-learn",
        lambda s: sk.TfidfVectorizer().fit_transform(s.texts),
    ),
    Job(
        "TextVectorizer",
        lambda s: ours.TextVectorizer().fit_transform(s.texts),
        "scikit-learn",
        lambda s: sk.TfidfVectorizer().fit_transform(s.texts),
    ),
]
