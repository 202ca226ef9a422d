"""The drop-in vectorizers beside scikit-learn's own."""

import sys
from functools import partial

from sklearn.feature_extraction import text as theirs

import lexloom.sklearn as ours
from benchmarks.harness import added_memory, at_most, column, race, timed

LARGE = {
    "defaults": ({}, 10, 20),
    "stop words": ({"stop_words": "english"}, 10, 20),
    r"\b\w+\b": ({"token_pattern": r"(?u)\b\w+\b"}, 10, 20),
    "strip_accents": ({"strip_accents": "unicode"}, 10, 20),
    "1-2-grams": ({"ngram_range": (1, 2)}, 8, 15),
    "char_wb 3-5": ({"analyzer": "char_wb", "ngram_range": (3, 5)}, 8, 15),
    "custom tokenizer": ({"tokenizer": str.split, "token_pattern": None}, 1, 2),
}


def fit_by_name(module, settings, texts):
    return sys.modules[module].TfidfVectorizer(**settings).fit_transform(texts)


def compare(name, kind, settings, texts, must, aim, calls=1):
    mine, peer = (getattr(module, kind)(**settings) for module in (ours, theirs))
    for method in ("fit_transform", "transform"):
        runs = [timed(getattr(side, method), texts, calls=calls) for side in (mine, peer)]
        (our_result, their_result), times = zip(*runs, strict=True)
        assert abs(our_result - their_result).max() < 1e-12
        race(f"{name}, {method}", times[0], "scikit-learn", times[1], must, aim)


def run():
    for corpus in ("20 Newsgroups", "IMDB train"):
        for name, (settings, must, aim) in LARGE.items():
            compare(f"{corpus}, {name}", "TfidfVectorizer", settings, column(corpus), must, aim)
        compare(f"{corpus}, counts", "CountVectorizer", {}, column(corpus), 10, 20)
    for kind in ("CountVectorizer", "TfidfVectorizer"):
        compare(f"{kind}, 10 messages", kind, {}, column("SMS")[:10], 1, 2, calls=200)
        compare(f"{kind}, one message", kind, {}, column("SMS")[:1], 1, 2, calls=200)
        compare(f"{kind}, one review", kind, {}, column("IMDB")[2:3], 1, 2, calls=200)
    if sys.platform == "linux":
        for name, (settings, *_) in LARGE.items():
            mine, peer = (
                added_memory(partial(fit_by_name, side, settings), "20 Newsgroups")
                for side in (ours.__name__, theirs.__name__)
            )
            at_most(
                f"Peak memory over scikit-learn's, {name}",
                mine / peer,
                "x",
                1,
                detail=f"{mine / 1e6:.0f} MB",
            )
