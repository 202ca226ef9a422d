"""The steps from texts to texts."""

import re
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, ClassVar

import numpy as np

from lexloom.cleaning.personal_data import TYPES, find_personal_data, without_overlaps
from lexloom.cleaning.splicing import spliced
from lexloom.core.compute.arrays import Array
from lexloom.core.compute.threads import split_rows
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import flag
from lexloom.core.text.strings import Strings
from lexloom.recipe.base import Step
from lexloom.recipe.language_steps import in_sentences
from lexloom.recipe.token_steps import Tokenize
from lexloom.segment.scanner import BLOCK, find_spans
from lexloom.segment.tokenizer import checked_pattern, pattern_automaton

_WORTH_AN_AUTOMATON = 1 << 22  # On fewer bytes, `re` is done before one is built.


@dataclass(frozen=True, eq=False, repr=False)
class Clean(Step[Strings, Strings], saved_as="Clean"):
    """Removes what is switched on, and tidies spaces."""

    html: bool = False
    urls: bool = False
    emails: bool = False
    digits: bool = False
    punctuation: bool = False
    accents: bool = False
    gutenberg: bool = False
    mail: bool = False
    mojibake: bool = False
    spaces: bool = True

    verb, takes, gives = "clean", "texts", "texts"

    def apply(self, data: Strings) -> Strings:
        from lexloom.cleaning.pipeline import clean

        return clean(data, **self.__dict__)

    def _checked(self) -> dict[str, Any]:
        return {name: flag(name, is_on) for name, is_on in self.__dict__.items()}


@dataclass(frozen=True, eq=False, repr=False)
class Replace(Step[Strings, Strings], saved_as="Replace"):
    """Rewrites each match of a regular expression."""

    pattern: str
    replacement: str

    verb, takes, gives = "replace", "texts", "texts"

    def apply(self, data: Strings) -> Strings:
        is_plain = len(data.data) > _WORTH_AN_AUTOMATON and "\\" not in self.replacement
        if is_plain and (automaton := pattern_automaton(self.pattern)):
            spans = find_spans(data, automaton)[0].reshape(-1, 2)
            fills = Strings.from_list([self.replacement])
            return spliced(data, spans, np.zeros(len(spans), np.int64), fills)
        change = partial(re.compile(self.pattern).sub, self.replacement)
        blocks = split_rows(data.offsets, 0, len(data), len(data.data) // BLOCK)
        return Strings.concat(
            [Strings.from_list(list(map(change, data.between(*it).to_list()))) for it in blocks]
        )

    def _checked(self) -> dict[str, Any]:
        pattern = checked_pattern(self.pattern)
        if not isinstance(self.replacement, str):
            raise InputTypeError(
                f"replacement must be a str, not {type(self.replacement).__name__}. "
                r"It may name the pattern's groups, as in \1."
            )
        try:
            re.sub(pattern, self.replacement, "")
        except (re.error, IndexError) as error:
            raise InputError(
                f"The replacement {self.replacement} is not valid: {error}. "
                "For a backslash, write two."
            ) from None
        return {"pattern": pattern}


@dataclass(frozen=True, eq=False, repr=False)
class Redact(Step[Strings, Strings], saved_as="Redact"):
    """Puts a mark such as [EMAIL] in the place of personal data."""

    emails: bool = True
    phones: bool = True
    cards: bool = True
    ibans: bool = True
    ips: bool = True
    people: bool = False

    verb, takes, gives = "redact", "texts", "texts"
    types: ClassVar[tuple[str, ...]] = (*TYPES, "person")
    """What each setting finds."""

    def find(self, texts: Strings) -> tuple[Array, Array]:
        """Give the spans of `texts.data` to redact, and their places in `types`."""
        spans, kinds = find_personal_data(texts)
        if self.people:
            names = _people(texts)
            spans = np.concatenate([spans, names])
            kinds = np.append(kinds, np.full(len(names), len(TYPES)))
        is_on = np.array([getattr(self, it.name) for it in fields(self)])[kinds]
        return without_overlaps(spans[is_on], kinds[is_on])

    def apply(self, data: Strings) -> Strings:
        marks = Strings.from_list([f"[{name.upper()}]" for name in self.types])
        return spliced(data, *self.find(data), marks)

    def _checked(self) -> dict[str, Any]:
        return {name: flag(name, is_on) for name, is_on in self.__dict__.items()}


def _people(texts: Strings) -> Array:
    from lexloom.annotate.entities.mentions import find_entities

    stream = in_sentences(Tokenize().apply(texts, with_spans=True))
    layer = find_entities(stream, {})
    assert stream.spans is not None
    is_person = layer.labels == layer.names.index("person")
    starts, ends = layer.starts[is_person], layer.ends[is_person]
    return np.column_stack([stream.spans[starts, 0], stream.spans[ends - 1, 1]])
