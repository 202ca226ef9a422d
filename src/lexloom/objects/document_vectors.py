"""A dense vector for each document."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lexloom.compare.dense import DenseSpace, unit_vectors
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import places_of
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.explore.coherence import distinctive
from lexloom.explore.sampling import evenly_spaced
from lexloom.features.merging import in_columns
from lexloom.language.shapes import matches
from lexloom.language.stoplists import empty_words, scraps_of
from lexloom.objects.collection import PREVIEW_ROWS
from lexloom.objects.comparable import Comparable
from lexloom.objects.replay import Streamed, TextSource, in_memory, replay
from lexloom.objects.theme_finding import find_themes
from lexloom.objects.themes import Themes
from lexloom.recipe.base import Recipe
from lexloom.recipe.encoder_steps import CallFunction, RunTransformer, checked_rows
from lexloom.recipe.encoding import AnyEncode, Embedded, Encode
from lexloom.recipe.theme_steps import ClusterVectors

_DOCUMENTS_FOR_NAMES = 10_000
_MOST_NAMES = 10_000
_ENOUGH = 20  # From so many documents on, a name must be in two.


class DocumentVectors(Comparable, saved_as="DocumentVectors"):
    """The meaning of each document as a vector. An encoder's `embed` makes them.

    >>> vectors = lx.Vectors(["cat", "dog"], [[2, 0], [0, 4]]).embed("cat blorp dog")
    >>> vectors.matrix, vectors.coverage.round(2).tolist()
    (array([[1., 2.]], dtype=float32), [0.67])
    """

    _embedded: Embedded
    _texts: Strings | Stream | None = None
    """What the rows were made from, so that the recipe can be fitted again on some of them."""
    _language: str = "en"

    unsaved = ("_texts", "_language", "_is_new")

    @classmethod
    def from_array(
        cls, matrix: Any, corpus: Texts = None, *, vectors: Any = None
    ) -> DocumentVectors:
        """Take embeddings that were made elsewhere, with a row for each text of `corpus`.

        The texts give names, metadata and the words that name clusters. `vectors` is the `Encoder`
        of the same model, if new texts are to be embedded.

        >>> lx.DocumentVectors.from_array([[1, 0], [0, 1], [1, 0.1]]).nearest(k=1).document.tolist()
        [2, 2, 0]
        """
        texts, documents = (None, None) if corpus is None else replay((), in_memory(corpus))
        step = CallFunction() if vectors is None else getattr(vectors, "_step", None)
        if not isinstance(step, CallFunction | RunTransformer):
            raise InputTypeError("vectors must be an lx.Encoder, which reads whole texts.")
        width = 0 if isinstance(step, CallFunction) else step.width
        rows = checked_rows(matrix, None if texts is None else len(texts), width, "matrix")
        step = replace(step, dimensions=rows.shape[1]) if isinstance(step, CallFunction) else step
        before = corpus._source()[1] if isinstance(corpus, TextSource) else Recipe()
        return cls._assemble(
            _embedded=Embedded(rows, rows.any(axis=1).astype(np.float64)),
            _documents=documents or Documents(len(rows)),
            _recipe=before.then(step),
            _texts=texts,
            _language=getattr(corpus, "_language", "en"),
        )

    @property
    def matrix(self) -> Array:
        """A read-only row for each document. One without a known word is all zeros."""
        return frozen(self._embedded.matrix)

    @property
    def coverage(self) -> pd.Series:
        """The share of each document's tokens that have a vector."""
        return pd.Series(self._embedded.coverage, self._index(), name="coverage", copy=True)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of documents and dimensions."""
        return len(self), self._embedded.matrix.shape[1]

    def to_pandas(self) -> pd.DataFrame:
        """Give the vectors as a table, indexed by name."""
        return pd.DataFrame(self._embedded.matrix, self._index(), copy=True)

    def transform(self, texts: Texts) -> DocumentVectors:
        """Embed new texts through the same steps, with the learned weights."""
        if isinstance(texts, Streamed):
            return texts._transformed(self)  # type: ignore[no-any-return]
        embedded, documents = replay(self._recipe.replayed, texts)
        return self._assemble(
            _embedded=embedded, _documents=documents, _recipe=self._recipe, _is_new=True
        )

    def cluster(self, k: int | str = 10, *, seeds: Any = None, seed: int = 0) -> Themes:
        """Sort the documents into `k` groups, which are named by the words that set them apart."""
        if isinstance(k, str) and k == "auto" and self._texts is None:
            raise InputError('k="auto" judges the words of the texts, and these rows have none.')
        return find_themes(ClusterVectors, self, k, seeds, seed)

    @property
    def _theme_data(self) -> Embedded:
        return self._embedded

    @property
    def _is_filled(self) -> Array:
        return self._embedded.matrix.any(axis=1)

    def _named(self, themes: Themes) -> Themes:
        """Score the texts' words for each cluster."""
        if self._texts is None:
            return themes
        some, words, rows = self._sampled_words
        step, groups = themes._step, themes.assignments.fillna(-1).to_numpy(np.int64)[some]
        assert isinstance(step, ClusterVectors)
        named = replace(step, words=words, word_scores=distinctive(rows, groups, step.k))
        return themes._but(_recipe=self._recipe.then(named))

    @cached_property
    def _sampled_words(self) -> tuple[Array, Strings, Rows]:
        """Some of the documents, the words that may name groups of them, and their counts."""
        assert self._texts is not None
        some = evenly_spaced(len(self), _DOCUMENTS_FOR_NAMES)
        words, counts = self._encode.named_by(
            self._prepared(self._texts.take(some)), self._language
        )
        is_empty = Vocabulary.of(Strings.from_list(empty_words(self._language)))[0].find(words) >= 0
        if scraps := scraps_of(self._language):
            is_empty |= matches(words, scraps)
        order = np.argsort(-counts.frequency * ~is_empty, kind="stable")[:_MOST_NAMES]
        is_telling = ~is_empty[order] & (counts.frequency[order] >= 1 + (len(some) >= _ENOUGH))
        kept = np.sort(order[is_telling] if is_telling.any() else order)
        return (
            some,
            words.take(kept),
            in_columns(counts, places_of(kept, len(words)), len(kept)).rows,
        )

    def _terms_in(self, words: Strings, texts: Strings | Stream | None = None) -> Rows:
        """Count `words` in clean texts, or in a sample of the documents."""
        if texts is None:
            _, found, rows = self._sampled_words
            counts = Counts(rows, np.zeros(len(rows), np.int64))
        else:
            found, counts = self._encode.named_by(self._prepared(texts), self._language)
        return in_columns(
            counts, Vocabulary.of(words)[0].find(found).astype(np.int32), len(words)
        ).rows

    def _summed(self, owners: Array, corpus: Any) -> DocumentVectors:
        """Add up the rows of sentences by their documents in a corpus."""
        sums = np.zeros((len(corpus), self.shape[1]), np.float32)
        np.add.at(sums, owners, self._embedded.matrix)
        embedded = Embedded(sums, sums.any(axis=1).astype(np.float64))
        return self._but(_embedded=embedded, _documents=corpus._documents, _texts=corpus._texts)

    def _prepared(self, data: Any) -> Any:
        """Give some of `_texts` as the encoder takes them."""
        for step in self._recipe.replayed:
            if step.gives == "tokens" and step.takes != "lists":  # The rest has been done.
                data = step.apply(data)
        return data

    def _words(self) -> Strings | None:
        """Give the documents' words, if the texts are at hand."""
        return (
            None
            if self._texts is None
            else self._encode.words_in(self._prepared(self._texts), self._language)
        )

    def _own_terms(self) -> Strings | None:
        return None if self._encode.learned_words is None else self._words()

    def _lacks_own_terms(self) -> bool:
        return self._texts is None and self._encode.learned_words is not None

    @property
    def _encode(self) -> AnyEncode:
        step = self._recipe.find(Encode)
        assert step
        return step

    @property
    def _unknown(self) -> int:
        """The number of documents in which no word has a vector."""
        return self._embedded.unknown

    @cached_property
    def _space(self) -> DenseSpace:
        return DenseSpace(unit_vectors(self._embedded.matrix))

    def _comparable(self, other: Texts) -> DocumentVectors:
        if not isinstance(other, DocumentVectors):
            return self.transform(in_memory(other))
        if not self._encode.matches(other._encode):
            raise InputError(
                "The two were not embedded alike. Pass the other's texts instead, "
                "or make it with this one's transform()."
            )
        return other

    def _asked(self, queries: Texts) -> DocumentVectors:
        if isinstance(queries, DocumentVectors):
            return self._comparable(queries)
        steps = (*self._recipe.replayed[:-1], self._encode.for_queries())
        return self._but(_recipe=Recipe(steps)).transform(in_memory(queries))

    def _extended(self, texts: Texts) -> DocumentVectors:
        """Give these vectors and those of more texts, without names."""
        old, new = self._embedded, self._comparable(texts)._embedded
        both = Embedded(
            np.concatenate([old.matrix, new.matrix]), np.concatenate([old.coverage, new.coverage])
        )
        return self._but(_embedded=both, _documents=Documents(len(both.matrix)), _texts=None)

    def _content_at(self, rows: Array) -> dict[str, object]:
        texts = None if self._texts is None else self._texts.take(rows)
        return {"_embedded": self._embedded.take(rows), "_texts": texts}

    def _headline(self) -> str:
        size = f"{counted(len(self), 'document')} in {counted(self.shape[1], 'dimension')}"
        covered = f", {self._embedded.coverage.mean():.1%} covered" if len(self) else ""
        return f"DocumentVectors of {size}{covered}: {self._recipe}"

    def _preview(self) -> pd.DataFrame:
        return pd.DataFrame(self.matrix[:PREVIEW_ROWS, :6], self._index()[:PREVIEW_ROWS]).round(3)

    def _validate(self) -> None:
        steps = self._recipe.replayed
        require(steps[0].takes in ("texts", "lists"))
        require(isinstance(steps[-1], Encode) and self.matrix.shape == (len(self), steps[-1].width))
