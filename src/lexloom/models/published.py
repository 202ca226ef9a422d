"""What a recipe holds in place of a published model."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from lexloom.core.messages.errors import LexloomError
from lexloom.core.savable import Savable
from lexloom.models.references import Reference

_in_use: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Published[Content: Savable](Savable):
    """A model that is saved as a reference, and read when its `content` is first wanted.

    A subclass reads the files, and has as attributes what must be known without them. A bundled
    file has the content in its place, so a step's attribute is either of the two. A pickle has both.
    """

    reference: Reference

    unsaved = ("content",)

    @cached_property
    def content(self) -> Content:
        """The model. All objects that refer to it share one copy."""
        found: Content | None = _in_use.get(self._key)
        if found is None:
            found = _in_use.setdefault(self._key, self._read(self.reference.find()))
        self._check(found)
        return found

    def holding(self, content: Content) -> Self:
        """Take the model from a caller who has just read the reference's files."""
        self.__dict__["content"] = _in_use.setdefault(self._key, content)
        return self

    @property
    def _key(self) -> tuple[object, ...]:
        return type(self), *self.reference.identity

    def _read(self, files: list[Path]) -> Content:
        """Make the model from its files alone, which are in the order of the reference's hashes."""
        raise NotImplementedError

    def _check(self, content: Content) -> None:
        """Refuse a model that is not as the attributes say. They may come from a damaged file."""

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        with suppress(LexloomError):  # Without the model, a copy can do all that this can.
            state["content"] = self.content
        return state


def content_of[Content: Savable](model: Content | Published[Content]) -> Content:
    """Give a model, whether it was stored whole or is referred to."""
    return model.content if isinstance(model, Published) else model
