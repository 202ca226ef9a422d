"""Finding words' vectors, whole or as sums of sub-words."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from lexloom.compare.dense import unit_vectors
from lexloom.core.compute.arrays import Array, check_indices, check_vector, lengths_of, offsets_of
from lexloom.core.savable import Savable, require
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.dense_products import times_dense
from lexloom.core.text.normalizing import normalized
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.subwords import Splitter, Tokenizer, whole_words
from lexloom.language.case import lower


@dataclass(frozen=True, eq=False)
class WordTable(Savable, saved_as="WordTable"):
    """Distinct words and a matrix. With a tokenizer, the words are sub-words, and any word has a vector."""

    words: Strings
    matrix: Array
    rows: Array | None = None
    """The row of each word, where words share rows."""
    tokenizer: str | None = None
    language: str | None = None
    """The only language that the vectors suit, where that is known."""

    @classmethod
    def of(cls, loaded: Loaded, language: str | None = None) -> WordTable:
        """Take what a reader gave. `language` is for a model of sub-words."""
        if loaded.tokenizer is None:
            return cls.tidied(loaded.words, loaded.matrix, loaded.rows)
        table = cls(loaded.words, loaded.matrix, None, loaded.tokenizer.description, language)
        table.__dict__["splitter"] = Splitter(loaded.tokenizer, len(loaded.matrix))
        return table

    @classmethod
    def tidied(cls, words: Strings, matrix: Array, rows: Array | None = None) -> WordTable:
        """Compose the words as tokens are, and keep the first of any that repeat."""
        vocabulary, ids = Vocabulary.of(words.map_non_ascii(normalized))
        if len(vocabulary) < len(words):
            firsts = np.unique(ids, return_index=True)[1]
            matrix, rows = (matrix[firsts], None) if rows is None else (matrix, rows[firsts])
        return cls(vocabulary.strings, matrix, rows)

    @property
    def width(self) -> int:
        """The number of dimensions."""
        return int(self.matrix.shape[1])

    @cached_property
    def splitter(self) -> Splitter | None:
        """What cuts words into sub-words."""
        if self.tokenizer is None:
            return None
        return Splitter(Tokenizer(self.tokenizer), len(self.matrix))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.words)[0]

    def equals(self, other: WordTable) -> bool:
        """Tell whether two tables give the same vectors."""
        return self is other or (
            self.words == other.words and np.array_equal(self.matrix, other.matrix)
        )

    def find(self, words: Strings, language: str = "en") -> Array:
        """Give each word's position: as it is, or else in lower case, or with `_` for spaces; or -1."""
        found = self._vocabulary.find(words)
        for respell in (partial(lower, language=language), _joined):
            missing = np.flatnonzero(found < 0)
            if len(missing):
                found[missing] = self._vocabulary.find(respell(words.take(missing)))
        return found

    def parts(self, words: Strings, language: str = "en") -> tuple[Array, Array]:
        """List the rows that add up to each word's vector, with offsets. An unknown word has none."""
        if self.splitter:
            return self.splitter.split(words)
        found = self.find(words, language)
        known = found[found >= 0]
        return known if self.rows is None else self.rows[known], offsets_of(found >= 0)

    def vectors(self, words: Strings) -> tuple[Array, Array]:
        """Give the words' vectors, and mark those that have one."""
        members, starts = self.parts(words)
        ones = Rows(
            np.ones(len(words)),
            np.arange(len(words), dtype=np.int32),
            np.arange(len(words) + 1),
            len(words),
        )
        return times_dense(ones, self.matrix, (members, starts)), lengths_of(starts) > 0

    @cached_property
    def whole(self) -> WordTable:
        """The table of whole words."""
        if self.tokenizer is None:
            return self
        words = Strings.from_list(whole_words(self.words.to_list()))
        return WordTable(words, self.vectors(words)[0])

    def cosines(self, directions: Array, words: Strings | None = None) -> tuple[Strings, Array]:
        """Give `words` or all whole ones, and each direction's cosine with each of them."""
        table = self.whole if words is None else WordTable(words, self.vectors(words)[0])
        cosines = unit_vectors(directions) @ unit_vectors(table.matrix).T
        return table.words, cosines if table.rows is None else cosines[:, table.rows]

    def _validate(self) -> None:
        require(
            self.matrix.ndim == 2 and self.matrix.dtype == np.float32 and self.matrix.shape[1] > 0
        )
        if self.rows is None:
            require(len(self.words) == len(self.matrix))
        else:
            check_vector(self.rows, np.int32, len(self.words))
            check_indices(self.rows, len(self.matrix))


def _joined(words: Strings) -> Strings:
    return Strings(np.where(words.data == ord(" "), np.uint8(ord("_")), words.data), words.offsets)
