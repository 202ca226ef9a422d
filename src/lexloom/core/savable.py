"""What the classes that can be saved have in common."""

from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar, NoReturn, Self, SupportsIndex

FORMAT_VERSION = 2

SAVED_TYPES: dict[str, type[Savable]] = {}
"""The classes that can be saved, by their saved names."""


class Savable:
    """An immutable object whose annotated attributes are its saved form.

    A class that is saved gives its name in files, as in `class Count(Step, saved_as="Count")`.
    That name, and those of the attributes without a leading `_`, are part of the file format.
    """

    _saved_as: ClassVar[str | None] = None
    unsaved: ClassVar[tuple[str, ...]] = ()
    """Attributes that live in memory only. Each has a default on the class."""

    def __init_subclass__(cls, saved_as: str | None = None) -> None:
        super().__init_subclass__()
        cls._saved_as = saved_as
        if saved_as is not None:
            taken = SAVED_TYPES.get(saved_as, cls)
            # A module that is reloaded defines its classes again.
            if (taken.__module__, taken.__qualname__) != (cls.__module__, cls.__qualname__):
                raise TypeError(f"{cls} cannot be saved as {saved_as!r}: {taken} is.")
            SAVED_TYPES[saved_as] = cls

    @classmethod
    def _assemble(cls, **attributes: object) -> Self:
        """Build an object from parts that are known to be right."""
        made = object.__new__(cls)
        made.__dict__.update(attributes)
        return made

    def _validate(self) -> None:
        """Raise `ValueError` if attributes that came from a file do not fit together."""

    def _loaded(self) -> Self:
        """Give the object that stands for this one from a file, once it is checked."""
        return self

    @property
    def _has_code(self) -> bool:
        """Whether it holds a user's function, of which its saved form says too little."""
        return False

    def _to_save(self) -> Self:
        """Give the object without what a file must not hold."""
        return self

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if self._saved_as is None:
            return super().__reduce_ex__(protocol)
        fields = {name.lstrip("_"): value for name, value in self.__getstate__().items()}
        return pickled(self._saved_as, **fields)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Upgrade a pickle of format 1, which holds a class and its attributes."""
        if self._saved_as is not None:
            fields = {name.lstrip("_"): value for name, value in state.items()}
            state = vars(import_module("lexloom")._restore(1, {"type": self._saved_as, **fields}))
        self.__dict__.update(state)

    def __getstate__(self) -> dict[str, Any]:
        """Give the attributes without the values that are made on demand."""
        kind = type(self)
        return {
            name: value
            for name, value in self.__dict__.copy().items()
            if not isinstance(getattr(kind, name, None), cached_property)
        }


class ReadOnlyList[Value](list[Value]):
    """A list that every caller can share, because none can change it."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("This list is read-only. Change a copy: list(...) or sorted(...).")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)


def pickled(saved_as: str, /, **fields: object) -> tuple[Any, ...]:
    """Give what `__reduce__` gives, by saved names, which hold wherever a class is moved to."""
    return import_module("lexloom")._restore, (FORMAT_VERSION, {"type": saved_as, **fields})


def require(condition: object, problem: str = "its parts do not fit together") -> None:
    """Raise `ValueError` from a `_validate` method."""
    if not condition:
        raise ValueError(problem)
