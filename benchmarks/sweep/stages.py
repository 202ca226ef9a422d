"""What a verb starts from, for lexloom and for its peers. Each is made when it is first needed."""

import re
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import lexloom as lx
from benchmarks.embedding import peers

LAZY = {
    # lexloom's side.
    "corpus": lambda s: lx.Corpus(s.texts, meta={"side": s.sides}, language=s.language),
    "tokens": lambda s: s.corpus.tokenize(),
    "words": lambda s: s.tokens.words().lower(),
    "counts": lambda s: s.words.count(),
    "weights": lambda s: s.counts.tfidf(),
    "index": lambda s: lx.Index(s.corpus),
    "model": lambda s: lx.train(s.some(lx.Corpus, 2000), s.sides[:2000], "svm"),
    "vectors": lambda s: lx.Vectors.pretrained(),
    "embedded": lambda s: s.vectors.embed(s.corpus),
    # The peers' side.
    "sides": lambda s: np.arange(len(s.texts)) % 2,
    "frame": lambda s: pd.DataFrame({"text": s.texts, "side": s.sides}),
    "token_lists": lambda s: s.tokens.to_lists(),
    "lists": lambda s: s.words.to_lists(),
    "vectorizer": lambda s: TfidfVectorizer().fit(s.texts),
    "sparse_counts": lambda s: s.counts.matrix.copy(),
    "sparse": lambda s: s.weights.matrix.copy(),
    "static_model": lambda s: peers()[1],
    "dense": lambda s: s.embedded.matrix.copy(),
    "pipeline": lambda s: make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC()).fit(
        s.texts[:2000], s.sides[:2000]
    ),
    # Both.
    "word": lambda s: next(word for word in s.words[0] if len(word) > 2 or s.language == "zh"),
    "queries": lambda s: [" ".join(re.findall(r"\w+", text[:300])[:6]) for text in s.texts[:200]],
    "lines": lambda s: [text[:40].ljust(40) for text in s.texts[:1000]],
}


class Stages:
    """An input, with the attributes of `LAZY`."""

    def __init__(self, texts, language, folder):
        self.texts, self.language, self.folder = texts, language, folder

    def __getattr__(self, name):
        value = self.__dict__[name] = LAZY[name](self)
        return value

    @cached_property
    def size(self):
        return sum(map(len, self.texts))

    def some(self, kind, count):
        return kind(self.texts[:count], language=self.language)

    def cut(self, characters, documents=None):
        """Give the first texts, with about so many characters. A few long texts are each cut short."""
        if self.size <= characters and len(self.texts) <= (documents or len(self.texts)):
            return self
        texts = [text[: int(characters) // len(self.texts)] for text in self.texts[:9]]
        if len(self.texts) > 9:
            count = np.cumsum(list(map(len, self.texts))).searchsorted(characters) + 1
            texts = self.texts[: min(count, documents or count)]
        return Stages(texts, self.language, self.folder)


def anew(result):
    """Give a result without what it has worked out on demand, so that this is timed each time."""
    return result._but()
