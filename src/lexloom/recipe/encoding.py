"""The contract of the step that gives each document a vector."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.errors import InputError
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Counts
from lexloom.core.text.phrases import spelled
from lexloom.core.text.strings import Strings
from lexloom.features.counting import count_all
from lexloom.recipe.base import Step
from lexloom.recipe.token_steps import Lower, Tokenize, Words, stages

# An explanation encodes its text once for each run of words that it leaves out.
_WORDS_AN_EXPLANATION = 10_000
_FEWEST_RUNS = 8

_kept: ContextVar[list[tuple[AnyEncode, dict[str, Array]]] | None] = ContextVar(
    "kept", default=None
)


@dataclass(frozen=True, eq=False)
class Embedded(Savable, saved_as="Embedded"):
    """Each document's vector, and the share of it that the encoder knew. At 0 the vector is zeros."""

    matrix: Array
    coverage: Array

    @property
    def unknown(self) -> int:
        """The number of documents of which nothing was known."""
        return int((self.coverage == 0).sum())

    def take(self, rows: Array) -> Embedded:
        """Pick documents by position."""
        return Embedded(self.matrix[rows], self.coverage[rows])

    def moments(self) -> Array:
        """Give sums that add up over batches: of products, and in a last corner of known documents."""
        moments = np.pad((self.matrix.T @ self.matrix).astype(np.float64), (0, 1))
        moments[-1, -1] = np.count_nonzero(self.coverage)
        return moments

    def _validate(self) -> None:
        require(self.matrix.ndim == 2 and self.matrix.dtype == np.float32)
        check_vector(self.coverage, np.float64, len(self.matrix))


class Encode[Taken](Step[Taken, Embedded]):
    """An encoder's step, which takes texts or tokens. This is all that other code knows of it."""

    verb, gives = "embed", "vectors"

    @property
    def width(self) -> int:
        """The number of dimensions. It is known even where the model is missing."""
        raise NotImplementedError

    @property
    def search_weight(self) -> float:
        """Its default weight beside BM25 in a fused score."""
        return 0.5

    def matches(self, other: AnyEncode) -> bool:
        """Tell whether two steps give vectors that can be compared."""
        return self == other

    @property
    def only_language(self) -> str | None:
        """The only language that the model suits, where that is known."""
        return None

    def check_language(self, language: str) -> None:
        """Refuse a language that the model does not suit."""

    def for_queries(self) -> Self:
        """Give the step that embeds what is searched for."""
        return self

    def weighted(self, weights: str) -> Self:
        """Give the step that weighs words in this way."""
        if weights != "mean":
            raise InputError("This encoder does not average words' vectors. Leave out weights.")
        return self

    @property
    def learned_words(self) -> Strings | None:
        """The words that it keeps of the documents that it was fitted on."""
        return None

    def words_in(self, data: Taken, language: str) -> Strings:
        """Give the documents' distinct words."""
        raise NotImplementedError

    def named_by(self, data: Taken, language: str) -> tuple[Strings, Counts]:
        """Count the words that can name groups of these documents."""
        raise NotImplementedError

    def cosines(self, directions: Array, words: Strings | None) -> tuple[Strings, Array]:
        """Give `words`, or else any that the model has, and each direction's cosine with each."""
        return Strings.from_list([]), np.empty((len(directions), 0), np.float32)

    def effects(self, document: Taken, direction: Array) -> tuple[list[str], Array]:
        """List one document's words, and what each adds to its unit vector along a direction."""
        raise NotImplementedError


AnyEncode = Encode[Any]


class EncodeTexts(Encode[Strings]):
    """An encoder of whole texts, which learns nothing. A subclass gives `width` and `encode`."""

    takes = "texts"

    def encode(self, texts: list[str]) -> Array:
        """Give a row for each of one or more texts. None of them is blank."""
        raise NotImplementedError

    def apply(self, data: Strings) -> Embedded:
        texts, known = data.to_list(), self._known()
        is_filled = np.array([bool(text.strip()) for text in texts], bool)
        filled = list(compress(texts, is_filled))
        if new := [text for text in dict.fromkeys(filled) if text not in known]:
            known.update(zip(new, self.encode(new), strict=True))
        matrix = np.zeros((len(texts), len(known[filled[0]]) if filled else self.width), np.float32)
        for row, text in zip(np.flatnonzero(is_filled).tolist(), filled, strict=True):
            matrix[row] = known[text]
        return Embedded(matrix, is_filled.astype(np.float64))

    def _known(self) -> dict[str, Array]:
        """Give the rows that were made while `embedding_once` has been in force."""
        if (kept := _kept.get()) is None:
            return {}
        if not any(step == self for step, _ in kept):
            kept.append((self, {}))
        return next(rows for step, rows in kept if step == self)

    def words_in(self, data: Strings, language: str) -> Strings:
        return _counted(data, language)[0]

    def named_by(self, data: Strings, language: str) -> tuple[Strings, Counts]:
        return _counted(data, language)

    def effects(self, document: Strings, direction: Array) -> tuple[list[str], Array]:
        """Leave out each word in turn, or in a long text each run of words, which then share."""
        tokens = Words().apply(next(stages([Tokenize()], document, with_spans=True)))
        assert tokens.spans is not None
        spans, text = tokens.spans[tokens.hidden[tokens.ids] == 0], document[0].encode()
        if not len(spans):
            return [], np.empty(0)
        runs = np.array_split(
            spans, min(len(spans), max(_WORDS_AN_EXPLANATION // len(spans), _FEWEST_RUNS))
        )
        texts = [text, *(text[: run[0, 0]] + text[run[-1, 1] :] for run in runs)]
        vectors = self.apply(Strings.from_list([it.decode() for it in texts])).matrix
        scores, sizes = unit_vectors(vectors) @ direction, list(map(len, runs))
        return Lower().apply(tokens).to_lists()[0], np.repeat(
            (scores[0] - scores[1:]) / sizes, sizes
        )


@contextmanager
def embedding_once() -> Iterator[None]:
    """Keep the rows of whole texts meanwhile, for work that goes over the same texts again."""
    kept = _kept.get()
    token = _kept.set([] if kept is None else kept)
    try:
        yield
    finally:
        _kept.reset(token)


def _counted(texts: Strings, language: str) -> tuple[Strings, Counts]:
    words, counts = count_all(
        Lower().apply(Words().apply(Tokenize.for_language(language).apply(texts)))
    )
    return spelled(words), counts
