"""The steps that stem, tag and lemmatize."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from lexloom.annotate import network, tagger
from lexloom.annotate.tagged_stream import with_tags
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.messages.options import one_of
from lexloom.core.messages.spelling import Message, instead, keyword
from lexloom.core.text.annotations import HEAD, RELATION, SENTENCES, Layer
from lexloom.core.text.stream import Speller, Stream
from lexloom.core.text.strings import Strings
from lexloom.language import lemmas, other_lemmas, stems
from lexloom.language.case import lower, lower_word
from lexloom.language.codes import language_name
from lexloom.recipe.base import learned
from lexloom.recipe.short_route import ShortText
from lexloom.recipe.token_steps import Lower, Respelling, TokenStep, stopped_afresh
from lexloom.segment.pieces import split_tokens
from lexloom.segment.tokenizer import token_positions


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModelStep(TokenStep):
    """A step whose answers come from a model or a library, which a later release may change."""

    language: str = learned()
    fingerprint: str = learned()

    def fit(self, data: Stream) -> Self:
        if self.fingerprint is not None:
            return self
        step = replace(self, language=data.language)
        return replace(step, fingerprint=step._installed())

    def _installed(self) -> str:
        raise NotImplementedError

    def _validate(self) -> None:
        super()._validate()
        if self.fingerprint != self._installed():
            warn(
                f"This was saved when {self.verb}() gave other answers than it does now, so some "
                "words of new texts may not match their columns. Make it again from its texts."
            )


@dataclass(frozen=True, eq=False, repr=False)
class Stem(ModelStep, Respelling, saved_as="Stem"):
    """Lower-cases and stems."""

    algorithm: str = "snowball"

    verb = "stem"

    def spell(self, words: Strings, language: str) -> Strings:
        return stems.stem_all(words, self._stemmer, language)

    def spell_names(self, names: Strings, language: str) -> Strings:
        return lower(names, language)

    def apply(self, data: Stream) -> Stream:
        self.originals(data)
        respellings = (*_but_stems(data), self)  # A stem is never stemmed again.
        return data.but(lowered=True, stemmer=self._stemmer, respellings=respellings).respelled()

    def apply_to_one(self, text: ShortText) -> ShortText | None:
        if text.is_stemmed:
            return None
        entries = text.entries()
        words = [lower_word(form, text.language) for form in entries.values()]
        forms = dict(zip(entries, stems.stem_words(words, self._stemmer), strict=True))
        return ShortText(text.tokens, forms, text.language, is_stemmed=True, cut=text.cut)

    @property
    def _stemmer(self) -> str:
        return stems.stemmer_name(self.algorithm, self.language)

    def _checked(self) -> dict[str, Any]:
        name = instead("algorithm", keyword("stemmer"))
        return {"algorithm": one_of(name, self.algorithm, stems.ALGORITHMS)}

    def _installed(self) -> str:
        return stems.fingerprint(self._stemmer)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tag(ModelStep, saved_as="Tag"):
    """Splits contractions and tags each token in its sentence."""

    stops_pieces: bool = field(default=True, repr=False)
    """Whether earlier stop lists also judge the pieces of contractions."""
    keeps_citations: bool = field(default=True, repr=False)
    """Whether a row of abbreviations, as in Fed. R. Civ. P. 12, stays in one sentence."""

    verb = "tag"

    def apply(self, data: Stream) -> Stream:
        self.originals(data)
        is_whole, data = data.wholes is None, in_sentences(data, self.keeps_citations)
        if is_whole and data.source and self.stops_pieces:
            data = stopped_afresh(data)
        tagged = with_tags(
            data, data.annotations.sentence_cuts(data.offsets), tagger.shipped_model()
        )
        return tagged.respelled() if data.source else tagged

    def _installed(self) -> str:
        if self.language != "en":
            raise InputError(
                f"Only English can be tagged, not {language_name(self.language)}. "
                + Message(
                    "stem() and lemmatize()", "--stem and --lemmatize", "--stem", "--lemmatize"
                )
                + " work in other languages without tags."
            )
        return tagger.fingerprint()


class Parse(ModelStep, saved_as="Parse"):
    """Gives each tagged token its head and its relation to that."""

    verb = "parse"

    def apply(self, data: Stream) -> Stream:
        from lexloom.annotate.syntax.parser import parse_ids, shipped_parser

        words, cuts = self.originals(data), data.annotations.sentence_cuts(data.offsets)
        assert data.tags is not None
        heads, relations = parse_ids(words, data.tags, data.ids, cuts, shipped_parser())
        return data.annotated(
            columns={**data.annotations.columns, HEAD: heads, RELATION: relations}
        )

    def _installed(self) -> str:
        return network.fingerprint("parser")


class Lemmatize(ModelStep, saved_as="Lemmatize"):
    """Puts each word's dictionary form in its place. English must have been tagged."""

    verb = "lemmatize"

    def apply(self, data: Stream) -> Stream:
        words = self.originals(data)
        if data.tags is not None:
            found = lemmas.lemmas_of(words, data.tags, data.tagset)
        else:
            lemmatize = other_lemmas.lemmatizer(self.language)
            found = Strings.from_list(list(map(lemmatize, words.to_list())))
        return stopped_afresh(data.but(lemmas=found).respelled())

    def _installed(self) -> str:
        return lemmas.fingerprint() if self.language == "en" else other_lemmas.fingerprint()


def unstemmed(stream: Stream) -> Stream:
    """Give single words as they would be without `stem`, but in lower case still."""
    return stream.but(stemmer=None, respellings=(*_but_stems(stream), Lower())).respelled()


def _but_stems(stream: Stream) -> list[Speller]:
    return [step for step in stream.respellings if not isinstance(step, Stem)]


def in_sentences(stream: Stream, keeps_citations: bool = True) -> Stream:
    """Find the sentences and split contractions, as models need. The forms are yet to be respelled."""
    from lexloom.segment.sentences import find_sentences

    if stream.source is None:
        offsets = stream.offsets
        sentences = Layer(offsets[:-1], offsets[1:], np.arange(len(offsets)))
    else:
        starts, ends, offsets = find_sentences(
            stream.source.texts, stream.language, citations=keeps_citations
        )
        # A blank line lies between two sentences, and so is read apart from both.
        cuts = token_positions(
            stream.source, stream.language, np.column_stack([starts, ends]).ravel()
        )
        if stream.wholes is None:
            stream, cuts = split_tokens(stream, cuts)
        sentences = Layer(cuts[::2].copy(), cuts[1::2].copy(), offsets)
    return stream.annotated(layers={**stream.annotations.layers, SENTENCES: sentences})
