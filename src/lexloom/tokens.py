"""Tokens, and the verbs that change them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lexloom.collection import PREVIEW_ROWS
from lexloom.core.arrays import Array, owners_of
from lexloom.core.characters import character_spans
from lexloom.core.documents import Documents
from lexloom.core.errors import InputError, warn
from lexloom.core.options import whole_number
from lexloom.core.phrases import spelled
from lexloom.core.stored import require
from lexloom.core.stream import Stream
from lexloom.core.strings import Strings
from lexloom.core.wording import counted
from lexloom.explore.frequencies import term_column
from lexloom.exploring import Explorable
from lexloom.language.codes import language_code
from lexloom.language.tagset import TAGS
from lexloom.matrix import TermMatrix
from lexloom.recipe.base import Recipe, Step
from lexloom.recipe.language_steps import Lemmatize, Stem, Tag
from lexloom.recipe.matrix_steps import Count, NoTermsError
from lexloom.recipe.phrase_steps import JoinPhrases
from lexloom.recipe.text_steps import Clean
from lexloom.recipe.token_steps import (
    CharNgrams,
    Drop,
    DropStopwords,
    FromLists,
    Keep,
    Lower,
    Ngrams,
    Tokenize,
    Words,
)
from lexloom.recipe.vector_steps import Word2vec

if TYPE_CHECKING:
    from lexloom.vectors import Vectors


class Tokens(Explorable):
    """The tokens of each document. `Corpus.tokenize` and `Tokens.from_lists` make them.

    >>> lx.Corpus("The soup was not good.").tokenize().words().lower().drop_stopwords().to_lists()
    [['soup', 'not', 'good']]
    """

    _ready: Stream | None = None
    """The tokens as they were given, if they were not cut from texts."""

    @classmethod
    def from_lists(
        cls,
        lists: Iterable[Iterable[str]],
        *,
        names: Any = None,
        meta: Any = None,
        language: str = "en",
    ) -> "Tokens":
        """Take ready tokens, one list a document. They are never split again.

        >>> lx.Tokens.from_lists([["New York", "wins"]]).count().terms
        ['New York', 'wins']
        """
        step = FromLists(language_code(language))
        stream = step.apply(lists)
        documents = Documents.checked(len(stream), names, meta)
        return cls._assemble(
            _stream=stream, _ready=stream, _documents=documents, _recipe=Recipe((step,))
        )

    @property
    def lengths(self) -> pd.Series:
        """Each document's number of tokens."""
        return pd.Series(self._stream.tally(self._stream.hidden == 0), self._index(), name="tokens")

    def __getitem__(self, name: Any) -> list[str]:
        return self._stream.take(np.array([self._position(name)])).to_lists()[0]

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self.to_lists())

    def to_lists(self) -> list[list[str]]:
        """Give each document's tokens."""
        return self._stream.to_lists()

    def tags(self) -> list[list[str]]:
        """Give the Penn tag of each token of `to_lists()`. `lx.explain_tag` says what one means."""
        if self._stream.tags is None:
            raise InputError("These tokens have no tags. Call tag() first, and not ngrams().")
        return self._stream.lists_of([TAGS[tag] for tag in self._stream.tags.tolist()])

    def to_pandas(self) -> pd.DataFrame:
        """Give a row for each token. `text[start:end]` is what it was made from.

        Once tagged, it also has the `tag` and the number of the `sentence` in its document.

        >>> lx.Corpus("Café, please").tokenize().words().lower().to_pandas()
           document   token  start  end
        0         0    café      0    4
        1         0  please      6   12
        """
        *_, stream = self._stages(with_spans=True)
        kept = (stream.hidden == 0)[stream.ids]
        owners = owners_of(stream.offsets)[kept]
        table = {
            "document": self._documents.index[owners],
            "token": term_column(stream.forms, stream.ids[kept]),
        }
        if isinstance(self._texts, Strings) and stream.spans is not None:
            table["start"], table["end"] = character_spans(
                self._texts, stream.spans[kept], owners
            ).T
        else:
            table["start"] = table["end"] = pd.Series(pd.NA, range(len(owners)), "Int64")
        if stream.tags is not None and stream.sentence_starts is not None:
            sentences = stream.sentence_starts.searchsorted(kept.nonzero()[0], "right") - 1
            firsts = stream.sentence_starts.searchsorted(stream.offsets[:-1], "right") - 1
            table["sentence"] = sentences - firsts[owners]
            table["tag"] = term_column(Strings.from_list(TAGS), stream.tags[stream.ids[kept]])
        return pd.DataFrame(table, copy=False)

    def words(self) -> "Tokens":
        """Drop punctuation and symbols. Words, numbers, URLs and emoji stay."""
        return self._then(Words())

    def lower(self) -> "Tokens":
        """Lower-case as `str.lower` does, with the Turkish rule for I, and turn ’ into '."""
        return self._then(Lower())

    def drop_stopwords(
        self,
        words: str | Iterable[str] | None = None,
        *,
        extra: Iterable[str] = (),
        keep: Iterable[str] = (),
    ) -> "Tokens":
        """Drop the language's function words, a named list's, or your own. Case is ignored.

        >>> lx.Corpus("The film was a hit").tokenize().drop_stopwords(extra=["film"]).to_lists()
        [['hit']]
        """
        self._warn_if_several(extra, keep)
        accents = not any(isinstance(step, Clean) and step.accents for step in self._recipe)
        return self._then(DropStopwords.resolve(words, extra, keep, self._stream.language, accents))

    def stem(self, algorithm: str = "snowball") -> "Tokens":
        """Lower-case and stem, by Snowball in the corpus's language or by "porter".

        >>> lx.Corpus("Running scarves").tokenize().stem().to_lists()
        [['run', 'scarv']]
        """
        return self._then(Stem.in_language(self._stream.language, algorithm))

    def tag(self) -> "Tokens":
        """Split contractions, and give each English token its Penn tag in its whole sentence.

        >>> tagged = lx.Corpus("They don't fish.").tokenize().words().tag()
        >>> tagged.to_lists(), tagged.tags()
        ([['They', 'do', "n't", 'fish']], [['PRP', 'VBP', 'RB', 'VB']])
        """
        if self._stream.tags is not None:
            return self
        if self._recipe.find(JoinPhrases):
            raise InputError(
                "Tags need the words of a phrase apart. Tag or lemmatize before join_phrases()."
            )
        return self._then(Tag.in_language(self._stream.language))

    def lemmatize(self) -> "Tokens":
        """Put each word's dictionary form in its place. English is tagged first.

        >>> lx.Corpus("she was leaving the leaves").tokenize().lemmatize().to_lists()
        [['she', 'be', 'leave', 'the', 'leaf']]
        """
        language = self._stream.language
        needs_tags = language == "en" and self._stream.originals is not None
        return (self.tag() if needs_tags else self)._then(Lemmatize.in_language(language))

    def keep(
        self,
        words: Iterable[str] | None = None,
        *,
        pattern: str | re.Pattern[str] | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        alphabetic: bool | None = None,
        tag: str | Iterable[str] | None = None,
    ) -> "Tokens":
        """Keep only the tokens that pass every test given.

        `pattern` must match a whole token, unless it starts with `^` or ends with `$`.
        `tag` is a Penn tag, a class such as "noun", or a list of them; it tags first if needed.

        >>> lx.Corpus("I saw 300 foxes").tokenize().keep(min_length=2, alphabetic=True).to_lists()
        [['saw', 'foxes']]
        """
        self._warn_if_several(words)
        return self._select(Keep.checked(words, pattern, min_length, max_length, alphabetic, tag))

    def drop(
        self,
        words: Iterable[str] | None = None,
        *,
        pattern: str | re.Pattern[str] | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        alphabetic: bool | None = None,
        tag: str | Iterable[str] | None = None,
    ) -> "Tokens":
        """Drop exactly the tokens that `keep` would keep.

        >>> lx.Corpus("I saw 300 foxes").tokenize().drop(pattern=r"\\d+").to_lists()
        [['I', 'saw', 'foxes']]
        """
        self._warn_if_several(words)
        return self._select(Drop.checked(words, pattern, min_length, max_length, alphabetic, tag))

    def ngrams(
        self, low: int, high: int | None = None, *, across_gaps: bool | str = False
    ) -> "Tokens":
        """Join runs of `low` to `high` tokens with a space.

        A dropped token or a blank line is a gap. `across_gaps` is `True` to cross them all,
        or `"stopwords"` to cross only those that stop words left.

        >>> lx.Corpus("Prices rose. Wages fell.").tokenize().words().lower().ngrams(2).to_lists()
        [['prices rose', 'wages fell']]
        """
        step = Ngrams(*_lengths(low, high), across_gaps)
        step._validate()
        return self._then(step)

    def char_ngrams(self, low: int, high: int | None = None) -> "Tokens":
        """Cut each token, with a space on either side, into runs of `low` to `high` characters.

        >>> lx.Corpus("a fox").tokenize().char_ngrams(4).to_lists()
        [[' a ', ' fox', 'fox ']]
        """
        step = CharNgrams(*_lengths(low, high))
        step._validate()
        return self._then(step)

    def count(
        self,
        *,
        binary: bool = False,
        vocabulary: Iterable[str] | None = None,
        min_docs: int | None = None,
        max_docs: int | None = None,
        min_share: float | None = None,
        max_share: float | None = None,
        max_terms: int | None = None,
    ) -> TermMatrix:
        """Count each term in each document; with `binary`, only note that it is there.

        `vocabulary` fixes the columns and their order. Otherwise they are the terms that are in
        so many documents, or such a share of them, cut down to the `max_terms` most frequent.

        >>> lx.Corpus(["red fox", "red hen"]).tokenize().count(min_docs=2).terms
        ['red']
        """
        step = Count.checked(
            binary, vocabulary, min_docs, max_docs, min_share, max_share, max_terms
        )
        if not len(self):
            raise InputError("The corpus is empty. Give it at least one document to count.")
        try:
            step, counts, dropped = step.fit_and_prune(self._stream)
        except NoTermsError:
            raise InputError(self._why_empty()) from None
        return TermMatrix._assemble(
            _counts=counts,
            _dropped=dropped,
            _documents=self._documents,
            _recipe=self._recipe.then(step),
            _texts=self._texts,
        )

    def word2vec(
        self,
        *,
        dimensions: int = 100,
        window: int = 5,
        negative: int = 5,
        min_count: int = 5,
        epochs: int = 5,
        model: str = "skipgram",
        seed: int = 0,
        subsample: float = 1e-3,
        learning_rate: float | None = None,
    ) -> "Vectors":
        """Learn a vector for each word that occurs `min_count` times, by "skipgram" or "cbow".

        The result is repeatable only on one thread: call `lx.set_threads(1)` first.

        >>> lx.Corpus(["red fox", "red hen"]).tokenize().word2vec(min_count=1).words
        ['red', 'fox', 'hen']
        """
        from lexloom.vectors import Vectors

        settings = (
            dimensions,
            window,
            negative,
            min_count,
            epochs,
            model,
            seed,
            subsample,
            learning_rate,
        )
        step = Word2vec(*settings).checked()
        table, counts = step.train(self._stream)
        recipe = Recipe((*self._recipe.replayed, step))
        return Vectors._assemble(
            _table=table, _counts=counts, _recipe=recipe, _files=self._inputs()
        )

    def _warn_if_several(self, *given: object) -> None:
        """Point out a list of words that was typed as one `str`, unless it may be an n-gram."""
        for words in given:
            if isinstance(words, str) and self._stream.originals is not None:
                parts = re.split(r",?\s+|,(?=\D)", words.strip())
                if len(parts) > 1 and words not in spelled(self._stream.forms).to_list():
                    warn(f"Took {words!r} for one word. For several, give a list: {parts}.")

    def _select(self, step: Keep) -> "Tokens":
        return (self if step.tag is None else self.tag())._then(step)

    @property
    def _texts(self) -> Strings | Stream:
        """What the tokens were made from."""
        origin = self._ready if self._stream.source is None else self._stream.source.texts
        assert origin is not None
        return origin

    def _token_steps(self) -> list[Step]:
        return [step for step in self._recipe.replayed if step.gives == "tokens"]

    def _stages(self, with_spans: bool = False) -> Iterator[Stream]:
        """Make the tokens again, and yield them after each step."""
        first, *rest = self._token_steps()
        stream = self._texts
        if isinstance(stream, Strings):
            assert isinstance(first, Tokenize)
            stream = first.apply(stream, with_spans)
        yield stream
        for step in rest:
            yield (stream := step.apply(stream))

    def _why_empty(self) -> str:
        if isinstance(self._texts, Strings) and not self._texts.data.tobytes().strip():
            return "There are no terms to count: every document is empty. Check the text column."
        stages = zip(self._token_steps(), self._stages(), strict=True)
        culprit = next(step for step, stream in stages if not len(stream.kept()[0]))
        return f"There are no terms to count: {culprit!r} left none. Change or leave out that step."

    def _content_at(self, rows: Array) -> dict[str, object]:
        return {
            "_stream": self._stream.take(rows),
            "_ready": None if self._ready is None else self._ready.take(rows),
        }

    def _source(self) -> tuple[Any, Recipe]:
        cleaning = Recipe(tuple(step for step in self._recipe.replayed if step.gives == "texts"))
        return self._texts.to_lists() if isinstance(self._texts, Stream) else self._texts, cleaning

    def _headline(self) -> str:
        total = int(self._stream.tally(self._stream.hidden == 0).sum())
        return f"{counted(total, 'token')} in {counted(len(self), 'document')}: {self._recipe}"

    def _preview(self) -> pd.DataFrame:
        stream, lines = self._stream, []
        for start, end in pairwise(stream.offsets[: PREVIEW_ROWS + 1]):
            ids = stream.ids[start:end]
            lines.append(
                " | ".join(spelled(stream.forms.take(ids[stream.hidden[ids] == 0][:30])).to_list())
            )
        return pd.DataFrame({"tokens": lines}, self._index()[:PREVIEW_ROWS])

    def _validate(self) -> None:
        require((self._ready is None) != (self._stream.source is None))
        require(self._stream.tags is None or (self._stream.tags < len(TAGS)).all())
        require(len(self._stream) == len(self._texts) == len(self))
        first = Tokenize if isinstance(self._texts, Strings) else FromLists
        require(
            isinstance(self._token_steps()[0], first)
            and self._recipe.replayed[-1].gives == "tokens"
        )


def _lengths(low: int, high: int | None) -> tuple[int, int]:
    low = whole_number("low", low, hint="For lengths 1 and 2, call ngrams(1, 2).")
    return low, low if high is None else whole_number("high", high, low)
