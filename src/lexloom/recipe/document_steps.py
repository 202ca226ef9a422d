"""The steps that pick, cut, merge or describe documents. New text does not go through them."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from lexloom.compare.joins import checked_threshold
from lexloom.core.compute.arrays import Array, owners_of
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import flag, whole_number, word_list
from lexloom.core.messages.spelling import option
from lexloom.core.metadata.conditions import parse, rules_out_values
from lexloom.core.metadata.documents import Documents
from lexloom.core.text.strings import Strings
from lexloom.recipe.base import Cut, DocumentStep, Pick, Regroup
from lexloom.segment.chunks import find_chunks
from lexloom.segment.sections import cut_sections
from lexloom.segment.tokenizer import checked_pattern

if TYPE_CHECKING:
    from lexloom.compare.held_out import HeldOut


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
class _ByOverlap(Pick):
    """Leaves out the documents that share enough of their wording with another text."""

    threshold: int | float | None = None

    verb = "drop_duplicates"

    @property
    def overlap(self) -> float:
        """The share of their wording that two texts must have in common."""
        from lexloom.compare.near_copies import OVERLAP

        return OVERLAP if self.threshold is None else self.threshold

    def _checked(self) -> dict[str, Any]:
        if self.threshold is None:
            return {}
        share = checked_threshold(self.threshold, "a share, such as 0.8")
        return {"threshold": self.threshold if isinstance(self.threshold, int) else share}


@dataclass(frozen=True, eq=False, repr=False)
class DropDuplicates(_ByOverlap, saved_as="DropDuplicates"):
    """Leaves out duplicates. Finding them takes all documents, so here it is only a record."""

    def __repr__(self) -> str:
        return f"drop_duplicates({'' if self.threshold is None else self.threshold})"


class Screen(Pick):
    """Keeps or drops each document by its own text."""

    def faults(self, texts: Strings, language: str) -> pd.DataFrame:
        """Give the `reason` and the `detail` of each text that is dropped, under its position."""
        raise NotImplementedError

    def record(self) -> Any:
        return Filter()


@dataclass(frozen=True, eq=False, repr=False)
class DropHeldOut(Screen, _ByOverlap, saved_as="DropHeldOut"):
    """Leaves out the documents that give away a text of a held-out set."""

    held_out: Strings | None = field(default=None, compare=False)
    names: Strings | None = field(default=None, compare=False)

    unsaved = ("held_out", "names")

    @cached_property
    def _index(self) -> "HeldOut":
        from lexloom.compare.held_out import HeldOut

        assert self.held_out is not None
        return HeldOut(self.held_out, self.overlap)

    def faults(self, texts: Strings, language: str) -> pd.DataFrame:
        assert self.names is not None
        rows = np.flatnonzero((matches := self._index.matches(texts)) >= 0)
        names = self.names.take(matches[rows]).to_list()
        return pd.DataFrame({"reason": "held_out", "detail": names}, rows)

    def record(self) -> Self:
        return replace(self, held_out=None, names=None)

    def __repr__(self) -> str:
        share = "" if self.threshold is None else f"{self.threshold}, "
        return f"drop_duplicates({share}against=...)"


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
        from lexloom.segment.sentences import find_sentences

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
    overlap: int = 0
    sentences: bool = False

    verb = "chunks"

    def spans(self, texts: Strings, language: str) -> tuple[Array, Array]:
        """Give each chunk's span in `texts.data`, and its text."""
        from lexloom.segment.sentences import find_sentences

        starts = find_sentences(texts, language)[0] if self.sentences else None
        return find_chunks(texts, language, self.words, self.overlap, starts)

    def _checked(self) -> dict[str, Any]:
        words, overlap = whole_number("words", self.words), whole_number("overlap", self.overlap, 0)
        if overlap >= words:
            raise InputError(
                option("overlap", overlap) + f" must be less than a chunk's {words:,} words."
            )
        return {"words": words, "overlap": overlap, "sentences": flag("sentences", self.sentences)}

    def __repr__(self) -> str:
        others = (f", {name}={value}" for name, value in self.settings.items() if name != "words")
        return f"chunks({self.words}{''.join(others)})"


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
    limits: Mapping[str, float | None] | None = None
    """The quality rules that the user changed."""

    verb = "measure"
    unsaved = ("functions",)

    def record(self) -> Self:
        return replace(self, functions=())

    def __repr__(self) -> str:
        own = (f"{it}=..." if it.isidentifier() else f"**{{{it!r}: ...}}" for it in self.columns)
        tables = [repr(it) for it in self.tables if not (it == "quality" and self.limits)]
        changed = [f"quality={self.limits}"] if self.limits else []
        return f"measure({', '.join([*tables, *changed, *own])})"


@dataclass(frozen=True, eq=False, repr=False)
class WithMeta(DocumentStep[Documents, Documents]):
    """Adds a user's columns. They are input, like the texts, so no result records this."""

    columns: Mapping[str, Any]

    verb = "with_meta"

    def apply(self, data: Documents) -> Documents:
        return data.with_columns(self.columns)
