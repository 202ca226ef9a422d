"""Topics and clusters."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from lexloom.core.compute.arrays import Array, owners_of
from lexloom.core.compute.intervals import wilson
from lexloom.core.messages.errors import (
    InputError,
    InputTypeError,
    UnknownNameError,
    listing,
    suggestion,
)
from lexloom.core.messages.options import flag, k_or_top, whole_number
from lexloom.core.messages.wording import counted, visible
from lexloom.core.metadata.documents import beside
from lexloom.core.metadata.groups import find_groups
from lexloom.core.savable import require
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.ranking import best_of_table, ranks_in, where_true
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import Terms
from lexloom.core.text.strings import Strings
from lexloom.explore.coherence import npmi
from lexloom.explore.frequencies import term_column
from lexloom.models.references import MissingModelError
from lexloom.objects.collection import Collection
from lexloom.objects.replay import check_language, replay
from lexloom.objects.theme_quotes import CANDIDATES, first_copies, most_telling, quotes_of
from lexloom.recipe.base import Recipe
from lexloom.recipe.document_steps import Sentences
from lexloom.recipe.encoding import Encode
from lexloom.recipe.matrix_steps import Count, Weighting
from lexloom.recipe.theme_steps import ClusterVectors, FindTopics, Merge, MixSentences, ThemeStep
from lexloom.recipe.token_steps import Tokenize


class Themes(Collection, saved_as="Themes"):
    """The topics or clusters of documents, numbered from 0: any seeded ones, then the largest first.

    >>> topics = lx.sample().tokenize().words().lower().drop_stopwords().count().topics(6)
    >>> topics.transform(["Knead the dough, then add flour.", ""]).assignments.isna().tolist()
    [False, True]
    """

    _scores: Array
    _titles: tuple[str, ...] = ()
    """The name that the user gave each of the fitted themes, or an empty one."""
    _coherence: Array | None = None
    _origin: Any = None
    """The matrix or vectors of these documents, if the themes were learned from them."""

    unsaved = ("_origin", "_is_new")

    @classmethod
    def _fitted(cls, step: ThemeStep[Any], source: Any) -> Themes:
        step, scores = step.fit_apply(source._theme_data)
        recipe = source.recipe.then(step)
        return cls._assemble(
            _scores=scores, _documents=source._documents, _recipe=recipe, _origin=source
        )

    @property
    def terms(self) -> pd.DataFrame:
        """The ten top terms of each: `topic` or `cluster`, `rank, term, weight`."""
        return self.top_terms()

    @k_or_top
    def top_terms(self, k: int = 10) -> pd.DataFrame:
        """List the `k` top terms of each."""
        terms, weights = self._term_weights
        best = best_of_table(weights, whole_number("k", k))
        return self._ranked(best, "term", term_column(terms, best.columns), "weight")

    @property
    def labels(self) -> pd.Series:
        """The name of each, if it has one, or else its three top terms."""
        terms = self._joined_terms(3)
        return self._names.where(self._names != "", terms).rename("label")

    @property
    def coherence(self) -> pd.Series:
        """How well the ten top terms of each go together in the documents: NPMI, from -1 to 1."""
        if (values := self._measured_coherence()) is None:
            raise InputError(
                "Coherence needs the documents' terms, and these themes no longer have them. "
                "Ask the themes that were found from the texts."
            )
        return pd.Series(values, self._numbers(), name="coherence", copy=True)

    @property
    def assignments(self) -> pd.Series:
        """Each document's strongest topic or its cluster; missing if it has no known term."""
        numbers = self._numbers().to_numpy()[self._scores.argmax(axis=1)]
        values = pd.arrays.IntegerArray(numbers, np.asarray(~self._scores.any(axis=1)))
        return pd.Series(values, self._index(), name=self._kind)

    @property
    def scores(self) -> pd.DataFrame:
        """Each topic's part of each document, or each document's cosine with each cluster's centre."""
        scores = self._parts if self._kind == "topic" else self._scores.astype(np.float64)
        return pd.DataFrame(scores, self._index(), self._numbers(), copy=True)

    def to_pandas(self) -> pd.DataFrame:
        """Give the metadata, with each document's assignment, its name if any, top terms and score."""
        assignments, kind = self.assignments, self._kind
        named = (
            {f"{kind}_name": self.labels.reindex(assignments).array} if any(self._titles) else {}
        )
        added = {
            kind: assignments.array,
            **named,
            f"{kind}_terms": self._joined_terms(3).reindex(assignments).array,
            f"{kind}_score": self.scores.max(axis=1).where(assignments.notna()).array,
        }
        table = beside(self.meta, added)
        return table[[*table.columns[len(added) :], *added]]

    @k_or_top
    def typical(self, k: int = 3) -> pd.DataFrame:
        """List `k` documents that fit each well: `topic` or `cluster`, `rank, document, score`.

        While the texts are at hand there is a `quote` too, and the documents are distinct and not
        too short to say something.
        """
        k, texts = whole_number("k", k), getattr(self._origin, "_texts", None)
        is_own = self._scores.argmax(axis=1) == np.arange(self._scores.shape[1])[:, np.newaxis]
        table = np.ascontiguousarray(self._scores.T * is_own)
        if not isinstance(texts, Strings):
            best = best_of_table(table, k)
            return self._ranked(best, "document", self._documents.index.take(best.columns), "score")
        table[:, ~first_copies(texts)] = 0
        best, weights = best_of_table(table, k + CANDIDATES), self._term_weights[1]
        is_picked, quotes = np.zeros(len(best.values), bool), []
        tokenize, mix = self._recipe.find(Tokenize), self._recipe.find(MixSentences)
        language = tokenize.language if tokenize else self._origin._language
        for place, (start, end) in enumerate(pairwise(best.offsets)):
            own = texts.take(best.columns[start:end].astype(np.int64))
            found, fits = quotes_of(own, language, self._terms_in, weights[place], bool(mix))
            picks = most_telling(found, fits if mix else best.values[start:end], k)
            is_picked[start:end][picks] = True
            quotes += [found[pick] for pick in picks]
        best = where_true(best, is_picked)
        ranked = self._ranked(best, "document", self._documents.index.take(best.columns), "score")
        return ranked.assign(quote=pd.Series(quotes, dtype=str))

    def shares(self, by: Any = None, *, period: str | None = None, intervals: bool = False) -> Any:
        """Give each one's share of the documents that have terms: a Series, or a row for each group.

        A document counts toward its cluster, or toward its topics in proportion. With `intervals`
        there is a row for each group and theme: `label, share, low, high, documents`, where `low`
        and `high` are a 95% interval, and `documents` is the size of the group.
        """
        filled = self._scores.any(axis=1)
        groups = None if by is None and period is None else find_groups(self._documents, by, period)
        codes = groups.codes[filled] if groups else np.zeros(filled.sum(), np.int64)
        parts = pd.DataFrame(self._parts[filled], columns=self._numbers())
        means = parts.groupby(codes).mean().reindex(range(1 if groups is None else len(groups)))
        if not flag("intervals", intervals):
            return (
                means.iloc[0].rename("share") if groups is None else means.set_axis(groups.index())
            )
        places, shares = np.arange(len(means)).repeat(means.shape[1]), means.to_numpy().ravel()
        sizes = np.bincount(codes, minlength=len(means))[places]
        table = self.labels.reset_index().iloc[np.tile(np.arange(means.shape[1]), len(means))]
        low, high = wilson(shares, sizes)
        table = table.reset_index(drop=True).assign(
            share=shares, low=low, high=high, documents=sizes
        )
        return table if groups is None else groups.before(table, places)

    def rename(self, mapping: Mapping[Any, str]) -> Themes:
        """Name themes, which are given by their numbers or labels. Their numbers stay.

        >>> lx.sample().count().topics(3).rename({0: "Everyday"}).labels[0]
        'Everyday'
        """
        if not isinstance(mapping, Mapping) or not all(
            isinstance(it, str) for it in mapping.values()
        ):
            raise InputTypeError(
                'rename() takes a dict from themes to names, as in {0: "Delivery"}.'
            )
        if not mapping:
            return self
        titles = list(self._titles or [""] * self._step.k)
        for theme, name in mapping.items():
            titles[self._numbers()[self._place_of(theme)]] = name.strip()
        renamed = self._but(_titles=tuple(titles))
        if len(twice := renamed._names[renamed._names.duplicated() & (renamed._names != "")]):
            raise InputError(
                f'Two themes would be named "{visible(twice.iloc[0])}". To make one of them, use merge().'
            )
        return renamed

    def merge(self, *themes: Any) -> Themes:
        """Make one of several themes. It takes the lowest of their numbers, and the others keep theirs.

        >>> lx.sample().count().topics(4).merge(1, 2).shares().index.tolist()
        [0, 1, 3]
        """
        given = (
            themes[0] if len(themes) == 1 and isinstance(themes[0], list | tuple | set) else themes
        )
        columns = np.unique(np.array([self._place_of(theme) for theme in given], np.int64))
        if len(columns) < 2:
            raise InputError("merge() takes two different themes or more, as in merge(0, 3).")
        numbers, sizes = (
            self._numbers()[columns],
            self.shares().fillna(0).to_numpy()[columns] + 1e-9,
        )
        step = Merge(
            tuple(numbers), columns, sizes / sizes.sum(), isinstance(self._step, FindTopics)
        )
        scores = replace(step, adds=self._kind == "topic").apply(self._scores)
        merged = self._but(_scores=scores, _recipe=self._recipe.then(step), _coherence=None)
        return merged.rename({numbers[0]: next(filter(None, self._names[numbers]), "")})

    def transform(self, texts: Texts) -> Themes:
        """Place new texts among the same topics or clusters."""
        steps, mix = self._recipe.replayed, self._recipe.find(MixSentences)
        cleaning = sum(step.gives == "texts" for step in steps)
        if mix is None:
            scores, documents = replay(steps, texts)
        else:
            check_language(steps, texts)
            cleaned, documents = replay(steps[:cleaning], texts)
            scores, owners = Sentences().apply((cleaned, mix.language))
            for step in steps[cleaning:]:
                scores = step.apply(scores)
            scores = mix.apply((scores, owners, documents.count))
        return self._but(
            _scores=scores, _documents=documents, _origin=None, _coherence=None, _is_new=True
        )

    def _mixed(self, step: MixSentences, owners: Array, corpus: Any) -> Themes:
        """Give the topics of the documents whose sentences these clusters are of."""
        mixes = step.apply((self._scores, owners, len(corpus)))
        sizes = (mixes / mixes.sum(axis=1, keepdims=True).clip(1e-12)).sum(axis=0)
        clusters, mixes = self._step.by_size(mixes, sizes)
        return self._but(
            _scores=mixes,
            _documents=corpus._documents,
            _recipe=Recipe((*self._recipe.steps[:-1], clusters, step)),
            _origin=self._origin._summed(owners, corpus),
        )

    @cached_property
    def _step(self) -> ThemeStep[Any]:
        step = self._recipe.find(ThemeStep)
        assert step
        return step

    @property
    def _merges(self) -> list[Merge]:
        return [step for step in self._recipe if isinstance(step, Merge)]

    @property
    def _kind(self) -> str:
        is_mix = isinstance(self._step, FindTopics) or self._recipe.find(MixSentences)
        return "topic" if is_mix else "cluster"

    @property
    def _names(self) -> pd.Series:
        titles = np.array(self._titles or [""] * self._step.k, object)
        return pd.Series(titles[self._numbers()], self._numbers(), str)

    @cached_property
    def _parts(self) -> Array:
        if self._kind == "cluster":
            return np.eye(self._scores.shape[1])[self._scores.argmax(axis=1)]
        totals = self._scores.sum(axis=1, keepdims=True, dtype=np.float64)
        return self._scores / np.where(totals > 0, totals, 1)

    @cached_property
    def _term_weights(self) -> tuple[Terms, Array]:
        """The terms that the themes are made of or named by, and each one's row of their weights."""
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
        for merge in self._merges:
            weights = merge.terms(weights)
        return terms, np.ascontiguousarray(weights)

    def _terms_in(self, texts: Strings | None = None) -> Rows:
        """Count those terms in clean texts, or in the documents."""
        terms = self._term_weights[0] if self._step.columns is None else self._step.columns
        return self._origin._terms_in(terms, texts)  # type: ignore[no-any-return]

    def _measured_coherence(self) -> Array | None:
        if self._origin is None or (self._step.columns is None and self._origin._texts is None):
            return self._coherence
        return self._npmi()

    def _npmi(self, smoothing: float = 0) -> Array:
        best = best_of_table(self._term_weights[1], 10)
        return npmi(self._terms_in(), np.split(best.columns, best.offsets[1:-1]), smoothing)

    def _place_of(self, theme: Any) -> int:
        known = self.labels.tolist() if isinstance(theme, str) else self._numbers().tolist()
        if not is_scalar(theme) or theme not in known:
            raise UnknownNameError(
                f"There is no {self._kind} {theme!r}.{suggestion(theme, known)} "
                f"There are: {visible(listing(list(map(repr, known)), 30))}."
            )
        return known.index(theme)

    def _ranked(self, best: Rows, item: str, items: Any, value: str) -> pd.DataFrame:
        """List each one's best cells, in columns headed `item` and `value`."""
        places = {self._kind: self._numbers()[owners_of(best.offsets)], "rank": ranks_in(best)}
        return pd.DataFrame({**places, item: items, value: best.values})

    def _joined_terms(self, k: int) -> pd.Series:
        joined = self.top_terms(k).groupby(self._kind)["term"].agg(", ".join)
        return joined.reindex(self._numbers(), fill_value="")

    def _numbers(self) -> pd.Index:
        gone = [number for merge in self._merges for number in merge.themes[1:]]
        return pd.RangeIndex(self._step.k, name=self._kind).difference(gone)

    def _content_at(self, rows: Array) -> dict[str, object]:
        origin = None if self._origin is None else self._origin._take(rows)
        return {"_scores": self._scores[rows], "_origin": origin}

    def _to_save(self) -> Themes:
        return self._but(_coherence=self._measured_coherence())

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
        themes = counted(self._scores.shape[1], self._kind)
        return f"{themes} of {counted(len(self), 'document')}: {self._recipe}"

    def _preview(self) -> pd.DataFrame:
        shares, size = self.shares(), int(self._scores.any(axis=1).sum())
        low, high = wilson(shares.to_numpy(), size)
        table = pd.DataFrame({"share": shares, "low": low, "high": high}).round(3)
        table["documents"] = self.assignments.value_counts().reindex(shares.index, fill_value=0)
        if any(self._titles):
            table["name"] = self._names
        with suppress(MissingModelError):  # Clusters without words of their own borrow the model's.
            table["terms"] = self._joined_terms(6)
        return table.head(30)

    def _validate(self) -> None:
        count, weighting, encode = (self._recipe.find(kind) for kind in (Count, Weighting, Encode))
        size = len(self._numbers())
        require(self._scores.dtype == np.float32 and self._scores.shape == (len(self), size))
        require(len(self._titles) in (0, self._step.k))
        require(self._coherence is None or self._coherence.shape == (size,))
        for merge in reversed(self._merges):
            size += len(merge.themes) - 1
            require(merge.columns[-1] < size <= self._step.k)
        require(self._recipe.replayed[0].takes in ("texts", "lists"))
        if isinstance(encode, Encode):
            self._step.check_width(encode.width)
        else:
            assert isinstance(count, Count)
            assert isinstance(weighting, Weighting)
            self._step.check_width(len(count.terms))
            weighting.check_width(len(count.terms))
