"""The steps that give each document a score for each topic or cluster."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, check_indices, check_vector
from lexloom.core.compute.threads import one_library_thread
from lexloom.core.messages.options import whole_number
from lexloom.core.savable import require
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.dense_products import times_dense
from lexloom.core.sparse.ranking import where_true
from lexloom.core.text.phrases import places_of
from lexloom.core.text.strings import Strings
from lexloom.explore import themes
from lexloom.features.weighting import unit_rows
from lexloom.language.case import lower
from lexloom.recipe.base import Step, learned
from lexloom.recipe.encoding import AnyEncode, Embedded
from lexloom.recipe.vector_steps import among


@dataclass(frozen=True, eq=False, repr=False)
class ThemeStep[Taken](Step[Taken, Array]):
    """Scores documents against `k` themes, which are numbered from the largest."""

    k: int
    seed: int = 0
    components: Array = learned()
    """A row of length 1 for each theme."""
    columns: Array | None = learned()
    """The columns of a term matrix that `components` is about."""

    gives = "themes"

    def _checked(self) -> dict[str, Any]:
        return {"k": whole_number("k", self.k), "seed": whole_number("seed", self.seed, 0) % 2**32}

    def fit(self, data: Taken) -> Self:
        return self.fit_apply(data)[0]

    def fit_apply(self, data: Taken) -> tuple[Self, Array]:
        # On one BLAS thread the sums, and so the themes, are the same on any number of cores.
        with one_library_thread():
            step = self._learn(data)
        scores = step.apply(data)
        sizes = np.bincount(scores.argmax(axis=1)[scores.any(axis=1)], minlength=self.k)
        order = np.argsort(-sizes, kind="stable")
        return replace(step, components=step.components[order]), np.ascontiguousarray(
            scores[:, order]
        )

    @property
    def distinctions(self) -> Array:
        """The components, without what all clusters share, which says nothing about one."""
        is_shared = self.verb == "cluster" and self.k > 1
        return self.components - self.components.mean(axis=0) if is_shared else self.components

    def check_width(self, width: int) -> None:
        """Refuse themes from a file that were learned on other columns."""
        require(
            self.components.ndim == 2
            and self.components.dtype == np.float32
            and len(self.components) == self.k
        )
        if self.takes == "weights":
            check_vector(self.columns, np.int32, self.components.shape[1])
            assert self.columns is not None
            check_indices(self.columns, width)
        else:
            require(self.components.shape[1] == width)

    def _learn(self, data: Taken) -> Self:
        raise NotImplementedError

    def _narrowed(self, rows: Rows) -> Rows:
        """Keep the positive weights of the telling columns, scaled to length 1."""
        assert self.columns is not None
        columns = places_of(self.columns, rows.width)[rows.columns]
        kept = (columns >= 0) & (rows.values > 0)
        return unit_rows(
            where_true(Rows(rows.values, columns, rows.offsets, len(self.columns)), kept)
        )


class FindTopics(ThemeStep[Rows], saved_as="FindTopics"):
    """Writes each document as a mix of topics."""

    verb, takes = "topics", "weights"

    def apply(self, data: Rows) -> Array:
        return themes.topic_weights(self._narrowed(data), self.components)

    def _learn(self, data: Rows) -> Self:
        step = replace(self, columns=themes.telling_columns(data, for_topics=True))
        return replace(step, components=themes.find_topics(step._narrowed(data), self.k, self.seed))


class ClusterTerms(ThemeStep[Rows], saved_as="ClusterTerms"):
    """Gives each document's cosine with the centre of each cluster of term weights."""

    verb, takes = "cluster", "weights"

    def apply(self, data: Rows) -> Array:
        return times_dense(self._narrowed(data), self.components.T)

    def _learn(self, data: Rows) -> Self:
        step = replace(self, columns=themes.telling_columns(data, for_topics=False))
        return replace(
            step, components=themes.find_term_centres(step._narrowed(data), self.k, self.seed)
        )


@dataclass(frozen=True, eq=False, repr=False)
class ClusterVectors(ThemeStep[Embedded], saved_as="ClusterVectors"):
    """Does the same for document vectors."""

    words: Strings | None = learned()
    """The documents' telling words, if their texts were at hand. Some of them name each cluster."""
    word_scores: Array | None = learned()
    """How well each of them names each cluster, so that names need no model."""

    verb, takes = "cluster", "vectors"

    def named(self, encode: AnyEncode, words: Strings | None) -> Self:
        """Score words as the clusters' names: the documents' own, or else the encoder's."""
        words, scores = encode.cosines(self.distinctions, words)
        return replace(self, words=words, word_scores=scores)

    def only(self, own: Strings) -> Self:
        if self.words is None:
            return self
        kept = among(lower(self.words, "en"), lower(own, "en"))
        if not len(kept):
            return replace(self, words=None, word_scores=None)
        scores = None if self.word_scores is None else self.word_scores[:, kept]
        return replace(self, words=self.words.take(kept), word_scores=scores)

    def apply(self, data: Embedded) -> Array:
        return unit_vectors(data.matrix) @ self.components.T

    def _learn(self, data: Embedded) -> Self:
        centres = themes.find_centres(unit_vectors(data.matrix), self.k, self.seed)
        return replace(self, components=centres, word_scores=None)

    def _validate(self) -> None:
        super()._validate()
        if (scores := self.word_scores) is not None:
            require(self.words is not None and scores.shape == (self.k, len(self.words)))
            require(scores.dtype == np.float32)
