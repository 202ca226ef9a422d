"""The document-term matrix."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lexloom.compare.spaces import SparseSpace
from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.core.messages.options import k_or_top, whole_number
from lexloom.core.messages.spelling import instead, keyword
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.groups import find_groups
from lexloom.core.savable import ReadOnlyList, require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import Terms, places_of, spelled, term_order
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.frequencies import distinctive_terms
from lexloom.explore.keyness import key_terms
from lexloom.features.grouping import sum_rows
from lexloom.features.merging import in_columns
from lexloom.features.weighting import inverse_frequency, unit_rows
from lexloom.objects.collection import PREVIEW_ROWS
from lexloom.objects.comparable import Comparable
from lexloom.objects.replay import Streamed, in_memory, replay
from lexloom.objects.splitting import sources_of
from lexloom.objects.theme_finding import find_themes
from lexloom.objects.themes import Themes
from lexloom.recipe.document_steps import Group
from lexloom.recipe.matrix_steps import Bm25, Count, Tfidf, Weighting
from lexloom.recipe.theme_steps import ClusterTerms, FindTopics

_PREVIEW_COLUMNS = 8


class TermMatrix(Comparable, saved_as="TermMatrix"):
    """A row for each document and a column for each term, of counts or weights.

    >>> lx.Corpus(["red fox", "red hen"]).count().tfidf(idf="classic", norm=None).to_pandas().round(4)
          fox     hen  red
    0  0.6931  0.0000  0.0
    1  0.0000  0.6931  0.0
    """

    _counts: Counts
    _dropped: Terms | None
    """A scan does not gather them if they are very many."""
    _is_new: bool = False
    """Whether the rows came through `transform`, and so are not what the recipe learned from."""
    _texts: Strings | Stream | None = None
    """What the rows were made from, so that the recipe can be fitted again on some of them."""

    unsaved = ("_texts",)

    @cached_property
    def matrix(self) -> Any:
        """The values as a SciPy CSR matrix. A row's indices may be unsorted."""
        rows = self._counts.rows
        return rows.to_scipy(
            self._weighting.apply(self._counts).values if self._weighting else None
        )

    @cached_property
    def terms(self) -> list[str]:
        """The term of each column."""
        return ReadOnlyList(spelled(self._count.terms).to_list())

    @cached_property
    def dropped_terms(self) -> list[str]:
        """The terms that the limits of `count` left out. A saved file does not hold them."""
        if self._dropped is None:
            raise TooLargeError(
                "The limits left out too many terms to list. Try them on a sample()."
            )
        return ReadOnlyList(spelled(self._dropped.take(term_order(self._dropped))).to_list())

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of documents and terms."""
        return self._counts.rows.shape

    @property
    def sparsity(self) -> float:
        """The share of the cells that are zero."""
        cells = self.shape[0] * self.shape[1]
        return 1 - int(np.count_nonzero(self._rows.values)) / cells if cells else 1.0

    @property
    def lengths(self) -> pd.Series:
        """Each document's number of tokens, those of dropped terms included."""
        return pd.Series(self._counts.lengths, self._index(), name="tokens", copy=True)

    @property
    def document_frequency(self) -> pd.Series:
        """The number of documents that have each term."""
        return pd.Series(self._counts.frequency, self._term_index(), name="documents", copy=True)

    @property
    def idf(self) -> pd.Series:
        """Each term's inverse document frequency; before weighting, the one `tfidf()` would use."""
        step = self._weighting or Tfidf().fit(self._counts)
        return pd.Series(step.idf_values, self._term_index(), name="idf", copy=True)

    def to_pandas(self) -> pd.DataFrame:
        """Give a dense table, labelled by name and term."""
        check_memory(
            8 * self.shape[0] * self.shape[1],
            f"A dense table of {self.shape[0]:,} documents by {self.shape[1]:,} terms",
            "Use the sparse .matrix, or keep fewer terms with "
            + instead("count(max_terms=...)", keyword("max_terms"))
            + ".",
        )
        return pd.DataFrame(
            self._rows.to_scipy().toarray(), self._index(), self._term_index(), copy=False
        )

    def tfidf(
        self, *, tf: str = "count", idf: str | None = "smooth", norm: str | None = "l2"
    ) -> TermMatrix:
        """Weigh counts by how rare their terms are. The defaults are scikit-learn's.

        `tf` is count, share, log, sublinear, augmented or binary. `idf` is smooth, unsmoothed,
        classic, shifted, damped or None. `norm` is l2, l1 or None.

        >>> lx.Corpus(["red fox", "red hen"]).count().tfidf().idf.round(4).to_dict()
        {'fox': 1.4055, 'hen': 1.4055, 'red': 1.0}
        """
        return self._weighted(Tfidf.of(tf=tf, idf=idf, norm=norm))

    def bm25(self, *, k1: float = Bm25.k1, b: float = Bm25.b) -> TermMatrix:
        """Weigh counts by BM25: `k1` is how slowly repeats lose their worth, `b` how much length matters.

        >>> lx.Corpus(["red fox", "red hen"]).count().bm25().to_pandas().round(3)
             fox    hen    red
        0  0.693  0.000  0.182
        1  0.000  0.693  0.182
        """
        return self._weighted(Bm25.of(k1=k1, b=b))

    def transform(self, texts: Texts) -> TermMatrix:
        """Put new texts through the same steps, into the same columns, with the learned weights.

        >>> lx.Corpus(["red fox", "red hen"]).count().transform("A RED, red bus").to_pandas()
           fox  hen  red
        0    0    0    2
        """
        if isinstance(texts, Streamed):
            return texts._transformed(self)  # type: ignore[no-any-return]
        counts, documents = replay(self._steps_to_counts, texts)
        return self._assemble(
            _counts=counts,
            _documents=documents,
            _dropped=self._dropped,
            _recipe=self._recipe,
            _is_new=True,
        )

    def group(self, by: Any, *, period: str | None = None) -> TermMatrix:
        """Add up the counts of each group.

        >>> lx.Corpus(["fox", "hen", "fox"]).count().group(["x", "y", "x"]).to_pandas()
           fox  hen
        x    2    0
        y    0    1
        """
        if self._weighting:
            raise InputError(
                f"Weights cannot be added up. Call group() before {self._weighting.verb}()."
            )
        groups = find_groups(self._documents, by, period)
        return self._but(
            _counts=Counts(sum_rows(self._counts.rows, groups), groups.sum(self._counts.lengths)),
            _documents=groups.documents(self._documents),
            _recipe=self._recipe.then(Group.of(by=by, period=period)),
            _texts=None,
            _is_new=False,
        )

    @k_or_top
    def top_terms(self, k: int = 10) -> pd.DataFrame:
        """List what sets each document apart: its terms with the highest count times ln(N/df).

        A term that every document has scores 0 and is left out, however the matrix is weighted.

        >>> lx.Corpus(["the the fox", "the hen"]).count().top_terms(2)
           document  rank term  score
        0         0     1  fox    1.0
        1         1     1  hen    1.0
        """
        documents, frequency = len(self), self._counts.frequency
        if self._is_new:
            documents, frequency = self._count.documents, self._count.frequency
        # A lone document has nothing to differ from, so its commonest terms lead.
        idf = inverse_frequency("classic" if documents > 1 else None, documents, frequency)
        return distinctive_terms(
            self._counts, idf, self._count.terms, self._documents.index, whole_number("k", k)
        )

    @k_or_top
    def keyness(
        self, by: Any, target: Any = None, *, period: str | None = None, top: int | None = None
    ) -> pd.DataFrame:
        """List what sets a group apart: `term, g2, log_ratio, target, reference, documents`.

        Overused terms come first and underused ones, whose G² is negative, last. What only one
        of a group's documents has is not key. `top` keeps only the most overused. Without `target`,
        each group is listed in turn. The pieces of a text count as one document, unless the group
        has no other text.

        >>> counts = lx.Corpus(["red fox", "fox den den den", "red hen", "hen"]).count()
        >>> counts.keyness(["a", "a", "b", "b"], "a", top=5).round(2)
          term    g2  log_ratio  target  reference  documents
        0  fox  2.83        1.0       2          0          2
        """
        groups = find_groups(self._documents, by, period)
        top = None if top is None else whole_number("top", top)
        sources = sources_of(self, groups.codes)
        return key_terms(self._counts, groups, sources, target, self._count.terms, top)

    def topics(self, k: int | str = 10, *, seeds: Any = None, seed: int = 0) -> Themes:
        """Find `k` topics, of which each document is a mix, by non-negative matrix factorization.

        `k` may be "auto". `seeds` gives some topics their names and words, as in
        `{"post": ["late", "parcel"]}`.
        """
        return find_themes(FindTopics, self._for_themes, k, seeds, seed)

    def cluster(self, k: int | str = 10, *, seeds: Any = None, seed: int = 0) -> Themes:
        """Sort the documents into `k` groups of similar ones. `k` and `seeds` are as for `topics`."""
        return find_themes(ClusterTerms, self._for_themes, k, seeds, seed)

    @property
    def _for_themes(self) -> TermMatrix:
        return self if self._weighting else self.tfidf(tf="sublinear")

    @property
    def _theme_data(self) -> Rows:
        return self._rows

    @property
    def _is_filled(self) -> Array:
        return np.diff(self._counts.rows.offsets) > 0

    def _named(self, themes: Themes) -> Themes:
        return themes

    def _terms_in(self, columns: Array, texts: Strings | None = None) -> Rows:
        """Give the counts of some columns in clean texts, or in these documents."""
        steps = [step for step in self._steps_to_counts if step.gives != "texts"]
        counts = self._counts if texts is None else replay(steps, texts.to_list())[0]
        return in_columns(counts, places_of(columns, self.shape[1]), len(columns)).rows

    def _summed(self, owners: Array, corpus: Any) -> TermMatrix:
        """Count the documents of a corpus, whose sentences these rows are."""
        return self.transform(corpus)._but(_texts=corpus._texts, _is_new=False)

    @cached_property
    def _count(self) -> Count:
        step = self._recipe.find(Count)
        assert step
        return step

    @cached_property
    def _weighting(self) -> Weighting | None:
        return self._recipe.find(Weighting)

    @cached_property
    def _steps_to_counts(self) -> list[Any]:
        return [step for step in self._recipe.replayed if step is not self._weighting]

    @cached_property
    def _rows(self) -> Rows:
        return self._weighting.apply(self._counts) if self._weighting else self._counts.rows

    @cached_property
    def _space(self) -> SparseSpace:
        return SparseSpace(unit_rows(self._rows))

    def _learned(self) -> TermMatrix:
        """Give a matrix without rows or dropped terms, which still transforms."""
        nothing = np.empty(0, np.int64)
        return self._assemble(
            _counts=self._counts.take(nothing),
            _documents=Documents(0),
            _dropped=Strings.from_list([]),
            _recipe=self._recipe,
        )

    def _term_index(self) -> pd.Index:
        return pd.Index(spelled(self._count.terms).to_arrow().to_pandas())  # type: ignore[no-any-return]

    def _weighted(self, step: Weighting) -> TermMatrix:
        step.check_follows(self._weighting)
        return self._but(_recipe=self._recipe.then(step.fit(self._counts)))

    def _comparable(self, other: TermMatrix | Texts) -> TermMatrix:
        """Give `other` in this matrix's columns and weights."""
        if not isinstance(other, TermMatrix):
            return self.transform(in_memory(other))
        if not self._count.has_columns_of(other._count):
            raise InputError(
                "The two matrices have different columns. Pass the other's texts instead, "
                "or make it with this one's transform()."
            )
        return other if other._weighting == self._weighting else other._but(_recipe=self._recipe)

    def _content_at(self, rows: Array) -> dict[str, object]:
        texts = None if self._texts is None else self._texts.take(rows)
        return {"_counts": self._counts.take(rows), "_texts": texts}

    def _own_terms(self) -> Array | None:
        return None if self._is_new else self._counts.frequency > 0

    def _to_save(self) -> TermMatrix:
        recipe = self._recipe.without_excluded(self._counts.frequency if self._is_new else None)
        return self._but(_dropped=Strings.from_list([]), _recipe=recipe)

    def _headline(self) -> str:
        size = f"{counted(len(self), 'document')} by {counted(self.shape[1], 'term')}"
        return f"TermMatrix of {size}, {self.sparsity:.1%} zeros: {self._recipe}"

    def _preview(self) -> pd.DataFrame:
        """Show a corner with something in it: the commonest terms of the first documents."""
        corner = self._rows.between(0, min(len(self), PREVIEW_ROWS))
        columns = np.sort(np.argsort(-corner.column_sizes(), kind="stable")[:_PREVIEW_COLUMNS])
        terms = spelled(self._count.terms.take(columns)).to_list()
        return pd.DataFrame(
            corner.to_scipy()[:, columns].toarray(), self._index()[:PREVIEW_ROWS], terms
        ).round(3)

    def _validate(self) -> None:
        require(self.shape == (len(self), len(self._count.terms)))
        require(self._recipe.replayed[0].takes in ("texts", "lists"))
        require(self._recipe.replayed[-1] is (self._weighting or self._count))
        if self._weighting:
            self._weighting.check_width(self.shape[1])
