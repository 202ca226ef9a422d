"""Tokens as integers."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from lexloom.core.compute.arrays import (
    Array,
    check_indices,
    check_offsets,
    check_vector,
    offsets_of,
)
from lexloom.core.savable import Savable, require
from lexloom.core.text.annotations import Annotations
from lexloom.core.text.expansion import expand, tally
from lexloom.core.text.lists import as_lists
from lexloom.core.text.phrases import Terms, spelled
from lexloom.core.text.strings import Strings, gather

# Kinds of entries, beyond the plain 0.
JOINER = 1
"""A hyphen between letters. Dropping it leaves no gap."""
BLANK_LINE = 2
"""Never shown to the user: it only leaves a gap."""
EMOTICON = 3
WITH_FULL_STOP = 4
"""A word and the full stop after it, until it is known whether that is an abbreviation."""
AFFIX = 5
"""A sign that touches a word and may be part of a name, as in C++, .NET and AT&T."""
NAME = 6
"""A whole entity. It has no stem or lemma, and is no function word."""

UNSPACED_RUN = 7
"""Characters of a script without spaces, until they are cut into words."""

# The reasons to hide an entry are bits, so that the order of the verbs does not matter.
DROPPED = 1
STOPWORD = 2
BY_TAG = 4
"""With `DROPPED`: it was this use of the word that was not wanted."""


class Speller(Savable):
    """Something that respells words."""

    is_only_case: ClassVar[bool] = False

    def spell(self, words: Strings, language: str) -> Strings:
        """Give each word's new spelling."""
        raise NotImplementedError

    def spell_names(self, names: Strings, language: str) -> Strings:
        """Do the same for entities."""
        return self.spell(names, language)


@dataclass(frozen=True, eq=False)
class Source(Savable, saved_as="Source"):
    """Texts and the rule that cuts them, for the steps that need to know where tokens lie."""

    texts: Strings
    style: str
    pattern: str | None
    is_literal: bool = False
    """Whether tokens are as format 1 had them: not folded, and with their elided articles."""
    segmenter: str | None = None
    """What cuts scripts without spaces into words. Without one, each character is a token."""


@dataclass(frozen=True, eq=False)
class Stream(Savable, saved_as="Stream"):
    """Every token of every document, as the number of an entry. An entry is a distinct token.

    Verbs that respell or drop tokens change only the arrays that have one value an entry.
    """

    ids: Array
    """The entry of each token."""
    offsets: Array
    """Cuts `ids` into documents."""
    forms: Terms
    """Each entry's current spelling. Several entries may share one."""
    originals: Strings | None
    """Each entry as it was typed; `None` for n-grams."""
    kinds: Array
    hidden: Array
    """Why each entry is dropped, or 0 if it is kept."""
    language: str
    lowered: bool = False
    stemmer: str | None = None
    respellings: tuple[Speller, ...] = ()
    """The steps that turn an entry's lemma, or else its original, into its form."""
    stop_lists: tuple[Savable, ...] = ()
    """The steps that dropped stop words. They also judge the pieces and lemmas that come later."""
    wholes: Strings | None = None
    """Once contractions are split, the token that each entry is, or is a piece of."""
    tags: Array | None = None
    """Each entry's place in `tagset`. A word has an entry for each tag that it takes."""
    tagset: tuple[str, ...] = ()
    lemmas: Strings | None = None
    source: Source | None = None
    """What the tokens were cut from, unless they came ready."""
    word_counts: Array | None = None
    """For n-grams, the number of words in each document."""
    annotations: Annotations = Annotations()  # noqa: RUF009 - It never changes.

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def but(self, **changes: Any) -> Stream:
        """Give a copy with some attributes changed."""
        return self._assemble(**{**self.__dict__, **changes})

    @property
    def spans(self) -> Array | None:
        """Each token's start and end in the bytes of the texts, once they have been asked for."""
        return self.annotations.spans

    def annotated(self, **changes: Any) -> Stream:
        """Give a copy with some attributes of the annotations changed."""
        return self.but(annotations=replace(self.annotations, **changes))

    def respelled(self) -> Stream:
        """Spell each entry anew from its lemma or original, after a step has changed those."""
        forms = self.originals if self.lemmas is None else self.lemmas
        assert forms is not None
        for step in self.respellings:
            forms = step.spell(forms, self.language)
        if len(entries := np.flatnonzero(self.kinds == NAME)):
            assert self.originals is not None
            names = self.originals.take(entries)
            for step in self.respellings:
                names = step.spell_names(names, self.language)
            forms = forms.replace(entries, names)
        return self.but(forms=forms)

    def hide(self, entries: Array, reason: int = DROPPED) -> Stream:
        """Drop the entries where `entries` is true."""
        return self.but(hidden=self.hidden | entries * np.uint8(reason))

    def tally(self, entries: Array) -> Array:
        """Count each document's tokens of the entries where `entries` is true."""
        return tally(self.ids, self.offsets, entries)

    def kept(self) -> tuple[Array, Array]:
        """Give the ids of the tokens that are kept, and their offsets."""
        shown = self.hidden == 0
        if shown.all():
            return self.ids, self.offsets
        return expand(
            self.ids, self.offsets, offsets_of(shown), shown.nonzero()[0].astype(np.int32)
        )

    def to_lists(self) -> list[list[str]]:
        """Spell the kept tokens of each document."""
        return self.lists_of(spelled(self.forms).to_list())

    def lists_of[Value](self, values: list[Value]) -> list[list[Value]]:
        """List for each document its kept tokens' values, given one an entry."""
        return as_lists(values, *self.kept())

    def take(self, rows: Array) -> Stream:
        """Pick documents. The words of the others go too, so that a saved subset does not leak them."""
        ids, offsets = gather(self.ids, self.offsets[:-1][rows], self.offsets[1:][rows])
        used = np.zeros(len(self.forms), bool)
        used[ids] = True
        source, shifts = self.source, None
        if source:
            texts = source.texts.take(rows)
            source, shifts = (
                replace(source, texts=texts),
                texts.offsets[:-1] - source.texts.offsets[:-1][rows],
            )
        return self.with_entries(used.nonzero()[0]).but(
            ids=(used.cumsum(dtype=np.int32) - 1)[ids],
            offsets=offsets,
            source=source,
            annotations=self.annotations.reindexed(self.offsets, rows=rows, byte_shifts=shifts),
            word_counts=None if self.word_counts is None else self.word_counts[rows],
        )

    def made_of(self, forms: Terms, ids: Array, offsets: Array, spans: Array | None) -> Stream:
        """Give the same documents as n-grams, which have no originals and nothing hidden."""
        nothing = np.zeros(len(forms), np.uint8)
        return Stream(
            ids,
            offsets,
            forms,
            None,
            nothing,
            nothing,
            self.language,
            self.lowered,
            source=self.source,
            annotations=Annotations(spans),
        )

    def with_entries(self, entries: Array) -> Stream:
        """Pick entries. The caller then gives the ids that point to them."""
        taken: dict[int, Any] = {}  # The forms often are the originals themselves.
        for values in self._per_entry().values():
            if id(values) not in taken:
                taken[id(values)] = values.take(entries)
        return self.but(**{name: taken[id(values)] for name, values in self._per_entry().items()})

    def _per_entry(self) -> dict[str, Any]:
        names = ("forms", "originals", "kinds", "hidden", "wholes", "tags", "lemmas")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def _validate(self) -> None:
        check_vector(self.ids, np.int32)
        check_indices(self.ids, len(self.forms))
        check_offsets(self.offsets, len(self.ids))
        for values in self._per_entry().values():
            require(len(values) == len(self.forms))
            if isinstance(values, np.ndarray):
                check_vector(values, np.uint8)
        require(self.source is None or len(self.source.texts) == len(self))
        self.annotations.check(self.offsets, len(self.source.texts.data) if self.source else -1)
        if self.tags is not None:
            check_indices(self.tags, len(self.tagset))
        if self.originals is None:
            check_vector(self.word_counts, np.int64, len(self))
