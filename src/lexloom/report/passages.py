"""The units in which topics are found: documents, or pieces of long ones."""

from dataclasses import dataclass

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.objects.corpus import Corpus
from lexloom.objects.matrix import TermMatrix
from lexloom.report.code import python_chain
from lexloom.report.stages import Stages

MOST_PASSAGES = 5000
LONG_DOCUMENT = 1000
"""From this mean number of words on, a document is about too many things to have a topic."""
CHUNK_WORDS = 300
_UNCUT = "passage_counts = counts"


@dataclass(frozen=True)
class Passages:
    """The passages that are studied, of `total`, and the Python that gives `passage_counts`."""

    corpus: Corpus
    counts: TermMatrix
    owners: Array
    """The position of each one's document."""
    total: int
    is_cut: bool
    code: str

    @property
    def noun(self) -> str:
        return "passage" if self.is_cut else "document"


def sample_mask(total: int, most: int) -> tuple[Array, str]:
    """Pick `most` of `total` at random, the same each time. Give the mask and its Python."""
    mask = np.random.default_rng(0).permutation(total) < most
    return mask, f"np.random.default_rng(0).permutation({total}) < {most}"


def find_passages(stages: Stages, counts: TermMatrix, words: int) -> Passages:
    """Cut long documents up, and draw a sample if there are many."""
    whole = stages.texts
    is_cut = words / len(whole) >= LONG_DOCUMENT
    corpus = whole.chunks(CHUNK_WORDS) if is_cut else whole
    code = f"passages = corpus.chunks({CHUNK_WORDS})" if is_cut else "passages = corpus"
    total = len(corpus)
    if total > MOST_PASSAGES:
        mask, mask_code = sample_mask(total, MOST_PASSAGES)
        corpus, code = corpus.filter(mask), f"{code}.filter({mask_code})"
    if corpus is whole:
        code = _UNCUT
    else:
        tokens = stages.terms_of(corpus)
        if tokens.lengths.any():
            counts = tokens.count()
            code += f"\npassage_counts = passages{python_chain(whole, stages.terms)}.count()"
        else:  # A sample of mostly empty documents may hold no term.
            return Passages(whole, counts, np.arange(len(whole)), len(whole), False, _UNCUT)
    sources = corpus.meta.iloc[:, 0] if is_cut else corpus._documents.index
    owners = whole._documents.index.get_indexer(sources)  # type: ignore[arg-type]
    return Passages(corpus, counts, owners, total, is_cut, code)
