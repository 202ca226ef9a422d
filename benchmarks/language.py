"""Treebank tokens, lemmas for TF-IDF, and the functions for one text."""

from collections import Counter
from functools import partial

import fastnltk
import nltk
from sklearn.feature_extraction.text import TfidfVectorizer

import lexloom as lx
from benchmarks.harness import at_least, column, race, seconds

SENTENCE = "The battery didn't last a week, so Mr. Fox is asking for his money back."
SLICE = 50


def treebank(texts):
    return lx.Corpus(texts).tokenize("treebank").to_lists()


def treebank_f1(texts):
    """Compare each text's tokens as a multiset, with NLTK's quotes mapped back."""
    shared = total = 0
    for text, tokens in zip(texts, treebank(texts), strict=True):
        ours, theirs = (
            Counter('"' if token in ("``", "''") else token for token in side)
            for side in (tokens, nltk.word_tokenize(text))
        )
        shared, total = shared + (ours & theirs).total(), total + ours.total() + theirs.total()
    return 200 * shared / total


def lemma_tfidf(texts):
    return lx.Corpus(texts).tokenize().lemmatize().words().lower().count().tfidf().matrix


def nltk_lemma_tfidf(texts):
    lemmatize, classes = nltk.WordNetLemmatizer().lemmatize, {"J": "a", "V": "v", "R": "r"}

    def lemmas(text):
        sentences = [nltk.word_tokenize(s, preserve_line=True) for s in nltk.sent_tokenize(text)]
        pairs = (pair for sentence in nltk.pos_tag_sents(sentences) for pair in sentence)
        return [
            lemmatize(word.lower(), classes.get(tag[0], "n"))
            for word, tag in pairs
            if word[0].isalnum()
        ]

    return TfidfVectorizer(analyzer=lemmas).fit_transform(texts)


def run():
    texts = column("IMDB train")
    at_least(
        "treebank token F1 against NLTK, IMDB test", treebank_f1(column("IMDB")[-3000:]), "%", 99
    )
    peer = ("fastnltk", lambda: [fastnltk.word_tokenize(text) for text in texts])
    race("treebank tokens, IMDB train", partial(treebank, texts), *peer, 5, 10)
    part = texts[::SLICE]
    nltk_lemma_tfidf(part[:5])
    scaled = seconds(partial(nltk_lemma_tfidf, part)) * sum(map(len, texts)) / sum(map(len, part))
    peer = (f"NLTK + scikit-learn (from 1 text in {SLICE})", scaled)
    race("Lemmas to TF-IDF, IMDB train", partial(lemma_tfidf, texts), *peer, 50, 150)
    words = lx.Corpus(texts).tokenize().words()
    race(
        "stem(), against the count that follows it",
        words.stem,
        "count",
        lambda: lx.Corpus(texts).count(),
    )
    one_text()


def one_text():
    tokens = lx.word_tokenize(SENTENCE)
    stem, lemmatize = nltk.SnowballStemmer("english").stem, nltk.WordNetLemmatizer().lemmatize
    for name, peer, call in (
        ("sent_tokenize", nltk.sent_tokenize, lambda function: function(SENTENCE)),
        ("word_tokenize", nltk.word_tokenize, lambda function: function(SENTENCE)),
        ("pos_tag", nltk.pos_tag, lambda function: function(tokens)),
        ("stem", stem, lambda function: list(map(function, tokens))),
        ("lemmatize", lemmatize, lambda function: list(map(function, tokens))),
    ):
        ours = partial(call, getattr(lx, name))
        ours(), call(peer)
        race(f"lx.{name}, one sentence", ours, "NLTK", partial(call, peer), 1, 2, calls=300)
