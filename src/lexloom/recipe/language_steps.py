"""The steps that stem, tag and lemmatize."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from lexloom.core.errors import InputError, warn
from lexloom.core.stream import Stream
from lexloom.core.strings import Strings
from lexloom.language import lemmas, other_lemmas, stems, tagger
from lexloom.language.case import lower_word
from lexloom.language.codes import language_name
from lexloom.language.spelling import respelled
from lexloom.language.tagged_stream import with_tags
from lexloom.recipe.base import learned
from lexloom.recipe.token_steps import StoppedStream, TokenStep, WordStep
from lexloom.segment.pieces import split_tokens
from lexloom.segment.sentences import find_sentences
from lexloom.segment.tokenizer import token_positions


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModelStep(TokenStep):
    """A step whose answers come from a model or a library, which a later release may change."""

    language: str = learned()
    fingerprint: str = learned()

    @classmethod
    def in_language(cls, language: str, *settings: str) -> Self:
        """Give the step with the fingerprint of what is installed now."""
        step = cls(*settings, language=language)
        return cls(*settings, language=language, fingerprint=step._installed())

    def _installed(self) -> str:
        raise NotImplementedError

    def _validate(self) -> None:
        if self.fingerprint != self._installed():
            warn(
                f"This was saved when {self.verb}() gave other answers than it does now, so some "
                "words of new texts may not match their columns. Make it again from its texts."
            )


@dataclass(frozen=True, eq=False, repr=False)
class Stem(ModelStep, WordStep):
    """Lower-cases and stems."""

    algorithm: str = "snowball"

    verb = "stem"

    def apply(self, data: Stream) -> Stream:
        self.originals(data)
        return respelled(
            data.but(lowered=True, stemmer=stems.stemmer_name(self.algorithm, self.language))
        )

    def on_words(self, forms: dict[str, str], language: str) -> dict[str, str]:
        words = [lower_word(word, language) for word in forms]
        return dict(
            zip(
                forms,
                stems.stem_words(words, stems.stemmer_name(self.algorithm, language)),
                strict=True,
            )
        )

    def _installed(self) -> str:
        return stems.fingerprint(stems.stemmer_name(self.algorithm, self.language))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tag(ModelStep):
    """Splits contractions and tags each token in its sentence."""

    stops_pieces: bool = field(default=False, repr=False)
    """Whether earlier stop lists also judge the pieces of contractions."""

    verb = "tag"

    @classmethod
    def in_language(cls, language: str, *settings: str) -> Self:
        return replace(super().in_language(language, *settings), stops_pieces=True)

    def apply(self, data: Stream) -> Stream:
        self.originals(data)
        if data.source is None:
            return with_tags(data, data.offsets).but(sentence_starts=data.offsets[:-1])
        starts, ends, _ = find_sentences(data.source.texts, self.language)
        # A blank line lies between two sentences, and so is tagged apart from both.
        cuts = token_positions(data.source, self.language, np.column_stack([starts, ends]).ravel())
        if data.wholes is None:
            data, cuts = split_tokens(data, cuts)
            if self.stops_pieces and isinstance(data, StoppedStream):
                data = data.stopped_afresh()
        bounds = np.sort(np.concatenate([data.offsets, cuts]), kind="stable")
        tagged = with_tags(data, bounds[np.diff(bounds, prepend=-1) > 0])
        return respelled(tagged).but(sentence_starts=cuts[::2] if data.spans is not None else None)

    def _installed(self) -> str:
        if self.language != "en":
            raise InputError(
                f"Only English can be tagged, not {language_name(self.language)}. "
                "stem() and lemmatize() work in other languages without tags."
            )
        return tagger.fingerprint()


class Lemmatize(ModelStep):
    """Puts each word's dictionary form in its place. English must have been tagged."""

    verb = "lemmatize"

    def apply(self, data: Stream) -> Stream:
        words = self.originals(data)
        if data.tags is not None:
            found = lemmas.lemmas_of(words, data.tags)
        else:
            lemmatize = other_lemmas.lemmatizer(self.language)
            found = Strings.from_list(list(map(lemmatize, words.to_list())))
        data = respelled(data.but(lemmas=found))
        return data.stopped_afresh() if isinstance(data, StoppedStream) else data

    def _installed(self) -> str:
        return lemmas.fingerprint() if self.language == "en" else other_lemmas.fingerprint()
