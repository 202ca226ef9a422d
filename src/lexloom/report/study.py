"""What the library finds in one corpus. Each result is computed once, when a section asks."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexloom.explore.sampling import evenly_spaced
from lexloom.objects.comparable import Comparable
from lexloom.objects.corpus import Corpus
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.themes import Themes
from lexloom.objects.tokens import Tokens
from lexloom.report.noise import bursty_terms
from lexloom.report.passages import Passages, find_passages
from lexloom.report.stages import Stages
from lexloom.report.timeline import Timeline, find_timeline

TOP_TERMS = 200
MOST_GROUPS = 40
MOST_TOPICS = 12
FEWEST_FOR_TOPICS = 20
FEWEST_TERMS_FOR_TOPICS = 50
NO_LABEL = "(no label)"
FOLDER_COLUMN = "folder"


@dataclass(frozen=True)
class Study:
    """A corpus at each stage of its preparation."""

    title: str
    reading: str
    """The Python that reads the corpus."""
    stages: Stages
    chosen_label: str | None = None
    meanings: Comparable | None = None
    """If given, documents are compared by these and not by their terms."""
    meanings_code: str = ""
    cleaned_unasked: tuple[str, ...] = ()
    bursts: tuple[str, ...] = ()
    """The words that `without_bursts` dropped."""

    def without_bursts(self) -> Study:
        """Drop those of the top words that a few documents repeat at length, as a step of its own."""
        bursts = bursty_terms(self.top_words, self.kept.lengths)
        if not bursts:
            return self
        return replace(self, stages=self.stages.without(bursts), bursts=tuple(bursts))

    @property
    def corpus(self) -> Corpus:
        return self.stages.texts

    @property
    def words(self) -> Tokens:
        return self.stages.words

    @property
    def kept(self) -> Tokens:
        return self.stages.kept

    @property
    def names(self) -> pd.Index:
        return self.corpus._documents.index

    @property
    def vectors(self) -> Comparable:
        """What documents are compared by."""
        return self.weights if self.meanings is None else self.meanings

    @cached_property
    def timeline(self) -> Timeline | None:
        return find_timeline(self.corpus.meta)

    @cached_property
    def passages(self) -> Passages:
        return find_passages(self.stages, self.counts, self.word_count)

    @cached_property
    def topics(self) -> Themes | None:
        """More topics for more passages. None if there is too little to find any."""
        counts = self.passages.counts
        filled = np.count_nonzero(counts.lengths)
        shared = np.count_nonzero(counts.document_frequency > 1)
        if filled < FEWEST_FOR_TOPICS or shared < FEWEST_TERMS_FOR_TOPICS:
            return None
        return counts.topics(min(round((filled / 2) ** 0.5), MOST_TOPICS))

    @cached_property
    def label(self) -> str | None:
        """The column that groups the documents: the user's choice, or else their folders."""
        meta = self.corpus.meta
        if self.chosen_label is None and FOLDER_COLUMN in meta:
            is_grouping = 1 < meta[FOLDER_COLUMN].nunique(dropna=False) < len(meta)
            return FOLDER_COLUMN if is_grouping else None
        return self.chosen_label

    @cached_property
    def groups(self) -> pd.Series[str] | None:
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
    def phrases(self) -> pd.DataFrame:
        return self.kept.collocations(top=TOP_TERMS)

    @cached_property
    def counts(self) -> TermMatrix:
        return self.stages.terms.count()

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
        return self.filled[evenly_spaced(len(self.filled), most)]

    def name(self, position: int) -> str:
        """Name a document. A bare number would read as a count."""
        name = self.names[position]
        return f"#{name}" if self.names.dtype.kind in "iu" else str(name)

    def opening(self, position: int, most: int) -> str:
        """Give a document's first words: a row number alone tells a reader nothing about it."""
        return opening(self.corpus, position, most)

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


def opening(corpus: Corpus, position: int, most: int) -> str:
    """Give the first `most` characters of a text, on one line."""
    start = " ".join(corpus._texts[position].lstrip()[: 20 * most].split())
    return start if len(start) <= most else f"{start[: most - 1].rstrip()}…"
