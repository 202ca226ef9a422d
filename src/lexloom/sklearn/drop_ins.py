"""scikit-learn's vectorizers with their loops replaced.

All checks, warnings and errors are inherited. Only the private methods that touch every token or
every term are overridden, so if scikit-learn renames one, its own slower version runs.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.feature_extraction import text as original

from lexloom.core.compute.arrays import Array
from lexloom.core.sparse.csr import Rows
from lexloom.core.text.numbering import renumber
from lexloom.core.text.phrases import places_of, spelled
from lexloom.features.counting import Tally
from lexloom.features.weighting import scale_in_place
from lexloom.sklearn.analyzers import analyze, as_terms
from lexloom.sklearn.few import are_few, count_few
from lexloom.sklearn.vocabulary import Columns, find_in

_DIRECT_TYPES = (np.int64, np.float64, np.float32)


class CountVectorizer(original.CountVectorizer):  # type: ignore[misc]
    """scikit-learn's `CountVectorizer`, compiled. Its documentation applies.

    >>> CountVectorizer().fit_transform(["Red fox, red hen"]).toarray()
    array([[1, 1, 2]])
    """

    @property
    def vocabulary_(self) -> dict[Any, int]:
        """The column of each term. For a large vocabulary, the first use takes a moment."""
        if "vocabulary_" not in self.__dict__:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute 'vocabulary_'")
        if (columns := self._columns()) is not None:
            self.__dict__["vocabulary_"] = columns.to_dict()
        return self.__dict__["vocabulary_"]  # type: ignore[no-any-return]

    @vocabulary_.setter
    def vocabulary_(self, vocabulary: dict[Any, int] | Columns) -> None:
        self.__dict__["vocabulary_"] = vocabulary

    @vocabulary_.deleter
    def vocabulary_(self) -> None:
        del self.__dict__["vocabulary_"]

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Give the term of each column."""
        columns = self._columns()
        return super().get_feature_names_out(input_features) if columns is None else columns.names()

    def _columns(self) -> Columns | None:
        held = self.__dict__.get("vocabulary_")
        return held if isinstance(held, Columns) else None

    def _needs_dict(self) -> bool:
        """Tell whether a subclass has its own version of a method that is handed the vocabulary."""
        names = ("_count_vocab", "_sort_features", "_limit_features")
        return any(
            getattr(type(self), name) is not getattr(CountVectorizer, name) for name in names
        )

    def _check_vocabulary(self) -> None:
        if self._columns() is None:
            super()._check_vocabulary()

    def _count_vocab(self, raw_documents: Iterable[Any], fixed_vocab: bool) -> tuple[Any, Any]:
        known = (self._columns() or self.vocabulary_) if fixed_vocab else None
        if are_few(raw_documents, self):
            known, matrix = count_few(
                self.build_analyzer(), raw_documents, known, _matrix_class(), self.dtype
            )
            return (known, matrix) if matrix.shape[1] else super()._count_vocab([], False)
        found = analyze(self.build_analyzer(), raw_documents)
        terms, chosen = found.terms, found.chosen
        tally = Tally(found.ids, found.offsets, np.arange(len(terms), dtype=np.int32), len(terms))
        del found  # The ids are as large as the matrix that is about to be made.
        if known is not None:
            columns = known.find(terms) if isinstance(known, Columns) else find_in(known, terms)
            if chosen is not None and len(chosen) < len(terms):
                columns[places_of(chosen, len(terms)) < 0] = -1
            return known, self._matrix(tally, columns, len(known))
        order = np.arange(len(terms)) if chosen is None else chosen
        if not len(order):
            return super()._count_vocab([], fixed_vocab=False)  # It raises.  # type: ignore[no-any-return]
        matrix = self._matrix(tally, places_of(order, len(terms)), len(order))
        strings = as_terms(terms) if isinstance(terms, list) else terms
        if strings is None or self._needs_dict():
            listed = terms if isinstance(terms, list) else spelled(terms).to_list()
            return {listed[term]: column for column, term in enumerate(order)}, matrix
        strings = strings if chosen is None else strings.take(chosen)
        numbers = np.arange(len(order), dtype=np.int32)
        return Columns(strings, numbers, tally.frequency()[order]), matrix

    def _matrix(self, tally: Tally, columns: Array, width: int) -> Any:
        is_direct = self.dtype in _DIRECT_TYPES
        rows = tally.arrange(columns, width, dtype=self.dtype if is_direct else np.intc).rows
        rows.sort_in_place()
        matrix = rows.into_scipy(_matrix_class(), self.dtype)
        matrix.has_sorted_indices = True
        return matrix

    def _sort_features(self, X: Any, vocabulary: Any) -> Any:  # noqa: N803
        if not isinstance(vocabulary, Columns):
            return _unsorted(super()._sort_features(X, vocabulary))
        renumber(X.indices, vocabulary.sort(), X.indices)
        return _unsorted(X)

    def _limit_features(
        self,
        X: Any,  # noqa: N803
        vocabulary: Any,
        high: float | None = None,
        low: float | None = None,
        limit: int | None = None,
    ) -> Any:
        if not isinstance(vocabulary, Columns) or high is None or low is None:
            keeps_all = (
                limit is None
                and low is not None
                and high is not None
                and low <= 1
                and high >= X.shape[0]
            )
            return X if keeps_all else super()._limit_features(X, vocabulary, high, low, limit)
        frequency = vocabulary.pop_frequency()
        wanted = (frequency >= low) & (frequency <= high)
        if limit is not None and wanted.sum() > limit:
            chosen, totals = wanted.nonzero()[0], np.asarray(X.sum(axis=0)).ravel()
            # The same sort of the same numbers breaks ties just as scikit-learn does.
            wanted[chosen[(-totals[chosen]).argsort()[limit:]]] = False
        if not wanted.any():
            return super()._limit_features(X, {}, high, low)  # It raises.
        if wanted.all():
            return X
        vocabulary.keep(wanted)
        return X[:, wanted.nonzero()[0]]


class TfidfVectorizer(original.TfidfVectorizer, CountVectorizer):  # type: ignore[misc]
    """scikit-learn's `TfidfVectorizer`, compiled. Its documentation applies.

    >>> TfidfVectorizer().fit(["red fox", "red hen"]).idf_.round(4)
    array([1.4055, 1.4055, 1.    ])
    """

    def fit_transform(self, raw_documents: Iterable[Any], y: Any = None) -> Any:
        """Learn the terms and their idf, and give the weighted matrix."""
        self._check_params()
        self._tfidf = original.TfidfTransformer(
            norm=self.norm,
            use_idf=self.use_idf,
            smooth_idf=self.smooth_idf,
            sublinear_tf=self.sublinear_tf,
        )
        counts = CountVectorizer.fit_transform(self, raw_documents)
        self._tfidf.fit(counts)
        return self._weighted(counts)

    def transform(self, raw_documents: Iterable[Any]) -> Any:
        """Give the weighted matrix of new documents."""
        if "_tfidf" not in self.__dict__:
            return super().transform(raw_documents)
        return self._weighted(CountVectorizer.transform(self, raw_documents))

    def _weighted(self, counts: Any) -> Any:
        weighting = self._tfidf
        idf = getattr(weighting, "idf_", np.empty(0, counts.dtype))
        is_usual = (
            counts.dtype in (np.float64, np.float32)
            and counts.shape[0] > 0
            and counts.shape[1] == getattr(weighting, "n_features_in_", None)
            and counts.indices.dtype == np.int32
            and isinstance(idf, np.ndarray)
            and (idf.dtype, idf.shape) in ((counts.dtype, (0,)), (counts.dtype, counts.shape[1:]))
            and np.isfinite(idf[counts.indices] if counts.nnz < len(idf) else idf).all()
        )
        if not is_usual:
            return weighting.transform(counts, copy=False)
        if weighting.sublinear_tf:
            np.log(counts.data, out=counts.data)
            counts.data += 1
        rows = Rows(counts.data, counts.indices, counts.indptr.astype(np.int64), counts.shape[1])
        scale_in_place(rows, idf, weighting.norm)
        return counts


def _matrix_class() -> Any:
    wants_array = get_config().get("sparse_interface") == "sparray"
    return sparse.csr_array if wants_array else sparse.csr_matrix


def _unsorted(matrix: Any) -> Any:
    """Take back what SciPy may have noted about the order of the indices."""
    matrix.has_sorted_indices = matrix.has_canonical_format = False
    return matrix
