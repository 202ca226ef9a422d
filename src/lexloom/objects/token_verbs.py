"""The verbs from tokens to tokens, in memory and on a scan."""

import re
from collections.abc import Iterable, Mapping
from typing import Self

import pandas as pd

from lexloom.core.messages.errors import InputError, warn
from lexloom.core.text.annotations import HEAD
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.language.codes import check_assumed, require_english
from lexloom.recipe.base import Recipe
from lexloom.recipe.language_steps import Lemmatize, Parse, Stem, Tag
from lexloom.recipe.phrase_steps import JoinEntities, JoinPhrases
from lexloom.recipe.text_steps import Clean
from lexloom.recipe.token_steps import (
    CharNgrams,
    Drop,
    DropStopwords,
    Keep,
    Lower,
    Ngrams,
    TokenStep,
    Words,
)


class TokenVerbs:
    """Each verb hands a step to `_then`. A scan's stream has no documents."""

    _stream: Stream
    _recipe: Recipe

    @property
    def _other_language(self) -> str | None:
        """The language that the texts are clearly in, where English was only assumed."""
        raise NotImplementedError

    def words(self) -> Self:
        """Drop punctuation and symbols. Words, numbers, URLs and emoji stay."""
        return self._then(Words())

    def lower(self) -> Self:
        """Lower-case as `str.lower` does, with the Turkish rule for I, and turn ’ into '."""
        return self._then(Lower())

    def drop_stopwords(
        self,
        words: str | Iterable[str] | None = None,
        *,
        extra: Iterable[str] = (),
        keep: Iterable[str] = (),
    ) -> Self:
        """Drop the language's function words, a named list's, or your own. Case is ignored.

        >>> lx.Corpus("The film was a hit").tokenize().drop_stopwords(extra=["film"]).to_lists()
        [['hit']]
        """
        self._warn_if_several(extra, keep)
        check_assumed("drop_stopwords", self._other_language if words is None else None)
        accents = not any(isinstance(step, Clean) and step.accents for step in self._recipe)
        return self._then(DropStopwords.of(words=words, extra=extra, keep=keep, accents=accents))

    def stem(self, algorithm: str = "snowball") -> Self:
        """Lower-case and stem, by Snowball in the corpus's language or by "porter".

        >>> lx.Corpus("Running scarves").tokenize().stem().to_lists()
        [['run', 'scarv']]
        """
        check_assumed("stem", self._other_language)
        return self._then(Stem.of(algorithm=algorithm))

    def tag(self) -> Self:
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
        check_assumed("tag", self._other_language)
        return self._then(Tag())

    def parse(self) -> Self:
        """Tag, and give each English sentence a tree in Universal Dependencies.

        >>> lx.Corpus("Dogs chase cats").tokenize().parse().to_pandas()[["token", "head", "relation"]]
           token  head relation
        0   Dogs     2    nsubj
        1  chase     0     root
        2   cats     2      obj
        """
        if HEAD in self._stream.annotations.columns:
            return self
        return self._ready_for("parse", "Call parse() before {}.").tag()._then(Parse())

    def lemmatize(self) -> Self:
        """Put each word's dictionary form in its place. English is tagged first.

        >>> lx.Corpus("she was leaving the leaves").tokenize().lemmatize().to_lists()
        [['she', 'be', 'leave', 'the', 'leaf']]
        """
        needs_tags = self._stream.language == "en" and self._stream.originals is not None
        check_assumed("lemmatize", self._other_language)
        return (self.tag() if needs_tags else self)._then(Lemmatize())

    def keep(
        self,
        words: Iterable[str] | None = None,
        *,
        pattern: str | re.Pattern[str] | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        alphabetic: bool | None = None,
        tag: str | Iterable[str] | None = None,
    ) -> Self:
        """Keep only the tokens that pass every test given.

        `pattern` must match a whole token, unless it starts with `^` or ends with `$`.
        `tag` is a Penn tag, a class such as "noun", or a list of them; it tags first if needed.

        >>> lx.Corpus("I saw 300 foxes").tokenize().keep(min_length=2, alphabetic=True).to_lists()
        [['saw', 'foxes']]
        """
        self._warn_if_several(words)
        return self._select(
            Keep.of(
                words=words,
                pattern=pattern,
                min_length=min_length,
                max_length=max_length,
                alphabetic=alphabetic,
                tag=tag,
            )
        )

    def drop(
        self,
        words: Iterable[str] | None = None,
        *,
        pattern: str | re.Pattern[str] | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        alphabetic: bool | None = None,
        tag: str | Iterable[str] | None = None,
    ) -> Self:
        """Drop exactly the tokens that `keep` would keep.

        >>> lx.Corpus("I saw 300 foxes").tokenize().drop(pattern=r"\\d+").to_lists()
        [['I', 'saw', 'foxes']]
        """
        self._warn_if_several(words)
        return self._select(
            Drop.of(
                words=words,
                pattern=pattern,
                min_length=min_length,
                max_length=max_length,
                alphabetic=alphabetic,
                tag=tag,
            )
        )

    def ngrams(self, low: int, high: int | None = None, *, across_gaps: bool | str = False) -> Self:
        """Join runs of `low` to `high` tokens with a space.

        A dropped token or a blank line is a gap. `across_gaps` is `True` to cross them all,
        or `"stopwords"` to cross only those that stop words left.

        >>> lx.Corpus("Prices rose. Wages fell.").tokenize().words().lower().ngrams(2).to_lists()
        [['prices rose', 'wages fell']]
        """
        return self._then(Ngrams.of(low=low, high=high, across_gaps=across_gaps))

    def char_ngrams(self, low: int, high: int | None = None) -> Self:
        """Cut each token, with a space on either side, into runs of `low` to `high` characters.

        >>> lx.Corpus("a fox").tokenize().char_ngrams(4).to_lists()
        [[' a ', ' fox', 'fox ']]
        """
        return self._then(CharNgrams.of(low=low, high=high))

    def join_phrases(self, phrases: Iterable[str] | pd.DataFrame, *, separator: str = "_") -> Self:
        """Make one token of each of these phrases, or of the terms of a table from `collocations`.

        >>> lx.Corpus("I like New York").tokenize().lower().join_phrases(["new york"]).to_lists()
        [['i', 'like', 'new_york']]
        """
        is_learned = False
        if isinstance(phrases, pd.DataFrame) and "term" in phrases:
            phrases, is_learned = phrases["term"], True
        step = JoinPhrases.of(phrases=phrases, separator=separator, is_learned=is_learned)
        return self._then(step)

    def join_entities(
        self,
        types: str | Iterable[str] | None = None,
        *,
        extra: Mapping[str, Iterable[str]] | None = None,
        separator: str = "_",
        drop_others: bool = False,
    ) -> Self:
        """Tag, and make one token of each name, or of each entity of some `types`.

        `extra` is as for `entities`. `drop_others` leaves nothing but these tokens.

        >>> lx.Corpus("Jane Austen never saw New York.").tokenize().join_entities().to_lists()
        [['Jane_Austen', 'never', 'saw', 'New_York', '.']]
        """
        step = JoinEntities.of(
            types=types, extra=extra, separator=separator, drop_others=drop_others
        )
        return self._ready_for("join_entities", "Call it once, and before {}.").tag()._then(step)

    def _ready_for(self, verb: str, remedy: str) -> Self:
        """Give the tokens, if a model of English sentences can read them."""
        require_english(verb, self._stream.language)
        check_assumed(verb, self._other_language)
        if self._stream.source and self._stream.source.style == "wordpunct":
            raise InputError(
                f"{verb}() needs numbers and contractions that wordpunct cuts apart. Use another style."
            )
        for step in self._recipe:
            if isinstance(step, JoinPhrases | JoinEntities | Ngrams | CharNgrams):
                raise InputError(f"{verb}() needs single words. " + remedy.format(f"{step.verb}()"))
        return self

    def _then(self, step: TokenStep) -> Self:
        raise NotImplementedError

    def _warn_if_several(self, *given: object) -> None:
        """Point out a list of words that was typed as one `str`, unless it may be an n-gram."""
        for words in given:
            if isinstance(words, str) and self._stream.originals is not None:
                parts = re.split(r",?\s+|,(?=\D)", words.strip())
                if len(parts) > 1 and words not in spelled(self._stream.forms).to_list():
                    warn(f"Took {words!r} for one word. For several, give a list: {parts}.")

    def _select(self, step: Keep) -> Self:
        return (self if step.tag is None else self.tag())._then(step)
