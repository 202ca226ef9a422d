"""Turning a function's annotated parameters into a Click command.

Typer does this too, but it loads Pydantic, and the two would add a fifth to each short run.
"""

import dataclasses
import inspect
from collections.abc import Callable, Iterator
from enum import Enum
from types import UnionType
from typing import Any, get_args, get_origin

import click

JOINED = "joined"
"""Marks a field of text whose flag may be repeated. Its values are joined by commas."""


class Option:
    """Describes a flag in `Annotated`. Without `spellings`, it is named after its parameter."""

    def __init__(
        self,
        *spellings: str,
        help: str,
        metavar: str | None = None,
        min: float | None = None,
        max: float | None = None,
    ) -> None:
        self.spellings, self.limits = spellings, (min, max)
        self.settings: dict[str, Any] = {"help": help, "metavar": metavar}

    def for_click(self, name: str, kind: Any, is_list: bool, **given: Any) -> click.Parameter:
        """Give the flag of a parameter. `given` has its default, or says that it is required."""
        spellings = self.spellings or [f"--{name.replace('_', '-')}"]
        if kind is not bool:
            given |= {"type": self._type(kind), "multiple": is_list}
        return click.Option(
            [*spellings, name], is_flag=kind is bool, show_default=True, **self.settings, **given
        )

    def _type(self, kind: Any) -> Any:
        if issubclass(kind, Enum):
            return click.Choice(kind, case_sensitive=False)
        if self.limits == (None, None):
            return kind
        ranged: Any = click.IntRange if kind is int else click.FloatRange
        return ranged(*self.limits)


class Argument(Option):
    """Describes a value that has no flag."""

    def for_click(self, name: str, kind: Any, is_list: bool, **given: Any) -> click.Parameter:
        return click.Argument([name], nargs=-1 if is_list else 1, **self.settings, **given)


def command_of(function: Callable[..., None]) -> click.Command:
    """Show each field of a dataclass parameter as a flag, and hand `function` the dataclass.

    A parameter's default, as in `steps: Steps = Steps(lower=False)`, sets the flags' defaults.
    """
    parameters = inspect.signature(function).parameters.values()

    def run(**flags: Any) -> None:
        function(**{parameter.name: _gathered(parameter, flags) for parameter in parameters})

    flags = [_flag(field) for parameter in parameters for field in _fields(parameter)]
    return click.Command(function.__name__, callback=run, params=flags, help=function.__doc__)


def _fields(parameter: inspect.Parameter) -> Iterator[inspect.Parameter]:
    if not dataclasses.is_dataclass(parameter.annotation):
        yield parameter
        return
    for field in inspect.signature(parameter.annotation).parameters.values():  # type: ignore[arg-type]
        yield field.replace(default=getattr(parameter.default, field.name, field.default))


def _flag(field: inspect.Parameter) -> click.Parameter:
    kind, option, *marks = get_args(field.annotation)
    assert isinstance(option, Option)
    if isinstance(kind, UnionType):
        kind = get_args(kind)[0]
    is_list = get_origin(kind) is list or JOINED in marks
    given = {} if field.default is None else {"default": field.default}
    given = {"required": True} if field.default is field.empty else given
    return option.for_click(field.name, str if is_list else kind, is_list, **given)


def _gathered(parameter: inspect.Parameter, flags: dict[str, Any]) -> object:
    values = {field.name: _value(field, flags[field.name]) for field in _fields(parameter)}
    is_group = dataclasses.is_dataclass(parameter.annotation)
    return parameter.annotation(**values) if is_group else values[parameter.name]


def _value(field: inspect.Parameter, given: object) -> object:
    if not isinstance(given, tuple):
        return given
    if not given:
        return None
    return ",".join(given) if JOINED in get_args(field.annotation) else list(given)
