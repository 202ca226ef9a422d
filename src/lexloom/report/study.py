"""What the library finds in one corpus. Each result is computed once, when a section asks."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexloom.corpus import Corpus
from lexloom.document_vectors import DocumentVectors
from lexloom.matrix import TermMatrix
from lexloom.tokens import Tokens

TOP_TERMS = 20
MOST_GROUPS = 40
NO_LABEL = "(no label)"
FOLDER_COLUMN = "folder"


@dataclass(frozen=True)
class Study:
    """A corpus at each stage of its preparation."""

    title: str
    corpus: Corpus
    words: Tokens
    """Every word, stop words included."""
    kept: Tokens
    """The single words that are left to count."""
    terms: Tokens
    """What documents are compared by: `kept`, or its n-grams."""
    chosen_label: str | None = None
    meanings: DocumentVectors | None = None
    """If given, documents are compared by these and not by their terms."""

    @cached_property
    def label(self) -> str | None:
        """The column that groups the documents: the user's choice, or else their folders."""
        meta = self.corpus.meta
        if self.chosen_label is None and FOLDER_COLUMN in meta:
            is_grouping = 1 < meta[FOLDER_COLUMN].nunique(dropna=False) < len(meta)
            return FOLDER_COLUMN if is_grouping else None
        return self.chosen_label

    @cached_property
    def groups(self) -> "pd.Series[str] | None":
        """Each document's group, as a categorical in the labels' own order."""
        if self.label is None:
            return None
        column = self.corpus.meta[self.label].convert_dtypes()  # One gap turns 2019 into 2019.0.
        codes, labels = pd.factorize(column, sort=True)
        spelled = [name.strip() or NO_LABEL for name in labels.astype(str)] + [NO_LABEL]
        names = np.array(spelled, dtype=object)[codes]
        groups = pd.Categorical(names, categories=list(dict.fromkeys(spelled)))
        return pd.Series(groups.remove_unused_categories())

    @cached_property
    def word_count(self) -> int:
        return int(self.words.lengths.sum())

    @cached_property
    def top_words(self) -> pd.DataFrame:
        return self.kept.frequencies(top=TOP_TERMS)

    @cached_property
    def top_pairs(self) -> pd.DataFrame:
        return self.kept.ngrams(2).frequencies(top=TOP_TERMS)

    @cached_property
    def counts(self) -> TermMatrix:
        return self.terms.count()

    @cached_property
    def weights(self) -> TermMatrix:
        return self.counts.tfidf()

    @cached_property
    def filled(self) -> NDArray[np.intp]:
        """The positions of the documents that have any term, group after group."""
        positions = np.flatnonzero(self.counts.lengths.to_numpy())
        if self.groups is None:
            return positions
        return positions[np.argsort(self.groups.cat.codes.to_numpy()[positions], kind="stable")]

    @cached_property
    def group_weights(self) -> TermMatrix | None:
        """The largest groups, each as one long document. None without two groups to compare."""
        if self.groups is None:
            return None
        sizes = self.groups.iloc[self.filled].value_counts(sort=False)
        largest = sizes[sizes > 0].nlargest(MOST_GROUPS).index
        if len(largest) < 2:
            return None
        shown = self.groups.isin(largest).to_numpy()
        counts = self.counts if shown.all() else self.counts.filter(shown)
        return counts.group(self.groups[shown].tolist()).tfidf()

    def selection(self, most: int) -> NDArray[np.intp]:
        """Pick up to `most` positions from `filled`, evenly spaced."""
        count = len(self.filled)
        return self.filled[np.linspace(0, count - 1, min(most, count)).round().astype(np.intp)]

    def opening(self, name: Hashable, most: int) -> str:
        """Give a document's first words: a row number alone tells a reader nothing about it."""
        start = " ".join(self.corpus[name].lstrip()[: 20 * most].split())
        return start if len(start) <= most else f"{start[: most - 1].rstrip()}…"

    def mask(self, positions: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Turn positions into the mask that `filter` takes."""
        return np.isin(np.arange(len(self.corpus)), positions)

    def describe_selection(self, shown: int) -> str:
        """Say which documents a section shows, unless it shows them all."""
        total, filled = len(self.corpus), len(self.filled)
        if shown < filled:
            across = "through the corpus" if self.groups is None else "across the groups"
            return f"Shown: {shown:,} of the {total:,} documents, evenly spaced {across}."
        return f"Documents with no terms are left out: {total - filled:,}." * (filled < total)
