"""The steps of word vectors: training them, and averaging them for each document."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from lexloom.compare.fusion import FOR_TIES
from lexloom.core.compute.arrays import (
    Array,
    check_memory,
    check_vector,
    lengths_of,
    offsets_of,
    owners_of,
)
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import number, one_of, whole_number
from lexloom.core.messages.spelling import instead, keyword, option
from lexloom.core.messages.wording import counted
from lexloom.core.sparse.csr import Counts
from lexloom.core.sparse.dense_products import times_dense
from lexloom.core.text.expansion import expand
from lexloom.core.text.phrases import distinct, places_of, spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.embeddings.published import Table, are_equal
from lexloom.embeddings.table import WordTable
from lexloom.features.counting import count_all, term_totals
from lexloom.features.weighting import inverse_frequency
from lexloom.language.codes import language_name
from lexloom.language.lemmas import is_known_word
from lexloom.models.published import content_of
from lexloom.recipe.base import Step, learned
from lexloom.recipe.encoding import AnyEncode, Embedded, Encode
from lexloom.recipe.language_steps import unstemmed
from lexloom.recipe.token_steps import Lower, Words

WEIGHTS = ("mean", "tfidf", "sif")

_SIF_SMOOTHING = 1e-3
_SIF_LEAST_DOCUMENTS = 10  # Among fewer, the common direction is mostly the documents' own meaning.


def among(words: Strings, others: Strings) -> Array:
    """Give the positions of the words that are also in `others`."""
    return np.flatnonzero(Vocabulary.of(others)[0].find(words) >= 0)


@dataclass(frozen=True, eq=False, repr=False)
class Embed(Encode[Stream], saved_as="Embed"):
    """Averages the vectors of each document's words."""

    table: Table = field(repr=False)
    knows_stems: bool = field(repr=False)
    weights: str = "mean"
    checks_words: bool = field(default=False, repr=False)
    """Whether only words of the English dictionary count as covered. Sub-words would cover anything."""
    terms: Strings | None = learned()
    term_weights: Array | None = learned()
    """A weight for each of `terms`, and last that of any other word."""
    direction: Array | None = learned()
    """For SIF, what all documents have in common."""

    takes = "tokens"

    @property
    def width(self) -> int:
        return self.table.width

    @property
    def search_weight(self) -> float:
        # The mean of plain word vectors often ranks far worse than words do.
        return FOR_TIES if content_of(self.table).tokenizer is None else 0.3

    @property
    def learned_words(self) -> Strings | None:
        return self.terms

    @cached_property
    def _vocabulary(self) -> Vocabulary | None:
        return None if self.terms is None else Vocabulary.of(self.terms)[0]

    def apply(self, data: Stream) -> Embedded:
        return self._without_direction(self._average(*self.count(data), data.language))

    def fit(self, data: Stream) -> Self:
        return self.fit_apply(data)[0]

    def fit_apply(self, data: Stream) -> tuple[Self, Embedded]:
        words, counts = self.count(data)
        step = self
        if self.weights != "mean":
            step = self.with_weights(words, counts.frequency, counts.rows.column_sums(), len(data))
        embedded = step._average(words, counts, data.language)
        if self.weights == "sif":
            step = step.with_direction(embedded.moments())
        return step, step._without_direction(embedded)

    def with_weights(self, words: Strings, frequency: Array, totals: Array, documents: int) -> Self:
        """Learn the weights of words, given the documents and the tokens that each has."""
        if self.weights == "tfidf":
            weights = inverse_frequency("smooth", documents, np.append(frequency, 0))
        else:
            shares = np.append(totals, 0) / max(totals.sum(), 1)
            weights = _SIF_SMOOTHING / (_SIF_SMOOTHING + shares)
        return replace(self, terms=words, term_weights=weights, direction=None)

    def with_direction(self, moments: Array) -> Self:
        """Learn what the documents have in common, from their `moments`."""
        if moments[-1, -1] < _SIF_LEAST_DOCUMENTS:
            return self
        direction = np.linalg.eigh(moments[:-1, :-1])[1][:, -1]
        return replace(self, direction=direction.astype(np.float32))

    def only(self, own: Strings) -> Self:
        if self.terms is None or self.term_weights is None:
            return self
        kept = among(self.terms, own)
        weights = self.term_weights[np.append(kept, -1)]
        return replace(self, terms=self.terms.take(kept), term_weights=weights)

    def matches(self, other: AnyEncode) -> bool:
        return (
            isinstance(other, Embed)
            and np.array_equal(self.direction, other.direction)  # type: ignore[arg-type]
            and are_equal(self.table, other.table)
        )

    @property
    def only_language(self) -> str | None:
        return self.table.language

    def check_language(self, language: str) -> None:
        if (
            own := self.table.language
        ) is not None and own != language:  # Sub-words would cover it.
            raise InputError(
                f"The pretrained vectors are for {language_name(own)}, and "
                f"would mislead on {language_name(language)}. Use multilingual ones, as in "
                + instead(
                    'lx.Vectors.load("minishlab/potion-multilingual-128M")',
                    option("vectors", "minishlab/potion-multilingual-128M"),
                )
                + ", or train your own with word2vec."
            )

    def weighted(self, weights: str) -> Self:
        return self.of(table=self.table, knows_stems=self.knows_stems, weights=weights)

    def words_in(self, data: Stream, language: str) -> Strings:
        return self.count(data)[0]

    def named_by(self, data: Stream, language: str) -> tuple[Strings, Counts]:
        return self.count(Lower().apply(Words().apply(data)))

    def cosines(self, directions: Array, words: Strings | None) -> tuple[Strings, Array]:
        return content_of(self.table).cosines(directions, words)

    def effects(self, document: Stream, direction: Array) -> tuple[list[str], Array]:
        ids = document.kept()[0]
        alone = self.apply(document.but(ids=ids, offsets=np.arange(len(ids) + 1))).matrix
        return document.to_lists()[0], alone @ direction / (np.linalg.norm(alone.sum(axis=0)) or 1)

    def count(self, stream: Stream) -> tuple[Strings, Counts]:
        """Give the words to look up, and their counts."""
        self.check_language(stream.language)
        if stream.stemmer and not self.knows_stems and stream.originals is not None:
            stream = unstemmed(stream)
        words, counts = count_all(stream)
        return spelled(words), counts

    def _average(self, words: Strings, counts: Counts, language: str) -> Embedded:
        table = content_of(self.table)
        members, starts = table.parts(words, language)
        rows, owners = counts.rows, owners_of(counts.rows.offsets)
        weights = rows.values * (lengths_of(starts) > 0).astype(np.float64)[rows.columns]
        total = known = np.bincount(owners, weights, len(rows))
        if self._vocabulary is not None and self.term_weights is not None:
            weights *= self.term_weights[self._vocabulary.find(words)][rows.columns]
        if self.weights == "tfidf":
            total = np.bincount(owners, weights, len(rows))
        matrix = times_dense(rows.with_values(weights), table.matrix, (members, starts))
        matrix /= np.where(total > 0, total, 1).astype(np.float32)[:, np.newaxis]
        if self.checks_words:
            is_word = np.fromiter(map(_is_english, words.to_list()), bool, len(words))
            known = np.bincount(owners, rows.values * is_word[rows.columns], len(rows))
        return Embedded(matrix, known / np.maximum(counts.lengths, 1))

    def _without_direction(self, embedded: Embedded) -> Embedded:
        if self.direction is None:
            return embedded
        along = np.einsum("ij,j->i", embedded.matrix, self.direction)
        return Embedded(embedded.matrix - np.outer(along, self.direction), embedded.coverage)

    def _checked(self) -> dict[str, Any]:
        return {"weights": one_of("weights", self.weights, WEIGHTS)}

    def _validate(self) -> None:
        super()._validate()
        if self.terms is not None:
            check_vector(self.term_weights, np.float64, len(self.terms) + 1)
        if self.direction is not None:
            check_vector(self.direction, np.float32, self.width)


@lru_cache(1 << 16)
def _is_english(word: str) -> bool:
    return is_known_word(word) or is_known_word(word.title())


@dataclass(frozen=True, eq=False, repr=False)
class Word2vec(Step[Stream, tuple[WordTable, Array]], saved_as="Word2vec"):
    """Trains word vectors, from all documents at once. In a recipe it is only a record."""

    dimensions: int = 100
    window: int = 5
    negative: int = 5
    min_count: int = 5
    epochs: int = 5
    model: str = "skipgram"
    seed: int = 0
    subsample: float = 1e-3
    learning_rate: float | None = None

    verb, takes, gives = "word2vec", "tokens", "word vectors"

    def _checked(self) -> dict[str, Any]:
        least = {
            "dimensions": 1,
            "window": 1,
            "negative": 1,
            "min_count": 1,
            "epochs": 1,
            "seed": 0,
        }
        rate = self.learning_rate
        return dict(
            {name: whole_number(name, getattr(self, name), low) for name, low in least.items()},
            model=one_of("model", self.model, ("skipgram", "cbow")),
            subsample=number("subsample", self.subsample, 0, 1),
            learning_rate=None if rate is None else number("learning_rate", rate, 0, 1),
        )

    def apply(self, data: Stream) -> tuple[WordTable, Array]:
        """Give the vectors of the words that are frequent enough, and their counts, the highest first."""
        from lexloom.embeddings import word2vec

        words, places = distinct(data.forms, data.hidden == 0, ordered=True)
        counts = term_totals(data.ids, places, len(words))
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= self.min_count)]
        if len(order) < 2:
            raise InputError(
                "The corpus is too small for " + option("min_count", self.min_count) + ": of its "
                f"{counted(len(words), 'distinct word')}, "
                "fewer than two occur that often. Lower "
                + keyword("min_count")
                + ", or use more text."
            )
        size = 12 * len(order) * (self.dimensions + 15)
        check_memory(
            size,
            f"Training {len(order):,} vectors",
            "Raise " + keyword("min_count") + ", or lower dimensions.",
        )
        ranks = np.append(places_of(order, len(words)), np.int32(-1))[places]
        ids, offsets = expand(data.ids, data.offsets, offsets_of(ranks >= 0), ranks[ranks >= 0])
        settings = {name: value for name, value in asdict(self).items() if name != "min_count"}
        matrix = word2vec.train(ids, offsets, counts[order], **settings)
        return WordTable(spelled(words.take(order)), matrix), counts[order]
