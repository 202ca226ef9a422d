"""The steps that pick, cut, merge or describe documents. New text does not go through them."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from lexloom.core.compute.arrays import Array, owners_of
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import flag, whole_number, word_list
from lexloom.core.metadata.conditions import parse, rules_out_values
from lexloom.core.metadata.documents import Documents
from lexloom.core.text.strings import Strings
from lexloom.language.shapes import word_characters
from lexloom.recipe.base import Cut, DocumentStep, Pick, Regroup
from lexloom.segment.chunks import cut_chunks
from lexloom.segment.sections import cut_sections
from lexloom.segment.sentences import find_sentences
from lexloom.segment.tokenizer import checked_pattern


@dataclass(frozen=True, eq=False, repr=False)
class Filter(Pick, saved_as="Filter"):
    """Keeps the documents that meet a condition, or that a dict or a sequence picks."""

    condition: str | None = None
    mask: Any = field(default=None, compare=False)

    verb = "filter"
    unsaved = ("own", "mask")

    @classmethod
    def by(cls, mask: Any) -> Self:
        """Take whatever `filter` does."""
        return cls(condition=str(mask)) if isinstance(mask, str) else cls(mask=mask)

    def apply(self, data: Documents) -> Array:
        return data.rows_where(self.mask if self.condition is None else self.condition)

    def record(self) -> Self:
        return replace(self, mask=None)

    def _to_save(self) -> Self:
        """A value that documents were left out for having is theirs, which no file may hold."""
        with suppress(InputError):  # A column's name may be no condition.
            if self.condition and rules_out_values(parse(self.condition)):
                return replace(self, condition=None)
        return self

    def __repr__(self) -> str:
        return "filter(...)" if self.condition is None else f"filter({self.condition!r})"


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Pick):
    """Keeps `n` documents, or all if there are no more, by their positions alone."""

    n: int = 0

    def _checked(self) -> dict[str, Any]:
        return {"n": whole_number("n", self.n, 0, "It counts documents.")}


@dataclass(frozen=True, eq=False, repr=False)
class Head(Selection, saved_as="Head"):
    """Keeps the first documents."""

    verb = "head"

    def apply(self, data: Documents) -> Array:
        return np.arange(min(self.n, data.count))

    def __repr__(self) -> str:
        return f"head({self.n})"


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Selection, saved_as="Sample"):
    """Keeps documents at random, in their order."""

    seed: int = 0

    verb = "sample"

    def apply(self, data: Documents) -> Array:
        random = np.random.default_rng(self.seed)
        return np.sort(random.choice(data.count, min(self.n, data.count), False, shuffle=False))

    def _checked(self) -> dict[str, Any]:
        return super()._checked() | {"seed": whole_number("seed", self.seed, 0)}

    def __repr__(self) -> str:
        return f"sample({self.n}, seed={self.seed})" if self.seed else f"sample({self.n})"


@dataclass(frozen=True, eq=False, repr=False)
class Split(Pick, saved_as="Split"):
    """A record that these are the documents to train on, part 0, or to test on, part 1."""

    part: int = 0

    verb = "split"

    def __repr__(self) -> str:
        return f"split(...)[{self.part}]"


@dataclass(frozen=True, eq=False, repr=False)
class DropDuplicates(Pick, saved_as="DropDuplicates"):
    """A record that duplicates were left out."""

    threshold: int | float | None = None

    verb = "drop_duplicates"

    def __repr__(self) -> str:
        return f"drop_duplicates({'' if self.threshold is None else self.threshold})"


@dataclass(frozen=True, eq=False, repr=False)
class Group(Regroup[Any, Any], saved_as="Group"):
    """A record that documents were merged, by one column or in some other way."""

    by: str | None = None
    period: str | None = None

    verb = "group"

    def _checked(self) -> dict[str, Any]:
        return {"by": self.by if isinstance(self.by, str) else None}

    def __repr__(self) -> str:
        by = "..." if self.by is None else repr(self.by)
        return f"group({by}, period={self.period!r})" if self.period else f"group({by})"


@dataclass(frozen=True, eq=False, repr=False)
class Sentences(Cut, saved_as="Sentences"):
    """Cuts texts into sentences."""

    abbreviations: tuple[str, ...] = ()

    verb = "sentences"

    def apply(self, data: tuple[Strings, str]) -> tuple[Strings, Array]:
        texts, language = data
        starts, ends, offsets = find_sentences(texts, language, self.abbreviations)
        return Strings.from_spans(texts.data, starts, ends), owners_of(offsets)

    def _checked(self) -> dict[str, Any]:
        return {"abbreviations": word_list("abbreviations", self.abbreviations)}

    def __repr__(self) -> str:
        own = list(self.abbreviations)
        return f"sentences(abbreviations={own})" if own else "sentences()"


@dataclass(frozen=True, eq=False, repr=False)
class Chunks(Cut, saved_as="Chunks"):
    """Cuts texts into pieces of so many words."""

    words: int = 1000

    verb = "chunks"

    def apply(self, data: tuple[Strings, str]) -> tuple[Strings, Array]:
        return cut_chunks(data[0], self.words, word_characters())

    def _checked(self) -> dict[str, Any]:
        return {"words": whole_number("words", self.words)}

    def __repr__(self) -> str:
        return f"chunks({self.words})"


@dataclass(frozen=True, eq=False, repr=False)
class Segment(Cut, saved_as="Segment"):
    """Cuts texts where a pattern matches."""

    pattern: str
    keep_match: bool = True

    verb = "segment"

    @property
    def compiled(self) -> re.Pattern[str]:
        """The pattern, in which `^` and `$` are the ends of a line."""
        return re.compile(self.pattern, re.MULTILINE)

    def sections(self, texts: Strings) -> tuple[Strings, Array, dict[str, list[str | None]]]:
        """Do as `apply`, and also give the values of the named groups."""
        return cut_sections(texts, self.compiled, self.keep_match)

    def apply(self, data: tuple[Strings, str]) -> tuple[Strings, Array]:
        return self.sections(data[0])[:2]

    def _checked(self) -> dict[str, Any]:
        keep_match = flag("keep_match", self.keep_match)
        return {"pattern": checked_pattern(self.pattern), "keep_match": keep_match}


@dataclass(frozen=True, eq=False, repr=False)
class Measure(DocumentStep[Any, Any], saved_as="Measure"):
    """Gives each document values, which become metadata. `objects/measures.py` works them out."""

    tables: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """The columns that the user's own functions fill."""
    functions: tuple[Callable[[Any], Any], ...] = field(default=(), compare=False)

    verb = "measure"
    unsaved = ("functions",)

    def record(self) -> Self:
        return replace(self, functions=())

    def __repr__(self) -> str:
        own = (f"{it}=..." if it.isidentifier() else f"**{{{it!r}: ...}}" for it in self.columns)
        return f"measure({', '.join([*map(repr, self.tables), *own])})"


@dataclass(frozen=True, eq=False, repr=False)
class WithMeta(DocumentStep[Documents, Documents]):
    """Adds a user's columns. They are input, like the texts, so no result records this."""

    columns: Mapping[str, Any]

    verb = "with_meta"

    def apply(self, data: Documents) -> Documents:
        return data.with_columns(self.columns)
