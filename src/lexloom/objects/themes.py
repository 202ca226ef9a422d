"""Topics and clusters."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array, owners_of
from lexloom.core.messages.options import whole_number
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import beside
from lexloom.core.metadata.groups import find_groups
from lexloom.core.savable import require
from lexloom.core.sparse.ranking import best_of_table, ranks_in
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import Terms
from lexloom.explore.frequencies import term_column
from lexloom.models.references import MissingModelError
from lexloom.objects.collection import Collection
from lexloom.objects.replay import replay
from lexloom.recipe.encoding import Encode
from lexloom.recipe.matrix_steps import Count, Weighting
from lexloom.recipe.theme_steps import ClusterVectors, FindTopics, ThemeStep


class Themes(Collection, saved_as="Themes"):
    """The topics or clusters of documents, numbered from 0, the largest first.

    >>> topics = lx.sample().tokenize().words().lower().drop_stopwords().count().topics(6)
    >>> topics.transform(["Knead the dough, then add flour.", ""]).assignments.isna().tolist()
    [False, True]
    """

    _scores: Array
    _origin: Any = None
    """The matrix or vectors of these documents, if the themes were learned from them."""

    unsaved = ("_origin", "_is_new")

    @classmethod
    def _fitted(cls, step: ThemeStep[Any], data: Any, source: Collection) -> Themes:
        step, scores = step.fit_apply(data)
        recipe = source.recipe.then(step)
        return cls._assemble(
            _scores=scores, _documents=source._documents, _recipe=recipe, _origin=source
        )

    @property
    def terms(self) -> pd.DataFrame:
        """The ten top terms of each: `topic` or `cluster`, `rank, term, weight`."""
        return self.top_terms()

    def top_terms(self, k: int = 10) -> pd.DataFrame:
        """List the `k` top terms of each."""
        step, count, encode = self._step, self._recipe.find(Count), self._recipe.find(Encode)
        terms: Terms
        if encode:
            assert isinstance(step, ClusterVectors)
            step = step.named(encode, step.words) if step.word_scores is None else step
            assert step.words is not None
            terms, weights = step.words, np.asarray(step.word_scores)
        else:
            assert count
            assert step.columns is not None
            terms = count.terms.take(step.columns)
            weights = step.distinctions * count.has_term[step.columns]
        return self._ranked(weights, k, "term", partial(term_column, terms), "weight")

    @property
    def labels(self) -> pd.Series:
        """The three top terms of each, as one string."""
        return self._joined_terms(3).reindex(self._numbers(), fill_value="").rename("label")

    @property
    def assignments(self) -> pd.Series:
        """Each document's strongest topic or its cluster; missing if it has no known term."""
        values = pd.arrays.IntegerArray(
            self._scores.argmax(axis=1), np.asarray(~self._scores.any(axis=1))
        )
        return pd.Series(values, self._index(), name=self._kind)

    @property
    def scores(self) -> pd.DataFrame:
        """Each topic's part of each document, or each document's cosine with each cluster's centre."""
        scores = self._parts if self._kind == "topic" else self._scores.astype(np.float64)
        return pd.DataFrame(scores, self._index(), self._numbers(), copy=True)

    def to_pandas(self) -> pd.DataFrame:
        """Give the metadata, with each document's assignment, its top terms and its score."""
        assignments = self.assignments
        added = {
            self._kind: assignments.array,
            f"{self._kind}_terms": self.labels.reindex(assignments).array,
            f"{self._kind}_score": self.scores.max(axis=1).where(assignments.notna()).array,
        }
        table = beside(self.meta, added)
        return table[[*table.columns[len(added) :], *added]]

    def typical(self, k: int = 3) -> pd.DataFrame:
        """List the `k` documents that fit each best: `topic` or `cluster`, `rank, document, score`."""
        is_own = self._scores.argmax(axis=1) == np.arange(self._step.k)[:, np.newaxis]
        names = self._documents.index
        return self._ranked(self._scores.T * is_own, k, "document", names.take, "score")

    def shares(self, by: Any = None, *, period: str | None = None) -> Any:
        """Give each one's share of the documents that have terms: a Series, or a row for each group.

        A document counts toward its cluster, or toward its topics in proportion.
        """
        filled = self._scores.any(axis=1)
        parts = pd.DataFrame(self._parts[filled], columns=self._numbers())
        if by is None and period is None:
            return parts.mean().rename("share")
        groups = find_groups(self._documents, by, period)
        return (
            parts.groupby(groups.codes[filled])
            .mean()
            .reindex(range(len(groups)))
            .set_axis(groups.index())
        )

    def transform(self, texts: Texts) -> Themes:
        """Place new texts among the same topics or clusters."""
        scores, documents = replay(self._recipe.replayed, texts)
        return self._assemble(
            _scores=scores, _documents=documents, _recipe=self._recipe, _is_new=True
        )

    @cached_property
    def _step(self) -> ThemeStep[Any]:
        step = self._recipe.replayed[-1]
        assert isinstance(step, ThemeStep)
        return step

    @property
    def _kind(self) -> str:
        return "topic" if isinstance(self._step, FindTopics) else "cluster"

    @cached_property
    def _parts(self) -> Array:
        if self._kind == "cluster":
            return np.eye(self._step.k)[self._scores.argmax(axis=1)]
        totals = self._scores.sum(axis=1, keepdims=True, dtype=np.float64)
        return self._scores / np.where(totals > 0, totals, 1)

    def _ranked(
        self, table: Array, k: int, item: str, name: Callable[[Array], Any], value: str
    ) -> pd.DataFrame:
        """List the `k` highest cells of each one's row, in columns headed `item` and `value`."""
        best = best_of_table(np.ascontiguousarray(table), whole_number("k", k))
        places = {self._kind: owners_of(best.offsets), "rank": ranks_in(best)}
        return pd.DataFrame({**places, item: name(best.columns), value: best.values})

    def _joined_terms(self, k: int) -> pd.Series:
        return self.top_terms(k).groupby(self._kind)["term"].agg(", ".join)

    def _numbers(self) -> pd.Index:
        return pd.RangeIndex(self._step.k, name=self._kind)

    def _content_at(self, rows: Array) -> dict[str, object]:
        origin = None if self._origin is None else self._origin._take(rows)
        return {"_scores": self._scores[rows], "_origin": origin}

    def _own_terms(self) -> Any:
        count = self._recipe.find(Count)
        if self._origin is not None:
            return self._origin._own_terms() if count else self._origin._words()
        # Without the rows, keep only the terms that the themes are made of.
        return count and np.isin(np.arange(len(count.terms)), np.asarray(self._step.columns))

    def _own_texts(self) -> Any:
        return None if self._origin is None else self._origin._own_texts()

    def _lacks_own_terms(self) -> bool:
        if self._origin is not None:
            return bool(self._origin._lacks_own_terms())
        if (encode := self._recipe.find(Encode)) is None:
            return True
        assert isinstance(self._step, ClusterVectors)
        return encode.learned_words is not None or self._step.words is not None

    def _headline(self) -> str:
        return f"{counted(self._step.k, self._kind)} of {counted(len(self), 'document')}: {self._recipe}"

    def _preview(self) -> pd.DataFrame:
        table = pd.DataFrame({"share": self.shares().round(3)})
        with suppress(MissingModelError):  # Clusters without words of their own borrow the model's.
            table["terms"] = self._joined_terms(6)
        return table.head(30)

    def _validate(self) -> None:
        count, weighting, encode = (self._recipe.find(kind) for kind in (Count, Weighting, Encode))
        require(
            self._scores.dtype == np.float32 and self._scores.shape == (len(self), self._step.k)
        )
        require(self._recipe.replayed[0].takes in ("texts", "lists"))
        if isinstance(encode, Encode):
            self._step.check_width(encode.width)
        else:
            assert isinstance(count, Count)
            assert isinstance(weighting, Weighting)
            self._step.check_width(len(count.terms))
            weighting.check_width(len(count.terms))
