"""The steps that count and weigh."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.errors import InputError, listing, warn
from lexloom.core.messages.options import flag, number, one_of, whole_number, word_list
from lexloom.core.messages.spelling import instead, joined, keyword, option
from lexloom.core.savable import require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.phrases import Terms, distinct, places_of, spelled, subset, term_order
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.features.counting import Tally
from lexloom.features.weighting import IDF, NORMS, TF, inverse_frequency, weigh
from lexloom.recipe.base import Step, learned
from lexloom.recipe.short_route import ShortText
from lexloom.segment.tokenizer import nfc

_LIMITS = ("min_docs", "max_docs", "min_share", "max_share", "max_terms")


class NoTermsError(InputError):
    """The steps before counting left nothing to count."""


@dataclass(frozen=True, eq=False, repr=False)
class Count(Step[Stream, Counts], saved_as="Count"):
    """Gives each term a column, and counts."""

    binary: bool = False
    vocabulary: tuple[str, ...] | None = None
    min_docs: int | None = None
    max_docs: int | None = None
    min_share: float | None = None
    max_share: float | None = None
    max_terms: int | None = None
    terms: Terms = learned()
    frequency: Array = learned()
    """The number of documents that had each term."""
    documents: int = learned()

    verb, takes, gives = "count", "tokens", "counts"
    unit: ClassVar[int] = 1
    """What one plain token counts for."""

    def _checked(self) -> dict[str, Any]:
        given: dict[str, Any] = {}
        for name in _LIMITS:
            limit = getattr(self, name)
            if limit is not None and name.endswith("share"):
                hint = "For a number of documents, use " + keyword(f"{name[:3]}_docs") + "."
                given[name] = number(keyword(name), limit, 0, 1, hint)
            elif limit is not None:
                hint = "For a share of the documents, use " + keyword(f"{name[:3]}_share") + "."
                given[name] = whole_number(
                    keyword(name), limit, hint=hint if "docs" in name else ""
                )
        vocabulary: Any = self.vocabulary
        if vocabulary is not None:
            if given:
                raise InputError(
                    keyword("vocabulary")
                    + " fixes the columns, so leave out "
                    + joined(map(keyword, given))
                    + "."
                )
            if isinstance(
                vocabulary, Mapping
            ):  # As scikit-learn has it: from a term to its column.
                vocabulary = sorted(vocabulary, key=vocabulary.__getitem__)
            if not (vocabulary := word_list("vocabulary", vocabulary)):
                raise InputError(
                    keyword("vocabulary") + " is empty. List at least one term, or leave it out."
                )
        return given | {"binary": flag("binary", self.binary), "vocabulary": vocabulary}

    @cached_property
    def _table(self) -> Vocabulary:
        return Vocabulary.of(spelled(self.terms))[0]

    def counted(self, data: Stream) -> tuple[Stream, Array | None]:
        """Give the tokens to count, and what each entry counts for if that is not always 1."""
        return data, None

    def counted_in_one(self, text: ShortText) -> dict[str, int]:
        """Count the terms of one text."""
        times: dict[str, int] = {}
        for token in text.kept():  # A Counter takes longer to set up than this does to finish.
            times[token] = times.get(token, 0) + 1
        return times

    def _tally(self, data: Stream) -> tuple[Terms, Tally]:
        data, weights = self.counted(data)
        found, places = distinct(data.forms, data.hidden == 0)
        return found, Tally(data.ids, data.offsets, places, len(found), weights)

    def apply(self, data: Stream) -> Counts:
        found, tally = self._tally(data)
        return tally.arrange(self.columns_of_terms(found), len(self.terms), self.binary)

    def columns_of_terms(self, terms: Terms) -> Array:
        """Give each term's column, or -1."""
        return self._table.find(spelled(terms))

    def columns_of(self, stream: Stream) -> Array:
        """Give each entry's column, or -1."""
        return np.where(stream.hidden == 0, self.columns_of_terms(stream.forms), -1)

    def apply_to_one(self, text: ShortText) -> Counts:
        times = self.counted_in_one(text)
        row = dict(zip(self._table.find_few(list(times)), times.values(), strict=True))
        row.pop(-1, None)
        size = len(row)
        values = (
            np.ones(size, np.int64) if self.binary else np.fromiter(row.values(), np.int64, size)
        )
        rows = Rows(
            values, np.fromiter(row, np.int32, size), np.array((0, size)), len(self.frequency)
        )
        return Counts(rows, np.array((sum(times.values()),)))

    def fit(self, data: Stream) -> Self:
        return self.fit_apply(data)[0]

    def fit_apply(self, data: Stream) -> tuple[Self, Counts]:
        found, tally = self._tally(data)
        step, columns, dropped = self.choose(found, tally.frequency(), tally.totals, len(data))
        counts = replace(tally.arrange(columns, len(step.terms), self.binary), dropped=dropped)
        counts.__dict__["frequency"] = step.frequency
        return step, counts

    def choose(
        self, found: Terms, frequency: Array, totals: Callable[[], Array], documents: int
    ) -> tuple[Self, Array, Terms]:
        """Learn from distinct terms, given the documents and the tokens that each has.

        Also give each one's column or -1, and those that the limits left out.
        """
        if self.vocabulary is not None:
            return *self._choose_listed(found, frequency, documents), Strings.from_list([])
        if not frequency.any():
            raise NoTermsError("No terms are left to count.")
        if not (wanted := self.within_limits(frequency, documents)).any():
            raise self.leaves_nothing(frequency, documents)
        terms, chosen = subset(found, wanted)
        chosen = self.most_used(chosen[term_order(terms)], frequency, totals)
        places = places_of(chosen, len(found))
        dropped = found.take(np.flatnonzero((places < 0) & (frequency > 0)))
        step = replace(
            self, terms=found.take(chosen), frequency=frequency[chosen], documents=documents
        )
        return step, places, dropped

    def most_used(self, chosen: Array, frequency: Array, totals: Callable[[], Array]) -> Array:
        """Keep `max_terms` of the `chosen` positions, in their order. The earlier wins a tie."""
        if self.max_terms is None or len(chosen) <= self.max_terms:
            return chosen
        popularity = (frequency if self.binary else totals())[chosen]
        return chosen[np.sort(np.argsort(-popularity, kind="stable")[: self.max_terms])]

    def respelled(self, spell: Callable[[str], str]) -> Self:
        """Spell `vocabulary` as the tokens are, but for terms that it has in that spelling too."""
        listed = set(self.vocabulary or ())
        terms = (term if spell(term) in listed else spell(term) for term in self.vocabulary or ())
        return replace(self, vocabulary=tuple(terms)) if listed else self

    def with_listed_terms(self) -> Self:
        """Give the step whose terms are those of `vocabulary`."""
        terms = Strings.from_list(self.vocabulary or ()).map_non_ascii(nfc)
        step = replace(self, terms=terms)
        if len(step._table) < len(terms):
            first = np.flatnonzero(step._table.find(terms) != np.arange(len(terms)))[0]
            raise InputError(
                keyword("vocabulary") + f' has "{terms[first]}" twice. List each term once.'
            )
        return step

    def _choose_listed(self, found: Terms, frequency: Array, documents: int) -> tuple[Self, Array]:
        step = self.with_listed_terms()
        columns = step.columns_of_terms(found)
        listed = step.by_column(columns, frequency)
        if unseen := spelled(step.terms).take(np.flatnonzero(listed == 0)).to_list():
            warn(
                f"These terms of vocabulary never occur, so their columns are empty: {listing(unseen)}. "
                "Terms are matched as the earlier steps spell them, such as in lower case."
            )
        return replace(step, frequency=listed, documents=documents), columns

    def by_column(self, columns: Array, values: Array) -> Array:
        """Put each value in its column, unless that is -1. The other columns get 0."""
        arranged = np.zeros(len(self.terms) + 1, np.int64)
        arranged[columns] = values
        return arranged[:-1]

    def only(self, own: Array) -> Self:
        """Give the other columns a placeholder for their term. They keep their places."""
        others = np.flatnonzero(~own)
        if self.vocabulary is not None or not len(others):
            return self
        names = pc.binary_join_element_wise("[unused#", pa.array(others).cast(pa.string()), "]", "")
        terms = spelled(self.terms).replace(others, Strings.from_arrow(names))
        return replace(self, terms=terms, frequency=self.frequency * own)

    @cached_property
    def has_term(self) -> Array:
        """Marks the columns that `only` has not emptied."""
        return (self.frequency > 0) | (self.vocabulary is not None)

    def has_columns_of(self, other: Count) -> bool:
        """Tell whether two steps have the same terms, wherever both still know them."""
        if other is self or len(other.terms) != len(self.terms):
            return other is self
        named = self.has_term & other.has_term
        if named.all():
            return spelled(self.terms) == spelled(other.terms)
        mine, theirs = (spelled(subset(it.terms, named)[0]) for it in (self, other))
        return self.documents == other.documents and mine == theirs

    def within_limits(self, frequency: Array, documents: int) -> Array:
        """Mark the terms that are in neither too few documents nor too many."""
        wanted = frequency >= max(self.min_docs or 1, 1)
        if self.max_docs is not None:
            wanted &= frequency <= self.max_docs
        if self.min_share is not None:
            wanted &= frequency / documents >= self.min_share
        if self.max_share is not None:
            wanted &= frequency / documents <= self.max_share
        return wanted

    def leaves_nothing(self, frequency: Array, documents: int) -> InputError:
        """Build the error for limits that no term is within."""
        limits = [option(it, value) for it in _LIMITS if (value := getattr(self, it)) is not None]
        return InputError(
            instead(repr(self), joined(limits))
            + f" leaves no terms: each is in {frequency[frequency > 0].min():,} to "
            f"{frequency.max():,} of the {documents:,} documents. Loosen the limits."
        )

    def _validate(self) -> None:
        super()._validate()
        check_vector(self.frequency, np.int64, len(self.terms))


class Weighting(Step[Counts, Rows]):
    """A step that turns counts into weights."""

    takes, gives = "counts", "weights"
    idf_values: Array

    def fit(self, data: Counts) -> Self:
        return self.fit_totals(len(data.rows), data.frequency, int(data.lengths.sum()))

    def fit_totals(self, documents: int, frequency: Array, tokens: int) -> Self:
        """Do as `fit`, given the numbers of all documents and tokens, and of each term's documents."""
        raise NotImplementedError

    def check_follows(self, earlier: Weighting | None) -> None:
        """Refuse a second weighting."""
        if earlier:
            raise InputError(
                f"This matrix is already weighted by {earlier!r}. Call {self.verb}() on the counts."
            )

    def check_width(self, width: int) -> None:
        """Refuse weights from a file that were learned on other columns."""
        check_vector(self.idf_values, np.float64, width)
        require(np.isfinite(self.idf_values).all())


@dataclass(frozen=True, eq=False, repr=False)
class Tfidf(Weighting, saved_as="Tfidf"):
    """Weighs by term frequency and inverse document frequency."""

    tf: str = "count"
    idf: str | None = "smooth"
    norm: str | None = "l2"
    idf_values: Array = learned()

    verb = "tfidf"

    def fit_totals(self, documents: int, frequency: Array, tokens: int) -> Self:
        return replace(self, idf_values=inverse_frequency(self.idf, documents, frequency))

    def apply(self, data: Counts) -> Rows:
        return data.rows.with_values(weigh(data, TF[self.tf], self.idf_values, self.norm))

    def _checked(self) -> dict[str, Any]:
        choices: dict[str, Any] = {"tf": TF, "idf": IDF, "norm": NORMS}
        return {
            name: one_of(keyword(name), getattr(self, name), own) for name, own in choices.items()
        }


@dataclass(frozen=True, eq=False, repr=False)
class Bm25(Weighting, saved_as="Bm25"):
    """Weighs by Okapi BM25, with Lucene's idf, which is never negative."""

    k1: float = 1.2
    b: float = 0.75
    idf_values: Array = learned()
    mean_length: float = learned()
    unit: int = field(default=1, repr=False)
    """The count that stands for one occurrence."""

    verb = "bm25"

    def fit_totals(self, documents: int, frequency: Array, tokens: int) -> Self:
        idf = np.log1p((documents - frequency + 0.5) / (frequency + 0.5))
        return replace(self, idf_values=idf, mean_length=tokens / max(documents, 1))

    def apply(self, data: Counts) -> Rows:
        def saturated(rows: Rows, lengths: Array) -> Array:
            damping = (
                self.unit * self.k1 * (1 - self.b + self.b * lengths / (self.mean_length or 1))
            )
            return rows.values * (self.k1 + 1) / (rows.values + rows.spread(damping))  # type: ignore[no-any-return]

        return data.rows.with_values(weigh(data, saturated, self.idf_values, None))

    def _checked(self) -> dict[str, Any]:
        whole_number("unit", self.unit)
        return {"k1": number("k1", self.k1), "b": number("b", self.b, 0, 1)}
