"""The verbs that judge, annotate and prepare texts, each beside the usual tool for its job."""

import re
from functools import cache
from importlib.util import find_spec

import pandas as pd

from benchmarks.language import SPACY_MODEL
from benchmarks.languages import by_pycld2
from benchmarks.preparing import gopher, masked
from benchmarks.sweep.verbs import ENGLISH, NUMBER, Job, each


@cache
def vader():
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@cache
def yake():
    from yake import KeywordExtractor

    return KeywordExtractor(top=10)


@cache
def spacy(parts):
    import spacy

    return spacy.load(SPACY_MODEL, enable=parts.split())


def by_spacy(parts):
    return lambda s: list(spacy(parts).pipe(text[:900_000] for text in s.texts))


def packed(text, size=100):
    """Fill chunks with sentences, as the usual splitters for retrieval do."""
    from sentencex import segment

    chunks, words = [[]], 0
    for sentence in segment("en", text):
        if (words := words + (own := len(sentence.split()))) > size:
            chunks.append([])
            words = own
        chunks[-1].append(sentence)
    return list(map(" ".join, chunks))


def unseen(s):
    """Keep the texts that share no run of 13 words with the first ones, as is usual for test sets."""

    def runs(text):
        words = re.findall(r"\w+", text.lower())
        return zip(*(words[start:] for start in range(13)), strict=False)

    held_out = {run for text in s.texts[:50] for run in runs(text)}
    return [text for text in s.texts if held_out.isdisjoint(runs(text))]


SLOW = {"most_bytes": 2e8, **ENGLISH}
JOBS = [
    Job("languages", lambda s: s.corpus.languages(), "pycld2", lambda s: by_pycld2(s.texts)),
    Job("quality", lambda s: s.corpus.quality(), "datatrove", lambda s: gopher(s.texts)),
    Job("redact", lambda s: s.corpus.redact(), "datatrove", lambda s: masked(s.texts)),
    Job(
        "replace",
        lambda s: s.corpus.replace(NUMBER, "0"),
        "pandas",
        lambda s: s.frame["text"].str.replace(NUMBER, "0", regex=True),
    ),
    Job(
        "chunks of sentences",
        lambda s: s.corpus.chunks(100, sentences=True),
        "sentencex",
        each(packed),
    ),
    Job("drop held-out", lambda s: s.corpus.drop_duplicates(against=s.texts[:50]), "sets", unseen),
    Job(
        "sentiment",
        lambda s: s.corpus.sentiment(),
        "VADER",
        lambda s: pd.DataFrame(vader().polarity_scores(text[:20_000]) for text in s.texts),
        **SLOW,
    ),
    Job(
        "keyphrases",
        lambda s: s.corpus.keyphrases(),
        "YAKE",
        each(lambda text: yake().extract_keywords(text)),
        **SLOW,
    ),
]
if find_spec(SPACY_MODEL):
    JOBS += [
        Job("entities", lambda s: s.corpus.entities(), "spaCy", by_spacy("ner"), **SLOW),
        *(
            Job(
                verb,
                lambda s, verb=verb: getattr(s.corpus, verb)(),
                "spaCy's parse",
                by_spacy("tok2vec parser"),
                **SLOW,
            )
            for verb in ("noun_phrases", "relations", "aspects")
        ),
    ]
