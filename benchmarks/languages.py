"""Telling languages beside pycld2, and finding words in Chinese and Japanese."""

import gzip
from contextlib import suppress
from itertools import pairwise

import jieba
import numpy as np
import pandas as pd
import pycld2
from sklearn.feature_extraction.text import TfidfVectorizer

import lexloom as lx
from benchmarks.harness import DATA, at_least, at_most, race
from lexloom.annotate import network

TREEBANKS = {
    "zh": ("ud_chinese_gsdsimp/zh_gsdsimp-ud-test.conllu.gz", 78, 90),
    "ja": ("ud_japanese_gsd/ja_gsd-ud-test.conllu.gz", 80, 95),
}


def by_pycld2(texts):
    for text in texts:
        with suppress(pycld2.error):
            pycld2.detect(text, bestEffort=True)


def detection():
    for name, *targets in (("sentences", 96, 97), ("word_pairs", 84, 89), ("single_words",)):
        table = pd.read_parquet(DATA / "langid_test" / f"{name}.parquet")
        found = lx.Corpus(table.text).languages()
        is_right = found.language == table.lang
        detail = (
            f"{found.language.isna().mean():.1%} left untold; of the rest "
            f"{is_right[found.language.notna()].mean():.1%} right, "
            f"{found.language_confidence.mean():.1%} sure"
        )
        at_least(f"Languages of {name}", 100 * is_right.mean(), "%", *targets, detail=detail)
    sets = {
        "sentences": pd.read_parquet(DATA / "langid_test" / "sentences.parquet").text.tolist(),
        "reviews": pd.read_parquet(DATA / "imdb" / "train.parquet").text[:5000].tolist(),
    }
    for name, texts in sets.items():
        sides = (
            lambda texts=texts: lx.Corpus(texts).languages(),
            lambda texts=texts: by_pycld2(texts),
        )
        race(f"Tell the languages of {name}", sides[0], "pycld2", sides[1], 1, 3)
    at_most("The detector's size", (network.DATA / "languages.npz").stat().st_size / 1e6, " MB", 3)


def sentences_of(path):
    """Give each sentence's text and words."""
    with gzip.open(DATA / path, "rt", encoding="utf-8") as file:
        blocks = [block.splitlines() for block in file.read().strip().split("\n\n")]
    cells = [[line.split("\t") for line in block if line[0] != "#"] for block in blocks]
    texts = ["".join(it[1] + " " * ("SpaceAfter=No" not in it[9]) for it in own) for own in cells]
    return texts, [[it[1] for it in own] for own in cells]


def spans(sentences):
    ends = (np.cumsum([0, *(len(it.replace(" ", "")) for it in words)]) for words in sentences)
    return {(n, *pair) for n, own in enumerate(ends) for pair in pairwise(own)}


def words():
    for language, (path, must, aim) in TREEBANKS.items():
        texts, truth = sentences_of(path)
        found, wanted = spans(lx.Corpus(texts, language=language).tokenize()), spans(truth)
        at_least(
            f"Word F1, {language}",
            200 * len(found & wanted) / (len(found) + len(wanted)),
            "",
            must,
            aim,
        )
    with gzip.open(
        DATA / "ud_chinese_gsdsimp/zh_gsdsimp-train.words.txt.gz", "rt", encoding="utf-8"
    ) as file:
        texts = file.read().replace(" ", "").splitlines()
    peer = TfidfVectorizer(tokenizer=jieba.lcut, token_pattern=None)
    race(
        "Chinese text to TF-IDF",
        lambda: lx.Corpus(texts, language="zh").count().tfidf(),
        "jieba with scikit-learn",
        lambda: peer.fit_transform(texts),
        5,
        15,
    )


def run():
    detection()
    words()
