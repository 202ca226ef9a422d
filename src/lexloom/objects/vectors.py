"""Word vectors."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lexloom.compare.dense import DenseSpace, unit_vectors
from lexloom.core.compute.arrays import Array, check_vector, frozen
from lexloom.core.files.edits import Opened
from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.messages.errors import InputError, InputTypeError, UnknownNameError, suggestion
from lexloom.core.messages.options import k_or_top, whole_number, word_list
from lexloom.core.messages.wording import counted
from lexloom.core.savable import ReadOnlyList, require
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.embeddings import scores
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.formats.read import read_pretrained, read_vectors
from lexloom.embeddings.formats.write import write_vectors
from lexloom.embeddings.published import Table, table_of
from lexloom.embeddings.table import WordTable
from lexloom.language.case import lower
from lexloom.language.folding import fold_word
from lexloom.models.published import content_of
from lexloom.objects.collection import PREVIEW_ROWS
from lexloom.objects.encoders import BaseEncoder
from lexloom.recipe import file_format
from lexloom.recipe.base import AnyStep, Recipe
from lexloom.recipe.language_steps import Stem
from lexloom.recipe.token_steps import Lower, Tokenize, Words
from lexloom.recipe.vector_steps import Embed
from lexloom.segment.tokenizer import nfc


class Vectors(BaseEncoder, saved_as="Vectors"):
    """A vector for each word. A word that is not there as typed is looked up in lower case.

    >>> vectors = lx.Vectors(["cat", "dog", "bus"], [[1, 0], [4, 3], [-3, 4]])
    >>> vectors.nearest("Cat")
      word  score
    0  dog    0.8
    1  bus   -0.6
    """

    _table: Table
    _recipe: Recipe = Recipe()
    _counts: Array | None = None

    def __init__(self, words: Iterable[str], matrix: Any) -> None:
        listed = word_list("words", words)
        try:
            values = np.array(matrix, np.float32, order="C")
        except (TypeError, ValueError) as error:
            raise InputTypeError(f"matrix must be a table of numbers: {error}") from None
        if values.ndim != 2 or len(values) != len(listed) or not values.size:
            raise InputError(
                f"matrix needs a row for each of the {len(listed):,} words, but its shape is {values.shape}."
            )
        if not (finite := np.isfinite(values).all(axis=1)).all():
            raise InputError(f'The vector of "{listed[finite.argmin()]}" holds NaN or infinity.')
        table = WordTable.tidied(Strings.from_list(listed), values)
        if len(table.words) < len(listed):
            repeated = pd.Index(map(nfc, listed)).duplicated().argmax()
            raise InputError(f'words has "{listed[repeated]}" twice. List each word once.')
        self.__dict__["_table"] = table

    @classmethod
    @cache
    def pretrained(cls) -> Vectors:
        """Give WordLlama's English vectors, which cover any word. They need the extra `[semantic]`."""
        return cls._of(read_pretrained())

    @classmethod
    def load(cls, source: PathLike, *, limit: int | None = None) -> Vectors:
        """Read word2vec, GloVe or fastText vectors, a spaCy or model2vec model, or a saved `Vectors`."""
        if not file_format.holds(source, cls):
            return cls._of(read_vectors(source, limit))
        opened = Opened.at(str(as_path(source).absolute()))
        saved = file_format.read(source)
        assert isinstance(saved, cls)
        saved = saved._read_from([opened])
        if limit is None:
            return saved
        return saved.restrict(saved.words[: whole_number("limit", limit)])

    def export(self, path: PathLike, *, format: str | None = None) -> None:
        """Write a file for other programs: word2vec "text" or "binary", or "glove"."""
        write_vectors(self._whole.words, self.matrix, path, format, self._files)  # type: ignore[arg-type]

    @cached_property
    def words(self) -> list[str]:
        """The word of each row. Of a model of sub-words, those that are whole words."""
        return ReadOnlyList(self._whole.words.to_list())

    @cached_property
    def matrix(self) -> Array:
        """The vectors, read-only."""
        table = self._whole
        return frozen(table.matrix if table.rows is None else table.matrix[table.rows])

    @property
    def names(self) -> list[str]:
        """The same as `words`."""
        return self.words

    @property
    def meta(self) -> pd.DataFrame:
        """A row for each word, with its `count` if the vectors were trained here."""
        return pd.DataFrame(
            {} if self._counts is None else {"count": self._counts}, self.words, copy=True
        )

    @property
    def recipe(self) -> Recipe:
        """The steps that trained these vectors, if lexloom did."""
        return self._recipe

    def __len__(self) -> int:
        return len(self._whole.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and bool(self._look_up([word])[1][0])

    def __getitem__(self, word: str | Iterable[str]) -> Array:
        words = word_list("word", word)
        vectors, known = self._look_up(words)
        if not known.all():
            missing = words[known.argmin()]
            raise UnknownNameError(
                f'There is no vector for "{missing}".{suggestion(missing, self.words)}'
            )
        return vectors[0] if isinstance(word, str) else vectors

    def restrict(self, words: Iterable[str]) -> Vectors:
        """Give the vectors of just these words, leaving out those that have none."""
        listed = list(dict.fromkeys(map(nfc, word_list("words", words))))
        vectors, known = self._look_up(listed)
        if not known.any():
            raise InputError("None of these words has a vector.")
        kept = Strings.from_list(listed).take(known.nonzero()[0])
        table = WordTable(kept, vectors[known], language=self._table.language)
        return self._but(_table=table, _counts=None)

    def similarity(self, a: str, b: str) -> float:
        """Give the cosine of two words."""
        first, second = unit_vectors(self[[a, b]])
        return float(np.clip(first @ second, -1, 1))

    @k_or_top
    def nearest(self, word: str, *, k: int = 10) -> pd.DataFrame:
        """List the `k` most similar other words: `word, score`."""
        return self._closest(unit_vectors(self[[word]]), [word], k)

    @k_or_top
    def analogy(self, a: str, b: str, c: str, *, k: int = 10) -> pd.DataFrame:
        """Answer "`a` is to `b` as `c` is to what?", as in `analogy("man", "king", "woman")`."""
        given = unit_vectors(self[[a, b, c]])[:, np.newaxis]
        return self._closest(scores.analogy_targets(*given), [a, b, c], k)

    def score_pairs(self, path: PathLike) -> pd.Series:
        """Compare cosines with a file of word pairs and people's ratings: `spearman, pearson, coverage`."""
        pairs = scores.read_pairs(path)
        (left, has_left), (right, has_right) = (
            self._look_up(str(pair[side]) for pair in pairs) for side in (0, 1)
        )
        known = has_left & has_right
        if known.sum() < 2:
            raise InputError(f"Fewer than two pairs of {path} have vectors for both words.")
        ratings = np.array([pair[2] for pair in pairs])
        found = scores.correlations(left[known], right[known], ratings[known])
        return pd.Series({**found, "coverage": known.mean()})

    def score_analogies(self, path: PathLike) -> pd.Series:
        """Answer a file's analogies, of those whose four words are among `words`: `accuracy, coverage`."""
        questions = scores.read_analogies(path)
        words = Strings.from_list([nfc(word) for question in questions for word in question])
        ids = self._whole.find(words).reshape(-1, 4)
        ids = ids[(ids >= 0).all(axis=1)]
        if not len(ids):
            raise InputError(f"No analogy of {path} has vectors for all four words.")
        accuracy = scores.analogy_accuracy(self._space, self._spellings, ids)
        return pd.Series({"accuracy": accuracy, "coverage": len(ids) / len(questions)})

    @classmethod
    def _of(cls, loaded: Loaded) -> Vectors:
        return cls._assemble(_table=table_of(loaded), _files=loaded.files)

    @property
    def _content(self) -> WordTable:
        return content_of(self._table)

    @property
    def _step(self) -> Embed:
        return Embed(self._table, knows_stems=self._recipe.find(Stem) is not None)

    def _fitting(self, tokens: Any) -> Any:
        """Stem tokens if the vectors were trained on stems, and refuse stems that cannot be undone."""
        own, theirs = self._recipe.find(Stem), tokens.recipe.find(Stem)
        if theirs and not own and tokens._stream.originals is None:
            raise InputError("N-grams of stems have no vectors. Leave out stem() or ngrams().")
        return tokens._then(own) if own and not theirs else tokens

    def _preparation(self, cleaning: list[AnyStep], language: str) -> list[AnyStep]:
        trained = self._recipe.replayed[:-1]
        if trained and trained[0].takes == "texts":
            return trained if trained[: len(cleaning)] == cleaning else cleaning + trained
        steps: list[AnyStep] = [Tokenize.for_language(language), Words()]
        # Models of sub-words compare meanings better in lower case.
        return cleaning + steps + trained[1:] + [Lower()] * (self._content.tokenizer is not None)

    @property
    def _whole(self) -> WordTable:
        return self._content.whole

    @cached_property
    def _space(self) -> DenseSpace:
        return DenseSpace(unit_vectors(self.matrix))

    @cached_property
    def _lower_case(self) -> tuple[Vocabulary, Array]:
        return Vocabulary.of(lower(self._whole.words, "en"))

    @property
    def _spellings(self) -> Array:
        """A number for each word, which those share that differ only in case."""
        return self._lower_case[1]

    def _look_up(self, words: Iterable[str]) -> tuple[Array, Array]:
        tokenize = self._recipe.find(Tokenize)
        spell = fold_word if tokenize and not tokenize.is_literal else nfc
        asked = Strings.from_list(list(map(spell, words)))
        if self._content.tokenizer is not None:
            # The model has a good vector for "Paris", and only a sum of scraps for "paris".
            titled = Strings.from_list(
                [word.title() if word.islower() else word for word in asked.to_list()]
            )
            better = np.flatnonzero((self._whole.find(asked) < 0) & (self._whole.find(titled) >= 0))
            asked = asked.replace(better, titled.take(better))
        return self._content.vectors(asked)

    def _closest(self, target: Array, given: list[str], k: int) -> pd.DataFrame:
        excluded = self._lower_case[0].find(lower(Strings.from_list(given), "en"))
        others = np.flatnonzero(~np.isin(self._spellings, excluded))
        cosines = (self._space.matrix @ target[0])[others].astype(np.float64).round(6)
        k = min(whole_number("k", k), len(others))
        close = np.flatnonzero(cosines >= np.partition(cosines, -k)[-k]) if k else others
        best = close[np.argsort(-cosines[close], kind="stable")[:k]]
        return pd.DataFrame(
            {"word": self._whole.words.take(others[best]).to_list(), "score": cosines[best]}
        )

    def _first_words(self, count: int) -> list[str]:
        return self.words[:count]

    def _read_from(self, files: Iterable[str]) -> Self:
        content_of(self._table)  # Nothing can be done without it, so its absence is told at once.
        return super()._read_from(files)

    def _headline(self) -> str:
        dimensions = counted(self._table.width, "dimension")
        others = ", and any other by its sub-words" if self._content.tokenizer else ""
        origin = f": {self._recipe}" if len(self._recipe) else ""
        return f"Vectors of {counted(len(self), 'word')} in {dimensions}{others}{origin}"

    def _preview(self) -> pd.DataFrame:
        words = self._whole.words.take(np.arange(min(len(self), PREVIEW_ROWS)))
        return pd.DataFrame(self._whole.vectors(words)[0][:, :6], words.to_list()).round(3)

    def _validate(self) -> None:
        if self._counts is not None:
            require(isinstance(self._table, WordTable))
            check_vector(self._counts, np.int64, len(self._content.words))
        require(not self._recipe.replayed or self._recipe.replayed[-1].gives == "word vectors")
