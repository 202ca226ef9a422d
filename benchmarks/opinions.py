"""Sentiment, aspects and keyphrases: accuracy on gold sets, and speed beside VADER, YAKE and spaCy."""

from functools import cache, partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import lexloom as lx
from benchmarks.harness import DATA, at_least, at_most, race, seconds
from benchmarks.language import SENTENCE, SPACY_BATCH, SPACY_MODEL
from lexloom.annotate import network


def table(path):
    return pd.read_parquet(DATA / f"{path}.parquet")


def two_class_accuracy(path):
    """A score of 0 counts as wrong."""
    rows = table(path).query("label != 'neutral'")
    signs = np.sign(lx.Corpus(rows["text"]).sentiment()["sentiment_score"].to_numpy())
    return 100 * np.mean(signs == np.where(rows["label"].str.startswith("pos"), 1, -1))


def macro_f1(path):
    rows = table(path)
    return 100 * f1_score(
        rows["label"], lx.Corpus(rows["text"]).sentiment()["sentiment"], average="macro"
    )


@cache
def _stemmed(phrase):
    return " ".join(lx.stem(word, "porter") for word in phrase.lower().split())


def keyphrase_f1(path, alone=False):
    """Give the mean F1 of ten phrases, matched by their Porter stems. SemEval's gold is stemmed already."""
    rows, scores = table(f"keyphrases/{path}"), []
    corpora = [lx.Corpus([it]) for it in rows["text"]] if alone else [lx.Corpus(rows["text"])]
    lists = [
        found.get(name, [])
        for corpus in corpora
        for found in [corpus.keyphrases(10).groupby("document")["phrase"].agg(list)]
        for name in corpus.names
    ]
    for phrases, gold in zip(lists, rows["keyphrases"], strict=True):
        found = set(map(_stemmed, phrases))
        wanted = {frozenset(it.split("+") if "semeval" in path else [_stemmed(it)]) for it in gold}
        scores.append(2 * sum(bool(it & found) for it in wanted) / (len(found) + len(wanted)))
    return 100 * np.mean(scores)


def scaled(work, texts, step):
    """Give a slow peer's time, from one text in `step`, and a note that says so."""
    part = texts[::step]
    time = seconds(partial(work, part)) * sum(map(len, texts)) / sum(map(len, part))
    return time, f"the peer's time is scaled up from 1 text in {step}"


def accuracy():
    at_least(
        "sentiment, TweetEval test macro-F1", macro_f1("sentiment/tweeteval/test"), "%", 59, 64
    )
    for name, path, must, aim in (
        ("SST", "sentiment/sst/test", 78, 84),
        ("UCI", "sentiment/uci_sentences/test", 87, 91),
        ("IMDB test", "imdb/test", 82, 88),
    ):
        at_least(f"sentiment in two classes, {name}", two_class_accuracy(path), "%", must, aim)
    for path, must, aim in (("inspec/test", 29, 34), ("semeval2010/test", 15, 20)):
        alone = f"{keyphrase_f1(path, alone=True):.1f} for each text alone"
        at_least(f"keyphrase F1@10, {path}", keyphrase_f1(path), "%", must, aim, alone)
    at_most(
        "the sentiment model's size",
        len((network.DATA / "sentiment.npz").read_bytes()) / 1e6,
        "MB",
        3,
    )


def speed():
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
    from yake import KeywordExtractor

    vader, yake = (
        SentimentIntensityAnalyzer().polarity_scores,
        KeywordExtractor(top=10).extract_keywords,
    )
    clothing = table("sentiment/clothing_reviews/train")["text"].tolist()
    for name, path in (("IMDB", "imdb/test"), ("tweets", "sentiment/tweeteval/test")):
        texts = table(path)["text"].tolist()
        peer, note = scaled(lambda own: list(map(vader, own)), texts, 50 if name == "IMDB" else 2)
        race(
            f"sentiment, {name}",
            lambda it=texts: lx.Corpus(it).sentiment(),
            "VADER",
            peer,
            20,
            60,
            note=note,
        )
    ours, peer = partial(lx.sentiment, SENTENCE), partial(vader, SENTENCE)
    race("lx.sentiment, one sentence", ours, "VADER", peer, 1, 2, calls=1000)
    race(
        "a corpus of that sentence",
        lambda: lx.Corpus([SENTENCE]).sentiment(),
        "VADER",
        peer,
        calls=200,
    )
    for path in ("inspec/test", "semeval2010/test"):
        texts = table(f"keyphrases/{path}")["text"].tolist()
        peer, note = scaled(lambda own: list(map(yake, own)), texts, 10)
        race(
            f"keyphrases, {path}",
            lambda it=texts: lx.Corpus(it).keyphrases(),
            "YAKE",
            peer,
            20,
            100,
            note=note,
        )
    if not (find_spec("spacy") and find_spec(SPACY_MODEL)):
        print(f"Aspects: not run against spaCy, which needs spacy and {SPACY_MODEL} installed.")
        return
    import spacy

    model = spacy.load(SPACY_MODEL, enable=["tok2vec", "parser"])
    peer, note = scaled(lambda own: list(model.pipe(own, batch_size=SPACY_BATCH)), clothing, 50)
    lx.set_threads(1)
    race(
        "aspects, clothing, one core each",
        lambda: lx.Corpus(clothing).aspects(),
        "spaCy's parser",
        peer,
        10,
        30,
        note=note,
    )
    lx.set_threads(None)


def run():
    accuracy()
    speed()
