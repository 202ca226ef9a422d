"""The steps that make, respell and drop tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from lexloom.cleaning.accents import strip_accents
from lexloom.core.arrays import Array, lengths_of
from lexloom.core.characters import count_characters
from lexloom.core.errors import InputError
from lexloom.core.expansion import expand
from lexloom.core.options import flag, one_of, whole_number, word_list
from lexloom.core.phrases import spelled
from lexloom.core.stored import lazy
from lexloom.core.stream import BY_TAG, DROPPED, EMOTICON, STOPWORD, Source, Stream
from lexloom.core.strings import Strings
from lexloom.core.vocabulary import Vocabulary
from lexloom.features.character_ngrams import ngrams_inside
from lexloom.features.ngrams import LONGEST, ngrams
from lexloom.language import shapes
from lexloom.language.case import lower, lower_word
from lexloom.language.stoplists import stopwords
from lexloom.language.tagset import tags_named
from lexloom.recipe.base import Step, learned
from lexloom.segment.pieces import FULL_WORDS
from lexloom.segment.styles import STYLES
from lexloom.segment.tokenizer import checked_pattern, from_lists, nfc, tokenize


@dataclass(frozen=True, eq=False, repr=False)
class Tokenize(Step):
    """Cuts texts into tokens."""

    style: str = "unicode"
    pattern: str | None = None
    language: str = field(default="en", repr=False)

    verb, takes, gives = "tokenize", "texts", "tokens"

    def apply(self, data: Strings, with_spans: bool = False) -> Stream:
        return tokenize(Source(data, self.style, self.pattern), self.language, with_spans)

    def _validate(self) -> None:
        one_of("style", self.style, STYLES)
        if self.pattern is not None:
            checked_pattern(self.pattern)


@dataclass(frozen=True, eq=False, repr=False)
class FromLists(Step):
    """Takes ready tokens."""

    language: str = "en"

    verb, takes, gives = "from_lists", "lists", "tokens"

    def apply(self, data: Any) -> Stream:
        return from_lists(data, self.language)


class TokenStep(Step):
    """A step from tokens to tokens."""

    takes = gives = "tokens"

    def originals(self, stream: Stream) -> Strings:
        """Give the words as typed, for a step that cannot work on n-grams."""
        if stream.originals is None:
            raise InputError(f"{self.verb}() works on single words. Call it before ngrams().")
        return stream.originals


class WordStep(TokenStep):
    """A step that can also work on a few words without a stream."""

    def on_words(self, forms: dict[str, str], language: str) -> dict[str, str]:
        """Change or drop the forms of distinct untagged words, which are keyed by how they were typed."""
        raise NotImplementedError


class Words(WordStep):
    """Drops punctuation and symbols."""

    verb = "words"

    def apply(self, data: Stream) -> Stream:
        return data.hide(~shapes.is_word(spelled(data.forms)) & (data.kinds != EMOTICON))

    def on_words(self, forms: dict[str, str], language: str) -> dict[str, str]:
        return {word: form for word, form in forms.items() if shapes.is_one_word(form)}


class Lower(WordStep):
    """Lower-cases."""

    verb = "lower"

    def apply(self, data: Stream) -> Stream:
        return data.but(forms=lower(spelled(data.forms), data.language), lowered=True)

    def on_words(self, forms: dict[str, str], language: str) -> dict[str, str]:
        return {word: lower_word(form, language) for word, form in forms.items()}


@dataclass(frozen=True, eq=False, repr=False)
class DropStopwords(WordStep):
    """Drops the words of a list, whatever their case and whatever they have become since."""

    words: str | tuple[str, ...] | None = None
    extra: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    resolved: tuple[str, ...] = learned()
    """The lower-cased list itself, so that a saved recipe does not depend on a later release's."""
    scraps: tuple[str, ...] = field(default=(), repr=False)
    """The ends of listed contractions, such as `ll`. They go where tokens are cut at apostrophes."""

    verb = "drop_stopwords"

    @classmethod
    def resolve(
        cls, words: object, extra: object, keep: object, language: str, accents: bool
    ) -> Self:
        """Check a user's settings, and look up the list that they name.

        Texts that have lost their `accents` need a list that has lost them too.
        """
        given = words if words is None or isinstance(words, str) else word_list("words", words)
        extra, keep = word_list("extra", extra), word_list("keep", keep)
        listed = (
            given if isinstance(given, tuple) else stopwords(language if given is None else given)
        )

        def folded(*words: str) -> set[str]:
            lowered = lower(Strings.from_list(words), language)
            return set((lowered if accents else strip_accents(lowered)).to_list())

        resolved = folded(*listed, *extra) - folded(*keep)
        ends = {word[1:] for word in resolved if word.startswith("'")} - folded(*keep)
        return cls(given, extra, keep, tuple(sorted(resolved)), tuple(sorted(ends)))

    @lazy
    def _table(self) -> Vocabulary:
        return _table_of(self.resolved)

    @lazy
    def _first_pieces(self) -> Vocabulary:
        return _table_of([piece for piece, word in FULL_WORDS.items() if word in self.resolved])

    def apply(self, data: Stream) -> Stream:
        earlier = data.stop_lists if isinstance(data, StoppedStream) else ()
        stopped = vars(data.hide(self._listed(data), STOPWORD))
        return StoppedStream._assemble(**stopped | {"stop_lists": (*earlier, self)})

    def _listed(self, data: Stream) -> Array:
        words = lower(self.originals(data), data.language)
        wholes = None if data.wholes is None else lower(data.wholes, data.language)
        listed = self._table.find(words) >= 0
        if (
            self.scraps
            and data.source
            and _cuts_contractions(data.source.style, data.source.pattern)
        ):
            listed |= _table_of(self.scraps).find(words) >= 0
        if wholes is not None:
            listed |= self._table.find(wholes) >= 0
            listed |= (wholes.sizes != words.sizes) & (self._first_pieces.find(words) >= 0)
        if data.lemmas is not None:
            listed |= self._table.find(lower(data.lemmas, data.language)) >= 0
        if self.keep and (wholes is not None or data.lemmas is not None):
            spared = _table_of([lower_word(word, data.language) for word in self.keep])
            listed &= (spared.find(words) < 0) & (spared.find(wholes or words) < 0)
        return listed

    @lazy
    def _set(self) -> frozenset[str]:
        return frozenset(self.resolved)

    def on_words(self, forms: dict[str, str], language: str) -> dict[str, str]:
        listed = self._set
        return {
            word: form for word, form in forms.items() if lower_word(word, language) not in listed
        }


@dataclass(frozen=True, eq=False)
class StoppedStream(Stream):
    """A stream that remembers its stop lists, since they also match lemmas that come later."""

    stop_lists: tuple[DropStopwords, ...] = ()

    def stopped_afresh(self) -> Stream:
        """Judge each entry by the lists again."""
        stream = self.but(hidden=self.hidden & ~np.uint8(STOPWORD), stop_lists=())
        for step in self.stop_lists:
            stream = step.apply(stream)
        return stream


@dataclass(frozen=True, eq=False, repr=False)
class Keep(TokenStep):
    """Keeps the tokens that pass every test."""

    words: tuple[str, ...] | None = None
    pattern: str | None = None
    min_length: int | None = None
    max_length: int | None = None
    alphabetic: bool | None = None
    tag: tuple[str, ...] | None = None

    verb: ClassVar[str] = "keep"

    @classmethod
    def checked(
        cls, words: Any, pattern: Any, min_length: Any, max_length: Any, alphabetic: Any, tag: Any
    ) -> Self:
        """Check a user's settings."""
        step = cls(
            None if words is None else word_list("words", words),
            None if pattern is None else checked_pattern(pattern),
            None if min_length is None else whole_number("min_length", min_length, 0),
            None if max_length is None else whole_number("max_length", max_length, 0),
            None if alphabetic is None else flag("alphabetic", alphabetic),
            None if tag is None else word_list("tag", tag),
        )
        if step == cls():
            raise InputError(
                f"{cls.verb}() needs words or a test, such as pattern= or min_length=."
            )
        return step

    def apply(self, data: Stream) -> Stream:
        return data.hide(~self._passes(data), self._reason)

    @property
    def _reason(self) -> int:
        return DROPPED if self.tag is None else DROPPED | BY_TAG

    def _passes(self, stream: Stream) -> Array:
        forms = spelled(stream.forms)
        passes = np.ones(len(forms), bool)
        if self.words is not None:
            passes &= self._listed(stream)
        if self.pattern is not None:
            passes &= shapes.matches(forms, self.pattern)
        if self.min_length is not None:
            passes &= count_characters(forms) >= self.min_length
        if self.max_length is not None:
            passes &= count_characters(forms) <= self.max_length
        if self.alphabetic is not None:
            passes &= shapes.is_alphabetic(forms) == self.alphabetic
        if self.tag is not None:
            self.originals(stream)
            if stream.tags is None:
                raise InputError(
                    f"This recipe has {self.verb}(tag=) with no tag() before it, so its file is "
                    "damaged. Save it again from its source."
                )
            passes &= np.isin(
                stream.tags, [index for name in self.tag for index in tags_named(name)]
            )
        return passes

    @lazy
    def _tables(self) -> dict[bool, Vocabulary]:
        return {}

    def _listed(self, stream: Stream) -> Array:
        """Match the spelling now or as typed. Once tokens are lower case, case is ignored."""
        if stream.lowered not in self._tables:
            words = [
                lower_word(word, stream.language) if stream.lowered else nfc(word)
                for word in self.words or ()
            ]
            self._tables[stream.lowered] = _table_of(words)
        table = self._tables[stream.lowered]
        listed = table.find(spelled(stream.forms)) >= 0
        if stream.originals is not None and stream.originals is not stream.forms:
            typed = lower(stream.originals, stream.language) if stream.lowered else stream.originals
            listed |= table.find(typed) >= 0
        return listed

    def _validate(self) -> None:
        if self.pattern is not None:
            checked_pattern(self.pattern)


class Drop(Keep):
    """Drops the tokens that pass every test."""

    verb = "drop"

    def apply(self, data: Stream) -> Stream:
        return data.hide(self._passes(data), self._reason)


@dataclass(frozen=True, eq=False, repr=False)
class Ngrams(TokenStep):
    """Joins neighbouring tokens."""

    low: int
    high: int
    across_gaps: bool | str = False

    verb = "ngrams"

    def apply(self, data: Stream) -> Stream:
        if data.originals is None:
            raise InputError(
                "These are n-grams already. Ask for all lengths at once: ngrams(1, 3)."
            )
        return ngrams(data, self.low, self.high, self.across_gaps).but(
            word_counts=word_counts(data)
        )

    def _validate(self) -> None:
        _check_lengths(self.low, self.high)
        one_of("across_gaps", self.across_gaps, (False, True, "stopwords"))


@dataclass(frozen=True, eq=False, repr=False)
class CharNgrams(TokenStep):
    """Cuts each token, with a space on either side, into runs of characters."""

    low: int
    high: int

    verb = "char_ngrams"

    def apply(self, data: Stream) -> Stream:
        grams, members, starts = ngrams_inside(
            spelled(data.forms), data.hidden == 0, self.low, self.high
        )
        ids, offsets = expand(data.ids, data.offsets, starts, members)
        spans = (
            None if data.spans is None else data.spans.repeat(lengths_of(starts)[data.ids], axis=0)
        )
        return data.made_of(grams, ids, offsets, spans).but(word_counts=lengths_of(offsets))

    def _validate(self) -> None:
        _check_lengths(self.low, self.high)


@lru_cache
def _cuts_contractions(style: str, pattern: str | None) -> bool:
    source = Source(Strings.from_list(["we'll"]), style, pattern)
    return tokenize(source, "en").to_lists()[0][-1:] == ["ll"]


def _check_lengths(low: int, high: int) -> None:
    if whole_number("high", high, whole_number("low", low)) > LONGEST:
        raise InputError(f"An n-gram is at most {LONGEST} long, not {high}.")


def _table_of(words: Sequence[str]) -> Vocabulary:
    return Vocabulary.of(Strings.from_list(words))[0]


def word_counts(stream: Stream) -> Array:
    """Count each document's words, dropped or not, and any other tokens that are kept."""
    if stream.originals is None:
        assert stream.word_counts is not None
        return stream.word_counts
    return stream.tally(shapes.is_word(stream.originals) | (stream.hidden == 0))
