"""Treebank tokens, lemmas for TF-IDF, and the functions for one text."""

import os
from collections import Counter
from functools import partial
from importlib.util import find_spec

import fastnltk
import nltk
from sklearn.feature_extraction.text import TfidfVectorizer

import lexloom as lx
from benchmarks.harness import at_least, column, race, seconds

SENTENCE = "The battery didn't last a week, so Mr. Fox is asking for his money back."
SLICE = 50
SPACY_MODEL, SPACY_BATCH = "en_core_web_sm", 16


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

    def analyze(text):
        sentences = [nltk.word_tokenize(s, preserve_line=True) for s in nltk.sent_tokenize(text)]
        pairs = (pair for sentence in nltk.pos_tag_sents(sentences) for pair in sentence)
        return [
            lemmatize(word.lower(), classes.get(tag[0], "n"))
            for word, tag in pairs
            if word[0].isalnum()
        ]

    return TfidfVectorizer(analyzer=analyze).fit_transform(texts)


def spacy_lemma_tfidf(model, processes, texts):
    documents = model.pipe(texts, batch_size=SPACY_BATCH, n_process=processes)
    lists = ([it.lemma_.lower() for it in own if it.text[0].isalnum()] for own in documents)
    return TfidfVectorizer(analyzer=list).fit_transform(lists)


def spacy_seconds(texts):
    """Give the time on one process or on all cores, whichever is less, and which that is."""
    import spacy

    model, times = spacy.load(SPACY_MODEL, exclude=["parser", "ner", "senter"]), {}
    for processes in {1, os.cpu_count()}:
        work = partial(spacy_lemma_tfidf, model, processes)
        # Starting the processes takes no longer for more texts, so it must not be scaled up.
        times[processes] = seconds(partial(work, texts)) - seconds(partial(work, [SENTENCE]))
    return min((time, processes) for processes, time in times.items())


def lemmas(texts):
    """The peers would take minutes, so their time on a sample is scaled up by its size."""
    name, ours = "Lemmas to TF-IDF, IMDB train", seconds(partial(lemma_tfidf, texts))
    part = texts[::SLICE]
    scale = sum(map(len, texts)) / sum(map(len, part))
    note = f"the peer's time is scaled up from 1 text in {SLICE}"
    peer = scale * seconds(partial(nltk_lemma_tfidf, part))
    race(name, ours, "NLTK + scikit-learn", peer, 50, 150, note=note)
    if not (find_spec("spacy") and find_spec(SPACY_MODEL)):
        print(f"{name}: not run against spaCy, which needs spacy and {SPACY_MODEL} installed.")
        return
    peer, processes = spacy_seconds(part)
    peer_name = f"spaCy {SPACY_MODEL} (n_process={processes}) + scikit-learn"
    race(name, ours, peer_name, scale * peer, note=note)


def run():
    texts = column("IMDB train")
    at_least(
        "treebank token F1 against NLTK, IMDB test", treebank_f1(column("IMDB")[-3000:]), "%", 99
    )
    peer = ("fastnltk", lambda: [fastnltk.word_tokenize(text) for text in texts])
    race("treebank tokens, IMDB train", partial(treebank, texts), *peer, 5, 10)
    lemmas(texts)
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
