"""The steps that make, respell and drop tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np

from lexloom.cleaning.accents import strip_accents
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.messages.options import flag, one_of, unless_none, whole_number, word_list
from lexloom.core.messages.spelling import Message, keyword
from lexloom.core.text.characters import count_characters
from lexloom.core.text.expansion import expand
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import (
    BLANK_LINE,
    BY_TAG,
    DROPPED,
    EMOTICON,
    NAME,
    STOPWORD,
    Source,
    Speller,
    Stream,
)
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.features.character_ngrams import ngrams_inside
from lexloom.features.ngrams import LONGEST, ngrams
from lexloom.language import shapes
from lexloom.language.case import lower, lower_word
from lexloom.language.stoplists import stopwords
from lexloom.language.tagset import tags_named
from lexloom.recipe.base import AnyStep, Step, learned
from lexloom.recipe.short_route import ShortText
from lexloom.segment.pieces import FULL_WORDS
from lexloom.segment.scraps import without_scraps
from lexloom.segment.styles import APOSTROPHES, STYLES
from lexloom.segment.tokenizer import (
    checked_pattern,
    cut_elisions,
    from_lists,
    plain_tokens,
    tokenize,
)
from lexloom.segment.unspaced import segmenter_for

StoppedStream = Stream  # Pickles of format 1 name it.


@dataclass(frozen=True, eq=False, repr=False)
class Tokenize(Step[Strings, Stream], saved_as="Tokenize"):
    """Cuts texts into tokens."""

    style: str = "unicode"
    pattern: str | None = None
    language: str = field(default="en", repr=False)
    is_literal: bool = field(default=False, repr=False)
    """Whether it cuts as format 1 did: with no folding, and with elided articles on their words."""
    segmenter: str | None = field(default=None, repr=False)
    """The release of ICU that cuts scripts without spaces into words, if any does."""

    verb, takes, gives = "tokenize", "texts", "tokens"

    @classmethod
    def for_language(cls, language: str, style: object = "unicode", pattern: object = None) -> Self:
        """Give the step that finds a language's words."""
        segmenter = segmenter_for(language) if pattern is None and style != "whitespace" else None
        return cls.of(style=style, pattern=pattern, language=language, segmenter=segmenter)

    def _validate(self) -> None:
        super()._validate()
        if self.segmenter not in (
            None,
            installed := self.segmenter and segmenter_for(self.language),
        ):
            warn(
                f"This was saved when words were found by {self.segmenter!s:.20}, and now it is "
                f"{installed}, so a few words of new texts may not match. Make it again from its texts."
            )

    def apply(self, data: Strings, with_spans: bool = False) -> Stream:
        source = Source(data, self.style, self.pattern, self.is_literal, self.segmenter)
        return tokenize(source, self.language, with_spans)

    def apply_to_one(self, text: str) -> ShortText | None:
        if self.style != "unicode" or self.pattern is not None or self.segmenter:
            return None
        tokens, kinds = cut = plain_tokens(text, self.language, self.is_literal)
        if BLANK_LINE in kinds:
            tokens = [token for token in tokens if not token.isspace()]
        return ShortText(tokens, None, self.language, False, cut)

    def _checked(self) -> dict[str, Any]:
        style = one_of("style", self.style, STYLES)
        if self.pattern is not None and style != "unicode":
            raise InputError(
                "Give " + keyword("style") + " or " + keyword("pattern") + ", not both."
            )
        return {"style": style, "pattern": unless_none(checked_pattern, self.pattern)}


@dataclass(frozen=True, eq=False, repr=False)
class FromLists(Step[object, Stream], saved_as="FromLists"):
    """Takes ready tokens."""

    language: str = "en"

    verb, takes, gives = "from_lists", "lists", "tokens"

    def apply(self, data: object) -> Stream:
        return from_lists(data, self.language)


class TokenStep(Step[Stream, Stream]):
    """A step from tokens to tokens."""

    takes = gives = "tokens"

    def originals(self, stream: Stream) -> Strings:
        """Give the words as typed, for a step that cannot work on n-grams."""
        if stream.originals is None:
            raise InputError(
                Message(
                    f"{self.verb}() works on single words. Call it before ngrams().",
                    f"--{self.verb} works on single words. Leave out --ngrams and --char-ngrams.",
                    f"--{self.verb}",
                )
            )
        return stream.originals


class Respelling(TokenStep, Speller):
    """A step that changes how words are spelled. It has only to define `spell`.

    The stream remembers it, so that it holds for the pieces and lemmas that later steps make.
    """

    def apply(self, data: Stream) -> Stream:
        forms = self.spell(spelled(data.forms), data.language)
        return data.but(forms=forms, respellings=(*data.respellings, self))


class Words(TokenStep, saved_as="Words"):
    """Drops punctuation and symbols."""

    verb = "words"

    def apply(self, data: Stream) -> Stream:
        return data.hide(~shapes.is_word(spelled(data.forms)) & (data.kinds != EMOTICON))

    def apply_to_one(self, text: ShortText) -> ShortText:
        entries = text.entries().items()
        return text.with_forms({word: form for word, form in entries if shapes.is_one_word(form)})


class Lower(Respelling, saved_as="Lower"):
    """Lower-cases."""

    verb, is_only_case = "lower", True

    def spell(self, words: Strings, language: str) -> Strings:
        return lower(words, language)

    def apply(self, data: Stream) -> Stream:
        return super().apply(data).but(lowered=True)

    def apply_to_one(self, text: ShortText) -> ShortText:
        entries, language = text.entries().items(), text.language
        return text.with_forms({word: lower_word(form, language) for word, form in entries})


@dataclass(frozen=True, eq=False, repr=False)
class DropStopwords(TokenStep, saved_as="DropStopwords"):
    """Drops the words of a list, whatever their case and whatever they have become since."""

    words: str | tuple[str, ...] | None = None
    extra: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    accents: bool = field(default=True, repr=False)
    """False for texts that have lost their accents, which need a list that has lost them too."""
    resolved: tuple[str, ...] = learned()
    """The lower-cased list itself, so that a saved recipe does not depend on a later release's."""
    scraps: tuple[str, ...] = field(default=(), repr=False)
    """The ends of listed contractions, such as `ll`. They go where tokens are cut at apostrophes."""

    verb = "drop_stopwords"

    def _checked(self) -> dict[str, Any]:
        is_named = isinstance(self.words, str | None)
        return {
            "words": self.words if is_named else word_list("words", self.words),
            "extra": word_list("extra", self.extra),
            "keep": word_list("keep", self.keep),
        }

    def fit(self, data: Stream) -> Self:
        if self.resolved is not None:
            return self
        given = data.language if self.words is None else self.words
        listed = given if isinstance(given, tuple) else stopwords(given)

        def folded(*words: str) -> set[str]:
            pieces = [piece for word in words for piece in cut_elisions(word, data)]
            # Other lists have an elided word with no apostrophe, and texts have several kinds.
            elided = [it.rstrip(APOSTROPHES) for it in pieces]
            elided = [it for it in elided if cut_elisions(it + "'a", data)[0] == it + "'"]
            pieces += [it + apostrophe for it in elided for apostrophe in APOSTROPHES]
            lowered = lower(Strings.from_list(pieces), data.language)
            return set((lowered if self.accents else strip_accents(lowered)).to_list())

        resolved = folded(*listed, *self.extra) - folded(*self.keep)
        ends = {word[1:] for word in resolved if word.startswith("'")} - folded(*self.keep)
        return replace(self, resolved=tuple(sorted(resolved)), scraps=tuple(sorted(ends)))

    @cached_property
    def _table(self) -> Vocabulary:
        return _table_of(self.resolved)

    @cached_property
    def _first_pieces(self) -> Vocabulary:
        return _table_of([piece for piece, word in FULL_WORDS.items() if word in self.resolved])

    def apply(self, data: Stream) -> Stream:
        if self.scraps:
            words = lower(self.originals(data), data.language)
            data = without_scraps(data, _table_of(self.scraps).find(words) >= 0)
        return data.hide(self._listed(data), STOPWORD).but(stop_lists=(*data.stop_lists, self))

    def _listed(self, data: Stream) -> Array:
        words = lower(self.originals(data), data.language)
        wholes = None if data.wholes is None else lower(data.wholes, data.language)
        listed = self._table.find(words) >= 0
        if wholes is not None:
            listed |= self._table.find(wholes) >= 0
            listed |= (wholes.sizes != words.sizes) & (self._first_pieces.find(words) >= 0)
        if data.lemmas is not None:
            listed |= self._table.find(lower(data.lemmas, data.language)) >= 0
        if len(names := np.flatnonzero(data.kinds == NAME)):  # "US" is not "us".
            own = (*self.extra, *(self.words if isinstance(self.words, tuple) else ()))
            table = _table_of([lower_word(word, data.language) for word in own])
            listed[names] = table.find(words.take(names)) >= 0
        if self.keep and (wholes is not None or data.lemmas is not None):
            pieces = (piece for word in self.keep for piece in cut_elisions(word, data))
            spared = _table_of([lower_word(piece, data.language) for piece in pieces])
            listed &= (spared.find(words) < 0) & (spared.find(wholes or words) < 0)
        return listed

    @cached_property
    def _set(self) -> frozenset[str]:
        return frozenset(self.resolved)

    def apply_to_one(self, text: ShortText) -> ShortText:
        entries, listed, language = text.entries().items(), self._set, text.language
        return text.with_forms(
            {word: form for word, form in entries if lower_word(word, language) not in listed}
        )


def stopped_afresh(stream: Stream) -> Stream:
    """Judge each entry by the stream's stop lists again."""
    steps = [step for step in stream.stop_lists if isinstance(step, DropStopwords)]
    stream = stream.but(hidden=stream.hidden & ~np.uint8(STOPWORD), stop_lists=())
    for step in steps:
        stream = step.apply(stream)
    return stream


@dataclass(frozen=True, eq=False, repr=False)
class Keep(TokenStep, saved_as="Keep"):
    """Keeps the tokens that pass every test."""

    words: tuple[str, ...] | None = None
    pattern: str | None = None
    min_length: int | None = None
    max_length: int | None = None
    alphabetic: bool | None = None
    tag: tuple[str, ...] | None = None

    verb: ClassVar[str] = "keep"

    def _checked(self) -> dict[str, Any]:
        settings = {
            "words": unless_none(partial(word_list, "words"), self.words),
            "pattern": unless_none(checked_pattern, self.pattern),
            "min_length": unless_none(
                partial(whole_number, "min_length", least=0), self.min_length
            ),
            "max_length": unless_none(
                partial(whole_number, "max_length", least=0), self.max_length
            ),
            "alphabetic": unless_none(partial(flag, "alphabetic"), self.alphabetic),
            "tag": unless_none(partial(word_list, "tag"), self.tag),
        }
        if all(value is None for value in settings.values()):
            raise InputError(
                f"{self.verb}() needs words or a test, such as pattern= or min_length=."
            )
        return settings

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
            wanted = [tag for name in self.tag for tag in tags_named(name)]
            passes &= np.isin(stream.tagset, wanted)[stream.tags]
        return passes

    @cached_property
    def _tables(self) -> dict[bool, Vocabulary]:
        return {}

    def _listed(self, stream: Stream) -> Array:
        """Match the spelling now or as typed. Once tokens are lower case, case is ignored."""
        if stream.lowered not in self._tables:
            words = [
                lower_word(word, stream.language) if stream.lowered else word
                for word in (cut_elisions(it, stream)[-1] for it in self.words or ())
            ]
            self._tables[stream.lowered] = _table_of(words)
        table = self._tables[stream.lowered]
        listed = table.find(spelled(stream.forms)) >= 0
        if stream.originals is not None and stream.originals is not stream.forms:
            typed = lower(stream.originals, stream.language) if stream.lowered else stream.originals
            listed |= table.find(typed) >= 0
        return listed


class Drop(Keep, saved_as="Drop"):
    """Drops the tokens that pass every test."""

    verb = "drop"

    def apply(self, data: Stream) -> Stream:
        return data.hide(self._passes(data), self._reason)


@dataclass(frozen=True, eq=False, repr=False)
class Ngrams(TokenStep, saved_as="Ngrams"):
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

    def apply_to_one(self, text: ShortText) -> ShortText | None:
        if self.across_gaps is not True:
            return None
        words, sizes = text.kept(), range(self.low, self.high + 1)
        runs = (zip(*(words[skip:] for skip in range(size)), strict=False) for size in sizes)
        return text.with_tokens([" ".join(run) for own in runs for run in own])

    def _checked(self) -> dict[str, Any]:
        across_gaps = one_of("across_gaps", self.across_gaps, (False, True, "stopwords"))
        return _checked_lengths(self.low, self.high) | {"across_gaps": across_gaps}


@dataclass(frozen=True, eq=False, repr=False)
class CharNgrams(TokenStep, saved_as="CharNgrams"):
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

    def apply_to_one(self, text: ShortText) -> ShortText:
        return text.with_tokens([run for token in text.kept() for run in self.runs_in(token)])

    def runs_in(self, token: str) -> list[str]:
        """Give what the step makes of one token."""
        padded = f" {token} "
        return [
            padded[start : start + size]
            for size in range(self.low, self.high + 1)
            for start in range(len(padded) - size + 1)
        ] or [padded]

    def _checked(self) -> dict[str, Any]:
        return _checked_lengths(self.low, self.high)


def stages(
    steps: Sequence[AnyStep], origin: Strings | Stream, with_spans: bool = False
) -> Iterator[Stream]:
    """Make tokens again from their clean texts or ready tokens, and yield them after each step."""
    first, *rest = (step for step in steps if step.gives == "tokens")
    if isinstance(origin, Strings):
        assert isinstance(first, Tokenize)
        origin = first.apply(origin, with_spans)
    yield (stream := origin)
    for step in rest:
        yield (stream := step.apply(stream))


def _checked_lengths(low: object, high: object) -> dict[str, Any]:
    low = whole_number("low", low, hint="For lengths 1 and 2, call ngrams(1, 2).")
    high = low if high is None else whole_number("high", high, low)
    if high > LONGEST:
        raise InputError(f"An n-gram is at most {LONGEST} long, not {high}.")
    return {"low": low, "high": high}


def _table_of(words: Sequence[str]) -> Vocabulary:
    return Vocabulary.of(Strings.from_list(words))[0]


def word_counts(stream: Stream) -> Array:
    """Count each document's words, dropped or not, and any other tokens that are kept."""
    if stream.originals is None:
        assert stream.word_counts is not None
        return stream.word_counts
    return stream.tally(shapes.is_word(stream.originals) | (stream.hidden == 0))
