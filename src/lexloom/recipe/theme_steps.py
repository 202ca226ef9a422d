"""The steps that give each document a score for each topic or cluster."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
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
from lexloom.recipe.base import Regroup, Step, learned
from lexloom.recipe.encoding import AnyEncode, Embedded
from lexloom.recipe.vector_steps import among


@dataclass(frozen=True, eq=False, repr=False)
class ThemeStep[Taken](Step[Taken, Array]):
    """Scores documents against `k` themes, which are numbered from the largest, after any seeded ones."""

    k: int
    seed: int = 0
    seeds: tuple[str, ...] = ()
    anchors: Any = field(default=None, compare=False, repr=False)
    """What the recipe makes of each of the `seeds`, until the step is fitted."""
    components: Array = learned()
    """A row of length 1 for each theme."""
    columns: Array | None = learned()
    """The columns of a term matrix that `components` is about."""

    gives = "themes"
    unsaved = ("anchors",)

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
        return replace(step, anchors=None).by_size(scores, sizes)

    def by_size(self, scores: Array, sizes: Array) -> tuple[Self, Array]:
        """Number the themes anew, in the step and in the scores."""
        order = np.argsort(
            np.where(np.arange(self.k) < len(self.seeds), -np.inf, -sizes), kind="stable"
        )
        return self._in_order(order), np.ascontiguousarray(scores[:, order])

    def _in_order(self, order: Array) -> Self:
        return replace(self, components=self.components[order])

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

    def _learn_on_terms(self, data: Rows, find: Callable[..., Array], for_topics: bool) -> Self:
        columns = themes.telling_columns(data, for_topics)
        step = replace(
            self,
            columns=columns if self.anchors is None else np.union1d(columns, self.anchors.columns),
        )
        rows = step._narrowed(data)
        anchors = np.empty((0, rows.width), np.float32)
        if self.anchors is not None:
            anchors = step._narrowed(self.anchors).to_scipy().toarray().astype(np.float32)
        return replace(step, components=find(rows, self.k, self.seed, anchors))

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
        return self._learn_on_terms(data, themes.find_topics, for_topics=True)


class ClusterTerms(ThemeStep[Rows], saved_as="ClusterTerms"):
    """Gives each document's cosine with the centre of each cluster of term weights."""

    verb, takes = "cluster", "weights"

    def apply(self, data: Rows) -> Array:
        return times_dense(self._narrowed(data), self.components.T)

    def _learn(self, data: Rows) -> Self:
        return self._learn_on_terms(data, themes.find_term_centres, for_topics=False)


@dataclass(frozen=True, eq=False, repr=False)
class ClusterVectors(ThemeStep[Embedded], saved_as="ClusterVectors"):
    """Does the same for document vectors."""

    words: Strings | None = learned()
    """The documents' telling words, if their texts were at hand. Some of them name each cluster."""
    word_scores: Array | None = learned()
    """How well each of them names each cluster, so that names need no model."""

    verb, takes = "cluster", "vectors"

    def named(self, encode: AnyEncode, words: Strings | None) -> Self:
        """Score words by their cosines, where the texts cannot tell: `words`, or else the encoder's."""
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

    def _in_order(self, order: Array) -> Self:
        scores = None if self.word_scores is None else self.word_scores[order]
        return replace(super()._in_order(order), word_scores=scores)

    def apply(self, data: Embedded) -> Array:
        return unit_vectors(data.matrix) @ self.components.T

    def _learn(self, data: Embedded) -> Self:
        points = unit_vectors(data.matrix)
        anchors = (
            themes.anchors_near(points, unit_vectors(self.anchors.matrix))
            if self.anchors is not None
            else points[:0]
        )
        centres = themes.find_centres(points, self.k, self.seed, anchors)
        return replace(self, components=centres, word_scores=None)

    def _validate(self) -> None:
        super()._validate()
        if (scores := self.word_scores) is not None:
            require(self.words is not None and scores.shape == (self.k, len(self.words)))
            require(scores.dtype == np.float32)


@dataclass(frozen=True, eq=False, repr=False)
class Merge(Step[Array, Array], saved_as="Merge"):
    """Makes one theme of several. It takes the place of the first."""

    themes: tuple[int, ...]
    columns: Array = learned()
    """Their places among the scores, in order."""
    shares: Array = learned()
    """The part of each in the new theme's terms."""
    adds: bool = field(default=True, repr=False)
    """Whether scores add up, as topics' do. Otherwise the best cosine counts."""

    verb, takes, gives = "merge", "themes", "themes"

    def apply(self, data: Array) -> Array:
        own = data[:, self.columns]
        return self._put(data, own.sum(axis=1) if self.adds else own.max(axis=1))

    def terms(self, weights: Array) -> Array:
        """Merge the themes' rows of weights for terms."""
        return self._put(weights.T, self.shares @ weights[self.columns]).T

    def _put(self, table: Array, merged: Array) -> Array:
        table = np.delete(table, self.columns[1:], axis=1)
        table[:, self.columns[0]] = merged
        return table

    def _validate(self) -> None:
        check_vector(self.columns, np.int64, len(self.themes))
        check_vector(self.shares, np.float64, len(self.themes))
        require(len(self.themes) > 1 and self.columns[0] >= 0 and (np.diff(self.columns) > 0).all())


@dataclass(frozen=True, eq=False, repr=False)
class MixSentences(Regroup[tuple[Array, Array, int], Array], saved_as="MixSentences"):
    """Makes each document a mix of its sentences' clusters. `Themes.transform` does that again."""

    language: str = field(default="en", repr=False)

    verb = "by_document"

    def apply(self, data: tuple[Array, Array, int]) -> Array:
        """Take the sentences' cosines, their documents and the number of those."""
        cosines, owners, documents = data
        mixes = np.zeros((documents, cosines.shape[1]), np.float32)
        np.add.at(mixes, (owners, cosines.argmax(axis=1)), cosines.max(axis=1).clip(min=0))
        return mixes
