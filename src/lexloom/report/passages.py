"""The units that models read: documents, or pieces of long ones, or a sample of either."""

from dataclasses import dataclass, replace

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.objects.corpus import Corpus

LONG_DOCUMENT = 1000
"""From this mean number of words on, a document is about too many things to have one theme."""
CHUNK_WORDS = 300


@dataclass(frozen=True)
class Passages:
    """Some of `total` passages, and the Python that gives them."""

    corpus: Corpus
    owners: Array
    """The position of each one's document."""
    total: int
    mean_words: float
    is_cut: bool
    code: str

    @classmethod
    def of(cls, corpus: Corpus, words: int) -> Passages:
        """Take all of a corpus of so many words."""
        if words < LONG_DOCUMENT * len(corpus):
            size = len(corpus)
            return cls(corpus, np.arange(size), size, words / size, False, "corpus")
        cut = corpus.chunks(CHUNK_WORDS)
        owners = corpus._documents.index.get_indexer(cut.meta.iloc[:, 0])  # type: ignore[arg-type]
        return cls(cut, owners, len(cut), words / len(cut), True, f"corpus.chunks({CHUNK_WORDS})")

    def __len__(self) -> int:
        return len(self.owners)

    @property
    def noun(self) -> str:
        return "passage" if self.is_cut else "text"

    @property
    def note(self) -> str:
        """What a reader must know of figures that come from these."""
        nouns = f"passages of {CHUNK_WORDS} words" if self.is_cut else "texts"
        if len(self) < self.total:
            return f"This comes from a random {len(self):,} of the {self.total:,} {nouns}."
        return f"The texts are long, so they were cut into {self.total:,} {nouns}." * self.is_cut

    def sample(self, most: int) -> Passages:
        """Pick up to `most` at random, the same each time."""
        if len(self) <= most:
            return self
        some = self.corpus.sample(most)
        rows = self.corpus._documents.index.get_indexer(some._documents.index)
        code = f"{self.code}.sample({most})"
        return replace(self, corpus=some, owners=self.owners[rows], code=code)

    def sample_words(self, most: int) -> Passages:
        """Pick as many as have about `most` words."""
        return self.sample(max(int(round(most / max(self.mean_words, 1), -2)), 100))
