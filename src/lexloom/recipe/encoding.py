"""The contract of the step that gives each document a vector."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, check_vector
from lexloom.core.messages.errors import InputError
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Counts
from lexloom.core.text.phrases import spelled
from lexloom.core.text.strings import Strings
from lexloom.explore.themes import telling_columns
from lexloom.features.counting import count_all
from lexloom.recipe.base import Step
from lexloom.recipe.token_steps import Lower, Tokenize, Words, stages

# An explanation encodes its text once for each run of words that it leaves out.
_MOST_LEFT_OUT = 256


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

    def matches(self, other: AnyEncode) -> bool:
        """Tell whether two steps give vectors that can be compared."""
        return self == other

    def check_language(self, language: str) -> None:
        """Refuse a language that the model does not suit."""

    def weighted(self, weights: str) -> Self:
        """Give the step that weighs words in this way."""
        if weights != "mean":
            raise InputError("This encoder does not average words' vectors. Leave out weights.")
        return self

    @property
    def learned_words(self) -> Strings | None:
        """The words that it keeps of the documents that it was fitted on."""
        return None

    def words_in(self, data: Taken) -> Strings:
        """Give the documents' distinct words."""
        raise NotImplementedError

    def telling_words(self, data: Taken) -> Strings:
        """Give those that can name a group of documents."""
        raise NotImplementedError

    def cosines(self, directions: Array, words: Strings | None) -> tuple[Strings, Array]:
        """Give `words`, or else any that the model has, and each direction's cosine with each."""
        raise NotImplementedError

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
        texts = data.to_list()
        is_filled = np.array([bool(text.strip()) for text in texts], bool)
        matrix = np.zeros((len(texts), self.width), np.float32)
        if is_filled.any():
            matrix[is_filled] = self.encode([texts[row] for row in np.flatnonzero(is_filled)])
        return Embedded(matrix, is_filled.astype(np.float64))

    def words_in(self, data: Strings) -> Strings:
        return _counted(data)[0]

    def telling_words(self, data: Strings) -> Strings:
        words, counts = _counted(data)
        return words.take(telling_columns(counts.rows, for_topics=True))

    def cosines(self, directions: Array, words: Strings | None) -> tuple[Strings, Array]:
        words = Strings.from_list([]) if words is None else words
        return words, unit_vectors(directions) @ unit_vectors(self.apply(words).matrix).T

    def effects(self, document: Strings, direction: Array) -> tuple[list[str], Array]:
        """Leave out each word in turn, or in a long text each run of words, which then share."""
        tokens = Words().apply(next(stages([Tokenize()], document, with_spans=True)))
        assert tokens.spans is not None
        spans, text = tokens.spans[tokens.hidden[tokens.ids] == 0], document[0].encode()
        if not len(spans):
            return [], np.empty(0)
        runs = np.array_split(spans, min(len(spans), _MOST_LEFT_OUT))
        texts = [text, *(text[: run[0, 0]] + text[run[-1, 1] :] for run in runs)]
        vectors = self.apply(Strings.from_list([it.decode() for it in texts])).matrix
        scores, sizes = unit_vectors(vectors) @ direction, list(map(len, runs))
        return Lower().apply(tokens).to_lists()[0], np.repeat(
            (scores[0] - scores[1:]) / sizes, sizes
        )


def _counted(texts: Strings) -> tuple[Strings, Counts]:
    words, counts = count_all(Lower().apply(Words().apply(Tokenize().apply(texts))))
    return spelled(words), counts
