"""Steps, and the recipe that replays them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import Savable
from lexloom.core.text.phrases import Phrases, spelled
from lexloom.core.text.strings import Strings

_MOST_SHOWN = 20


def learned() -> Any:
    """Declare an attribute that a step finds out, as against a setting that the user gives."""
    return field(default=None, repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Step[Taken, Given](Savable):
    """One verb with its settings and what it learned, as plain data.

    `of` takes a user's settings, `fit` learns, and `apply` does the work.
    """

    verb: ClassVar[str]
    takes: ClassVar[str]
    gives: ClassVar[str]
    """What goes in and comes out: "texts", "tokens", "counts" and so on."""

    @classmethod
    def of(cls, **settings: Any) -> Self:
        """Give the step with a user's settings, checked and made plain data."""
        return cls(**settings | cls(**settings)._checked())

    def fit(self, data: Taken) -> Self:
        """Give the step with all that it learns from `data`, or takes from its language."""
        return self

    def apply(self, data: Taken) -> Given:
        """Do the work with what was learned. No document's result depends on another's."""
        raise NotImplementedError

    def fit_apply(self, data: Taken) -> tuple[Self, Given]:
        """Do both. A step that can share work between the two does that here."""
        step = self.fit(data)
        return step, step.apply(data)

    def apply_to_one(self, text: Any) -> Any:
        """Do as `apply` for one short text, or give `None` to leave it to `apply`.

        Here texts are a `str`, and tokens a `ShortText`.
        """

    def _checked(self) -> dict[str, Any]:
        """Refuse bad settings, from a user or a file. Give those that have a plainer form."""
        return {}

    def _validate(self) -> None:
        self._checked()

    def only(self, own: Any) -> Self:
        """Give the step without the terms that it learned from other documents than `own`'s."""
        return self

    @property
    def needs_texts(self) -> bool:
        """Whether it learned something of which only the texts can tell whose it is."""
        return False

    def only_in(self, result: Given) -> Self:
        """Give such a step without what it did not need to make `result`."""
        return self

    @property
    def settings(self) -> dict[str, Any]:
        """What the user gave, where that is not the default."""
        return {
            setting.name: value
            for setting in fields(self)
            if setting.repr and (value := getattr(self, setting.name)) != setting.default
        }

    def __repr__(self) -> str:
        given = (f"{name}={_shown(value)}" for name, value in self.settings.items())
        return f"{self.verb}({', '.join(given)})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, setting.name), getattr(other, setting.name))
            for setting in fields(self)
            if setting.compare
        )


AnyStep = Step[Any, Any]


class DocumentStep[Taken, Given](Step[Taken, Given]):
    """A step on the documents at hand. New text does not go through it."""

    def record(self) -> Self:
        """Give the step as a result keeps it: without a user's masks and functions."""
        return self


class Regroup[Taken, Given](DocumentStep[Taken, Given]):
    """Changes which documents there are."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Become the right step: a pickle of format 1 has this one class for all of them."""
        if type(self) is not Regroup:
            super().__setstate__(state)
            return
        step = import_module("lexloom")._restore(1, {"type": "Regroup", **state})
        object.__setattr__(self, "__class__", type(step))
        self.__dict__.update(vars(step))


class Cut(Regroup[tuple[Strings, str], tuple[Strings, Array]]):
    """Takes texts and their language. Gives pieces, which are numbered anew, and each one's text."""


@dataclass(frozen=True, eq=False, repr=False)
class Pick(Regroup[Documents, Array]):
    """Gives the positions of some documents, which keep their names."""

    own: Array | Strings | None = field(default=None, compare=False, repr=False, kw_only=True)
    """What the picked documents have, if terms were learned before: a mask of columns, or words."""
    texts: Any = field(default=None, compare=False, repr=False, kw_only=True)
    """Their clean texts or ready tokens, if an earlier step `needs_texts`."""
    is_blind: bool = field(default=False, compare=False, repr=False, kw_only=True)
    """Whether words were learned before, and nothing told which of them the others alone have."""

    unsaved: ClassVar[tuple[str, ...]] = ("own", "texts", "is_blind")

    def only(self, own: Any) -> Self:
        return replace(self, own=None)


@dataclass(frozen=True, repr=False)
class Recipe(Savable, saved_as="Recipe"):
    """How a result was made. Printed, it is the chain of verbs.

    >>> lx.Corpus(["Red fox.", "Red hen."]).count(min_docs=2).recipe
    tokenize().words().lower().count(min_docs=2)
    """

    steps: tuple[AnyStep, ...] = ()

    def __iter__(self) -> Iterator[AnyStep]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: int) -> AnyStep:
        return self.steps[index]

    def __repr__(self) -> str:
        return ".".join(map(repr, self.steps))

    @property
    def replayed(self) -> list[AnyStep]:
        """The steps that new text goes through."""
        return [step for step in self.steps if not isinstance(step, DocumentStep)]

    @property
    def picks(self) -> bool:
        """Whether the documents were last picked or merged, so that their names say something."""
        return not isinstance(self.find(Regroup), Cut | None)

    def then(self, *steps: AnyStep) -> Recipe:
        """Give the recipe with more steps."""
        return Recipe(self.steps + steps)

    def find[Kind: AnyStep](self, kind: type[Kind]) -> Kind | None:
        """Give the last step of a kind, if there is one."""
        return next((step for step in reversed(self.steps) if isinstance(step, kind)), None)

    def without_excluded(self, frequency: Array | None = None) -> Recipe:
        """Forget the terms that only documents have which were left out after learning.

        Columns that have a `frequency` in rows that came later are kept too.
        """
        picks: list[Any] = [it.own for it in self if isinstance(it, Pick) and it.own is not None]
        recipe = self._for_picked_texts()
        if not picks:
            return recipe
        own = picks[-1] if frequency is None else picks[-1] | (frequency > 0)
        return Recipe(tuple(step.only(own) for step in recipe))

    def only_in(self, texts: Any) -> Recipe:
        """Make tokens of clean texts again, and keep in the steps that need texts what that took."""
        steps, data = list(self.steps), texts
        end = max((place + 1 for place, step in enumerate(steps) if step.needs_texts), default=0)
        for place, step in enumerate(steps[:end]):
            if not isinstance(step, DocumentStep) and step.gives == "tokens":
                data = data if step.takes == "lists" else step.apply(data)
                steps[place] = step.only_in(data)
        return Recipe(tuple(steps))

    def _for_picked_texts(self) -> Recipe:
        steps = list(self.steps)
        end, texts = 0, None
        for place, step in enumerate(steps):
            if isinstance(step, Pick) and step.texts is not None:
                end, texts, steps[place] = place, step.texts, replace(step, texts=None)
        return Recipe(tuple(steps[:end])).only_in(texts).then(*steps[end:]) if end else self

    def _to_save(self) -> Recipe:
        return self.without_excluded()

    def _validate(self) -> None:
        for step, following in pairwise(self.replayed):
            if step.gives != following.takes:
                raise ValueError(f"{following.verb} cannot follow {step.verb}")


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        more = f", ...{len(value) - _MOST_SHOWN:,} more" if len(value) > _MOST_SHOWN else ""
        return f"[{', '.join(map(repr, value[:_MOST_SHOWN]))}{more}]"
    return repr(value)


def _same(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    if isinstance(one, Phrases) or isinstance(other, Phrases):
        return bool(spelled(one) == spelled(other))
    return bool(one == other)
