"""What the library finds in one corpus. Each result is computed once, when a section asks."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.wording import shorten
from lexloom.core.metadata.groups import find_groups
from lexloom.core.text.phrases import spelled
from lexloom.explore.occurrences import Occurrences
from lexloom.explore.sampling import evenly_spaced
from lexloom.language.codes import language_name
from lexloom.objects.comparable import Comparable
from lexloom.objects.corpus import Corpus
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.subjects import without_fillers
from lexloom.objects.tokens import Tokens
from lexloom.recipe.language_steps import unstemmed
from lexloom.recipe.token_steps import Ngrams
from lexloom.report.mixes import Mix
from lexloom.report.noise import FIGURES_AND_LETTERS, bursty_terms, handles
from lexloom.report.passages import Passages
from lexloom.report.stages import Stages
from lexloom.report.subjects import Subjects, find_subjects
from lexloom.report.timeline import Timeline, find_timeline
from lexloom.report.views import Quote, Term

TOP_TERMS = 200
MOST_GROUPS = 500
MOST_SCORED_WORDS = 2_000_000
OPINIONATED = 0.28
"""Reviews and chat have over this share of strongly worded sentences, news and speeches less."""
STRONG_SCORE = 0.5
NO_LABEL = "(no label)"
FOLDER_COLUMN = "folder"


@dataclass(frozen=True)
class Study:
    """A corpus at each stage of its preparation."""

    title: str
    reading: str
    """The Python that reads the corpus."""
    stages: Stages
    chosen_label: str | list[str] | None = None
    meanings: Comparable | None = None
    """If given, documents are compared by these and not by their terms."""
    meanings_code: str = ""
    cleaned_unasked: tuple[str, ...] = ()
    bursts: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()
    """These two are the words that `without_noise` dropped."""
    date_column: str | None = None
    period: str | None = None
    has_own_terms: bool = False
    """Whether the terms are other than the usual words. Then themes are made of those terms."""

    def about_subjects(self) -> Study:
        """Drop other languages' stop words, fillers, figures and lone letters, unless that is all."""
        foreign = self.mix.without_stopwords(self.kept) if self.mix else []
        _, *later = stages = list(without_fillers([self.kept, *foreign][-1]))
        narrowed = self.stages.narrowed(
            *foreign, *later, stages[-1].drop(pattern=FIGURES_AND_LETTERS)
        )
        if not narrowed.terms.lengths.any():
            return self
        # By vectors, each other language would be a theme that has only its stop words for a name.
        return self._with(narrowed, has_own_terms=self.has_own_terms or bool(foreign))

    def without_noise(self) -> Study:
        """Drop the bursts and the handles among the top words, as a step of its own."""
        bursts = bursty_terms(self.top_words, self.kept.lengths)
        addressed = handles(self.top_words, self.kept)
        if not bursts + addressed:
            return self
        stages = self.stages.narrowed(self.kept.drop(bursts + addressed))
        return self._with(
            stages, bursts=tuple(bursts), handles=tuple(addressed), has_own_terms=True
        )

    def _with(self, stages: Stages, **changes: Any) -> Study:
        """Take other terms, and keep what has been found in the texts themselves."""
        changed = replace(self, stages=stages, **changes)
        vars(changed).update(passages=self.passages, mix=self.mix)
        return changed

    @property
    def corpus(self) -> Corpus:
        return self.stages.texts

    @property
    def words(self) -> Tokens:
        return self.stages.words

    @property
    def kept(self) -> Tokens:
        return self.stages.kept

    @cached_property
    def names(self) -> pd.Index:
        return self.corpus._documents.index

    @property
    def vectors(self) -> Comparable:
        """What documents are compared by."""
        return self.weights if self.meanings is None else self.meanings

    @cached_property
    def timeline_or_reason(self) -> Timeline | str:
        return find_timeline(self.corpus.meta, self.date_column, self.period)

    @property
    def timeline(self) -> Timeline | None:
        return None if isinstance(self.timeline_or_reason, str) else self.timeline_or_reason

    @cached_property
    def passages(self) -> Passages:
        return Passages.of(self.corpus, self.word_count)

    @cached_property
    def mix(self) -> Mix | None:
        return Mix.of(self.passages)

    @cached_property
    def subjects(self) -> Subjects:
        return find_subjects(self.passages, self.stages, self.counts, self.has_own_terms)

    @cached_property
    def theme_terms(self) -> dict[int, list[Term]]:
        found = self.subjects.terms(self.stages)
        return {theme: list(map(self.term, texts)) for theme, texts in found.items()}

    @cached_property
    def theme_titles(self) -> dict[int, str]:
        """Name each theme by its top terms, and by its number too where those do not tell it apart."""
        titles: dict[int, str] = {}
        for theme, terms in self.theme_terms.items():
            title = ", ".join(shorten(term.title, 24) for term in terms[:3])
            is_own = title and title not in titles.values()
            titles[theme] = title if is_own else f"{title} (theme {theme})".strip()
        return titles

    @property
    def lacks_english(self) -> str:
        """Why the models of English cannot read the texts, or nothing."""
        language = language_name(self.corpus.language)
        return f"Only English can be read for this, not {language}." * (
            self.corpus.language != "en"
        )

    @cached_property
    def sentiment(self) -> tuple[Passages, pd.DataFrame]:
        """Some passages, or all, and the sentiment of each."""
        passages = self.passages.sample_words(MOST_SCORED_WORDS)
        return passages, passages.corpus.sentiment()

    @cached_property
    def holds_opinions(self) -> bool:
        if self.lacks_english:
            return False
        scores = (
            self.passages.sample_words(30_000).corpus.sentences().sentiment()["sentiment_score"]
        )
        return bool((scores.abs() > STRONG_SCORE).mean() >= OPINIONATED)

    @cached_property
    def by(self) -> str | list[str] | None:
        """The columns that group the documents: the user's choice, or else their folders."""
        meta = self.corpus.meta
        if self.chosen_label is None and FOLDER_COLUMN in meta:
            is_grouping = 1 < meta[FOLDER_COLUMN].nunique(dropna=False) < len(meta)
            return FOLDER_COLUMN if is_grouping else None
        return self.chosen_label

    @property
    def label(self) -> str | None:
        """What a reader calls those columns."""
        return " / ".join(self.by) if isinstance(self.by, list) else self.by

    @cached_property
    def groups(self) -> pd.Categorical[str] | None:
        """Each document's group, in the labels' own order, or by value if they all spell numbers."""
        if self.by is None:
            return None
        if isinstance(self.by, list):
            found = find_groups(self.corpus._documents, self.by)
            column = pd.Series(found.names()[found.codes])
        else:
            column = self.corpus.meta[self.by].convert_dtypes()  # One gap turns 2019 into 2019.0.
        codes, labels = pd.factorize(column, sort=True)
        names = np.array(
            [name.strip() or NO_LABEL for name in labels.astype(str)] + [NO_LABEL], object
        )
        order = pd.Series(pd.unique(names[names != NO_LABEL]))
        if (numbers := pd.to_numeric(order, errors="coerce")).notna().all():
            order = order[numbers.argsort(kind="stable")]
        return pd.Categorical(names[codes], [*order, NO_LABEL]).remove_unused_categories()

    @cached_property
    def group_sizes(self) -> pd.Series:
        """The number of documents in each of the largest groups. Empty without two to compare."""
        if self.groups is None or self.groups[self.filled].unique().size < 2:
            return pd.Series(dtype=int)
        sizes = pd.Series(np.bincount(self.groups.codes), self.groups.categories)
        return sizes[sizes.index.isin(sizes.nlargest(MOST_GROUPS).index)]

    @cached_property
    def word_count(self) -> int:
        return int(self.words.lengths.sum())

    @cached_property
    def top_words(self) -> pd.DataFrame:
        return self.kept.frequencies(top=TOP_TERMS)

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
        return positions[np.argsort(self.groups.codes[positions], kind="stable")]

    @cached_property
    def occurrences(self) -> Occurrences:
        stream = self.kept._stream
        return Occurrences(stream, spelled((unstemmed(stream) if stream.stemmer else stream).forms))

    @cached_property
    def across_gaps(self) -> bool | str:
        """What the n-grams among the terms may span."""
        step = self.stages.terms.recipe.find(Ngrams)
        return step.across_gaps if step else False

    def term(
        self,
        text: str,
        group: str | None = None,
        document: int | None = None,
        is_phrase: bool = False,
    ) -> Term:
        """Give a counted term the title that a reader knows it by: no stem, and no space in Chinese."""
        term = Term(text, text, group, document, False if is_phrase else self.across_gaps)
        return replace(term, title=next(iter(self.occurrences.spellings(self.matches(term))), text))

    def matches(self, term: Term) -> Array:
        """Find the uses of a term that were counted."""
        matches = self.occurrences.find(term.text, term.across_gaps)
        if term.document is not None:
            ends = self.kept._stream.offsets[term.document : term.document + 2]
            return matches[slice(*matches[:, 0].searchsorted(ends))]
        if term.group is not None and self.groups is not None:
            codes = self.groups.codes[self.occurrences.owners(matches)]
            return matches[codes == self.groups.categories.get_loc(term.group)]  # type: ignore[no-any-return]
        return matches

    def selection(self, most: int) -> NDArray[np.intp]:
        """Pick up to `most` positions from `filled`, evenly spaced."""
        return self.filled[evenly_spaced(len(self.filled), most)]

    def name(self, position: int) -> str:
        """Name a document. A bare number would read as a count."""
        name = self.names[position]
        return f"#{name}" if self.names.dtype.kind in "iu" else str(name)

    def group_name(self, group: str) -> str:
        """Name a group outside its table, where a bare number would say nothing."""
        is_bare = not any(map(str.isalpha, group)) or group in ("True", "False")
        return f"{shorten(self.label, 20)} {shorten(group, 40)}" if is_bare else shorten(group, 40)

    def source(self, position: int) -> str:
        """Describe a document by its name, group and date."""
        group = "" if self.groups is None else self.group_name(str(self.groups[position]))
        date = self.timeline.date(position) if self.timeline else ""
        return " · ".join(filter(None, (shorten(self.name(position), 30), group, date)))

    def quote(self, passages: Passages, row: int) -> Quote:
        """Give a whole passage."""
        return Quote(self.source(passages.owners[row]), passages.corpus._texts[row].strip())

    def opening(self, position: int, most: int) -> str:
        """Give a document's first words: a row number alone tells a reader nothing about it."""
        return opening(self.corpus._texts[position], most)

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

    def describe_groups(self) -> str:
        """Say which groups a section shows, unless it shows them all."""
        total = 0 if self.groups is None else len(self.groups.categories)
        shown = len(self.group_sizes)
        return f"Shown: the {shown:,} largest of {total:,} groups." * (0 < shown < total)


def opening(text: str, most: int) -> str:
    """Give the first `most` characters of a text, on one line."""
    start = " ".join(text.lstrip()[: 20 * most].split())
    return start if len(start) <= most else f"{start[: most - 1].rstrip()}…"
