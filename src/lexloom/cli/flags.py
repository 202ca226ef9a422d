"""Flags that are declared once, alone or in dataclasses, and shared by the commands."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any, get_args

from typer import BadParameter, Option

JOINED = "joined"
"""Marks a field of text whose flag may be repeated. Its values are joined by commas."""

Period = Annotated[
    str | None,
    Option(
        metavar="UNIT", help="Group the --label dates by hour, day, week, month, quarter or year."
    ),
]


def check_period(period: str | None, label: str | None) -> None:
    """Refuse --period without a column."""
    if period and label is None:
        raise BadParameter("Name the column of dates with --label.", param_hint="--period")


def named_words(given: list[str] | None) -> dict[str, list[str]]:
    """Read the values of a flag such as NAME=WORD,WORD. A lone word is its own name."""
    words: dict[str, list[str]] = {}
    for name, _, own in (it.partition("=") for it in given or ()):
        words.setdefault(name, []).extend(filter(str.strip, (own or name).split(",")))
    return words


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a dataclass parameter as a flag, and hand `command` the dataclass.

    A parameter's default, as in `steps: Steps = Steps(lower=False)`, sets the flags' defaults.
    """
    parameters = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def run(**flags: Any) -> None:
        command(**{parameter.name: _gathered(parameter, flags) for parameter in parameters})

    spread = [flag for parameter in parameters for flag in _spread(parameter)]
    run.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in spread}
    return run


def _spread(parameter: inspect.Parameter) -> Iterator[inspect.Parameter]:
    if not dataclasses.is_dataclass(parameter.annotation):
        yield parameter.replace(kind=parameter.KEYWORD_ONLY)
        return
    for field in inspect.signature(parameter.annotation).parameters.values():  # type: ignore[arg-type]
        default = getattr(parameter.default, field.name, field.default)
        annotation: Any = field.annotation
        if JOINED in get_args(annotation):
            annotation = Annotated[list[str] | None, get_args(annotation)[1]]
        yield field.replace(kind=field.KEYWORD_ONLY, default=default, annotation=annotation)


def _gathered(parameter: inspect.Parameter, flags: dict[str, Any]) -> object:
    group = parameter.annotation
    if not dataclasses.is_dataclass(group):
        return flags[parameter.name]
    values = {field.name: flags[field.name] for field in dataclasses.fields(group)}
    for field in dataclasses.fields(group):
        if JOINED in get_args(field.type):
            values[field.name] = ",".join(given) if (given := values[field.name]) else None
    return parameter.annotation(**values)
